"""/heal, and what a Defense Point heals."""

from dataclasses import dataclass

from bot.rules.core.advice import OnOffer
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import health_view_of
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext, Panel
from bot.rules.core.rulebook import HEAL
from bot.rules.core.state import Healing, Side
from bot.rules.moves.actions import acting
from bot.rules.outcomes import wounds
from bot.rules.outcomes.events import Outcome
from bot.rules.parsing.lookup import find
from bot.rules.preroll import actions, resources, table_lookup, using
from bot.rules.preroll.events import Healed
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


def resolve(ctx: MoveContext[PrerollFight], decision: PointHeal) -> list[Outcome]:
    healing = Healing(
        decision.target, table_lookup.POINT_HEALS, if_unconscious=table_lookup.POINT_RAISES, wakes=True, by=decision.by
    )
    return wounds.heal(ctx, healing)


def treat(ctx: MoveContext[PrerollFight], decision: PointHeal) -> None:
    fight = ctx.fight
    healer, patient = fight.get(decision.by), fight.get(decision.target)
    fight.ledger.append(decision)
    resources.pay(ctx, healer, Payment.POINT)
    before, was_up = patient.health, patient.up
    _, *brought = resolve(ctx, decision)
    ctx.emit_result(
        Healed(
            healer=healer.id,
            patient=patient.id,
            how=Payment.POINT,
            roll=healer.roll,
            needed=table_lookup.lowest_heal(fight.settings),
            points_left=healer.points,
            health_before=before,
            was_up=was_up,
            after=health_view_of(patient),
            outcomes=tuple(brought),
        ),
        patient.id,
    )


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
        treat(ctx, PointHeal(healer.id, patient.id))
