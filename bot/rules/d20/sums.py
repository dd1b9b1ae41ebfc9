"""The terms of each roll. Nothing here changes the fight, so a preview and its result come from the same code."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from bot.rules.d20 import effects
from bot.rules.d20.charts import ROWS, WALL
from bot.rules.d20.keys import Manner, Word
from bot.rules.d20.model import Class, Condition, Creature, D20Fight, Save, Stat, Weapon
from bot.rules.d20.row import Group, Reach, Row, Until, Use
from bot.rules.errors import Refusal

Term = tuple[int, str]

_NEEDED_AT_AC_0 = 20
_CLASS_STATS: Mapping[Class, tuple[Stat, ...]] = {
    Class.FIGHTER: (Stat.STRENGTH, Stat.CONSTITUTION),
    Class.MAGE: (Stat.INTELLIGENCE,),
    Class.CLERIC: (Stat.WISDOM, Stat.CONSTITUTION),
}
_EXPOSED = (Condition.STUNNED, Condition.RESTRAINED, Condition.BLINDED)


@dataclass(frozen=True, slots=True)
class Plan:
    ranged: bool
    rows: list[Row]  # all that apply
    to_hit: list[Term]
    ac: int
    guards: list[Term]  # what took the sheet's AC there
    damage: list[Term]
    advantage: list[str]  # the reasons for each
    disadvantage: list[str]

    @property
    def needs(self) -> int:
        return _NEEDED_AT_AC_0 - self.ac

    @property
    def edge(self) -> int:
        """1 for advantage and -1 for disadvantage. Any of each cancel."""
        return bool(self.advantage) - bool(self.disadvantage)


def total(terms: Iterable[Term]) -> int:
    return sum(value for value, _ in terms)


def skill(creature: Creature) -> list[Term]:
    """The class stat and the bonus."""
    stats = ((creature.stats.get(stat, 0), stat.word) for stat in _CLASS_STATS.get(creature.calling, ()))
    return [max(stats, key=lambda term: term[0], default=(0, "")), (creature.bonus, "bonus")]


def penalties(creature: Creature) -> list[Term]:
    """What comes off its attacks, checks and saves."""
    found = [(-affliction.penalty, condition.value) for condition, affliction in creature.conditions.items()]
    return found + [(row.hit, row.key) for row in effects.rows_on(creature) if row.until is Until.NEXT_ROLL]


def check(creature: Creature, stat: Stat) -> list[Term]:
    return [(creature.stats.get(stat, 0), stat.word), *penalties(creature)]


def save(creature: Creature, kind: Save) -> list[Term]:
    return [(creature.saves.get(kind, 0), kind.value), *penalties(creature)]


def talk(creature: Creature) -> list[Term]:
    return [(creature.stats.get(Stat.CHARISMA, 0), Stat.CHARISMA.word)]


def guards(fight: D20Fight, target: Creature, attack: Collection[Row] = ()) -> list[Term]:
    """What changes a combatant's AC: what lasts on it and the scene, and the rows of one attack on it."""
    rows = [*effects.rows_on(target), *(ROWS[key] for key in fight.scene)]
    rows += [row for row in attack if row.use in (Use.TARGET, Use.SCENE)]
    rows += [WALL] if target.wall and effects.walled(fight, target) else []
    if not rows:
        return []
    keys = {row.key for row in attack}
    counting = (
        row
        for row in dict.fromkeys(rows)
        if row.void_while not in target.conditions and (not row.against or keys.intersection(row.against))
    )
    # Only cover is a group for guards: a perch's group is for its bonus to hit.
    return [(-value, key) for value, key in _best({row: row.guard for row in counting}, [Group.COVER])]


def armour(fight: D20Fight, creature: Creature) -> int:
    return creature.ac + total(guards(fight, creature))


