"""/roll during a fight. It changes nothing, and is kept for the log and the export."""

from dataclasses import dataclass

from bot.rules.core.events import DiceRolled
from bot.rules.core.play import Move, Play, Roller
from bot.rules.parsing.rolls import read_roll


@dataclass(frozen=True)
class RollDice(Move):
    undoable = False

    typed: str

    def apply(self, play: Play) -> None:
        play.tell(roll_dice(self.typed, play.roll))


def roll_dice(typed: str, roller: Roller) -> DiceRolled:
    dice, label = read_roll(typed)
    rolled = dice.roll(roller)
    return DiceRolled(dice.notation, tuple(map(tuple, rolled.faces)), rolled.total, label)
