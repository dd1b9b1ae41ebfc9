"""Continuing a fight after a member has erased their data."""

from collections.abc import Container
from dataclasses import dataclass

from bot.rules.core import turns
from bot.rules.core.interfaces import Move, MoveContext
from bot.rules.moves.turns import request_card


@dataclass(frozen=True)
class RemoveMember(Move):
    """Pass a turn that was waiting for an erased member to the GM, with a new card."""

    undoable = False

    played: Container[int]  # the combatants that they acted for

    def apply(self, ctx: MoveContext) -> None:
        fight = ctx.fight
        held = (c.id for c in turns.holders(fight, ctx.rules) if c.id in self.played and c.owner is None)
        if who := tuple(each for each in held if each not in fight.clock.playing):
            request_card(ctx, who)
