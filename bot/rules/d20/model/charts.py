"""The attack, maneuver and situation charts, and row lookup by typed key. /help and the manual also use them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import TypeVar

from bot.rules.core.errors import Refusal
from bot.rules.d20.model.state import ActionCost, Condition, Weapon
from bot.rules.parsing.names import LABEL_BREAK, fold, nearest


class ChartUse(Enum):
    ATTACK = auto()  # on one attack
    MANEUVER = auto()  # in place of an attack
    TARGET = auto()  # lasts on a combatant, and counts when it is attacked
    PERCH = auto()  # lasts on a combatant, and counts when it attacks
    SCENE = auto()  # lasts for everyone


class Reach(Enum):
    MELEE = auto()
    RANGED = auto()  # also makes the attack ranged


class Group(Enum):
    """Only a group's best bonus and worst penalty count; of cover, only the largest entry."""

    FLANK = "flank"
    HEIGHT = "height"
    COVER = "cover"


class Until(Enum):
    NEXT_TURN = auto()  # ends when the combatant's next turn starts
    MAKERS_TURN_ENDS = auto()  # ends with the turn of whoever caused it, in a later round
    NEXT_ROUND_ENDS = auto()  # ends earlier if the combatant moves, or attacks in that round
    NEXT_ROLL = auto()  # ends with the next attack, check or save


@dataclass(frozen=True, slots=True, eq=False)
class ChartRow:
    key: str
    use: ChartUse
    hit: int = 0
    damage: int = 0
    guard: int = 0  # harder to hit by this much, which lowers a descending AC
    cost: tuple[ActionCost, ...] = ()
    reach: Reach | None = None
    group: Group | None = None
    until: Until | None = None
    moves: bool = False
    on_target: bool = False  # needs a target, who gets any lasting effect
    replaces: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()  # rows that cannot apply to the same attack
    beside: Mapping[str, int] = field(default_factory=dict)  # replaces `hit` if the keyed row also applies
    by_weapon: Mapping[Weapon, tuple[int, int]] = field(default_factory=dict)  # replaces (`hit`, `damage`)
    against: tuple[str, ...] = ()  # `guard` counts only against these rows
    void_while: Condition | None = None
    disadvantage: bool = False
    per_ally: bool = False  # to hit counts once for each ally who has used the row this round
    extra: int = 0  # extra attacks
    smaller: bool = False  # damage dice are one size smaller
    dice: str | None = None  # replaces the weapon's dice
    type: str | None = None
    blocks: bool = False


MAJOR, MINOR, MOVEMENT = (ActionCost.MAJOR,), (ActionCost.MINOR,), (ActionCost.MOVEMENT,)
_MELEE_EXEMPT = dict.fromkeys((Weapon.MELEE, Weapon.THRUSTING), (0, 0))
_SHOTS_EXEMPT = dict.fromkeys((Weapon.RANGED, Weapon.CROSSBOW), (0, 0))
_UNDERWATER = {Weapon.THRUSTING: (0, 0), Weapon.RANGED: (-8, 0), Weapon.CROSSBOW: (-2, 0)}

_attack = partial(ChartRow, use=ChartUse.ATTACK)
_melee, _ranged = partial(_attack, reach=Reach.MELEE), partial(_attack, reach=Reach.RANGED)
_height = partial(_attack, group=Group.HEIGHT)
_maneuver = partial(ChartRow, use=ChartUse.MANEUVER)
_cover = partial(ChartRow, use=ChartUse.TARGET, group=Group.COVER)
_perch = partial(ChartRow, use=ChartUse.PERCH, group=Group.HEIGHT)
_scene = partial(ChartRow, use=ChartUse.SCENE)

