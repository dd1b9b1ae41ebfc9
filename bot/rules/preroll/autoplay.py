"""How the forecast plays a turn under the pre-roll rules. The manual states this policy."""

from collections.abc import Iterator

from bot.rules.core import turns
from bot.rules.core.errors import allowed
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ATTACK, Aim, Table, Verb
from bot.rules.core.scene import Goal
from bot.rules.core.state import Result, Side
from bot.rules.parsing.stats import stat_key
from bot.rules.preroll import actions, budget, guards, healing, rows, rulebook, sums, targets
from bot.rules.preroll.rows import Throw
from bot.rules.preroll.state import Fighter, Guard, Guarding, How, Manner, PrerollFight, Treating, Using
from bot.rules.scenes import goals

Worth = tuple[int, int, int, int]
"""Allies raised, damage less what the roller takes, health restored, and effects that are new to their bearer."""

_NOTHING: Worth = (0, 0, 0, 0)


def autoplay(play: Play[PrerollFight]) -> None:
    """Points save the fallen; then each character takes the free actions that help, and a goal or the best action."""
    fight = play.fight
    party = fight.side(Side.PLAYERS)
    for fallen in party:
        if not fallen.health and fallen.present and not fallen.bystander and any(each.points for each in party):
            _rescue(play, fallen, [each for each in party if each.present])
            play.catch_up()
    for fighter in turns.holders(fight, play.rules):
        if fighter.side is Side.PLAYERS:
            _act(play, fighter)


def _rescue(play: Play[PrerollFight], fallen: Fighter, characters: list[Fighter]) -> None:
    """The fallen block the blow with their own point if that works; otherwise an ally's point heals them."""
    fight, block = play.fight, Guard(fallen.id, Manner.WARD, How.POINT)
    able = fallen.points and allowed(budget.require_point, fallen)
    for attack in [a for a in fight.attacks if a.taken_by == fallen.id and a.result is Result.HIT] if able else []:
        if allowed(guards.require_possible, fight, attack, block, Hindsight(fight)):
            guards.make_guard(play, Guarding(attack.number, fallen.id, block))
            return
    healers = (each for each in characters if each.points and allowed(healing.require_point_healer, fight, each))
    if healer := next(healers, None):
        healing.treat(play, Treating(healer.id, fallen.id))


def _act(play: Play[PrerollFight], fighter: Fighter) -> None:
    """Terath's own heal is left out: it gives less than a hit takes. Of equals, one that is not limited is taken."""
    if not (play.fight.book.tables or play.fight.goals):
        _attack(play, fighter, rulebook.named(play.fight, ATTACK)[0])
        return
    tables = [t for t in rulebook.actions_of(play.fight, fighter) if not (t.teraths and t.aim is Aim.ALLIES)]
    main = sorted((table for table in tables if not table.free), key=lambda table: bool(table.uses or table.every))
    for choice in (*([table] for table in tables if table.free), main):
        if choice is main and play.fight.goals and (goal := _advanced(play.fight, fighter)):
            goals.work(play, fighter, goal)
            play.catch_up()
            return
        found = [
            _best(play.fight, fighter, t) for t in choice if allowed(budget.require_usable, play.fight, fighter, t)
        ]
        if found and (best := max(found, key=lambda each: each[0]))[0] > _NOTHING:
            actions.perform(play, best[1])
            play.catch_up()


def _attack(play: Play[PrerollFight], fighter: Fighter, table: Table) -> None:
    """With nothing to weigh it against: at the weakest enemy that it would hurt."""
    fight = play.fight
    own = sums.of_character(fight, fighter, table.stat)
    row = rows.row_of(table, own, None)
    if not (row.outcomes and allowed(budget.require_usable, fight, fighter, table)):
        return
    enemies = [enemy for enemy in fight.side(Side.ENEMIES) if enemy.up and enemy.present]
    for enemy in sorted(enemies, key=lambda enemy: enemy.health):
        if _to_target(fight, Throw(table, row, fighter, enemy, own.total, (fighter.id,), fighter.type)) > _NOTHING:
            actions.perform(play, actions.deed_of(fight, fighter, table, [enemy]))
            play.catch_up()
            return


def _advanced(fight: PrerollFight, fighter: Fighter) -> Goal | None:
    """A goal that its roll would add to."""
    if not allowed(budget.require_turn, fight, fighter):
        return None
    workable = (goal for goal in goals.open_goals(fight) if allowed(goals.require_workable, fighter, goal))
    return goals.most_urgent(g for g in workable if sums.of_character(fight, fighter, stat_key(g.stat)).total >= g.dc)


def _best(fight: PrerollFight, fighter: Fighter, table: Table) -> tuple[Worth, Using]:
    """On the weakest targets that it does something to."""
    found = sorted((each for each in targets.candidates(fight, fighter, table) if each.present), key=lambda c: c.health)
    room, chosen, total = len(found) if table.everyone else table.targets, list[Throw](), _NOTHING
    for throw in _throws(fight, fighter, table, found):
        if (worth := _to_target(fight, throw)) > _NOTHING or targets.aim_of(table) is Aim.NOBODY:
            chosen.append(throw)
            total = _plus(total, worth)
        if len(chosen) == room:
            break
    deed = actions.deed_of(fight, fighter, table, [throw.target for throw in chosen] if found else [])
    return (_plus(total, min(_to_roller(fight, throw) for throw in chosen)) if chosen else _NOTHING), deed


def _throws(fight: PrerollFight, fighter: Fighter, table: Table, found: list[Fighter]) -> Iterator[Throw]:
    if targets.aim_of(table) is Aim.NOBODY:
        yield from actions.throws(fight, table, actions.deed_of(fight, fighter, table, []))
    for target in found:
        [throw] = actions.throws(fight, table, actions.deed_of(fight, fighter, table, [target]))
        if not (throw.row.outcomes or table.opposed):
            return
        yield throw


def _plus(one: Worth, other: Worth) -> Worth:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2], one[3] + other[3]


def _to_target(fight: PrerollFight, throw: Throw) -> Worth:
    target, blow = throw.target, rows.blow(fight, throw)
    dealt = min(blow.amount, target.health) + blow.absorbed if blow else 0
    if throw.table.teraths:
        return 0, dealt, 0, 0
    healed = min(rows.amount(fight, throw, Verb.HEAL), target.max_health - target.health)
    borne = {each.effect.name for each in target.borne}
    new = [each for each in rows.foreseen(fight, throw)[0] if each.effect and each.effect.name not in borne]
    return int(healed > 0 and not target.health), dealt, healed, len(new)


def _to_roller(fight: PrerollFight, throw: Throw) -> Worth:
    if throw.table.teraths:
        return _NOTHING
    roller, borne = throw.roller, {each.effect.name for each in throw.roller.borne}
    regained = min(rows.amount(fight, throw, Verb.REGAIN), roller.max_health - roller.health)
    new = [each for each in rows.gained(fight, throw) if each.is_boon and each.name not in borne]
    return 0, -actions.cost(fight, throw), regained, len(new)
