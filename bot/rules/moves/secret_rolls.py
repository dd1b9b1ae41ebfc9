"""A roll or a check that the channel is not told of."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core.copying import copy_of
from bot.rules.core.events import DiceRolled
from bot.rules.core.interfaces import Move, MoveContext
from bot.rules.moves.roll_command import RollDice
from bot.rules.scenes.checks import GroupCheck
from bot.rules.scenes.events import GroupChecked, RolledInSecret

KEPT_IN_STATUS = 10


@dataclass(frozen=True)
class RollInSecret(Move):
    """Roll on a copy of the fight, since any change would show on the board or in an undo.

    So an effect that lasts for one roll counts, but is not used up.
    """

    undoable = False

    move: RollDice | GroupCheck

    def apply(self, ctx: MoveContext) -> None:
        trial = replace(ctx, fight=copy_of(ctx.fight), events=[], dice=[], state_changes={}, live=False)
        self.move.apply(trial)
        ctx.dice, ctx.given = trial.dice, trial.given
        ctx.emit(RolledInSecret(next(each for each in trial.events if isinstance(each, DiceRolled | GroupChecked))))
        ctx.fight.secret_rolls = (*ctx.fight.secret_rolls, ctx.step)[-KEPT_IN_STATUS:]
