"""The ready fight of each rule set, as a GM would write it down."""

from dataclasses import dataclass

GM = "GM"
PLAYERS = ("Ash", "Bryn", "Cora")


@dataclass(frozen=True, slots=True)
class Scene:
    title: str
    roster: str
    """A table for /combatant import, in which `{Ash}` stands for a mention of that player."""


SCENES = {
    "preroll": Scene(
        "The crypt",
        """
| Name    | Owner  | Health | Count | Attacks | Damage type | Weak   |
| Ash     | {Ash}  |        |       |         | silver      |        |
| Bryn    | {Bryn} |        |       |         |             |        |
| Cora    | {Cora} |        |       |         | fire        |        |
| Vampire |        | 6      |       | 2       |             | silver |
| Ghoul   |        | 2      | 2     |         |             | fire   |
""",
    ),
    "d20": Scene(
        "Ambush at the ford",
        """
| Name   | Owner  | Health | Count | Class   | Stats        | Saves    | AC | Bonus | Damage | Weapon | Damage type |
| Ash    | {Ash}  | 14     |       | fighter | str=3, con=2 | poison=2 | 7  |       | 1d8+2  | melee  | slashing    |
| Bryn   | {Bryn} | 9      |       | mage    | int=3, dex=1 | spells=2 | 10 |       | 1d8    | ranged | fire        |
| Cora   | {Cora} | 12     |       | cleric  | wis=2, cha=1 | death=2  | 8  |       | 1d6+1  | melee  | bludgeoning |
| Ogre   |        | 22     |       |         | str=4        |          | 9  | 2     | 1d10   | melee  | bludgeoning |
| Archer |        | 9      | 2     |         | dex=2        |          | 10 | 1     | 1d6    | ranged | piercing    |
""",
    ),
}
