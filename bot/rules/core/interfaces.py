"""The interfaces between the engine, moves and rule sets: `MoveContext`, `Move`, `Menu` and `RuleSet`.

They refer to each other, so they share a module.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import Annotated, Any, ClassVar, Generic, Protocol

from msgspec import Struct
from typing_extensions import TypeVar

from bot.rules.core.combatant_spec import CarriedState
from bot.rules.core.corrections import Correctable
from bot.rules.core.errors import Refusal
from bot.rules.core.events import HealthShown, RemainingOption
from bot.rules.core.facts import Event, Fact, HealthView, NumbersOf, Subject, health_view_of
from bot.rules.core.plans import ExpectedOutcome, Hit, Intent
from bot.rules.core.rulebook import Aim, Rulebook
from bot.rules.core.scene import Goal
from bot.rules.core.settings import Changes, Settings
from bot.rules.core.state import Combatant, Die, Fight, Side, State
from bot.rules.core.visibility import Reader, Secrets, secrets_from

F_co = TypeVar("F_co", bound=Fight, covariant=True, default=Fight)
T = TypeVar("T")

Roller = Callable[[int], int]
"""Rolls one die with this many sides."""

CombatantRef = str | int
"""A combatant as someone typed it, or its id, from a menu."""


class Actor(Struct, frozen=True):
    """Who makes a move, and with what authority."""

    member: int | None
    gm: bool = False
    manager: bool = False
    sure: bool = True  # they typed it, or have confirmed a tap

    @property
    def reader(self) -> Reader:
        return Reader.GM if self.gm else Reader.EVERYONE


TIMER = Actor(None)
SIMULATION = Actor(None, gm=True)
"""Plays for anyone, on a copy that is thrown away: a preview, a draft or a forecast."""


class MoveContext(Struct, Generic[F_co], eq=False):
    """One move in progress. Its fight is a working copy that a refusal discards, so a move may refuse at any point."""

    fight: F_co
    rules: "AnyRules"
    roller: Roller
    actor: Actor
    step: int = 0
    now: float = 0.0
    events: list[Event] = []
    entropy: int = 0  # the round's seed, if this step rolls one
    live: bool = False  # cues fire; they are secret, so a preview never fires them
    quiet: bool = False  # nobody reads the events, so skip those that only report
    outcome: Fact | None = None  # the move's preview
    affected: tuple[int, ...] = ()  # whose health the preview shows
    doer: int | None = None  # the combatant that the move was made for
    dice: list[tuple[int, int]] = []  # sides and face
    given: bool = False  # the GM set a die
    acted: Combatant | None = None  # who has now used up their action, for advance:action
    state_changes: dict[int, State] = {}  # earlier states, until the change is announced
    on_turn_start: Callable[[Any, Any], None] | None = None  # a projection's observer: the fight, and a character

    @property
    def secrets(self) -> Secrets:
        """Return what the actor may not know."""
        return secrets_from(self.actor.reader, self.fight)

    @property
    def seated(self) -> bool:
        """Whether the actor is a GM or has a character, even a hidden one."""
        return self.actor.gm or any(c.owner == self.actor.member for c in self.fight.roster.values())

    def require_gm(self, action: str) -> None:
        if not self.actor.gm:
            raise Refusal("gm_only", action=action)

    def require_seat_or_gm(self, action: str) -> None:
        """Turn away a member with no character, before any name is looked up for them."""
        if not self.seated:
            self.require_gm(action)

    def require_round(self) -> None:
        if not self.fight.round:
            raise Refusal("not_begun")

    def fire_cues(self, *, turn_ends: bool = False) -> None:
        """Fire the cues that are due. One that an enemy's hit has set off waits until the turn ends."""
        if self.live and self.fight.cues and not self.fight.ended:
            self.rules.mechanics.fire_cues(self, turn_ends)

    def roll(self, sides: int = 20) -> int:
        face = self.roller(sides)
        self.dice.append((sides, face))
        return face

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.roller(len(choices)) - 1] if len(choices) > 1 else choices[0]

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def set_preview(self, outcome: Fact, *affected: int) -> None:
        """Record how the move will turn out, as far as is known before it rolls a die."""
        if self.outcome is None:
            self.outcome, self.affected = outcome, tuple(dict.fromkeys(affected))

    def emit_result(self, event: Event, *affected: int) -> None:
        """Emit the result of a move that rolls no die, which is also its preview."""
        self.set_preview(event, *affected)
        self.events.append(event)

    def show_health(self, *combatants: Combatant, alert: bool = False) -> None:
        if not self.quiet:
            self.emit(HealthShown(tuple({c.id: health_view_of(c) for c in combatants}.values()), alert))


