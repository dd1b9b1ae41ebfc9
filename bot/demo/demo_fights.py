"""The prepared fight for each rule set."""

from dataclasses import dataclass, replace

from bot.rules.core.settings import GAME_LINES, Mode
from bot.text.rulebooks.starters import STARTERS

GM = "GM"
PLAYERS = ("Ash", "Bryn", "Cora")


@dataclass(frozen=True, slots=True)
class DemoPlan:
    """A player's arguments to /plan."""

    player: str
    action: str
    target: str
    emote: str


@dataclass(frozen=True, slots=True)
class Opening:
    """A first round that is already rolled, and partly written."""

    dice: tuple[int, ...]
    """In the order that the round asks for them: the roster's d20s, then the draws that aim the enemies."""
    beat: int
    plans: tuple[DemoPlan, ...]
    cue: str
    """The first planner's chat message, a hint for someone who has not read the greeting."""


@dataclass(frozen=True, slots=True)
class DemoFight:
    title: str
    roster: str
    """A table for /combatant import, in which `{Ash}` stands for a mention of that player."""
    advice: str
    """What the greeting tells a newcomer to do."""
    opening: Opening | None = None
    rulebook: str | None = None
    """The text of a rulebook, which the GM saves first."""
    goal: tuple[str, int] | None = None
    """The goal's name and the successes that it needs."""
    cues: tuple[tuple[str, str], ...] = ()
    """Each cue's `when` and `then`."""
    mode: Mode = Mode.DISCORD


_ROLL_FIRST = 'You are the GM: press "Roll round 1", then follow the newest card. The GM can act for anyone.'
_ASH_EMOTE = '*Ash spits blood and drives her silver blade under its ribs.* "That was my good coat."'
_BRYN_EMOTE = '*Bryn stammers half a prayer, and the claws skid off thin air.* "Oh! It works!"'

DEMO_FIGHTS = {
    "preroll": DemoFight(
        "The crypt",
        """
| Name    | Owner  | Health | Count | Attacks | Damage type | Weak   |
| Ash     | {Ash}  |        |       |         | silver      |        |
| Bryn    | {Bryn} |        |       |         |             |        |
| Cora    | {Cora} |        |       |         | fire        |        |
| Vampire |        | 6      |       | 2       |             | silver |
| Ghoul   |        | 2      | 2     |         |             | fire   |
""",
        "You are the GM. Round 1 is rolled, and Ash and Bryn have written their turns ahead.\n"
        'Press "Done" on the newest card to end the enemies\' turn, and watch those two play by themselves.\n'
        'Then it is your turn: view as Cora, pick a target, and press "Write" for her emote.\n'
        'To write ahead yourself, press "Plan" under the round\'s rolls. The GM can act for anyone.',
        Opening(
            # The Vampire hits Ash and misses Bryn. Ghoul 1 hits Cora, by less than Bryn's poor roll can ward off.
            dice=(16, 8, 14, 15, 4, 12, 6, 1, 1, 2),
            beat=5,
            plans=(DemoPlan("Ash", "attack", "Vampire", _ASH_EMOTE), DemoPlan("Bryn", "ward", "Cora", _BRYN_EMOTE)),
            cue="Bryn and I have written our turns ahead. Press **Done**, GM, and watch!",
        ),
        goal=("Open the shutters", 2),
        cues=(
            ("Vampire at half", "say The Vampire drops its human face.; Vampire gains Frenzy: attacks +1"),
            ("Open the shutters done", "say Daylight floods the crypt.; enemies take 2"),
        ),
    ),
    "d20": DemoFight(
        "Ambush at the ford",
        """
| Name   | Owner  | Health | Count | Class   | Stats        | Saves    | AC | Bonus | Damage | Weapon | Damage type |
| Ash    | {Ash}  | 14     |       | fighter | str=3, con=2 | poison=2 | 7  |       | 1d8+2  | melee  | slashing    |
| Bryn   | {Bryn} | 9      |       | mage    | int=3, dex=1 | spells=2 | 10 |       | 1d8    | ranged | fire        |
| Cora   | {Cora} | 12     |       | cleric  | wis=2, cha=1 | death=2  | 8  |       | 1d6+1  | melee  | bludgeoning |
| Ogre   |        | 22     |       |         | str=4        |          | 9  | 2     | 1d10   | melee  | bludgeoning |
| Archer |        | 9      | 2     |         | dex=2        |          | 10 | 1     | 1d6    | ranged | piercing    |
""",
        _ROLL_FIRST,
        goal=("Cut the rope bridge", 2),
        cues=(
            ("Ogre at half", "say The Ogre tears up a sapling.; Ogre gains Fury: deals +2"),
            ("Cut the rope bridge done", "say The bridge drops into the river.; Archer takes 2d6"),
        ),
    ),
}

# A class counts only under a starter that has a role of that name.
_UNDER_A_RULEBOOK = """
| Name   | Side    | Owner  | Class  | Count |
| Ash    | players | {Ash}  | Tank   |       |
| Bryn   | players | {Bryn} | Healer |       |
| Cora   | players | {Cora} | Mage   |       |
| Troll  | enemies |        |        |       |
| Bandit | enemies |        |        | 2     |
"""


_IN_A_GAME = DemoFight(
    "The Matron's barrow",
    """
Players:
Maren Holt, Oskel Vane, Tavi Reed, Ilse Marrow, Dunric Hale, Seri Ashdown, Brannoc Tull
Yara Fenwick, Corwin Pike, Nessa Thorn, Halvard Grey, Liora Venn, Edric Stone, Wren Sallow
Enemies:
Blood Matron (14 hp, 2 attacks)
3x Ghoul (2 hp)
""",
    'You are the GM, and your 14 players are only in the game. Press "Roll round 1", for lines to paste there.\n'
    'When they have emoted, press "Enter round" and give each a target: "Maren > Matron" or "Tavi heals Oskel".',
    cues=(("Blood Matron at half", "say The Matron takes wing.; Blood Matron gains Frenzy: attacks +1"),),
)


def demo_fight(rules: str, starter: str | None = None, mode: Mode = Mode.DISCORD) -> DemoFight:
    """Return the demo fight for a rule set, a game's `mode` or the `starter` rulebook. The last two are pre-roll."""
    rulebook = STARTERS[starter].text if starter else None
    if mode in GAME_LINES:
        return replace(_IN_A_GAME, mode=mode, rulebook=rulebook)
    if rulebook is None:
        return replace(DEMO_FIGHTS[rules], mode=mode)
    advice = (
        f"{_ROLL_FIRST}\n/help topic:rules tells this fight's rules, and /rulebook show has their chances and Edit."
    )
    return DemoFight("The toll bridge", _UNDER_A_RULEBOOK, advice, rulebook=rulebook, mode=mode)
