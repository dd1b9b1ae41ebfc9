"""/heal, and what a Defense Point heals."""

from dataclasses import dataclass

from bot.rules.core.advice import OnOffer
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext, Panel
from bot.rules.core.rulebook import HEAL
from bot.rules.core.state import Side
from bot.rules.moves.actions import acting
from bot.rules.parsing.lookup import find
from bot.rules.preroll import actions, resources, round_log, using
from bot.rules.preroll.state import KEY, Fighter, Payment, PointHeal, PrerollFight


def require_point_healer(fight: PrerollFight, healer: Fighter) -> None:
    resources.require_character(healer)
    resources.require_guards(fight)
    resources.require_up(healer)
    resources.require_unbarred(healer, actions.table_for(fight, healer, HEAL).name, reacting=True)
    if not fight.round:
        raise Refusal("no_healing_yet")
    resources.require_point(healer)


def require_patient(patient: Fighter) -> None:
    if patient.side is not Side.PLAYERS:
        raise Refusal("heal_enemy", who=patient)


@dataclass(frozen=True)
class Heal(Move[PrerollFight]):
    rules = KEY

    how: Payment
    target: CombatantRef
    actor: CombatantRef | None = None

    def apply(self, ctx: MoveContext[PrerollFight]) -> None:
        healer = acting(ctx, self.actor)
        if self.how is not Payment.POINT:
            using.on_table(ctx, healer, HEAL, self.target)
            return
        patient = find(ctx, self.target, Side.PLAYERS)
        require_point_healer(ctx.fight, healer)
        require_patient(patient)
        if patient.unhurt:
            raise Refusal("full_health", who=patient, other=OnOffer(healer.id, Panel.REACT, ("heal",)))
        round_log.apply(ctx, PointHeal(healer.id, patient.id))
