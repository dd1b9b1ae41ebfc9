"""Descriptions of the chart rows, and autocomplete for them. The numbers come from the rules' charts."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.rules.d20.model.attack_options import NUMBER, WITH, Word
from bot.rules.d20.model.charts import ROWS, ChartRow, ChartUse, Reach, normalise_key, similar_keys
from bot.rules.d20.model.state import Condition, Weapon
from bot.rules.parsing.names import LABEL_BREAK
from bot.rules.parsing.values import after_last_item, split_list
from bot.text.d20.roll_text import costs
from bot.text.phrases import capital, listed, modifier


class _Row(NamedTuple):
    effect: str
    note: str = ""
    fumble: str = ""


_ROWS = {
    "charge": _Row("{hit}; {guard} from the flanks until your next turn", "A straight run of 20 ft or more."),
    "shield-bash": _Row("{hit}; deals {dice}", "Takes a shield. Add knockdown to try to leave the target prone."),
    "leap-strike": _Row("{hit}, {damage}", "Takes a run-up of 10 ft."),
    "against-obstacle": _Row("{hit}", "The target was shoved up against something."),
    "flanking": _Row("{hit}", "An ally stands right opposite, and both are adjacent."),
    "surround": _Row("{hit}", "The target is engaged on 3 or more sides; all there get it."),
    "high-ground": _Row("{hit}", "From 5 ft higher; a shooter needs firm footing."),
    "superior-ground": _Row("{hit}", "From 10 ft higher or more, or mounted. Cover may block the view."),
    "lower-ground": _Row("{hit}", "From up to 10 ft lower."),
    "far-below": _Row("{hit}", "From more than 10 ft lower."),
    "flying": _Row("{hit}", "From the air, at a target on the ground."),
    "vs-flying": _Row("{hit}", "From the ground, at a target in the air."),
    "vs-flying-high": _Row("{hit}", "At a target flying 10 ft up or more."),
    "aimed": _Row("{hit}", "The shooter stands still this turn."),
    "quick-shot": _Row("{hit}; {extra} more attack if all are quick; dice a size down", "The weapon has to allow it."),
    "volley": _Row("{hit} for each ally who has volleyed this round", "All shoot at the same group or zone."),
    "suppressive": _Row(
        "{hit}; the target is {guard} until your next turn ends", "The target can escape it by going prone."
    ),
    "point-blank": _Row("{hit}", "Within 10 ft. It provokes a melee reaction."),
    "moving-shot": _Row("{hit}", "Rough ground may add to the penalty."),
    "cover-shot": _Row("{hit}; you are {guard} until your next turn", "From behind a corner, barricade or half cover."),
    "crossfire": _Row("{hit}", "Two shooters on opposite sides, both with a clear view."),
    "long-range": _Row("{hit}", "Between the weapon's normal and longest range. It can be aimed."),
    "close-volley": _Row("{hit}, {damage}", "An axe, dagger or spear thrown within 10 ft."),
    "brace": _Row("{damage} on your first attack next round", "For a polearm, spear or two-hander. Moving loses it."),
    "braced-shot": _Row(
        "{hit} on your first shot next round; {guard} until then",
        "A crossbow, rifle or heavy bow, on something solid. Moving loses it.",
    ),
    "shove": _Row(
        "opposed Strength, to drive the target back",
        "5 to 10 ft. Against an obstacle, attacks can add against-obstacle.",
    ),
    "defense-wall": _Row(
        "you and those allies are {guard} while two are up",
        "Side by side, shields or weapons locked. Spending Movement leaves it.",
    ),
    "guarded-step": _Row("a step that provokes nothing", "5 ft."),
    "rush-between": _Row("{guard} until your next turn", "Between two adjacent enemies, with a flank open to both."),
    "retreat-step": _Row("{guard} until your next turn", "10 ft back, on guard."),
    "distraction": _Row(
        "{by} on the target's next attack, check or save", "A shot at the ground or something near. It does no damage."
    ),
    "move": _Row(
        "may be split around the Major action",
        "Leaving reach (5 ft, a polearm's 10) provokes. Difficult terrain halves the distance.",
    ),
    "stand-up": _Row("you are no longer prone"),
    "dash": _Row("run further"),
    "use-item": _Row("use an item"),
    "interact": _Row("draw, reload or open something"),
    "half-cover": _Row("{guard}", "Partly behind a wall, barricade or tree."),
    "three-quarter-cover": _Row("{guard}", "Only a little shows, as at an arrow slit."),
    "full-cover": _Row("cannot be attacked directly", "Area effects and indirect fire still reach."),
    "concealment": _Row("{hit} them, unless they have cover", "Light fog or brush."),
    "heavy-concealment": _Row("{hit} them", "Thick fog, smoke or dark. The GM may rule a plain miss."),
    "perch": _Row("{hit} for them", "Raised, with solid footing."),
    "unstable-perch": _Row(
        "{hit} for them; {guard}", "A tree, ledge or roof.", fumble="They may fall from their perch."
    ),
    "bright": _Row("no modifier"),
    "dim": _Row("{hit}", "For attacks that rely on sight."),
    "darkness": _Row("{hit}, with disadvantage", "The target can still be heard or sensed."),
    "rain": _Row("{hit}, but nothing more in dim light", "Or light snow."),
    "storm": _Row("{hit}", "Or a blizzard. It may halve movement."),
    "underwater": _Row(
        "melee {hit}, {damage}, unless thrusting; ranged {ranged}, a crossbow {crossbow}", "Nothing carries past 20 ft."
    ),
    "high-wind": _Row("ranged {hit}, or {beside} at long-range"),
    "slippery": _Row("melee {hit}; everyone is {guard}", "Ice or mud. Movement is halved for the unbalanced."),
}

CONDITIONS: Mapping[Condition, str] = {
    Condition.STUNNED: "no action or reaction; fails Strength checks; attackers have advantage",
    Condition.PRONE: "melee attackers have advantage, ranged attackers disadvantage",
    Condition.RESTRAINED: "cannot spend Movement or take a step; attackers have advantage",
    Condition.BLINDED: "attacks with disadvantage; attackers have advantage",
    Condition.FRIGHTENED: "the GM's penalty comes off attacks, checks and saves",
    Condition.POISONED: "the GM's penalty comes off attacks, checks and saves",
}

WORDS: Mapping[Word | Weapon, str] = {
    Word.ADVANTAGE: "the better of two d20s",
    Word.DISADVANTAGE: "the worse of two d20s",
    Word.OPPORTUNITY: "one melee attack at any time; costs Reaction and Major",
    Word.COUNTER: "the free melee attack that a parry earns",
    Word.KNOCKDOWN: "with shield-bash: opposed Strength on a hit, for prone",
    Weapon.MELEE: "a melee weapon, this once",
    Weapon.THRUSTING: "a spear or the like, this once",
    Weapon.RANGED: "a ranged weapon, this once",
    Weapon.CROSSBOW: "a crossbow, this once",
}


def title(key: str) -> str:
    return key.replace("-", " ").capitalize()


def note(key: str) -> str:
    return _ROWS[key].note


def fumble(key: str) -> str:
    return _ROWS[key].fumble


def effect(key: str) -> str:
    """Describe a row's numbers and cost in a few words."""
    row = ROWS[key]
    fields = {
        "hit": f"{modifier(row.hit)} to hit",
        "by": modifier(row.hit),
        "damage": f"{modifier(row.damage)} damage",
        "guard": f"{abs(row.guard)} {'harder' if row.guard > 0 else 'easier'} to hit",
        "beside": listed(map(modifier, row.beside.values())),
        "dice": f"{row.dice} {row.type}",
        "extra": str(row.extra),
        **{weapon.value: modifier(hit) for weapon, (hit, _) in row.by_weapon.items()},
    }
    parts = [_ROWS[key].effect.format(**fields)]
    if row.cost:
        parts.append(f"costs {costs(row.cost)}")
    if row.reach and row.use is ChartUse.ATTACK:
        parts.append("melee only" if row.reach is Reach.MELEE else "ranged")
    return "; ".join(parts)


def explained(key: str) -> str:
    """Return a row's effect and note as sentences."""
    return f"{capital(effect(key))}. {note(key)}".strip()


def suggest(effects: Mapping[str, str], typed: str, settled: str = "") -> list[tuple[str, str]]:
    """Return (label, value) for the keys that contain the typed text, with prefix matches first."""
    wanted = normalise_key(typed)
    found = [key for key in effects if wanted in normalise_key(key)]
    found.sort(key=lambda key: not normalise_key(key).startswith(wanted))
    found = found or similar_keys(typed, effects)
    return [(f"{settled}{key}{LABEL_BREAK}{effects[key]}", settled + key) for key in found]


def suggest_with(typed: str) -> list[tuple[str, str]]:
    """Complete the last item of the list."""
    settled, rest = after_last_item(typed)
    if NUMBER.fullmatch(number := rest.strip()):
        return [(f"{settled}{number}{LABEL_BREAK}{number} to hit", settled + number)]
    taken = {normalise_key(item) for item in split_list(settled)}
    effects = {key: effect(key) if isinstance(item, ChartRow) else WORDS[item] for key, item in WITH.items()}
    return suggest({key: words for key, words in effects.items() if normalise_key(key) not in taken}, rest, settled)
