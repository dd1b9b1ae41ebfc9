"""Reporting what is still to come in a round as it will turn out, from a projection.

By the time an attack lands, a shield may have worn off or a readied point fired. By the time a character is up, an
earlier hit may have changed their roll, or felled them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from bot.rules.core.interfaces import MoveContext
from bot.rules.core.rulebook import ATTACK
from bot.rules.core.state import AttackResult, State
from bot.rules.moves.projection import project
from bot.rules.outcomes.effects import blocking_effect
from bot.rules.preroll import attack_rolls, numbered_attacks, roll_preview, table_lookup
from bot.rules.preroll.card_facts import IncomingAttack
from bot.rules.preroll.events import AttackReport, AttacksChanged, Guarded, Rolled, RollList
from bot.rules.preroll.state import Fighter, PrerollAttack, PrerollFight


def _after(fight: PrerollFight, attacks: Sequence[PrerollAttack], also: Collection[int] = ()) -> PrerollFight:
    """Return these attacks, and those whom they or `also` concern, as they will be once the attacks have come due."""
    if not (attackers := {attack.attacker for attack in numbered_attacks.incoming(attacks)}):
        return fight
    ahead: Any = project(fight, attackers, among=_linked(fight, {*attackers, *also})).fight
    return ahead  # type: ignore[no-any-return]


def _linked(fight: PrerollFight, combatants: set[int]) -> set[int]:
    """Return everyone whom a chain of attacks, guards, readied points, fumbles or effects links to these combatants."""
    links: defaultdict[int, list[int]] = defaultdict(list)
    for attack in numbered_attacks.incoming(fight.attacks):
        links[attack.attacker].append(attack.taken_by)
        links[attack.taken_by].append(attack.attacker)
        if attack.target != attack.taken_by:
            links[attack.attacker].append(attack.target)
            links[attack.target].append(attack.attacker)
        for guard in attack.guards:
            links[attack.attacker].append(guard.by)
    for readied in fight.readied:
        links[readied.by].append(readied.target)
        links[readied.target].append(readied.by)
    found, queue = set(combatants), list(combatants)
    for who in queue:
        fighter = fight.get(who)
        check = None if fighter.reached else roll_preview.fumble_check(fight, fighter)
        givers = [each.by for each in fighter.effects if each.effect.until_next_turn and each.by in fight.roster]
        for other in (*links[who], *givers, *([check.target] if check and check.target else ())):
            if other not in found:
                found.add(other)
                queue.append(other)
    return found


def _report(fight: PrerollFight, ahead: PrerollFight, attack: PrerollAttack) -> AttackReport:
    later = ahead.attacks[attack.number - 1]
    if later.landed and not attack.landed:
        return replace(numbered_attacks.report(ahead, later), result=AttackResult.INCOMING)
    report = numbered_attacks.report(fight, attack)
    doomed = later.result is not attack.result and not fight.cues  # a cue may yet raise its attacker
    return replace(report, doomed=True) if doomed else report


def reports(fight: PrerollFight, attacks: Sequence[PrerollAttack]) -> list[AttackReport]:
    """Report each attack as it landed, or as it will."""
    ahead = _after(fight, attacks)
    return [_report(fight, ahead, attack) for attack in attacks]


def on_card(fight: PrerollFight, fighter: Fighter, attacks: Sequence[PrerollAttack]) -> list[IncomingAttack]:
    """Report the attacks on a character, marking the last hit to come if they will be down after it."""
    ahead = _after(fight, attacks)
    found = [_report(fight, ahead, attack) for attack in attacks]
    hits = [r for r in found if r.result is AttackResult.INCOMING and r.taken_by == fighter.id and r.damage]
    last = hits[-1] if hits and fighter.up and not ahead.get(fighter.id).health else None
    return [IncomingAttack(fighter.id, report, fells=report is last) for report in found]


def roll_list(fight: PrerollFight) -> RollList:
    """Report a new round's attacks and rolls, in turn order."""
    at_turn: dict[int, Rolled] = {}

    def note_roll(ahead: Any, fighter: Any) -> None:
        stunning = blocking_effect(fighter) if fighter.stunned else None
        at_turn[fighter.id] = replace(roll_preview.rolled(ahead, fighter), lost_to=stunning and stunning.name)

    ahead: Any = project(fight, fight.roster, on_turn_start=note_roll).fight
    entries = defaultdict[int, list[Rolled | AttackReport]](list)
    for attack in fight.attacks:
        entries[attack.attacker].append(_report(fight, ahead, attack))
    for fighter in fight.roster.values():
        if fighter.roll is not None:
            entries[fighter.id].append(_roll(fight, fighter, at_turn.get(fighter.id)))
    listed = tuple(entry for slot in fight.order for who in fight.members(slot) for entry in entries[who.id])
    return RollList(listed, None if table_lookup.named(fight, ATTACK)[0].pass_fail else fight.book.name)


def _roll(fight: PrerollFight, fighter: Fighter, at_turn: Rolled | None) -> Rolled:
    if at_turn is not None and not (fighter.health and at_turn.state is State.DOWN):
        return at_turn
    return replace(roll_preview.rolled(fight, fighter), falls_first=at_turn is not None)


def look_ahead(ctx: MoveContext[PrerollFight]) -> None:
    """Extend the preview of a guard on an incoming attack to when that attack, and the others on its victim, land."""
    outcome = ctx.outcome
    if isinstance(outcome, Guarded) and outcome.attack.result is AttackResult.INCOMING:
        on_them = [attack for attack in ctx.fight.attacks if attack.taken_by in ctx.affected]
        ctx.fight = _after(ctx.fight, on_them, ctx.affected)
        if (landed := ctx.fight.attacks[outcome.attack.number - 1]).landed:
            ctx.outcome = replace(outcome, attack=numbered_attacks.report(ctx.fight, landed))
            ctx.affected = tuple(dict.fromkeys((*ctx.affected, landed.taken_by)))


@contextmanager
def reporting_attack_changes(ctx: MoveContext[PrerollFight]) -> Iterator[None]:
    """Report the incoming attacks whose result the enclosed code changes."""

    def coming() -> dict[tuple[object, ...], AttackReport]:
        found = reports(ctx.fight, numbered_attacks.incoming(ctx.fight.attacks))
        return {(each.number, each.verdict, each.final, each.damage, each.doomed): each for each in found}

    before = coming()
    yield
    attack_rolls.refresh(ctx.fight)
    if changed := tuple(report for key, report in coming().items() if key not in before):
        ctx.emit(AttacksChanged(changed))
