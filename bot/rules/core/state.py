"""The fight state that all rule sets share. Each rule set adds its own fields in subclasses.

These classes are the stored format. A new field needs a default; any other change needs a new format version.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, Generic

from msgspec import Struct
from typing_extensions import TypeVar

from bot.rules.core import limits
from bot.rules.core.effects import ActiveEffect, Effect, Quantity
from bot.rules.core.rulebook import D20, TERATH, Rulebook
from bot.rules.core.scene import Cue, Goal, SkippedCueAction
from bot.rules.core.settings import GAME_LINES, Settings
from bot.rules.core.structs import Entity, Value

FORMER_MEMBER = 0
"""Replaces the id of a member who has erased their data. It is the GM of a fight that had no other."""


class Side(StrEnum):
    PLAYERS = "players"
    ENEMIES = "enemies"

    @property
    def other(self) -> "Side":
        return Side.ENEMIES if self is Side.PLAYERS else Side.PLAYERS


Slot = int | Side
"""A place in the turn order: one combatant's id, or a side that shares a turn."""


class State(StrEnum):
    UP = "up"
    WAKING = "waking"
    DOWN = "down"
    DEAD = "dead"


class AttackResult(StrEnum):
    INCOMING = "incoming"
    HIT = "hit"
    MISS = "miss"
    CANCELLED = "cancelled"


# Looking up an enum's member costs as much as a call, and each step asks the properties below hundreds of times.
_PLAYERS, _ENEMIES, _UP, _LANDED = Side.PLAYERS, Side.ENEMIES, State.UP, (AttackResult.HIT, AttackResult.MISS)


class Vitals(Value, omit_defaults=True):
    health: int
    max_health: int
    state: State
    bonus: int = 0  # the part of the maximum that comes from effects


def health_bonus_of(effects: tuple[ActiveEffect, ...]) -> int:
    return sum([active.effect.adds[Quantity.HEALTH] for active in effects])


class Traits(Value, omit_defaults=True):
    """The damage types that change what a combatant takes."""

    weak: tuple[str, ...] = ()
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()


class Totals(Value, omit_defaults=True):
    """A combatant's totals for the recap. Health is always start − taken + received + adjusted."""

    start: int = 0
    taken: int = 0  # health lost, without damage beyond 0
    received: int = 0  # health regained
    adjusted: int = 0  # by the GM's edits, and by effects that add health
    dealt: int = 0  # health that it took from opponents
    healed: int = 0  # health that it gave back to its own side
    stopped: int = 0
    twenties: int = 0


class LastSeen(Value):
    """What the players knew of a combatant when the GM hid it in mid-fight."""

    name: str
    vitals: Vitals
    totals: Totals


class LedgerEntry(Value, tag=True, tag_field="entry"):
    """Something that happened or was decided this round."""


class HealthLoss(LedgerEntry, omit_defaults=True):
    """Damage that landed. A miss has a damage of 0."""

    who: int
    damage: int
    by: int | None = None
    attack: int | None = None
    deadly: bool = False  # it kills someone at 0 health if it reaches their maximum
    absorbed: int = 0  # by shields, in addition to `damage`
    allied: bool | None = None  # whether the two were on one side, once either has changed sides


class Healing(LedgerEntry, omit_defaults=True):
    """Healing, or waking up."""

    who: int
    amount: int
    if_unconscious: int
    wakes: bool
    by: int | None = None
    allied: bool | None = None  # as in `HealthLoss`


class HealthSet(LedgerEntry):
    """Health, maximum health or both were set directly."""

    who: int
    health: int | None = None
    max_health: int | None = None  # its own, to which its effects add
    dead: bool = False


class HealthBonus(LedgerEntry):
    """The effects that add to a combatant's maximum health have changed."""

    who: int
    bonus: int  # what they now add
    gain: int  # the health that a new effect gives, unless its bearer is at 0


class TraitsSet(LedgerEntry):
    who: int
    traits: Traits


class HitsClosed(LedgerEntry):
    """These attacks triggered a cue, and can no longer be guarded."""

    attacks: tuple[int, ...]


class Departure(LedgerEntry):
    who: int


class GmDamage(LedgerEntry):
    """Damage from the GM or a cue, before each victim's traits and effects."""

    whom: tuple[int, ...]
    amount: int
    type: str | None


