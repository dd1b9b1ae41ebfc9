"""A parsed rulebook. This is also its stored form, so a new field needs a default.

Dice are kept in the notation that `parsing.dice` reads, which includes plain numbers.
"""

from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

from bot.rules.core.effects import Effect
from bot.rules.core.settings import Changes, EnemyOrder, Order
from bot.rules.core.structs import Value

D20 = "1d20"
ATTACK, HEAL, DEFENCE = "attack", "heal", "defence"
"""The keys of the standard stats. The first two are also the keys of tables."""


class Verb(StrEnum):
    DEAL = "deal"
    HEAL = "heal"
    INFLICT = "inflict"
    GRANT = "grant"
    DEFEAT = "defeat"
    TAKE = "take"
    REGAIN = "regain"
    GAIN = "gain"


ON_OPPONENT = frozenset({Verb.DEAL, Verb.INFLICT, Verb.DEFEAT})
ON_ALLY = frozenset({Verb.HEAL, Verb.GRANT})
ON_ROLLER = frozenset({Verb.TAKE, Verb.REGAIN, Verb.GAIN})


class AmountBase(StrEnum):
    DAMAGE = "damage"
    ROLL = "roll"


class Amount(Value):
    """An amount of `base` × `times` + `dice`."""

    dice: str = "0"
    base: AmountBase | None = None
    times: int = 1


class RowOutcome(Value):
    verb: Verb
    amount: Amount | None = None
    effect: int | None = None  # an index into Rulebook.effects
    critical: bool = False  # the setting `crit` adds 1 to this damage, or doubles it


class Span(Value):
    """An inclusive range. None means unbounded."""

    low: int | None = None
    high: int | None = None

    def holds(self, number: int) -> bool:
        return (self.low is None or self.low <= number) and (self.high is None or number <= self.high)


class Row(Value, kw_only=True, dict=True, gc=True):
    total: Span = Span()  # on an opposed table, the difference
    natural: Span | None = None
    against: Span | None = None  # the opposing die
    outcomes: tuple[RowOutcome, ...] = ()
    note: str = ""  # its text in quotes

    @property
    def reads_die(self) -> bool:
        return self.natural is not None or self.against is not None

    @cached_property
    def verbs(self) -> frozenset[Verb]:
        return frozenset(outcome.verb for outcome in self.outcomes)

    @cached_property
    def critical(self) -> bool:
        return any(outcome.critical for outcome in self.outcomes)

    def has(self, verbs: Iterable[Verb]) -> bool:
        return not self.verbs.isdisjoint(verbs)


class TableKind(StrEnum):
    ACTION = "action"
    ENEMY_ATTACK = "enemy_attack"
    DEFENCE = "defence"


class Aim(StrEnum):
    OPPONENTS = "opponents"
    ALLIES = "allies"
    NOBODY = "nobody"


class Table(Value, kw_only=True):
    name: str
    key: str  # its name, folded. Tables that are for different roles may share one
    kind: TableKind = TableKind.ACTION
    stat: str  # the stat added to the roll, as `stat_key` gives it
    naturals: tuple[Row, ...] = ()  # as written
    rows: tuple[Row, ...] = ()  # lowest first, with no gap, and open at both ends. `Enemy attack: none` has none
    ends_at: int | None = None  # the written upper bound of the highest row, if the plain die cannot reach that row
    aim: Aim = Aim.NOBODY
    verbs: tuple[Verb, ...] = ()  # all that its rows use
    opposed: bool = False
    targets: int = 1
    everyone: bool = False
    uses: int | None = None
    every: int | None = None  # rounds
    only: tuple[int, ...] = ()  # indexes into Rulebook.roles
    free: bool = False
    pass_fail: bool = False  # a roll is reported as a success or a failure against a setting, instead of by its row

    @property
    def rolls(self) -> bool:
        """Whether the roll matters. It does not if the only row is `any` and never uses the roll."""
        if self.naturals or len(self.rows) != 1:
            return True
        return any(each.amount is not None and each.amount.base is AmountBase.ROLL for each in self.rows[0].outcomes)

    def row_for(self, total: int, face: int | None, against: int | None = None) -> Row:
        """Return the matching row. On an opposed table `total` is the difference. An unrolled die is None."""
        for row in self.naturals:
            if _shows(row.natural, face) and _shows(row.against, against):
                return row
        for row in self.rows:
            if row.total.high is None or total <= row.total.high:
                return row
        return Row()


def _shows(span: Span | None, face: int | None) -> bool:
    return span is None or (face is not None and span.holds(face))


class Role(Value, kw_only=True):
    name: str
    health: int | None = None
    die: str | None = None
    damage: str | None = None
    effect: Effect  # its bonuses, `deals` and `takes`


class Rulebook(Value, kw_only=True):
    name: str
    on_terath: bool = False  # it inherits the tables of `preroll/terath.txt` that it does not replace
    guards: bool = False
    waking: bool = False  # a character who is healed from 0 wakes only as their turn starts
    health: int | None = None
    enemies: EnemyOrder | None = None
    order: Order | None = None
    die: str = D20
    damage: str = "1"
    revived: int | None = None  # an index into `effects`
    down: int | None = None  # rounds
    tables: tuple[Table, ...] = ()  # as written, without inherited ones
    roles: tuple[Role, ...] = ()
    effects: tuple[Effect, ...] = ()

    @property
    def settings(self) -> Changes:
        """The settings that this rulebook overrides."""
        return {name: value for name in ("health", "enemies", "order") if (value := getattr(self, name))}


TERATH = Rulebook(name="", on_terath=True, guards=True, waking=True)
"""The rulebook of a fight that has chosen none: “Based on: Terath”, and nothing else."""