F = TypeVar("F", bound=Fight, default=Fight)


class Move(ABC, Generic[F]):
    """Something a member asks for. A command and its button make the same move."""

    rules: ClassVar[str | None] = None  # the rule set it belongs to, unless it serves them all
    undoable: ClassVar[bool] = True
    enlarges: ClassVar[bool] = False  # it can add combatants, their texts or their attacks a round

    @abstractmethod
    def apply(self, ctx: MoveContext[F]) -> None:
        """Change `ctx.fight` and emit what happened, or raise a Refusal."""


AnyMove = Move[Any]


class Panel(StrEnum):
    """Where choices are offered."""

    CARD = "card"  # the public turn card: at most one menu, and one of buttons
    ACT = "act"
    REACT = "react"


class Offer(Struct, frozen=True):
    """A menu's choice. With no move, picking it opens a second menu, at the stage that the picked keys name."""

    key: str  # short, made of letters, digits and hyphens, and the same for as long as the choice is
    move: AnyMove | None
    asks: str | None = None  # a field of the move that a form fills in; until then it holds a placeholder
    shown: Fact | None = None  # shown in place of a preview: for a second menu, or why the move would be refused
    blocked: bool = False  # no menu lists it; the panel says why it cannot be taken


def _at_all_targets(moves: Sequence[Any]) -> Any:
    return replace(moves[0], target=tuple(target for move in moves for target in move.target))


class Menu(Struct, frozen=True):
    key: str
    offers: Iterable[Offer]  # may be lazy: a card takes only what it can show
    most: int = 1
    buttons: bool = False
    require: Callable[[], object] = lambda: None  # raises the reason, if the menu is empty for one
    join: Callable[[Sequence[Any]], AnyMove] = _at_all_targets  # makes one move of several that are picked together
    about: int | None = None  # a combatant named in the title
    action: str | None = None  # the action named in the title


class NamedAction(Fact):
    """Something that a character can do by its name."""

    code: str  # short, for a plan and its buttons
    name: str
    aim: Aim
    targets: int | None  # the most; None for the whole side


class HealthAfter(Fact):
    """Someone's health after a choice. It is withheld if their numbers are secret, even in words."""

    who: Subject
    health_view: Annotated[HealthView | None, NumbersOf("who")]


class BlockOffer(Fact):
    """The hit that a character's Block button would turn into a miss."""

    who: Subject
    attack: int
    attacker: int
    points: int  # before it is paid for


class BlockMove(Struct, frozen=True):
    offer: BlockOffer
    move: AnyMove


class Preview(Struct, frozen=True):
    outcome: Fact
    after: tuple[HealthAfter, ...] = ()


C = TypeVar("C", bound=Combatant, default=Combatant)


class Action(Struct, frozen=True):
    """A character's action, as read from text."""

    move: AnyMove
    guards: bool = False
    with_point: bool = False


class ActionLine(Struct, frozen=True):
    text: str
    who: int
    action: Action | None  # None if the line only names its character


class LineReader(Protocol):
    """Reads actions from cleaned lines of text, and raises a Refusal for what it cannot. The rules check them later."""

    def line(self, text: str) -> ActionLine:
        """Read a line that starts with a character's name."""

    def subject(self, text: str) -> Combatant:
        """Read only that name."""

    def action(self, character: Any, text: str) -> Action | None:
        """Read an action without its character's name. A target alone is an attack."""


class TurnArrival(Enum):
    """How the turn order comes to someone."""

    TAKEN = auto()
    PASSED = auto()  # nobody could take the turn
    JUMPED = auto()  # the GM skipped it


class Column(Enum):
    """What becomes of a cell in a roster."""

    APPLIED = auto()  # or refused, if it is wrong
    OFFERED = auto()  # to the GM, who can apply it afterwards
    IGNORED = auto()


def _nothing(*_: object) -> None:
    """Do nothing. The default for optional hooks."""