class GmHealing(LedgerEntry):
    whom: tuple[int, ...]
    amount: int


class EffectSet(LedgerEntry):
    whom: tuple[int, ...]
    name: str
    effect: Effect | None  # None removes it


class RollUsed(LedgerEntry):
    """A check has rolled this stat, which ends the "next roll" effects on it."""

    whom: tuple[int, ...]
    stat: str


HealthChange = HealthLoss | Healing | HealthSet | HealthBonus
SceneEntry = GmDamage | GmHealing | EffectSet | RollUsed
SharedEdit = HealthSet | TraitsSet | Departure | HitsClosed | SceneEntry
"""A change that the GM or a cue can make under any rule set."""


class Allegiance:
    """The separate questions that a combatant's side answers. Code asks the one that it means."""

    __slots__ = ()
    side: Side
    bystander: bool
    rival: bool  # a character on the enemies' side

    def is_ally_of(self, other: "Allegiance") -> bool:
        return self.side is other.side

    @property
    def is_gm_enemy(self) -> bool:
        """Whether the GM controls it as an enemy. It has no owner or card, and is defeated at 0 health."""
        return self.side is _ENEMIES and not self.rival

    @property
    def played_by(self) -> Side:
        """Whose shared turn it takes part in. Characters on both sides take their turns with the players."""
        return _PLAYERS if self.rival else self.side

    @property
    def is_character(self) -> bool:
        """Whether it has its own roll and turn, and can have a player."""
        return not (self.is_gm_enemy or self.bystander)

    @property
    def may_hide_numbers(self) -> bool:
        """Whether `enemy_health:words` keeps its health, traits and sheet secret."""
        return self.is_gm_enemy

    @property
    def has_rolled_attacks(self) -> bool:
        """Whether, under the pre-roll rules, its attacks are rolled and aimed with the round instead of chosen."""
        return self.is_gm_enemy


class Combatant(Entity, Allegiance, kw_only=True):
    id: int
    name: str
    side: Side
    health: int
    max_health: int  # with what its effects add
    default_health: int | None = None  # what it got for lack of its own, if the two sides have different defaults
    state: State = State.UP
    owner: int | None = None
    saved_as: str | None = None  # the name of its owner's saved character, if that differs from its own
    attacks: int = 1
    type: str | None = None
    traits: Traits = Traits()
    effects: tuple[ActiveEffect, ...] = ()  # oldest first
    worn_off: tuple[Effect, ...] = ()  # penalties that expired with its turn, but still apply to this round's actions
    marked: tuple[int, ...] = ()  # who may bear an effect that lasts until this combatant's next turn
    bystander: bool = False  # on the players' side, with no roll, turn or point
    rival: bool = False
    hidden: bool = False
    reserve: bool = False  # it was prepared hidden, and a saved party hides it again
    last_seen: LastSeen | None = None
    away: bool = False
    removed: bool = False
    succeeded: bool = False  # it changed sides, and continues under a new id
    reached: bool = False  # this round's turn order has reached or passed it
    totals: Totals = Totals()  # without what this round's ledger adds

    @property
    def up(self) -> bool:
        return self.state is _UP

    @property
    def unhurt(self) -> bool:
        return self.health == self.max_health

    @property
    def present(self) -> bool:
        return not (self.away or self.hidden)

    @property
    def never_seen(self) -> bool:
        """Whether it has always been hidden. Damage or healing to it is not credited to anyone in the recap."""
        return self.hidden and self.last_seen is None

    @property
    def effective_traits(self) -> Traits:
        """Its own traits and those of its effects."""
        traits = self.traits
        for active in self.effects:
            if active.effect.traits:
                weak, resist, immune = active.effect.traits
                traits = Traits(traits.weak + weak, traits.resist + resist, traits.immune + immune)
        return traits

    @property
    def attacks_made(self) -> int:
        """Its attacks per round, including those that its effects add."""
        if not self.effects:
            return self.attacks
        added = sum([active.effect.adds[Quantity.ATTACKS] for active in self.effects])
        return min(max(0, self.attacks + added), limits.ATTACKS)

    @property
    def health_bonus(self) -> int:
        """What its effects add to its maximum health."""
        return health_bonus_of(self.effects) if self.effects else 0

    @property
    def own_max_health(self) -> int:
        """Its maximum health without effects. This is the one that is saved and edited."""
        return self.max_health - self.health_bonus

    @property
    def vitals(self) -> Vitals:
        return Vitals(self.health, self.max_health, self.state, self.health_bonus)


