"""The three charts' numbers. The sums, autocomplete, /help and the manual all read this one table.

Keys are stored with fights, so none may be renamed or removed. Each row's words are in `bot.text.d20.charts`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

from bot.rules.d20.state import Condition, Cost, Weapon


class Use(Enum):
    ATTACK = auto()  # on one attack
    MANEUVER = auto()  # in place of an attack
    TARGET = auto()  # lasts on a combatant, and counts when it is attacked
    PERCH = auto()  # lasts on a combatant, and counts when it attacks
    SCENE = auto()  # lasts for everyone


class Reach(Enum):
    MELEE = auto()
    RANGED = auto()  # and makes the attack so


class Group(Enum):
    """Only a group's best bonus and worst penalty count; of cover, only the largest entry."""

    FLANK = "flank"
    HEIGHT = "height"
    COVER = "cover"


class Until(Enum):
    NEXT_TURN = auto()  # its bearer's next turn starts
    MAKERS_TURN_ENDS = auto()  # in a later round
    NEXT_ROUND_ENDS = auto()  # or its bearer attacks in that round, or moves
    NEXT_ROLL = auto()  # an attack, check or save


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    key: str
    use: Use
    hit: int = 0
    damage: int = 0
    guard: int = 0  # harder to hit by this much, which lowers a descending AC
    cost: tuple[Cost, ...] = ()
    reach: Reach | None = None
    group: Group | None = None
    until: Until | None = None
    moves: bool = False
    on_target: bool = False  # it needs a target, on whom whatever lasts is put
    replaces: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()  # cannot be true of the same attack
    beside: Mapping[str, int] = field(default_factory=dict)  # to hit instead, where another row applies
    by_weapon: Mapping[Weapon, tuple[int, int]] = field(default_factory=dict)  # to hit and damage instead
    against: tuple[str, ...] = ()  # its guard counts only against these rows
    void_while: Condition | None = None
    disadvantage: bool = False
    per_ally: bool = False  # to hit counts once for each ally who has used the row this round
    extra: int = 0  # attacks
    smaller: bool = False  # damage dice
    dice: str | None = None  # in place of the weapon's
    type: str | None = None
    blocks: bool = False


MAJOR, MINOR, MOVEMENT = (Cost.MAJOR,), (Cost.MINOR,), (Cost.MOVEMENT,)
_SPARED = (0, 0)

_any = partial(Row, use=Use.ATTACK)
_melee, _ranged = partial(_any, reach=Reach.MELEE), partial(_any, reach=Reach.RANGED)
_height = partial(_any, group=Group.HEIGHT)
_maneuver = partial(Row, use=Use.MANEUVER)
_cover = partial(Row, use=Use.TARGET, group=Group.COVER)
_perch = partial(Row, use=Use.PERCH, group=Group.HEIGHT)
_scene = partial(Row, use=Use.SCENE)