def plan(fight: D20Fight, attacker: Creature, target: Creature, manner: Manner) -> Plan:
    weapon = weapon_for(attacker, manner)
    rows = _rows(fight, attacker, target, manner, weapon)
    if any(row.blocks for row in rows.values()):
        raise Refusal(f"{target} is in full cover. Pick another target, or use /d20 area.")
    shields = guards(fight, target, rows.values())
    cover = max((-value for value, key in shields if ROWS[key].group is Group.COVER), default=0)
    to_hit = {row: _to_hit(fight, attacker, row, rows, weapon) for row in rows.values()}
    # Concealment is the one entry of the cover group that is no guard.
    to_hit = {r: hit for r, hit in to_hit.items() if not (r.use is Use.TARGET and r.group and -hit <= cover)}
    terms = [*skill(attacker), *_best(to_hit, [Group.FLANK, Group.HEIGHT]), (manner.modifier, "modifier")]
    return Plan(
        weapon.shoots,
        list(rows.values()),
        terms + penalties(attacker),
        target.ac + total(shields),
        shields,
        [(row.by_weapon.get(weapon, (0, row.damage))[1], row.key) for row in rows.values()],
        *_edges(attacker, target, manner, rows.values(), ranged=weapon.shoots),
    )


def weapon_for(attacker: Creature, manner: Manner) -> Weapon:
    weapon = manner.weapon or attacker.weapon
    if not (manner.rows or manner.words):
        return weapon
    shot = next((row.key for row in manner.rows if row.reach is Reach.RANGED), None)
    close = [row.key for row in manner.rows if row.reach is Reach.MELEE]
    close += manner.words & {Word.OPPORTUNITY, Word.COUNTER}
    if close and (shot or weapon.shoots):
        cause = f"{shot} makes this attack ranged" if shot else "this attack is ranged"
        cure = "Leave one out" if shot or manner.weapon else "Add melee to the list, if they change weapons"
        raise Refusal(f"{close[0]} is for melee only, and {cause}. {cure}.")
    if shot and not weapon.shoots:
        return Weapon.RANGED
    return Weapon.MELEE if any(row.dice for row in manner.rows) else weapon  # a shield does not thrust


def _rows(fight: D20Fight, attacker: Creature, target: Creature, manner: Manner, weapon: Weapon) -> dict[str, Row]:
    """Every row that bears on the attack. The attack's own come last, so they replace the lasting ones."""
    lasting = [ROWS[key] for key in fight.scene]
    if target.effects:
        lasting += [row for row in effects.rows_on(target) if row.use is Use.TARGET]
    if attacker.effects:
        lasting += [row for row in effects.rows_on(attacker) if row.use is Use.PERCH]
        lasting += [row for row in effects.primed(fight, attacker) if weapon.shoots or row.reach is not Reach.RANGED]
    rows: dict[str, Row] = {}
    for row in (*lasting, *manner.rows):
        rows = {key: kept for key, kept in rows.items() if key not in row.replaces} | {row.key: row}
    return rows


def _to_hit(fight: D20Fight, attacker: Creature, row: Row, rows: Collection[str], weapon: Weapon) -> int:
    if weapon in row.by_weapon:
        return row.by_weapon[weapon][0]
    if row.per_ally:
        allies = (c for c in (*fight.roster.values(), *fight.departed.values()) if c.side is attacker.side)
        return row.hit * sum(ally is not attacker and row.key in ally.budget.rows for ally in allies)
    return next((hit for key, hit in row.beside.items() if key in rows), row.hit)


def _best(values: Mapping[Row, int], groups: Collection[Group]) -> list[Term]:
    """All add up, except that within each of these groups only the best bonus and the worst penalty count."""
    kept: dict[object, Term] = {}
    for row, value in values.items():
        place = (row.group, value > 0) if row.group in groups else row
        if abs(value) > abs(kept.get(place, (0, ""))[0]):
            kept[place] = value, row.key
    return list(kept.values())


def _edges(
    attacker: Creature, target: Creature, manner: Manner, rows: Iterable[Row], *, ranged: bool
) -> tuple[list[str], list[str]]:
    better = [f"target {condition}" for condition in target.conditions if condition in _EXPOSED]
    worse = [row.key for row in rows if row.disadvantage]
    if Condition.PRONE in target.conditions:
        (worse if ranged else better).append("target prone")
    if Condition.BLINDED in attacker.conditions:
        worse.append("blinded")
    if Word.ADVANTAGE in manner.words:
        better.append("")
    if Word.DISADVANTAGE in manner.words:
        worse.append("")
    return better, worse
