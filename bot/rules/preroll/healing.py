"""/heal."""

from dataclasses import dataclass

from bot.rules import wounds
from bot.rules.errors import Refusal
from bot.rules.health import gauge
from bot.rules.lookup import acting, find
from bot.rules.model import Mending
from bot.rules.play import Move, Play, Ref
from bot.rules.preroll import budget, sums, telling
from bot.rules.preroll.model import KEY, Fighter, How, PrerollFight
from bot.rules.recruit import Side


def plan(fight: PrerollFight, healer: Fighter, patient: Fighter, how: How) -> Mending | None:
    """Work a heal out without making it, or refuse it. None is a heal that fails."""
    budget.require_character(healer)
    budget.require_up(healer)
    if how is How.POINT:
        if not fight.round:
            raise Refusal("Healing starts with round 1. Before it, the GM can set health with /combatant edit.")
        budget.require_point(healer)
    else:
        budget.action_roll(fight, healer)
    if patient.side is not Side.PLAYERS:
        raise Refusal(f"{patient} is an enemy. Pick a character on your side.")
    if patient.health == patient.max_health:
        raise Refusal(f"{patient} is at full health, so nothing was spent. Pick someone who is hurt.")
    return sums.mending(fight.settings, how, healer.roll, patient)


@dataclass(frozen=True)
class Heal(Move[PrerollFight]):
    rules = KEY
    how: How
    target: Ref
    actor: Ref | None = None

    def apply(self, play: Play[PrerollFight]) -> None:
        fight = play.fight
        healer, patient = acting(play, self.actor), find(play, self.target, Side.PLAYERS)
        mending = plan(fight, healer, patient, self.how)
        if self.how is How.POINT:
            budget.spend_point(play, healer)
            cost = f"With a point ({telling.points_left(healer)})"
        else:
            budget.spend_action(play, healer)
            cost = f"Rolled {healer.roll}, needed {max(2, fight.settings.heal_min)}"
        whom = "themself" if patient is healer else patient
        if mending is None:
            play.say(f"{healer} fails to heal {whom}.", f"{cost}.", icon="💔", about=healer)
            return
        before = patient.health
        gained = wounds.heal(play, patient, mending, healer)
        detail = f"{cost}: {before} + {gained} = {patient.health}. {patient}: {gauge(fight, patient)}"
        play.say(f"{healer} heals {whom}.", detail, icon="💚", about=patient)
