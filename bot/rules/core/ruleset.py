"""What a rule set must provide. Everything else (roster, turns, the ledger, undo, secrets) is shared."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from bot.rules.core.choices import Action, Menu, Panel
from bot.rules.core.events import Recourse
from bot.rules.core.facts import Event, Fact
from bot.rules.core.plans import Hit, Intent, Stake
from bot.rules.core.play import AnyMove, Play
from bot.rules.core.rulebook import Rulebook
from bot.rules.core.scene import Goal
from bot.rules.core.settings import Changes, Settings
from bot.rules.core.state import Combatant, Die, Fight, Side, State

F = TypeVar("F", bound=Fight)
C = TypeVar("C", bound=Combatant)


class Passage(Enum):
    """How the turn order comes to someone."""

    TAKEN = auto()
    PASSED = auto()  # in its place, but nobody could take it
    JUMPED = auto()  # by the GM


class Column(Enum):
    """What becomes of a cell in a roster."""

    APPLIED = auto()  # or refused, if it is wrong
    OFFERED = auto()  # to the GM, who can apply it afterwards
    IGNORED = auto()


def _nothing(*_: object) -> None:
    """For a hook that a rule set has no use for."""


@dataclass(frozen=True, kw_only=True)
class Mechanics(Generic[F, C]):
    """What the engine calls as a fight goes on."""

    # A combatant, from the fields that all rule sets share.
    new_combatant: Callable[[F, dict[str, Any]], C]
    # A character has joined during a round's turns.
    arrive: Callable[[Play[F], C], None] = _nothing
    # A combatant has just been put on the other side.
    change_side: Callable[[F, C], None] = _nothing
    # A combatant is about to be removed.
    depart: Callable[[Play[F], C], None] = _nothing

    # Roll what the next round needs: the GM's `rolls` first, then the earlier dice, then new ones.
    roll_dice: Callable[[Play[F], str | None, Sequence[Die]], list[Die]]
    # The GM cuts the round short; its remaining turns are about to be jumped.
    abandon_round: Callable[[Play[F]], None] = _nothing
    # Reset what lasts a round, set `fight.order`, and tell the roll list.
    open_round: Callable[[Play[F], Sequence[Die]], None]
    # Those of a turn's members who are not passed over.
    takers: Callable[[F, Sequence[C]], list[C]]
    # A turn starts, even one that is passed over or jumped. The GM can make it start twice in a round.
    begin_turn: Callable[[Play[F], Sequence[C], Passage], None]
    # A turn, or these members' part of it, ends. This too can come twice.
    end_turn: Callable[[Play[F], Sequence[C]], None] = _nothing

    # A combatant has been marked away, by its own player or not.
    went_away: Callable[[C, bool], None] = _nothing
    # After a move: bring up to date whatever is foretold of the rest of the round, given whose effects have changed.
    settle: Callable[[F, Collection[int]], None] = _nothing
    # Tell afresh of the announced attacks that what is done within changes.
    restating: Callable[[Play[F]], AbstractContextManager[None]] = lambda play: nullcontext()
    # Whether any roll adds the defence stat.
    adds_defence: Callable[[F], bool] = lambda fight: True
    # The maximum health that a sheet, as it is typed, gives by itself.
    sheet_health: Callable[[F, Mapping[str, str]], int | None] = lambda fight, sheet: None
    # /attack, /use and /act, each given its move.
    strike: Callable[[Play[F], Any], None]
    use: Callable[[Play[F], Any], None]
    act: Callable[[Play[F], Any], None]
    # The limited uses that a combatant has spent, and having it start a fight with those spent.
    spent_uses: Callable[[F, C], tuple[str, ...]] = lambda fight, combatant: ()
    carry_uses: Callable[[C, tuple[str, ...]], None] = _nothing
    # Fire the cues that are due.
    fire_cues: Callable[[Play[F]], None]
    # Damage of this amount and type, or healing, that is nobody's action. Each gives the `Upshot`s.
    suffer: Callable[[Play[F], C, int, str | None], list[Any]]
    restore: Callable[[Play[F], C, int], list[Any]]
    # What is left of an event, if a cue heals these combatants later in the same step.
    before_healing: Callable[[Event, Set[int]], Event | None] = lambda event, healed: event
    # A cue's attack: one at each target with a die of its own, at any time and no cost. Says whether it was made.
    sweep: Callable[[Play[F], C, Sequence[C]], bool]
    # Refuse an enemy that could never make one.
    require_armed: Callable[[F, C], None] = _nothing
    # Roll a check now, with the stat of this name and perhaps the GM's face as it was typed. Gives the `Sum`.
    check: Callable[[Play[F], C, str, str | None], Any]
    # Spend a character's action on a goal. Gives the `Sum`.
    attempt: Callable[[Play[F], C, Goal], Any]
    # Refuse the name of a stat that nobody could have.
    require_stat: Callable[[str], None] = _nothing
    # Wounds or healing have changed a combatant's state from this one.
    state_changed: Callable[[Play[F], C, State], None] = _nothing
    # What each of these can do outside its turn, if anything.
    recourses: Callable[[F, Sequence[C]], list[Recourse | None]]
    # Whether its player has chosen an action this round.
    has_acted: Callable[[C], bool]
    # Those who are down, and whom a reaction that ends with their turn or the round could still save.
    last_chances: Callable[[F, Iterable[C]], list[C]] = lambda fight, combatants: []
    # A player's /next to, where the rules let players choose their order.
    hand_over: Callable[[Play[F], C], None] | None = None
    # This round's feats that an amendment may yet take back: a combatant, and the field of its tally that gains 1.
    feats: Callable[[F], Iterable[tuple[int, str]]] = lambda fight: ()


@dataclass(frozen=True, kw_only=True)
class Presentation(Generic[F, C]):
    """The facts that are shown of a fight as it stands. None of these changes it."""

    # Beside a combatant's health, on the board.
    badges: Callable[[F, C], list[Fact]]
    # On the present turn's card, for those who hold it.
    briefing: Callable[[F, Sequence[C]], list[Fact]]
    # On the card that ends a round: what the next roll would forfeit.
    loose_ends: Callable[[F], list[Fact]]
    # Below the roster, on the board.
    scene: Callable[[F], list[Fact]]
    # Above a panel's menus: what is left to spend, or why there is nothing to do.
    standing: Callable[[F, C, Panel], list[Fact]]
    # Up to four menus of what a combatant can do now, and one of buttons. Empty ones are not shown.
    # The text is the stage that an earlier pick has led on to, if any.
    menus: Callable[[F, C, Panel, str], list[Menu]]
    # Those that are worth opening now.
    panels: Callable[[F], tuple[Panel, ...]] = lambda fight: (Panel.ACT, Panel.REACT)
    # What /use and a plan can name: all, or those of one character.
    actions: Callable[[F, C | None], list[Action]] = lambda fight, character: []
    # After a move has been played for a preview: let whatever is sure to follow from it happen too.
    look_ahead: Callable[[Play[F]], None] = _nothing
    # That these fields of its sheet have been changed.
    sheet_news: Callable[[F, C, Sequence[str]], list[Event]]
    # What on a sheet is probably a slip.
    sheet_doubts: Callable[[F, C], list[Event]]
    # The export's own keys for a combatant, and for an attack.
    export_combatant: Callable[[F, C], dict[str, Any]]
    export_attack: Callable[[Any], dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class Planning(Generic[F, C]):
    """For rules under which every die is known before the turn."""

    # Those that are no table's.
    actions: Callable[[F], tuple[str, ...]]
    # A character's action and its target as they were typed.
    read: Callable[[Play[F], C, str | None, str | None], Intent]
    # The move that carries out a character's intent. It rolls no die.
    move: Callable[[int, Intent], AnyMove]
    # What was intended by the move that has this outcome, if that can be planned.
    intent: Callable[[Fact], Intent | None]
    # What an emote takes for granted, given as much of the outcome as anyone may see. With no action there is none.
    stake: Callable[[F, C, Fact | None], Stake]
    # Whether the move that has this outcome leaves the round's action unspent.
    is_free: Callable[[Fact], bool]
    # Whether a character's roll has played itself in this round.
    fumbled: Callable[[F, C], bool]
    # This round's hits on a character; if asked, with those that are announced but have not landed.
    hits: Callable[[F, C, bool], list[Hit]]
    # What a player needs in order to write their turn.
    briefing: Callable[[F, C], list[Fact]]


@dataclass(frozen=True)
class SheetField(Generic[F, C]):
    """One thing that only this rule set knows of a combatant, as people type it."""

    write: Callable[[Play[F], Sequence[C], str], None]  # reads the text once, however many get it
    read: Callable[[F, C], str] = lambda fight, combatant: ""
    blank: str = ""  # what `read` gives when there is nothing for a saved party to keep
    # As much of a saved party's text as this fight has a meaning for; empty if none.
    fitted: Callable[[F, str], str] = lambda fight, typed: typed
    column: Callable[[F, str], Column] = lambda fight, typed: Column.APPLIED
    # The words that this fight knows for it.
    known: Callable[[F], Iterable[str]] = lambda fight: ()
    personal: bool = True  # a saved character keeps it, and its player may be allowed to write it
    needs_book: bool = False  # only a fight's rulebook can tell whether it is right


@dataclass(frozen=True, kw_only=True)
class RuleSet(Generic[F, C]):
    key: str
    fight_type: type[F]
    sheet: Mapping[str, SheetField[F, C]]
    # Those for whom the number of attacks has a meaning.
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
    autoplay: Callable[[Play[F]], None]

    def column(self, fight: F, name: str, typed: str) -> Column:
        return self.sheet[name].column(fight, typed) if name in self.sheet else Column.IGNORED

    def fitted_sheet(self, fight: F, sheet: Mapping[str, str]) -> dict[str, str]:
        """Return as much of a typed sheet as this fight has a meaning for."""
        known = ((name, self.sheet[name].fitted(fight, text)) for name, text in sheet.items() if name in self.sheet)
        return {name: text for name, text in known if text}

    def read_sheet(self, fight: F, combatant: C) -> dict[str, str]:
        """The fields that differ from a blank sheet."""
        fields = self.sheet.items()
        return {name: value for name, field in fields if (value := field.read(fight, combatant)) != field.blank}


AnyRules = RuleSet[Any, Any]
AnyPlanning = Planning[Any, Any]
