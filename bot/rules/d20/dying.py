"""A downed character's roll for its life."""

from dataclasses import dataclass

from bot.rules import wounds
from bot.rules.d20.model import KEY, Creature, D20Fight
from bot.rules.d20.rolls import D20s
from bot.rules.errors import Refusal
from bot.rules.lookup import acting
from bot.rules.model import State
from bot.rules.play import Move, Play, Ref
from bot.rules.recruit import Side

NEEDS = 10
DECIDES = 3


def dying(creature: Creature) -> bool:
    return creature.state is State.DOWN and creature.side is Side.PLAYERS


def tally(creature: Creature) -> str:
    return f"successes {creature.successes}/{DECIDES}, failures {creature.failures}/{DECIDES}"


def require_due(creature: Creature) -> None:
    if not dying(creature):
        raise Refusal(f"{creature} is not dying. Only a character at 0 health makes this roll.")
    if creature.budget.dying_roll:
        raise Refusal(f"{creature} has made this round's dying roll. The next comes with the next round.")
    if not creature.reached:
        raise Refusal(f"It is not {creature}'s turn yet. The dying roll comes then.")


def roll(play: Play[D20Fight], creature: Creature, dice: D20s) -> None:
    rolled = dice.roll(creature, [])
    success = rolled.face >= NEEDS
    creature.budget.dying_roll = True
    creature.successes += success
    creature.failures += not success
    detail = f"{rolled.shown(play.fight)}, needed {NEEDS}: {'a success' if success else 'a failure'}."
    play.say(f"{creature}, dying roll:", f"{detail} Now {tally(creature)}.", icon="🕯️", about=creature)
    wounds.close(play, creature)
    if creature.successes == DECIDES:
        wounds.set_health(play, creature, 1)
    elif creature.failures == DECIDES:
        wounds.set_health(play, creature, 0, State.DEAD)


@dataclass(frozen=True)
class DyingRoll(Move[D20Fight]):
    rules = KEY
    actor: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        creature, dice = acting(play, self.actor), D20s(play, self.roll)
        play.require_round()
        require_due(creature)
        roll(play, creature, dice)
        if not creature.up:  # one who rises may still act
            play.acted = creature
