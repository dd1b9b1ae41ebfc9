"""/heal, and what a Defense Point heals."""

from dataclasses import dataclass

from bot.rules.core.advice import OnOffer
from bot.rules.core.choices import Panel
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import gauge_of
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.rulebook import HEAL
from bot.rules.core.state import Healing, Side
from bot.rules.moves.actions import acting
from bot.rules.outcomes import wounds
from bot.rules.outcomes.facts import Upshot
from bot.rules.parsing.lookup import find
from bot.rules.preroll import actions, budget, rulebook, using
from bot.rules.preroll.events import Healed
from bot.rules.preroll.state import KEY, Fighter, How, PrerollFight, Treating


def require_point_healer(fight: PrerollFight, healer: Fighter) -> None:
    budget.require_character(healer)
    budget.require_guards(fight)
    budget.require_up(healer)
    budget.require_unbarred(healer, actions.table_for(fight, healer, HEAL).name, reacting=True)
    if not fight.round:
        raise Refusal("no_healing_yet")
    budget.require_point(healer)


def require_patient(patient: Fighter) -> None:
    if patient.side is not Side.PLAYERS:
        raise Refusal("heal_enemy", who=patient)


def resolve(play: Play[PrerollFight], deed: Treating) -> list[Upshot]:
    healing = Healing(deed.target, rulebook.POINT_HEALS, if_unconscious=rulebook.POINT_RAISES, wakes=True, by=deed.by)
    return wounds.heal(play, healing)


def treat(play: Play[PrerollFight], deed: Treating) -> None:
    fight = play.fight
    healer, patient = fight.get(deed.by), fight.get(deed.target)
    fight.ledger.append(deed)
    budget.pay(play, healer, How.POINT)
    before, was_up = patient.health, patient.up
    _, *brought = resolve(play, deed)
    play.conclude(
        Healed(
            healer=healer.id,
            patient=patient.id,
            how=How.POINT,
            roll=healer.roll,
            needed=rulebook.lowest_heal(fight.settings),
            points_left=healer.points,
            health_before=before,
            was_up=was_up,
            after=gauge_of(patient),
            upshots=tuple(brought),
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
        healer = acting(play, self.actor)
        if self.how is not How.POINT:
            using.on_table(play, healer, HEAL, self.target)
            return
        patient = find(play, self.target, Side.PLAYERS)
        require_point_healer(play.fight, healer)
        require_patient(patient)
        if patient.unhurt:
            raise Refusal("full_health", who=patient, other=OnOffer(healer.id, Panel.REACT, ("heal",)))
        treat(play, Treating(healer.id, patient.id))