_ROWS = (
    _melee(
        "charge", hit=2, guard=-1, against=("flanking", "surround"), until=Until.NEXT_TURN, cost=MOVEMENT, moves=True
    ),
    _melee("shield-bash", hit=2, dice="1d4", type="bludgeoning"),
    _melee("leap-strike", hit=-1, damage=2, cost=MOVEMENT, moves=True),
    _attack("against-obstacle", hit=1),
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
    ChartRow("full-cover", ChartUse.TARGET, blocks=True),
    _cover("concealment", hit=-2, beside={"heavy-concealment": 0}),
    ChartRow("heavy-concealment", ChartUse.TARGET, hit=-6, replaces=("concealment",)),
    _perch("perch", hit=2),
    _perch("unstable-perch", hit=2, guard=-2),
    _scene("bright", replaces=("dim", "darkness")),
    _scene("dim", hit=-1, replaces=("bright", "darkness")),
    _scene("darkness", hit=-4, disadvantage=True, replaces=("bright", "dim"), beside={"heavy-concealment": 0}),
    _scene("rain", hit=-1, replaces=("storm",), beside={"dim": 0}),
    _scene("storm", hit=-3, replaces=("rain",)),
    _scene("underwater", hit=-2, damage=-2, by_weapon=_UNDERWATER),
    _scene("high-wind", hit=-2, beside={"long-range": -4}, by_weapon=_MELEE_EXEMPT),
    _scene("slippery", hit=-2, guard=-2, by_weapon=_SHOTS_EXEMPT),
)

ROWS: Mapping[str, ChartRow] = {row.key: row for row in _ROWS}
ATTACKS = tuple(row for row in _ROWS if row.use is ChartUse.ATTACK)
MANEUVERS = tuple(row for row in _ROWS if row.use is ChartUse.MANEUVER)
SITUATIONS = tuple(row for row in _ROWS if row.use not in (ChartUse.ATTACK, ChartUse.MANEUVER))
BASH, SHOVE, WALL, MOVE = ROWS["shield-bash"], ROWS["shove"], ROWS["defense-wall"], ROWS["move"]
STAND_UP, QUICK_SHOT, THROW = ROWS["stand-up"], ROWS["quick-shot"], ROWS["close-volley"]

SIZE_DOWN: Mapping[int, int] = {12: 10, 10: 8, 8: 6, 6: 4}


T = TypeVar("T")

_MAX_SUGGESTIONS = 3
_DASHES = str.maketrans("", "", "-_‐‑–—")


def normalise_key(typed: str) -> str:
    return fold(typed).translate(_DASHES)


def choose(what: str, typed: str, known: Mapping[str, T]) -> T:
    """Return the entry for a typed key, ignoring spaces, hyphens and case. Refuse an unknown key."""
    typed = typed.partition(LABEL_BREAK)[0]  # a phone may send the whole autocomplete label
    if typed in known:
        return known[typed]
    wanted = normalise_key(typed)
    by_key = {normalise_key(key): key for key in known}
    if wanted in by_key:
        return known[by_key[wanted]]
    if row := next((row for row in ROWS.values() if normalise_key(row.key) == wanted), None):
        raise Refusal("key_belongs_elsewhere", key=row.key, what=what, use=row.use.name)
    if keys := similar_keys(typed, known):
        raise Refusal("key_mistyped", typed=typed, what=what, near=keys)
    raise Refusal("key_unknown", typed=typed, what=what, known=list(known))


def similar_keys(typed: str, known: Collection[str]) -> list[str]:
    """Suggest keys: those that contain the text (or else share a word with it), then those with a similar spelling."""
    wanted, words = normalise_key(typed), {fold(word) for word in typed.replace("-", " ").split()}
    within = [key for key in known if wanted and wanted in normalise_key(key)]
    sharing = within or [key for key in known if words.intersection(key.split("-"))]
    return list(dict.fromkeys([*sharing[:_MAX_SUGGESTIONS], *nearest(typed, known)]))


def by_key(rows: Iterable[ChartRow]) -> dict[str, ChartRow]:
    return {row.key: row for row in rows}
