"""Making the move behind a menu choice, provided that it still does what the menu said."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

from bot.rules.errors import Refusal
from bot.rules.lookup import speaker
from bot.rules.model import Fight
from bot.rules.play import Move, Play
from bot.rules.ruleset import Ask, Offer, Panel
from bot.rules.wording import reveal


class Stale(Refusal):
    """The choice is no longer on offer, or would now turn out differently."""


class NeedsText(Refusal):
    """The choice needs a form to be filled in first."""

    def __init__(self, offer: Offer, ask: Ask) -> None:
        super().__init__(ask.label)
        self.offer, self.ask = offer, ask


def ticket(fight: Fight, offer: Offer, *, shared: bool = False) -> str:
    """What a choice sends back: its key, sealed with this round and the outcome as a player reads it.

    A `shared` card shows no outcome, since that depends on who picks.
    """
    outcome = "" if shared else reveal(offer.outcome, gm=False)
    return f"{offer.key}.{zlib.crc32(f'{fight.rolled_at} {outcome}'.encode()):x}"


@dataclass(frozen=True)
class Pick(Move):
    panel: Panel
    actor: int | None  # None on a shared card
    menu: str
    tickets: tuple[str, ...]
    text: str | None = None

    def apply(self, play: Play) -> None:
        fight = play.fight
        if self.actor is None and len(fight.owned_by(play.member)) != 1:
            raise Stale("Pick who attacks first.")
        offers = self._offers(play)
        if len(offers) != len(self.tickets):
            raise Stale("That choice is out of date, so nothing changed. This is how things stand now.")
        first = offers[0]
        move: Any = first.move
        if move is None:
            raise Refusal(f"{first.label}. Nothing was spent; pick something else.")
        if first.ask is not None:
            if self.text is None:
                raise NeedsText(first, first.ask)
            move = replace(move, **{first.ask.field: self.text})
        if len(offers) > 1:
            moves: list[Any] = [offer.move for offer in offers]
            move = replace(move, target=tuple(target for each in moves for target in each.target))
        move.apply(play)

    def _offers(self, play: Play) -> list[Offer]:
        menus = play.rules.menus(play.fight, speaker(play, self.actor), self.panel)
        keys = {each.rpartition(".")[0] for each in self.tickets}
        found = []
        for offer in (offer for menu in menus if menu.key == self.menu for offer in menu.offers):
            if offer.key in keys and ticket(play.fight, offer, shared=self.actor is None) in self.tickets:
                found.append(offer)
            if len(found) == len(keys):
                break
        return found
