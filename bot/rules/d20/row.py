"""What a row of the charts can say, and how it reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.rules.d20.model import Condition, Cost, Weapon
from bot.rules.wording import listed, modifier


class Use(Enum):
    ATTACK = auto()  # on one attack
    MANEUVER = auto()  # in place of an attack
    TARGET = auto()  # lasts on a combatant, and counts when it is attacked
    PERCH = auto()  # lasts on a combatant, and counts when it attacks
    SCENE = auto()  # lasts for everyone


class Reach(Enum):
    MELEE = "melee only"
    RANGED = "ranged"  # and makes the attack so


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
    says: str  # its effect; the numbers are filled in from the fields below
    note: str = ""  # what the GM judges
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
    fumble: str = ""

    @property
    def title(self) -> str:
        return self.key.replace("-", " ").capitalize()

    @property
    def explained(self) -> str:
        """Its effect and note, as sentences."""
        return f"{self.effect[0].upper()}{self.effect[1:]}. {self.note}".strip()

    @property
    def effect(self) -> str:
        """Its numbers and cost, in a few words."""
        guard = f"{abs(self.guard)} {'harder' if self.guard > 0 else 'easier'} to hit"
        fields = {"hit": f"{modifier(self.hit)} to hit", "damage": f"{modifier(self.damage)} damage", "guard": guard}
        fields |= {"beside": listed(map(modifier, self.beside.values())), "dice": f"{self.dice} {self.type}"}
        fields |= {weapon.value: modifier(hit) for weapon, (hit, _) in self.by_weapon.items()}
        parts = [self.says.format(**fields, by=modifier(self.hit), extra=self.extra)]
        parts += [f"costs {listed(self.cost)}"] if self.cost else []
        return "; ".join(parts + ([self.reach.value] if self.reach and self.use is Use.ATTACK else []))
