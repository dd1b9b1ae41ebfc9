"""What a scene asks of the pre-roll rules: damage from outside, a check's roll, and an action spent on a goal."""

from bot.rules.core.play import Play
from bot.rules.core.scene import Goal
from bot.rules.core.state import Healing
from bot.rules.outcomes import wounds
from bot.rules.outcomes.facts import Sum, Upshot
from bot.rules.parsing.stats import stat_key
from bot.rules.preroll import attacks, budget, sums, wishes
from bot.rules.preroll.state import Fighter, Improvising, PrerollFight


def suffer(play: Play[PrerollFight], victim: Fighter, amount: int, kind: str | None) -> list[Upshot]:
    takes = sums.takes(play.fight, victim)
    return wounds.hurt(play, victim, wounds.damage(amount, victim, kind=kind, traits=bool(kind), takes=takes), None)


def restore(play: Play[PrerollFight], patient: Fighter, amount: int) -> list[Upshot]:
    return wounds.heal(play, Healing(patient.id, amount, if_unconscious=amount, wakes=True))


def check(play: Play[PrerollFight], fighter: Fighter, stat: str, typed: str | None) -> Sum:
    return wishes.roll_now(play, fighter, stat_key(stat), typed)


def attempt(play: Play[PrerollFight], fighter: Fighter, goal: Goal) -> Sum:
    budget.require_turn(play.fight, fighter)
    own = sums.of_character(play.fight, fighter, stat := stat_key(goal.stat))
    attacks.improvise(
        play, Improvising(fighter.id, own.total, stat, goal.name, goal.id if own.total >= goal.dc else None)
    )
    return own
