"""The tables that a fight is played on, and who rolls on which. Terath's two follow from the fight's settings."""

from functools import lru_cache

from bot.rules.core.rulebook import (
    ATTACK,
    HEAL,
    Aim,
    Amount,
    Base,
    Kind,
    Outcome,
    Row,
    Rulebook,
    Span,
    Table,
    Verb,
)
from bot.rules.core.settings import Settings, used_by
from bot.rules.preroll.state import KEY, Fighter, PrerollFight

NATURAL_20 = 20
PASSIVE_WARD = 5
MOST_WARDED = 5
POINT_HEALS = 2
POINT_RAISES = 1

_TERATHS_SETTINGS = ("hit", "heal_min", "crit")


@lru_cache(maxsize=64)
def _teraths(hit: int, heal_min: int) -> tuple[Table, ...]:
    damage, twenty = Amount(base=Base.DAMAGE), Span(NATURAL_20, NATURAL_20)
    attack = Table(
        name="Attack",
        key=ATTACK,
        stat=ATTACK,
        naturals=(Row(natural=twenty, outcomes=(Outcome(Verb.DEAL, damage, critical=True),)),),
        rows=(Row(total=Span(high=hit - 1)), Row(total=Span(hit), outcomes=(Outcome(Verb.DEAL, damage),))),
        aim=Aim.OPPONENTS,
        verbs=(Verb.DEAL,),
        teraths=True,
    )
    heal = Table(
        name="Heal",
        key=HEAL,
        stat=HEAL,
        naturals=(Row(natural=Span(1, 1)), Row(natural=twenty, outcomes=(Outcome(Verb.HEAL, Amount("2")),))),
        rows=(
            Row(total=Span(high=heal_min - 1)),
            Row(total=Span(heal_min), outcomes=(Outcome(Verb.HEAL, Amount("1")),)),
        ),
        aim=Aim.ALLIES,
        verbs=(Verb.HEAL,),
        teraths=True,
    )
    return attack, heal


def lowest_heal(settings: Settings) -> int:
    return max(2, settings.heal_min)


def settings_used(book: Rulebook) -> list[str]:
    unused = (*(() if book.on_terath else _TERATHS_SETTINGS), *(() if book.guards else ("points",)))
    return [name for name in used_by(KEY) if name not in unused]


def tables(fight: PrerollFight) -> tuple[Table, ...]:
    """The rulebook's own come before Terath's, and so take their place for whoever can use them."""
    book = fight.book
    return book.tables + _teraths(fight.settings.hit, fight.settings.heal_min) if book.on_terath else book.tables


def _fittest(candidates: list[Table], fighter: Fighter) -> Table | None:
    """One that is for its role, before one that is for anyone."""
    roles, general = fighter.sheet.roles, None
    for table in candidates:
        if not table.only:
            general = general or table
        elif any(role in roles for role in table.only):
            return table
    return general


def named(fight: PrerollFight, key: str) -> list[Table]:
    """The actions of this name, for whatever role."""
    found = [table for table in tables(fight) if table.key == key and table.kind is Kind.ACTION]
    return found[:-1] if len(found) > 1 and found[-1].teraths else found


def action(fight: PrerollFight, fighter: Fighter, key: str) -> Table | None:
    return _fittest(named(fight, key), fighter)


def actions(fight: PrerollFight) -> dict[str, list[Table]]:
    """By key: Attack, Heal if it is Terath's, and the rest as written."""
    found: dict[str, list[Table]] = {ATTACK: []}
    for table in tables(fight):
        if table.kind is Kind.ACTION and not (table.teraths and found.get(table.key)):
            found.setdefault(table.key, []).append(table)
    return found


def code_of(fight: PrerollFight, key: str) -> str:
    """A name for an action that is short enough for a button's id."""
    if key in (ATTACK, HEAL):
        return key
    return f"t{next(place for place, table in enumerate(fight.book.tables) if table.key == key)}"


def key_for(fight: PrerollFight, code: str) -> str:
    return code if code in (ATTACK, HEAL) else fight.book.tables[int(code.removeprefix("t"))].key


def actions_of(fight: PrerollFight, fighter: Fighter) -> list[Table]:
    return [table for alike in actions(fight).values() if (table := _fittest(alike, fighter))]


def enemy_table(fight: PrerollFight, enemy: Fighter, victim: Fighter | None = None) -> Table:
    """What an attack is rolled on. With no victim yet, any Defence table stands for them all."""
    own, defences, attacks = list[Table](), list[Table](), list[Table]()
    for table in tables(fight):
        if table.kind is not Kind.ACTION:
            (own if table.kind is Kind.ENEMY_ATTACK else defences).append(table)
        elif table.key == ATTACK and not (table.teraths and attacks):
            attacks.append(table)
    if own and (found := _fittest(own, enemy)):
        return found
    if defences:
        return (victim and _fittest(defences, victim)) or defences[0]
    return _fittest(attacks, enemy) or attacks[0]
