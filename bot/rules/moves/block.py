"""The Block button: with one tap, a character spends a point to turn a hit on them into a miss."""

from dataclasses import dataclass

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Move, MoveContext
from bot.rules.core.state import Combatant
from bot.rules.moves.menu_picks import StaleChoice


class WhoBlocks(Refusal):
    """The press fits several characters."""

    def __init__(self, who: list[int]) -> None:
        super().__init__("block_for_whom")
        self.who = who


@dataclass(frozen=True)
class Block(Move):
    """Block the member's own attack among those that the button was posted for."""

    token: int
    attacks: tuple[int, ...]  # at most one for each character

    def apply(self, ctx: MoveContext) -> None:
        fight = ctx.fight
        if self.token != fight.clock.token:
            raise StaleChoice("stale_block")
        hit = [fight.roster.get(attack.taken_by) for attack in fight.attacks if attack.number in self.attacks]
        victims = [each for each in hit if each is not None]
        own = [each for each in victims if each.owner == ctx.actor.member]
        meant = own or [each for each in victims if _stands_in_for(ctx, each)]
        if not meant:
            raise StaleChoice("block_not_yours")
        if len(meant) > 1:
            raise WhoBlocks([each.id for each in meant])
        block = next(ctx.rules.presentation.blocks(fight, meant), None)
        if block is None or block.offer.attack not in self.attacks:
            raise StaleChoice("stale_block")
        block.move.apply(ctx)


def _stands_in_for(ctx: MoveContext, character: Combatant) -> bool:
    """Return whether a GM's press is meant for this character. A GM who also plays usually means their own."""
    plays_too = bool(ctx.fight.owned_by(ctx.actor.member))
    return ctx.actor.gm and (not plays_too or character.owner is None or ctx.fight.turn == character.id)
