"""Attacks that the GM or a cue adds to a round. They are rolled and land at once."""

from collections.abc import Sequence

from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.facts import gauge_of
from bot.rules.core.play import Play, Ref
from bot.rules.core.rulebook import ATTACK, Kind, Table
from bot.rules.core.state import Result, Side
from bot.rules.outcomes import effects
from bot.rules.parsing.lookup import find_many, means_everyone
from bot.rules.preroll import enemy_attacks, rulebook, wishes
from bot.rules.preroll.enemy_attacks import MayFire
from bot.rules.preroll.events import AttackAdded, AttackReport, Swept
from bot.rules.preroll.notices import ExtraAttack, ExtraSweep
from bot.rules.preroll.state import AddedAttack, Fighter, PrerollFight
from bot.rules.preroll.wishes import Wish

_FEW = 3  # more attacks at once are told as one


def require_armed(fight: PrerollFight, enemy: Fighter) -> None:
    if not rulebook.enemy_table(fight, enemy).rows:
        raise Refusal("never_attacks", who=enemy, book=fight.book.name)


def require_undefeated(fight: PrerollFight, enemy: Fighter) -> None:
    if not enemy.up:
        raise Refusal("attacker_defeated", who=enemy, other=any(each.up for each in fight.in_play(Side.ENEMIES)))


def require_attacker(fight: PrerollFight, enemy: Fighter) -> None:
    require_undefeated(fight, enemy)
    if effect := effects.barring(enemy, ATTACK):
        raise Refusal("cannot_attack", who=enemy, effect=effect.name)
    require_armed(fight, enemy)


def by_gm(play: Play[PrerollFight], enemy: Fighter, ref: Ref, wish: Wish, kind: str | None, fixed: int | None) -> None:
    """One roll serves a list of targets. A sweep at everyone has a die for each."""
    fight = play.fight
    require_attacker(fight, enemy)
    targets, sweeps = find_many(play, ref, Side.PLAYERS), means_everyone(play, ref)
    play.foretell(ExtraSweep(len(targets)) if sweeps else ExtraAttack(targets[0].id, len(fight.attacks) + 1))
    make(play, enemy, targets, wish, kind, fixed, sweeps=sweeps)


def by_cue(play: Play[PrerollFight], enemy: Fighter, targets: Sequence[Fighter]) -> bool:
    if effects.barring(enemy, ATTACK) or not allowed(require_armed, play.fight, enemy):
        return False
    make(play, enemy, targets, Wish(), enemy.type, None, sweeps=len(targets) > 1)
    return True


def make(
    play: Play[PrerollFight],
    enemy: Fighter,
    targets: Sequence[Fighter],
    wish: Wish,
    kind: str | None,
    fixed: int | None,
    *,
    sweeps: bool = False,
    table: Table | None = None,
) -> None:
    """On the enemy's usual table, or else on this one of the characters'."""
    fight, first, start = play.fight, len(play.fight.attacks) + 1, len(play.events) + 1
    apart = sweeps or (table is None and rulebook.enemy_table(fight, enemy).kind is Kind.DEFENCE)
    shared = None if apart else wishes.cast(play, enemy, wish, table)
    play.tell(AttackAdded(enemy.id, table.name if table else None))
    compact = sweeps or (table is not None and len(targets) > _FEW)
    for target in targets:
        enemy_attacks.require_target(target)
        die = shared or wishes.cast(play, enemy, wish)
        attack = enemy_attacks.make(fight, enemy, target, die, added=True, shares=first if shared else None)
        attack.type, attack.fixed, attack.table = kind, fixed, table.key if table else None
        land(play, AddedAttack(attack.number))
        if not compact:
            play.show_health(fight.get(attack.taken_by), alert=attack.result is Result.HIT)
    if compact:
        reports = tuple(event for event in play.events[start:] if isinstance(event, AttackReport))
        gauges = tuple(gauge_of(fight.get(who)) for who in dict.fromkeys(report.taken_by for report in reports))
        others = [event for event in play.events[start:] if not isinstance(event, AttackReport)]
        play.events[start:] = [Swept(enemy.id, reports, gauges), *others]


def land(play: Play[PrerollFight], deed: AddedAttack, may_fire: MayFire = enemy_attacks.always) -> None:
    play.fight.ledger.append(deed)
    enemy_attacks.land(play, play.fight.attacks[deed.attack - 1], may_fire)