@dataclass(frozen=True, kw_only=True)
class Mechanics(Generic[F, C]):
    """What the engine calls as a fight goes on."""

    # Create a combatant from the fields that all rule sets share.
    new_combatant: Callable[[F, dict[str, Any]], C]
    # A combatant is now complete and in the roster.
    added: Callable[[F, C], None] = _nothing
    # A character has joined during a round's turns.
    arrive: Callable[[MoveContext[F], C], None] = _nothing
    # A combatant has just been put on the other side.
    change_side: Callable[[F, C], None] = _nothing
    # Put a character on the other side, as a character. None if these rules have characters only on the players' side.
    cross_over: Callable[[MoveContext[F], C], None] | None = None
    # A combatant is about to be removed.
    depart: Callable[[MoveContext[F], C], None] = _nothing

    # Roll what the next round needs: the GM's `rolls` first, then the earlier dice, then new ones.
    roll_dice: Callable[[MoveContext[F], str | None, Sequence[Die]], list[Die]]
    # The GM cuts the round short; its remaining turns are about to be jumped.
    abandon_round: Callable[[MoveContext[F]], None] = _nothing
    # Reset what lasts a round, set `fight.order`, and emit the roll list.
    open_round: Callable[[MoveContext[F], Sequence[Die]], None]
    # Return those of a turn's members who are not passed over.
    takers: Callable[[F, Sequence[C]], list[C]]
    # A turn starts, even one that is passed over or jumped. The GM can make it start twice in a round.
    begin_turn: Callable[[MoveContext[F], Sequence[C], TurnArrival], None]
    # A turn, or these members' part of it, ends. This too can come twice.
    end_turn: Callable[[MoveContext[F], Sequence[C]], None] = _nothing

    # A combatant has been marked away, by its own player or not.
    went_away: Callable[[C, bool], None] = _nothing
    # After a move, which may have brought someone into the present turn.
    after_move: Callable[[MoveContext[F]], None] = _nothing
    # Update what is predicted of the rest of the round, given whose effects have changed.
    refresh: Callable[[F, Collection[int]], None] = _nothing
    # Report the announced attacks whose result the enclosed code changes.
    reporting_attack_changes: Callable[[MoveContext[F]], AbstractContextManager[None]] = lambda ctx: nullcontext()
    # Whether any roll adds the defence stat.
    adds_defence: Callable[[F], bool] = lambda fight: True
    # The maximum health that a sheet, as it is typed, gives by itself.
    sheet_health: Callable[[F, Mapping[str, str]], int | None] = lambda fight, sheet: None
    # /attack, /use and /act, each given its move.
    strike: Callable[[MoveContext[F], Any], None]
    use: Callable[[MoveContext[F], Any], None]
    act: Callable[[MoveContext[F], Any], None]
    # Add what a combatant has spent to the state that it carries over, and have it start a fight from that state.
    with_resources: Callable[[F, C, CarriedState], CarriedState] = lambda fight, combatant, carried: carried
    restore_resources: Callable[[F, C, CarriedState], None] = _nothing
    # Fire the cues that are due.
    fire_cues: Callable[[MoveContext[F], bool], None]
    # Apply damage of this amount and type, or healing, from the GM or a cue. Each returns the `Outcome`s.
    take_damage: Callable[[MoveContext[F], C, int, str | None], list[Any]]
    restore: Callable[[MoveContext[F], C, int], list[Any]]
    # Adjust an event, given that a cue heals these combatants later in the same step.
    before_healing: Callable[[Event, Set[int]], Event | None] = lambda event, healed: event
    # Make a cue's attack on each target, each with its own die. Return whether it was made.
    sweep: Callable[[MoveContext[F], C, Sequence[C]], bool]
    # Refuse an enemy that could never make one.
    require_armed: Callable[[F, C], None] = _nothing
    # Roll a check with the named stat, and perhaps the GM's typed roll. Return the `RollTotal`.
    check: Callable[[MoveContext[F], C, str, str | None], Any]
    # Spend a character's action on a goal. Return the `RollTotal`.
    attempt: Callable[[MoveContext[F], C, Goal], Any]
    # Refuse the name of a stat that nobody could have.
    require_stat: Callable[[str], None] = _nothing
    # Wounds or healing have changed a combatant's state from this one.
    state_changed: Callable[[MoveContext[F], C, State], None] = _nothing
    # What each of these can do outside its turn, if anything.
    remaining_options: Callable[[F, Sequence[C]], list[RemainingOption | None]]
    # Whether its player has chosen an action this round.
    has_acted: Callable[[C], bool]
    # Those who are down, and whom a reaction that ends with their turn or the round could still save.
    last_chances: Callable[[F, Iterable[C]], list[C]] = lambda fight, combatants: []
    # A player's /next to, where the rules let players choose their order.
    hand_over: Callable[[MoveContext[F], C], None] | None = None
    # Yield this round's recap counts that a correction may change: a combatant, and the field of `Totals` that gains 1.
    recap_counts: Callable[[F], Iterable[tuple[int, str]]] = lambda fight: ()


