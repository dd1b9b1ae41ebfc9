"""The three charts. The sums, autocomplete, /help and the manual all read this one table.

Keys are stored with fights, so none may be renamed or removed.
"""

from collections.abc import Mapping
from functools import partial

from bot.rules.d20.model import Condition, Cost, Weapon
from bot.rules.d20.row import Group, Reach, Row, Until, Use

MAJOR, MINOR, MOVEMENT = (Cost.MAJOR,), (Cost.MINOR,), (Cost.MOVEMENT,)
_SPARED = (0, 0)

_any = partial(Row, use=Use.ATTACK, says="{hit}")
_melee, _ranged = partial(_any, reach=Reach.MELEE), partial(_any, reach=Reach.RANGED)
_height = partial(_any, group=Group.HEIGHT)
_maneuver = partial(Row, use=Use.MANEUVER)
_cover = partial(Row, use=Use.TARGET, says="{guard}", group=Group.COVER)
_perch = partial(Row, use=Use.PERCH, group=Group.HEIGHT)
_scene = partial(Row, use=Use.SCENE, says="{hit}")

# fmt: off
_ROWS = (
    _melee("charge", hit=2, guard=-1, against=("flanking", "surround"), until=Until.NEXT_TURN, cost=MOVEMENT,
           moves=True, says="{hit}; {guard} from the flanks until your next turn",
           note="A straight run of 20 ft or more."),
    _melee("shield-bash", hit=2, dice="1d4", type="bludgeoning", says="{hit}; deals {dice}",
           note="Takes a shield. Add knockdown to try to leave the target prone."),
    _melee("leap-strike", hit=-1, damage=2, cost=MOVEMENT, moves=True, says="{hit}, {damage}",
           note="Takes a run-up of 10 ft."),
    _any("against-obstacle", hit=1, note="The target was shoved up against something."),
    _melee("flanking", hit=2, group=Group.FLANK, note="An ally stands right opposite, and both are adjacent."),
    _melee("surround", hit=4, group=Group.FLANK, note="The target is engaged on 3 or more sides; all there get it."),
    _height("high-ground", hit=2, note="From 5 ft higher; a shooter needs firm footing."),
    _height("superior-ground", hit=4, note="From 10 ft higher or more, or mounted. Cover may block the view."),
    _height("lower-ground", hit=-2, note="From up to 10 ft lower."),
    _height("far-below", hit=-4, note="From more than 10 ft lower."),
    _height("flying", hit=4, note="From the air, at a target on the ground."),
    _height("vs-flying", hit=-4, note="From the ground, at a target in the air."),
    _height("vs-flying-high", hit=-6, note="At a target flying 10 ft up or more."),
    _ranged("aimed", hit=2, cost=MINOR + MOVEMENT, note="The shooter stands still this turn."),
    _ranged("quick-shot", hit=-2, extra=1, smaller=True,
            says="{hit}; {extra} more attack if all are quick; dice a size down",
            note="The weapon has to allow it."),
    _ranged("volley", hit=2, per_ally=True, says="{hit} for each ally who has volleyed this round",
            note="All shoot at the same group or zone."),
    _ranged("suppressive", hit=-2, guard=-2, on_target=True, until=Until.MAKERS_TURN_ENDS, void_while=Condition.PRONE,
            says="{hit}; the target is {guard} until your next turn ends",
            note="The target can escape it by going prone."),
    _ranged("point-blank", hit=2, note="Within 10 ft. It provokes a melee reaction."),
    _ranged("moving-shot", hit=-4, cost=MOVEMENT, moves=True, note="Rough ground may add to the penalty."),
    _ranged("cover-shot", hit=-2, guard=2, group=Group.COVER, until=Until.NEXT_TURN,
            says="{hit}; you are {guard} until your next turn", note="From behind a corner, barricade or half cover."),
    _ranged("crossfire", hit=3, note="Two shooters on opposite sides, both with a clear view."),
    _ranged("long-range", hit=-4, note="Between the weapon's normal and longest range. It can be aimed."),
    _ranged("close-volley", hit=1, damage=1, says="{hit}, {damage}",
            note="An axe, dagger or spear thrown within 10 ft."),

    _maneuver("brace", damage=4, cost=MAJOR + MOVEMENT, until=Until.NEXT_ROUND_ENDS,
              says="{damage} on your first attack next round",
              note="For a polearm, spear or two-hander. Moving loses it."),
    _maneuver("braced-shot", hit=4, guard=-2, cost=MAJOR, reach=Reach.RANGED, until=Until.NEXT_ROUND_ENDS,
              says="{hit} on your first shot next round; {guard} until then",
              note="A crossbow, rifle or heavy bow, on something solid. Moving loses it."),
    _maneuver("shove", cost=MAJOR, on_target=True, says="opposed Strength, to drive the target back",
              note="5 to 10 ft. Against an obstacle, attacks can add against-obstacle."),
    _maneuver("defense-wall", guard=4, on_target=True, says="you and those allies are {guard} while two are up",
              note="Side by side, shields or weapons locked. Spending Movement leaves it."),
    _maneuver("guarded-step", cost=MINOR, moves=True, says="a step that provokes nothing", note="5 ft."),
    _maneuver("rush-between", guard=-3, cost=MOVEMENT, moves=True, until=Until.NEXT_TURN,
              says="{guard} until your next turn", note="Between two adjacent enemies, with a flank open to both."),
    _maneuver("retreat-step", guard=2, cost=MAJOR, moves=True, until=Until.NEXT_TURN,
              says="{guard} until your next turn", note="10 ft back, on guard."),
    _maneuver("distraction", hit=-2, cost=MAJOR, on_target=True, until=Until.NEXT_ROLL,
              says="{by} on the target's next attack, check or save",
              note="A shot at the ground or something near. It does no damage."),
    _maneuver("move", cost=MOVEMENT, moves=True, says="may be split around the Major action",
              note="Leaving reach (5 ft, a polearm's 10) provokes. Difficult terrain halves the distance."),
    _maneuver("dash", cost=MAJOR, moves=True, says="run further"),
    _maneuver("use-item", cost=MAJOR, says="use an item"),
    _maneuver("interact", cost=MINOR, says="draw, reload or open something"),

    _cover("half-cover", guard=2, note="Partly behind a wall, barricade or tree."),
    _cover("three-quarter-cover", guard=4, note="Only a little shows, as at an arrow slit."),
    Row("full-cover", Use.TARGET, "cannot be attacked directly", "Area effects and indirect fire still reach.",
        blocks=True),
    _cover("concealment", hit=-2, beside={"heavy-concealment": 0}, says="{hit} them, unless they have cover",
           note="Light fog or brush."),
    Row("heavy-concealment", Use.TARGET, "{hit} them", "Thick fog, smoke or dark. The GM may rule a plain miss.",
        hit=-6, replaces=("concealment",)),
    _perch("perch", hit=2, says="{hit} for them", note="Raised, with solid footing."),
    _perch("unstable-perch", hit=2, guard=-2, says="{hit} for them; {guard}", note="A tree, ledge or roof.",
           fumble="They may fall from their perch."),
    _scene("bright", replaces=("dim", "darkness"), says="no modifier"),
    _scene("dim", hit=-1, replaces=("bright", "darkness"), note="For attacks that rely on sight."),
    _scene("darkness", hit=-4, disadvantage=True, replaces=("bright", "dim"), beside={"heavy-concealment": 0},
           says="{hit}, with disadvantage", note="The target can still be heard or sensed."),
    _scene("rain", hit=-1, replaces=("storm",), beside={"dim": 0}, says="{hit}, but nothing more in dim light",
           note="Or light snow."),
    _scene("storm", hit=-3, replaces=("rain",), note="Or a blizzard. It may halve movement."),
    _scene("underwater", hit=-2, damage=-2,
           by_weapon={Weapon.THRUSTING: _SPARED, Weapon.RANGED: (-8, 0), Weapon.CROSSBOW: (-2, 0)},
           says="melee {hit}, {damage}, unless thrusting; ranged {ranged}, a crossbow {crossbow}",
           note="Nothing carries past 20 ft."),
    _scene("high-wind", hit=-2, beside={"long-range": -4}, by_weapon={Weapon.MELEE: _SPARED, Weapon.THRUSTING: _SPARED},
           says="ranged {hit}, or {beside} at long-range"),
    _scene("slippery", hit=-2, guard=-2, by_weapon={Weapon.RANGED: _SPARED, Weapon.CROSSBOW: _SPARED},
           says="melee {hit}; everyone is {guard}", note="Ice or mud. Movement is halved for the unbalanced."),
)
# fmt: on

ROWS: Mapping[str, Row] = {row.key: row for row in _ROWS}
ATTACKS = tuple(row for row in _ROWS if row.use is Use.ATTACK)
MANEUVERS = tuple(row for row in _ROWS if row.use is Use.MANEUVER)
SITUATIONS = tuple(row for row in _ROWS if row.use not in (Use.ATTACK, Use.MANEUVER))
BASH, SHOVE, WALL, MOVE = ROWS["shield-bash"], ROWS["shove"], ROWS["defense-wall"], ROWS["move"]

SIZE_DOWN: Mapping[int, int] = {12: 10, 10: 8, 8: 6, 6: 4}

CONDITIONS: Mapping[Condition, str] = {
    Condition.STUNNED: "no action or reaction; fails Strength checks; attackers have advantage",
    Condition.PRONE: "melee attackers have advantage, ranged attackers disadvantage",
    Condition.RESTRAINED: "cannot spend Movement or take a step; attackers have advantage",
    Condition.BLINDED: "attacks with disadvantage; attackers have advantage",
    Condition.FRIGHTENED: "the GM's penalty comes off attacks, checks and saves",
    Condition.POISONED: "the GM's penalty comes off attacks, checks and saves",
}
