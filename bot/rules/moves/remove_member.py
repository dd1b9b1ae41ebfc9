"""Going on without a member who has erased their data."""

from collections.abc import Container
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import turns
from bot.rules.core.events import CardDue
from bot.rules.core.interfaces import Move, MoveContext


@dataclass(frozen=True)
class RemoveMember(Move):
    """A turn that waited for them goes to the GM, with a new card."""

    undoable = False

    played: Container[int]  # the combatants that they acted for

    def apply(self, ctx: MoveContext) -> None:
        fight = ctx.fight
        held = (c.id for c in turns.holders(fight, ctx.rules) if c.id in self.played and c.owner is None)
        if who := tuple(each for each in held if each not in fight.clock.playing):
            fight.clock = replace(fight.clock, since=ctx.now)
            ctx.emit(CardDue(who))
