"""Making the move behind a menu choice, provided that it still does what the menu said."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import msgpack

from bot.rules.core import engine
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Fact
from bot.rules.core.interfaces import Menu, Move, MoveContext, Offer, Panel, Preview
from bot.rules.core.state import Combatant, Fight
from bot.rules.core.visibility import Reader, Secrets, redact_fact, secrets_from
from bot.rules.moves.actions import speaker
from bot.rules.parsing.names import numbered

C = TypeVar("C", bound=Combatant)

_SHORT_MENU = 15
_FEW_OF_A_GROUP = 3


class StaleChoice(Refusal):
    """The choice is no longer on offer, or would now turn out differently."""


class NeedsActor(StaleChoice):
    """A shared card's choice could be meant for several characters."""


class NeedsText(Refusal):
    """The choice needs a form to be filled in first."""

    def __init__(self, outcome: Fact, field: str) -> None:
        super().__init__("needs_more")
        self.outcome, self.field = outcome, field


class NeedsSecondMenu(Refusal):
    """The choice is the first of two steps, and the panel must be drawn again at this stage."""

    def __init__(self, stage: str) -> None:
        super().__init__("needs_more")
        self.stage = stage


def preview_of(fight: Fight, offer: Offer) -> Preview:
    if offer.shown is not None:
        return Preview(offer.shown)
    assert offer.move is not None
    return engine.preview(fight, offer.move)


def choice_id(fight: Fight, offer: Offer, outcome: Fact | None, public: Secrets) -> str:
    """What a pick sends back: its key, and a checksum of this round and of the outcome as anyone may see it.

    A shared card gives no `outcome`, since that depends on who picks.
    """
    shown = None if outcome is None else redact_fact(outcome, public)
    return f"{offer.key}.{zlib.crc32(msgpack.encode((fight.rolled_at, shown))):x}"


@lru_cache(maxsize=2048)  # every card asks about the same names
def _group_of(name: str) -> str:
    return part[0] if (part := numbered(name)) else ""


def likeliest_first(targets: Iterable[C]) -> list[C]:
    """In a long menu, put the unhurt members of a numbered group last, so that no boss is left off a card."""
    found = list(targets)
    if len(found) <= _SHORT_MENU:
        return found
    notable, rank_and_file, met = list[C](), list[C](), defaultdict[str, int](int)
    for target in found:
        met[group := _group_of(target.name)] += 1
        ordinary = group and met[group] > _FEW_OF_A_GROUP and target.health == target.max_health
        (rank_and_file if ordinary else notable).append(target)
    return notable + rank_and_file


@dataclass(frozen=True)
class Pick(Move):
    panel: Panel
    actor: int | None  # None on a shared card
    menu: str
    choices: tuple[str, ...]
    text: str | None = None
    stage: str = ""
    shared: bool = False  # it was picked on a shared card, and `actor` was asked for afterwards

    def apply(self, ctx: MoveContext) -> None:
        if self.actor is None and len(ctx.fight.owned_by(ctx.actor.member)) != 1:
            raise NeedsActor("pick_who_first")
        menu, picked = self._picked(ctx)
        first, outcome = picked[0]
        move: Any = first.move
        if move is None:
            raise NeedsSecondMenu(".".join(offer.key for offer, _ in picked))
        if first.asks is not None:
            if self.text is None:
                raise NeedsText(outcome, first.asks)
            move = replace(move, **{first.asks: self.text})
        if len(picked) > 1:
            move = menu.join([offer.move for offer, _ in picked])
        move.apply(ctx)

    def _picked(self, ctx: MoveContext) -> tuple[Menu, list[tuple[Offer, Fact]]]:
        fight, public = ctx.fight, secrets_from(Reader.EVERYONE, ctx.fight)
        menus = ctx.rules.presentation.menus(fight, speaker(ctx, self.actor), self.panel, self.stage)
        keys, found = {each.rpartition(".")[0] for each in self.choices}, []
        for menu in (menu for menu in menus if menu.key == self.menu):
            for offer in (offer for offer in menu.offers if offer.key in keys):
                outcome = preview_of(fight, offer).outcome
                if choice_id(fight, offer, None if self.shared or not self.actor else outcome, public) in self.choices:
                    found.append((offer, outcome))
                if len(found) == len(self.choices) <= menu.most:
                    return menu, found
            menu.require()
        raise StaleChoice("stale_choice")
