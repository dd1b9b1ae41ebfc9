"""/heal."""

from dataclasses import dataclass

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import gauge_of
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.state import Side
from bot.rules.moves.actions import acting
from bot.rules.parsing.lookup import find
from bot.rules.preroll import budget, rulebook
from bot.rules.preroll.events import Healed
from bot.rules.preroll.state import KEY, Fighter, How, PrerollFight, Treating


def require_healer(fight: PrerollFight, healer: Fighter, how: How) -> None:
    budget.require_character(healer)
    budget.require_up(healer)
    if how is not How.POINT:
        budget.action_roll(fight, healer)
    elif not fight.round:
        raise Refusal("no_healing_yet")
    else:
        budget.require_point(healer)


def require_patient(patient: Fighter) -> None:
    if patient.side is not Side.PLAYERS:
        raise Refusal("heal_enemy", who=patient)


def is_hurt(patient: Fighter) -> bool:
    return patient.health < patient.max_health


def treat(play: Play[PrerollFight], deed: Treating) -> None:
    fight = play.fight
    healer, patient = fight.get(deed.by), fight.get(deed.target)
    fight.ledger.append(deed)
    budget.pay(play, healer, deed.how)
    before, was_up = patient.health, patient.up
    healing = rulebook.healing(fight.settings, healer, patient, deed.how)
    if healing is not None:
        health.change(play, healing)
    play.conclude(
        Healed(
            healer=healer.id,
            patient=patient.id,
            how=deed.how,
            roll=healer.roll,
            needed=rulebook.lowest_heal(fight.settings),
            points_left=healer.points,
            health_before=before,
            was_up=was_up,
            after=None if healing is None else gauge_of(patient),
        ),
        patient.id,
    )


@dataclass(frozen=True)
class Heal(Move[PrerollFight]):
    rules = KEY

    how: How
    target: Ref
    actor: Ref | None = None

    def apply(self, play: Play[PrerollFight]) -> None:
        healer, patient = acting(play, self.actor), find(play, self.target, Side.PLAYERS)
        require_healer(play.fight, healer, self.how)
        require_patient(patient)
        if not is_hurt(patient):
            raise Refusal("full_health", who=patient)
        treat(play, Treating(healer.id, patient.id, self.how))
