"""Making the move behind a menu choice, provided that it still does what the menu said."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

from msgspec import msgpack

from bot.rules.core import engine
from bot.rules.core.choices import Offer, Panel
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Fact
from bot.rules.core.play import Move, Play
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.state import Fight
from bot.rules.core.visibility import Reader, Secrets, secrets_from, seen
from bot.rules.moves.actions import speaker


class Stale(Refusal):
    """The choice is no longer on offer, or would now turn out differently."""


class NeedsText(Refusal):
    """The choice needs a form to be filled in first."""

    def __init__(self, outcome: Fact, field: str) -> None:
        super().__init__("needs_text")
        self.outcome, self.field = outcome, field


def outcome_of(fight: Fight, rules: AnyRules, offer: Offer) -> Fact:
    return offer.obstacle or engine.preview(fight, rules, offer.move)


def choice_id(fight: Fight, offer: Offer, outcome: Fact | None, public: Secrets) -> str:
    """What a pick sends back: its key, and a checksum of this round and of the outcome as anyone may see it.

    A shared card gives no `outcome`, since that depends on who picks.
    """
    return f"{offer.key}.{zlib.crc32(msgpack.encode((fight.rolled_at, seen(outcome, public)))):x}"


@dataclass(frozen=True)
class Pick(Move):
    panel: Panel
    actor: int | None  # None on a shared card
    menu: str
    choices: tuple[str, ...]
    text: str | None = None

    def apply(self, play: Play) -> None:
        if self.actor is None and len(play.fight.owned_by(play.actor.member)) != 1:
            raise Stale("pick_who_first")
        picked = self._picked(play)
        if len(picked) != len(self.choices):
            raise Stale("stale_choice")
        first, outcome = picked[0]
        move: Any = first.move
        if first.asks is not None:
            if self.text is None:
                raise NeedsText(outcome, first.asks)
            move = replace(move, **{first.asks: self.text})
        if len(picked) > 1:
            moves: list[Any] = [offer.move for offer, _ in picked]
            move = replace(move, target=tuple(target for each in moves for target in each.target))
        move.apply(play)

    def _picked(self, play: Play) -> list[tuple[Offer, Fact]]:
        fight, public = play.fight, secrets_from(Reader.EVERYONE, play.fight)
        menus = play.rules.presentation.menus(fight, speaker(play, self.actor), self.panel)
        keys = {each.rpartition(".")[0] for each in self.choices}
        found = []
        for offer in (offer for menu in menus if menu.key == self.menu for offer in menu.offers):
            if offer.key in keys:
                outcome = outcome_of(fight, play.rules, offer)
                if choice_id(fight, offer, None if self.actor is None else outcome, public) in self.choices:
                    found.append((offer, outcome))
            if len(found) == len(keys):
                break
        return found