class Attack(Entity, kw_only=True):
    number: int
    attacker: int
    target: int
    taken_by: int
    roll: int
    final: int
    result: AttackResult = AttackResult.INCOMING
    damage: int = 0
    given: bool = False  # the GM set a die
    closed: bool = False  # it can no longer be guarded or reacted to
    landed_at: int = 0  # the step in which it landed, or was moved or amended

    @property
    def open(self) -> bool:
        return not self.closed and self.result is not AttackResult.CANCELLED

    @property
    def landed(self) -> bool:
        return self.result in _LANDED


Faces = tuple[int | None, ...]
"""The faces that the GM has set for one roller's dice, in order. None is a die that is left to chance."""


class Die(Value):
    """One die rolled for a round, before the round is published."""

    who: Slot
    face: int
    given: bool = False  # the GM set the die
    target: int | None = None
    aimed: bool = False  # the GM chose the target
    sweeps: bool = False  # it is part of an attack on everyone, so its target was not chosen
    die: str = D20  # the die that was rolled
    wish: int | None = None  # a face that the GM set and this die cannot show; it applies to the roller's other dice
    against: int | None = None  # a face that the GM set for the target's die
    more: Faces = ()  # for the roller's dice after this one
    more_against: Faces = ()  # for the target's dice after its first


class RoundDraft(Value):
    dice: tuple[Die, ...] = ()
    forced: bool = False
    spare: tuple[Die, ...] = ()  # dice of combatants who are out for now, kept in case they return
    checksum: int = 0  # identifies its buttons
    seed: int = 0


class Extras(Value, kw_only=True):
    """What a character from someone else's party brings besides its sheet. None means no change."""

    max_health: int | None = None
    health_gain: int = 0  # the change in health that goes with the new maximum
    attacks: int | None = None
    traits: Traits = Traits()
    effects: tuple[Effect, ...] = ()


class SheetProposal(Value):
    """A character's sheet that waits for the GM."""

    who: int
    token: int  # identifies its button: the step that proposed it
    fields: tuple[tuple[str, str], ...]
    extras: Extras | None = None


class Clock(Value):
    """The identity and timers of the current turn, or of the pause between rounds."""

    began: int = 0  # the step that began it
    token: int = 0  # identifies its buttons: the same step, unless an undo restored the turn
    since: float = 0.0
    reminded: bool = False
    playing: tuple[int, ...] = ()  # holders of the turn whose plans will play, in order
    waiting: tuple[int, ...] = ()  # holders whose plans play after those
    plays_at: float = 0.0  # when the pause before the next plan ends
    newcomers: tuple[int, ...] = ()  # characters who joined during it


C = TypeVar("C", bound=Combatant, covariant=True, default=Combatant)
A = TypeVar("A", bound=Attack, covariant=True, default=Attack)
E = TypeVar("E", bound=LedgerEntry, covariant=True, default=LedgerEntry)
Opening = TypeVar("Opening", bound=Value | None, covariant=True, default=Any)


