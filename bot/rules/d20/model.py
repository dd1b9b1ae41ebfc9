"""What the d20 rules add to a fight's state."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.rules.model import Attack, Combatant, Fight

KEY = "d20"
HEALTH = 10
ARMOUR = 10
DAMAGE = "1d6"
CRITICAL, FUMBLE = 20, 1
ROUND_SECONDS = 10


class Stat(StrEnum):
    STRENGTH = "str"
    DEXTERITY = "dex"
    CONSTITUTION = "con"
    INTELLIGENCE = "int"
    WISDOM = "wis"
    CHARISMA = "cha"

    @property
    def word(self) -> str:
        return self.name.title()


class Save(StrEnum):
    BREATH = "breath"
    DEATH = "death"
    POISON = "poison"
    SPELLS = "spells"
    EXPLOSIVES = "explosives"


class Class(StrEnum):
    NONE = "none"
    FIGHTER = "fighter"
    MAGE = "mage"
    CLERIC = "cleric"


class Weapon(StrEnum):
    MELEE = "melee"
    THRUSTING = "thrusting"
    RANGED = "ranged"
    CROSSBOW = "crossbow"

    @property
    def shoots(self) -> bool:
        return self is Weapon.RANGED or self is Weapon.CROSSBOW


class Cost(StrEnum):
    MAJOR = "Major"
    MINOR = "Minor"
    MOVEMENT = "Movement"
    REACTION = "Reaction"


class Condition(StrEnum):
    STUNNED = "stunned"
    PRONE = "prone"
    RESTRAINED = "restrained"
    BLINDED = "blinded"
    FRIGHTENED = "frightened"
    POISONED = "poisoned"


@dataclass(slots=True)
class Affliction:
    """A condition, as one combatant has it."""

    turns: int | None = None  # how many of its bearer's turns must still end
    penalty: int = 0
    counted: int = 0  # the round in which a turn last came off
    knocked: int = 0  # the round in which a knockdown caused it


@dataclass(slots=True)
class Effect:
    """A chart row that lasts."""

    key: str
    round: int = 0
    by: int | None = None


@dataclass(slots=True)
class Budget:
    """What a combatant has used and earned this round."""

    spent: list[Cost] = field(default_factory=list)  # in order
    rows: list[str] = field(default_factory=list)  # the chart rows it has used, each time
    strikes: int = 0  # attacks made with the Major action
    extra: int = 0  # further attacks, while every one so far was a quick shot
    counter: int | None = None  # whom a parry lets it strike back at
    dying_roll: bool = False
    forfeit: bool = False  # a stun ran out with its turn, which it has cost


@dataclass(slots=True, kw_only=True)
class Creature(Combatant):
    ac: int = ARMOUR
    bonus: int = 0
    damage: str = DAMAGE
    weapon: Weapon = Weapon.MELEE
    calling: Class = Class.NONE
    stats: dict[Stat, int] = field(default_factory=dict)
    saves: dict[Save, int] = field(default_factory=dict)
    budget: Budget = field(default_factory=Budget)
    conditions: dict[Condition, Affliction] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    wall: int | None = None  # the same number for all who stand in one defense wall
    successes: int = 0
    failures: int = 0


@dataclass(slots=True, kw_only=True)
class Swing(Attack):
    needs: int
    ranged: bool = False
    given: bool = False  # the GM set a die
    stopped: bool = False  # by a dodge or parry
    floored: bool = False  # its knockdown worked


@dataclass(slots=True, kw_only=True)
class D20Fight(Fight[Creature, Swing]):
    roster: dict[int, Creature] = field(default_factory=dict)
    departed: dict[int, Creature] = field(default_factory=dict)
    attacks: list[Swing] = field(default_factory=list)
    scene: list[str] = field(default_factory=list)  # keys of chart rows
