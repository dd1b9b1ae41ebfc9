"""The rest of the round as it will go if nobody acts, so that what is foretold of it comes true.

By the time an attack lands a shield may have worn off, or a poison have killed its attacker; by the time a character
is up, an earlier hit may have changed their roll. So where there are effects or tables, the turns are played on a copy.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.rules.core.interfaces import MoveContext
from bot.rules.core.settings import EnemyHealth
from bot.rules.core.state import AttackResult, Side, Slot, State
from bot.rules.outcomes.effects import blocking_effect
from bot.rules.preroll import enemy_attacks, enemy_rolls, roll_preview, turns, upkeep
from bot.rules.preroll.events import AttackReport, AttacksChanged, Rolled
from bot.rules.preroll.rehearsal import rehearsal
from bot.rules.preroll.state import EnemyAttack, Fighter, PrerollFight, TurnEnd, TurnStart


@dataclass
class Glance:
    fight: PrerollFight
    ahead: PrerollFight | None = None
    rolls: dict[int, Rolled] = field(default_factory=dict)

    def rolled(self, fighter: Fighter) -> Rolled:
        later = self.rolls.get(fighter.id)
        if later is not None and not (fighter.health and later.state is State.DOWN):
            return later
        return replace(roll_preview.rolled(self.fight, fighter), falls_first=later is not None)

    def report(self, attack: EnemyAttack) -> AttackReport:
        """That an enemy is about to die of its wounds would tell of a secret number, and a cue may yet raise it."""
        fight = self.fight
        later = (
            self.ahead.attacks[attack.number - 1] if self.ahead and attack.result is AttackResult.INCOMING else attack
        )
        if self.ahead and later.landed and not attack.landed:
            return replace(enemy_attacks.report(self.ahead, later), result=AttackResult.INCOMING)
        report = enemy_attacks.report(fight, attack)
        certain = fight.settings.enemy_health is EnemyHealth.SHOWN and not fight.cues
        doomed = certain and later.result is not attack.result
        return replace(report, doomed=True) if doomed else report


def _is_plain(fight: PrerollFight) -> bool:
    if fight.book.tables or fight.book.down is not None:
        return False
    return not any(each.effects or each.sheet.inflicts for each in fight.roster.values())


def at_the_roll(fight: PrerollFight) -> Glance:
    if _is_plain(fight):
        return Glance(fight)
    ctx = rehearsal(fight)
    found = Glance(fight, ctx.fight)
    _walk(ctx, fight.order, set(fight.roster), found.rolls)
    return found


def at_attacks(fight: PrerollFight, attacks: Sequence[EnemyAttack]) -> Glance:
    """Only the turns of those whom these attacks concern are played."""
    waiting = enemy_attacks.incoming(attacks)
    if not waiting or fight.turn is None or _is_plain(fight):
        return Glance(fight)
    ctx, affected = rehearsal(fight), {who for attack in waiting for who in (attack.attacker, attack.taken_by)}
    upkeep.end(ctx, TurnEnd(tuple(each.id for each in fight.members(fight.turn) if each.id in affected)))
    _walk(ctx, fight.order[fight.order.index(fight.turn) + 1 :], affected, None)
    return Glance(fight, ctx.fight)


@contextmanager
def reporting_attack_changes(ctx: MoveContext[PrerollFight]) -> Iterator[None]:
    def coming() -> dict[tuple[object, ...], AttackReport]:
        waiting = enemy_attacks.incoming(ctx.fight.attacks)
        reports = map(at_attacks(ctx.fight, waiting).report, waiting)
        return {(each.number, each.verdict, each.final, each.damage, each.doomed): each for each in reports}

    before = coming()
    yield
    enemy_rolls.refresh(ctx.fight)
    if changed := tuple(report for gist, report in coming().items() if gist not in before):
        ctx.emit(AttacksChanged(changed))


def _walk(
    ctx: MoveContext[PrerollFight], slots: Sequence[Slot], affected: set[int], rolls: dict[int, Rolled] | None
) -> None:
    fight = ctx.fight
    for slot in slots:
        ids = affected.intersection(fight.roster) if isinstance(slot, Side) else affected & {slot} & fight.roster.keys()
        members = [each for each in map(fight.get, sorted(ids)) if each.side is slot or each.id == slot]
        if not members:
            continue
        characters = [each for each in members if each.side is Side.PLAYERS and each.present]
        enemies = tuple(each.id for each in members if each.side is Side.ENEMIES)
        fresh = tuple(each.id for each in members if not (each.reached or each.never_seen))
        turns.start_turn(
            ctx, TurnStart(enemies, tuple(each.id for each in characters), fresh), lambda who, attack: False
        )
        for character in (each for each in characters if each.roll is not None):
            if rolls is not None:
                stunning = blocking_effect(character) if character.stunned else None
                rolls[character.id] = replace(roll_preview.rolled(fight, character), lost_to=stunning and stunning.name)
            roll_preview.play_fumble(ctx, character)
        upkeep.end(ctx, TurnEnd(tuple(each.id for each in members)))