_ROWS = (
    _melee(
        "charge", hit=2, guard=-1, against=("flanking", "surround"), until=Until.NEXT_TURN, cost=MOVEMENT, moves=True
    ),
    _melee("shield-bash", hit=2, dice="1d4", type="bludgeoning"),
    _melee("leap-strike", hit=-1, damage=2, cost=MOVEMENT, moves=True),
    _any("against-obstacle", hit=1),
    _melee("flanking", hit=2, group=Group.FLANK),
    _melee("surround", hit=4, group=Group.FLANK),
    _height("high-ground", hit=2),
    _height("superior-ground", hit=4),
    _height("lower-ground", hit=-2),
    _height("far-below", hit=-4),
    _height("flying", hit=4),
    _height("vs-flying", hit=-4),
    _height("vs-flying-high", hit=-6),
    _ranged("aimed", hit=2, cost=MINOR + MOVEMENT),
    _ranged("quick-shot", hit=-2, extra=1, smaller=True),
    _ranged("volley", hit=2, per_ally=True),
    _ranged("suppressive", hit=-2, guard=-2, on_target=True, until=Until.MAKERS_TURN_ENDS, void_while=Condition.PRONE),
    _ranged("point-blank", hit=2),
    _ranged("moving-shot", hit=-4, cost=MOVEMENT, moves=True),
    _ranged("cover-shot", hit=-2, guard=2, group=Group.COVER, until=Until.NEXT_TURN),
    _ranged("crossfire", hit=3),
    _ranged("long-range", hit=-4, excludes=("point-blank", "close-volley")),
    _ranged("close-volley", hit=1, damage=1),
    _maneuver("brace", damage=4, cost=MAJOR + MOVEMENT, until=Until.NEXT_ROUND_ENDS),
    _maneuver("braced-shot", hit=4, guard=-2, cost=MAJOR, reach=Reach.RANGED, until=Until.NEXT_ROUND_ENDS),
    _maneuver("shove", cost=MAJOR, on_target=True),
    _maneuver("defense-wall", guard=4, on_target=True),
    _maneuver("guarded-step", cost=MINOR, moves=True),
    _maneuver("rush-between", guard=-3, cost=MOVEMENT, moves=True, until=Until.NEXT_TURN),
    _maneuver("retreat-step", guard=2, cost=MAJOR, moves=True, until=Until.NEXT_TURN),
    _maneuver("distraction", hit=-2, cost=MAJOR, on_target=True, until=Until.NEXT_ROLL),
    _maneuver("move", cost=MOVEMENT, moves=True),
    _maneuver("stand-up", cost=MOVEMENT, moves=True),
    _maneuver("dash", cost=MAJOR, moves=True),
    _maneuver("use-item", cost=MAJOR),
    _maneuver("interact", cost=MINOR),
    _cover("half-cover", guard=2),
    _cover("three-quarter-cover", guard=4),
    Row("full-cover", Use.TARGET, blocks=True),
    _cover("concealment", hit=-2, beside={"heavy-concealment": 0}),
    Row("heavy-concealment", Use.TARGET, hit=-6, replaces=("concealment",)),
    _perch("perch", hit=2),
    _perch("unstable-perch", hit=2, guard=-2),
    _scene("bright", replaces=("dim", "darkness")),
    _scene("dim", hit=-1, replaces=("bright", "darkness")),
    _scene("darkness", hit=-4, disadvantage=True, replaces=("bright", "dim"), beside={"heavy-concealment": 0}),
    _scene("rain", hit=-1, replaces=("storm",), beside={"dim": 0}),
    _scene("storm", hit=-3, replaces=("rain",)),
    _scene(
        "underwater",
        hit=-2,
        damage=-2,
        by_weapon={Weapon.THRUSTING: _SPARED, Weapon.RANGED: (-8, 0), Weapon.CROSSBOW: (-2, 0)},
    ),
    _scene(
        "high-wind", hit=-2, beside={"long-range": -4}, by_weapon={Weapon.MELEE: _SPARED, Weapon.THRUSTING: _SPARED}
    ),
    _scene("slippery", hit=-2, guard=-2, by_weapon={Weapon.RANGED: _SPARED, Weapon.CROSSBOW: _SPARED}),
)

ROWS: Mapping[str, Row] = {row.key: row for row in _ROWS}
ATTACKS = tuple(row for row in _ROWS if row.use is Use.ATTACK)
MANEUVERS = tuple(row for row in _ROWS if row.use is Use.MANEUVER)
SITUATIONS = tuple(row for row in _ROWS if row.use not in (Use.ATTACK, Use.MANEUVER))
BASH, SHOVE, WALL, MOVE = ROWS["shield-bash"], ROWS["shove"], ROWS["defense-wall"], ROWS["move"]
STAND_UP, QUICK_SHOT, THROW = ROWS["stand-up"], ROWS["quick-shot"], ROWS["close-volley"]

SIZE_DOWN: Mapping[int, int] = {12: 10, 10: 8, 8: 6, 6: 4}
