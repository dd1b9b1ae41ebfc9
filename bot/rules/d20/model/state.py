"""What the d20 rules add to a fight's state."""

from enum import StrEnum

from msgspec import field

from bot.rules.core import limits
from bot.rules.core.effects import ActiveEffect
from bot.rules.core.interfaces import Move, MoveContext
from bot.rules.core.state import Attack, Combatant, Fight, LedgerEntry, SceneEntry, SharedEdit, State
from bot.rules.core.structs import Value

KEY = "d20"
HEALTH = 10
CRITICAL, FUMBLE = 20, 1
ROUND_SECONDS = 10


class Ability(StrEnum):
    STRENGTH = "str"
    DEXTERITY = "dex"
    CONSTITUTION = "con"
    INTELLIGENCE = "int"
    WISDOM = "wis"
    CHARISMA = "cha"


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


class ActionCost(StrEnum):
    MAJOR = "major"
    MINOR = "minor"
    MOVEMENT = "movement"
    REACTION = "reaction"


class Condition(StrEnum):
    STUNNED = "stunned"
    PRONE = "prone"
    RESTRAINED = "restrained"
    BLINDED = "blinded"
    FRIGHTENED = "frightened"
    POISONED = "poisoned"


class ReactionKind(StrEnum):
    DODGE = "dodge"
    PARRY = "parry"


class D20Sheet(Value, kw_only=True):
    calling: Class = Class.NONE
    stats: tuple[tuple[Ability, int], ...] = ()
    saves: tuple[tuple[Save, int], ...] = ()
    ac: int = 10
    bonus: int = 0
    damage: str = "1d6"
    weapon: Weapon = Weapon.MELEE

    def modifier(self, kind: Ability | Save) -> int:
        for name, value in self.stats if isinstance(kind, Ability) else self.saves:
            if name is kind:
                return value
        return 0


class ActiveCondition(Value):
    """A condition on a combatant."""

    condition: Condition
    turns: int | None = None  # how many of its bearer's turns must still end
    penalty: int = 0
    counted: int = 0  # the last round in which `turns` was reduced
    knocked: int = 0  # the round in which a knockdown caused it


class LastingRow(Value):
    """A chart row that stays in force after it is used."""

    key: str
    round: int = 0
    by: int | None = None


class Budget(Value, kw_only=True):
    """What a combatant has used and earned this round."""

    spent: tuple[ActionCost, ...] = ()  # in order
    rows: tuple[str, ...] = ()  # the chart rows it has used; `move` is there for each use
    strikes: int = 0  # attacks made with the Major action
    extra: int = 0  # further attacks, while every one so far was a quick shot
    counter: int | None = None  # the combatant whom a parry lets it counterattack
    dying_roll: bool = False
    forfeit: bool = False  # it lost its turn to a stun or an effect
    lingering: tuple[ActiveCondition, ...] = ()  # expired with its turn, but still apply to its unspent actions
    stood: bool = False  # it was up as its turn ended, so that turn has no dying roll
    jumped: bool = False  # the GM skipped its turn
    granted: int = 0  # the attacks that its effects added as the round was rolled


class WoundRecord(Value):
    """Damage that a character took, to be listed on their next turn card."""

    round: int
    damage: int
    by: int | None
    attack: int | None  # None for an area effect


class D20Combatant(Combatant, kw_only=True):
    sheet: D20Sheet = D20Sheet()
    budget: Budget = Budget()
    afflictions: tuple[ActiveCondition, ...] = ()
    lasting_rows: tuple[LastingRow, ...] = ()
    wall: int | None = None  # the same number for all who stand in one defense wall
    successes: int = 0
    failures: int = 0
    hurts: tuple[WoundRecord, ...] = ()  # since its last turn ended

    @property
    def is_out(self) -> bool:
        """Whether it is dead or a defeated enemy, and so cannot be harmed or healed."""
        return self.state is State.DEAD or (self.is_gm_enemy and not self.up)

    @property
    def is_dying(self) -> bool:
        return self.state is State.DOWN and self.is_character

    @property
    def attacks_now(self) -> int:
        granted = self.budget.granted
        return min(max(0, self.attacks + granted), limits.ATTACKS) if granted else self.attacks

    @property
    def conditions(self) -> dict[Condition, ActiveCondition]:
        return {affliction.condition: affliction for affliction in self.afflictions}

    @property
    def hindrances(self) -> dict[Condition, ActiveCondition]:
        """The conditions that count for this round's Major action, Minor action and Movement."""
        return {affliction.condition: affliction for affliction in self.budget.lingering} | self.conditions


class D20Attack(Attack, kw_only=True):
    needs: int
    ranged: bool = False
    stopped: bool = False  # by a dodge or parry
    floored: bool = False  # its knockdown worked
    helpless: bool = False  # its target was stunned, or allowed no action
    absorbed: int = 0


class Turned(LedgerEntry):
    """The turn of someone with effects has started or ended."""

    who: int
    ended: bool


class UsedUp(LedgerEntry):
    """A roll has ended these effects."""

    who: int
    names: tuple[str, ...]


class D20Fight(Fight[D20Combatant, D20Attack, SceneEntry | Turned | UsedUp, None], kw_only=True):
    """A d20 fight has no log. Its ledger also records changes to effects, so that a dodge can restore a shield."""

    scene: tuple[str, ...] = ()  # keys of chart rows
    opening_effects: dict[int, tuple[ActiveEffect, ...]] = field(default_factory=dict)  # before this round's changes

    def record(self, edit: SharedEdit) -> None:
        if isinstance(edit, SceneEntry):
            self.ledger.append(edit)

    def before_effects_change(self, bearer: Combatant) -> None:
        self.opening_effects.setdefault(bearer.id, bearer.effects)


D20Context = MoveContext[D20Fight]


class D20Move(Move[D20Fight]):
    rules = KEY
