"""The Correct button: list what /amend can correct, and amend an entry of that list."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.rules.core.corrections import Correctable
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Move, MoveContext
from bot.rules.core.rulebook import Aim
from bot.rules.core.state import AttackResult, Side
from bot.rules.preroll import amendments, numbered_attacks
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.events import DecisionKind
from bot.rules.preroll.state import (
    KEY,
    Decision,
    Fighter,
    FumbleCheck,
    Guard,
    Improvise,
    MakeGuard,
    Payment,
    PointHeal,
    PrerollAttack,
    PrerollFight,
    UseAction,
)


class StaleCorrection(Refusal):
    def __init__(self) -> None:
        super().__init__("correction_stale")


@dataclass(frozen=True)
class Correct(Move[PrerollFight]):
    """Apply `change` to the attack or action with this key, unless that has changed since it was shown."""

    rules = KEY
    enlarges = Amend.enlarges

    key: str
    change: Amend

    def apply(self, ctx: MoveContext[PrerollFight]) -> None:
        ctx.require_gm("amend")
        if (found := next((each for each in correctable(ctx.fight) if each.key == self.key), None)) is None:
            raise StaleCorrection
        actor = found.by if found.number is None else None
        replace(self.change, attack=found.number, actor=actor, position=found.position).apply(ctx)


def correctable(fight: PrerollFight) -> list[Correctable]:
    attacks = (each for each in fight.attacks if not each.sealed and each.result is not AttackResult.CANCELLED)
    return [*(_attack(fight, attack) for attack in attacks), *_actions(fight)]


def _attack(fight: PrerollFight, attack: PrerollAttack) -> Correctable:
    report, rolled = numbered_attacks.report(fight, attack), not attack.reading.unrolled
    return Correctable(
        round=fight.round,
        by=attack.attacker,
        name=DecisionKind.ATTACK,
        targets=(attack.target,),
        number=attack.number,
        die=attack.roll if rolled else None,
        total=report.final if rolled else None,
        result=attack.result,
        damage=report.damage if attack.harms else None,
        fixed=report.fixed,
        sides=(Side.PLAYERS, Side.ENEMIES) if attack.added else (Side.PLAYERS,),
    )


def _actions(fight: PrerollFight) -> Iterator[Correctable]:
    for position, decision in enumerate(fight.log):
        match decision:
            case UseAction(by=who) | PointHeal(by=who) | Improvise(by=who) | MakeGuard(guard=Guard(by=who)):
                if who in fight.roster:
                    yield _action(fight, fight.roster[who], position, decision)
            case FumbleCheck(who=who) if (fighter := fight.roster.get(who)) and decision.has_played(fighter):
                if (position, decision) in amendments.uses_of_action(fight, fighter):
                    yield _action(fight, fighter, position, decision)


def _action(fight: PrerollFight, fighter: Fighter, position: int, decision: Decision) -> Correctable:
    what = amendments.amended(fight, decision, fighter, cancelled=False)
    table, side = amendments.table_used(fight, fighter, decision), amendments.aims_at(fight, fighter, decision)
    use = decision if isinstance(decision, UseAction) else None
    strikes_anyone = use and table and table.aimed_at is Aim.OPPONENTS
    guard = decision.guard if isinstance(decision, MakeGuard) else None
    return Correctable(
        round=fight.round,
        by=fighter.id,
        name="fumble" if what.fumble else what.action or ("action" if what.kind is DecisionKind.ACT else what.kind),
        targets=use.targets if use else () if what.was_on is None else (what.was_on,),
        position=position,
        total=use.own.total if use else decision.total if isinstance(decision, Improvise) else None,
        point=isinstance(decision, PointHeal) or (guard is not None and guard.how is not Payment.ACTION),
        sides=() if side is None else (side, side.other) if strikes_anyone else (side,),
        most_targets=table.targets if use and table else 1,
    )