class StoredStep(Struct, frozen=True):
    events: Sequence[Event]
    roster: Sequence[Any]  # after the step; each has an `id`, `side`, `hidden` and `bystander`


@dataclass(frozen=True, kw_only=True)
class Presentation(Generic[F, C]):
    """The facts that are shown of a fight as it stands. None of these changes it."""

    # Beside a combatant's health, on the board.
    badges: Callable[[F, C], list[Fact]]
    # On the present turn's card, for those who hold it.
    briefing: Callable[[F, Sequence[C]], list[Fact]]
    # On the card that ends a round: what the next roll would forfeit.
    unused_options: Callable[[F], list[Fact]]
    # Below the roster, on the board.
    scene: Callable[[F], list[Fact]]
    # Above a panel's menus: what is left to spend, or why there is nothing to do.
    standing: Callable[[F, C, Panel], list[Fact]]
    # Up to four menus of what a combatant can do now, and one of buttons. Empty ones are not shown.
    # The text is the stage that an earlier pick has led on to, if any.
    menus: Callable[[F, C, Panel, str], list[Menu]]
    # For each of these characters, the worst hit on them that their own point would turn into a miss, if any.
    blocks: Callable[[F, Iterable[C]], Iterator[BlockMove]] = lambda fight, characters: iter(())
    # The panels that are worth opening now.
    panels: Callable[[F], tuple[Panel, ...]] = lambda fight: (Panel.ACT, Panel.REACT)
    # What /use and a plan can name: all, or those of one character.
    actions: Callable[[F, C | None], list[NamedAction]] = lambda fight, character: []
    # What the GM can correct in this round. None if the rules have no corrections.
    corrections: Callable[[F], list[Correctable]] | None = None
    # Extend a preview with whatever is sure to follow from its move.
    look_ahead: Callable[[MoveContext[F]], None] = _nothing
    # The events that report a change to these fields of a sheet.
    sheet_news: Callable[[F, C, Sequence[str]], list[Event]]
    # Warnings about probable mistakes on a sheet.
    sheet_warnings: Callable[[F, C], list[Event]]
    # For a saved party: the enemy's standing target, and what of the scene and of a combatant it cannot keep.
    standing_target: Callable[[C], int | None] = lambda combatant: None
    has_situations: Callable[[F, C | None], bool] = lambda fight, combatant: False
    has_conditions: Callable[[C], bool] = lambda combatant: False
    # The export's own keys for a combatant, and for an attack.
    export_combatant: Callable[[F, C], dict[str, Any]]
    export_attack: Callable[[Any], dict[str, Any]]
    # From a round's last state: each step's events as they turned out, with the index of the step to view them in.
    final_events: Callable[[F, Sequence[StoredStep]], list[list[tuple[Event, int]]]] | None = None