class Fight(Struct, Generic[C, A, E, Opening], kw_only=True, forbid_unknown_fields=True):
    rules: str
    title: str = ""
    settings: Settings = Settings()
    book: Rulebook = TERATH  # it never changes, and is stored apart from the steps
    starter: int | None = None
    gms: tuple[int, ...] = ()
    last_gm: int | None = None  # the GM who acted last, and is pinged for characters that nobody owns
    started: float = 0.0  # when round 1 was rolled; until then, when the encounter was opened
    ended: bool = False
    roster: dict[int, C] = {}  # by id, in roster order
    departed: dict[int, C] = {}  # removed this round; its attacks still name them
    retired: list[Combatant] = []  # removed in earlier rounds, and kept for the recap
    last_id: int = 0
    numbers: dict[str, int] = {}  # by folded stem: the highest number that the players have seen
    barred: tuple[int, ...] = ()  # members whose character a GM has removed
    round: int = 0
    rolled_at: int = 0  # the step that rolled this round
    entered_at: int = 0  # the last step that was made with Enter round
    seed: int = 0  # for this round's `seeded_dice`
    attacks: list[A] = []
    opening: Opening | None = None  # the rule set's record of how the round began. It never changes within a round
    ledger_start: dict[int, Vitals] = {}  # each combatant's vitals before its first ledger entry
    ledger: list[HealthChange | E] = []  # this round's changes to health, in time order
    goals: tuple[Goal, ...] = ()
    cues: tuple[Cue, ...] = ()  # those that have not fired, and those that repeat
    misfires: tuple[SkippedCueAction, ...] = ()  # only the last few
    proposals: tuple[SheetProposal, ...] = ()
    last_goal: int = 0
    last_cue: int = 0
    order: list[Slot] = []
    fixed_order: tuple[int, ...] = ()  # under order:once, if the characters roll: every combatant's id, in turn order
    first_side: Side | None = None  # under order:once, if the sides roll: the winner of round 1
    turn: Slot | None = None
    done: list[int] = []  # who has ended their part of a shared turn
    clock: Clock = Clock()
    draft: RoundDraft | None = None
    turns_taken: int = 0
    turn_seconds: float = 0.0
    planned_turns: int = 0  # of those, the ones that played by themselves
    planned_seconds: float = 0.0
    ready: tuple[int, ...] = ()  # combatants whose plan is expected to play. Plans are stored separately
    held: bool = False
    written: tuple[int, ...] = ()  # who has posted their turn's emote this round
    read_until: float = 0.0  # when the last emote will have been read
    secret_rolls: tuple[int, ...] = ()  # the steps that hold the latest few, for a GM's Status

    def record(self, edit: SharedEdit) -> None:
        """Keep an edit, if the rule set needs it to recompute the round."""

    def before_effects_change(self, bearer: Combatant) -> None:
        """Keep a combatant's current effects, if the rule set needs them to recompute the round."""

    @property
    def round_size(self) -> int:
        """The number of entries that this round has added to the state."""
        return len(self.ledger)

    def get(self, combatant_id: int) -> C:
        """Return a combatant by id, even one that was removed this round."""
        try:
            return self.roster[combatant_id]
        except KeyError:
            return self.departed[combatant_id]

    def find(self, combatant_id: int) -> C | None:
        """Return the same, or None if the combatant was removed in an earlier round."""
        return self.roster.get(combatant_id) or self.departed.get(combatant_id)

    def all_combatants(self) -> list[C]:
        return [*self.roster.values(), *self.departed.values()]

    def side(self, side: Side) -> list[C]:
        return [combatant for combatant in self.roster.values() if combatant.side is side]

    def members(self, slot: Slot | None) -> list[C]:
        """Return the combatants who have this place in the turn order."""
        if isinstance(slot, Side):
            return [combatant for combatant in self.roster.values() if combatant.played_by is slot]
        return [self.roster[slot]] if slot in self.roster else []

    def in_play(self, side: Side | None = None) -> Iterator[C]:
        """Yield the combatants who are not hidden. Hidden ones take no turn, and no menu offers them as a target."""
        return (c for c in self.roster.values() if (c.side is side or side is None) and not c.hidden)

    def party(self) -> list[C]:
        """Return the characters who are not hidden, on either side."""
        return [c for c in self.in_play() if c.is_character]

    @property
    def is_duel(self) -> bool:
        """Whether, as far as the players know, only characters fight each other."""
        opponents = list(self.in_play(Side.ENEMIES))
        return bool(opponents) and all(each.rival for each in opponents)

    def is_played_in_game(self, combatant: Combatant) -> bool:
        """Return whether its player is only in a game, so that a GM enters its actions."""
        return combatant.owner is None and combatant.is_character and self.settings.mode in GAME_LINES

    def default_health(self, side: Side) -> int:
        """Return the health of a combatant that is given none and has none from a role."""
        return (self.book.enemy_health if side is Side.ENEMIES else None) or self.settings.health

    def owned_by(self, member: int | None) -> list[C]:
        return [c for c in self.roster.values() if c.owner == member and not c.hidden] if member is not None else []