@dataclass(frozen=True, kw_only=True)
class Planning(Generic[F, C]):
    """For rules under which every die is known before the turn."""

    # The plannable actions that have no table.
    actions: Callable[[F], tuple[str, ...]]
    # Parse a character's typed action and target.
    read: Callable[[MoveContext[F], C, str | None, str | None], Intent]
    # The move that carries out a character's intent. It rolls no die.
    move: Callable[[int, Intent], AnyMove]
    # Return the intent behind a move's outcome, if it can be planned.
    intent: Callable[[Fact], Intent | None]
    # Return what an emote assumes, from the public part of the outcome. With no action the outcome is None.
    expected_outcome: Callable[[F, C, Fact | None], ExpectedOutcome]
    # Whether the move that has this outcome leaves the round's action unspent.
    is_free: Callable[[Fact], bool]
    # Whether an intent is a guard, which may recompute the round.
    is_guard: Callable[[Intent], bool]
    # Whether a character's roll has played itself in this round.
    fumbled: Callable[[C], bool]
    # This round's hits on a character; if asked, with those that are announced but have not landed.
    hits: Callable[[F, C, bool], list[Hit]]
    # What a player needs in order to write their turn.
    briefing: Callable[[F, C], list[Fact]]
    # For Enter round: a reader of its lines, and the line offered for a character with an attack left, if there is one.
    line_reader: Callable[[MoveContext[F]], LineReader]
    offered_line: Callable[[F, C, bool], str | None]  # with a suggested target, if asked
    # Make this enemy the target that a character's line suggests.
    suggest_target: Callable[[C, int], None]


@dataclass(frozen=True)
class SheetField(Generic[F, C]):
    """A field of a combatant that only this rule set has, as people type it."""

    write: Callable[[MoveContext[F], Sequence[C], str], None]  # reads the text once, however many get it
    read: Callable[[F, C], str] = lambda fight, combatant: ""
    blank: str = ""  # what `read` gives when there is nothing for a saved party to keep
    # The part of a saved party's text that this fight's rules understand; empty if none.
    fitted: Callable[[F, str], str] = lambda fight, typed: typed
    column: Callable[[F, str], Column] = lambda fight, typed: Column.APPLIED
    # The values that this fight knows for it.
    known: Callable[[F], Iterable[str]] = lambda fight: ()
    personal: bool = True  # a saved character keeps it, and its player may be allowed to write it
    # For a field that only a fight's rulebook can check fully: check what can be, and return the text to save.
    without_book: Callable[[str], str] | None = None
    long: bool = False  # it has several lines and a size limit of its own, and counts towards the fight's text


@dataclass(frozen=True, kw_only=True)
class RuleSet(Generic[F, C]):
    key: str
    fight_type: type[F]
    sheet: Mapping[str, SheetField[F, C]]
    # The sides whose combatants have a number of attacks.
    sides_with_attacks: tuple[Side, ...] = tuple(Side)
    has_death: bool = False
    # Words in a list of damage types that stand for several.
    damage_families: tuple[str, ...] = ()
    # Whether a fight under it can have a guild's own rules.
    takes_rulebook: bool = False
    # Whether players write their own sheets before round 1, whatever the settings.
    open_sheets: bool = False
    # A server's defaults, as they apply to a new fight.
    adopt: Callable[[Settings], Settings] = lambda defaults: defaults
    # The settings that have a meaning under a rulebook.
    settings_used: Callable[[Rulebook], list[str]]
    # Refuse a value that has no meaning here.
    check_settings: Callable[[Changes], None] = _nothing

    mechanics: Mechanics[F, C]
    presentation: Presentation[F, C]
    planning: Planning[F, C] | None = None
    # Play the present turn, short of ending it, by the forecast's policy.
    autoplay: Callable[[MoveContext[F]], None]

    def __post_init__(self) -> None:
        _RULE_SETS[self.key] = self

    def column(self, fight: F, name: str, typed: str) -> Column:
        return self.sheet[name].column(fight, typed) if name in self.sheet else Column.IGNORED

    def fitted_sheet(self, fight: F, sheet: Mapping[str, str]) -> dict[str, str]:
        """Return as much of a typed sheet as this fight has a meaning for."""
        known = ((name, self.sheet[name].fitted(fight, text)) for name, text in sheet.items() if name in self.sheet)
        return {name: text for name, text in known if text}

    def read_sheet(self, fight: F, combatant: C) -> dict[str, str]:
        """Return the fields that differ from a blank sheet."""
        fields = self.sheet.items()
        return {name: value for name, field in fields if (value := field.read(fight, combatant)) != field.blank}


AnyRules = RuleSet[Any, Any]
AnyPlanning = Planning[Any, Any]

_RULE_SETS: dict[str, AnyRules] = {}


def rules_of(fight: Fight) -> AnyRules:
    """Return a fight's rule set. Each registers itself, so that its own modules need not import it."""
    return _RULE_SETS[fight.rules]
