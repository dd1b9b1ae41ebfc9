"""The events that all rule sets share."""

from enum import StrEnum
from typing import Annotated

from bot.rules.core.facts import Event, Fact, GmOnly, HealthView, NumbersOf, Subject, Subjects
from bot.rules.core.state import Extras, Side, Slot, State
from bot.rules.core.structs import Value

# The encounter


class Started(Event):
    gm: int | None


class Continued(Event):
    """The fight continues with the party of the channel's last one."""

    wounds: bool


class SettingsChanged(Event):
    names: tuple[str, ...]


class AssistantNamed(Event):
    member: int
    removed: bool


class Undone(Event):
    step: int


class Wounds(Value):
    """The totals that add up to a combatant's health."""

    start: int
    taken: int
    received: int
    adjusted: int


class RecapRow(Fact, kw_only=True):
    who: Subject  # NOBODY for someone out of sight, who is shown as last seen
    seen_as: str | None = None
    side: Side  # its `played_by`
    foes: Side  # the `played_by` of those whom it may have hurt
    health_view: HealthView
    left: bool
    wounds: Annotated[Wounds | None, NumbersOf("side")]
    dealt: Annotated[int | None, NumbersOf("foes")]  # it would add up to their health
    healed: Annotated[int | None, NumbersOf("side")]
    stopped: int
    twenties: int
    bystander: bool = False
    rival: bool = False

    @property
    def fought_on(self) -> Side:
        return Side.ENEMIES if self.rival else self.side


class UnseenDamage(Fact):
    """What one side's hidden combatants dealt while nobody could see them."""

    side: Side
    foes: Side
    dealt: Annotated[int | None, NumbersOf("foes")]


class Ended(Event):
    seconds: float
    rows: tuple[RecapRow, ...]
    unseen: tuple[UnseenDamage, ...]
    hidden: Annotated[tuple[RecapRow, ...] | None, GmOnly()]  # those out of sight, as they really are


class AddedStat(Value):
    name: str
    value: int  # negative if it was subtracted


class DiceRolled(Event):
    """/roll."""

    dice: str
    faces: tuple[tuple[int, ...], ...]  # for each pool
    total: int
    label: str
    stats: tuple[AddedStat, ...] = ()
    character: int | None = None  # whose stats those are


# Combatants


class Arrival(Fact):
    """One combatant, or a numbered group."""

    who: Subjects
    health_view: HealthView
    merged: bool = False  # it was in the fight already, under that name
    waits: bool = False  # an enemy that came in mid-round takes its first turn in the next
    with_sheet: bool = False  # the GM has just typed one


class Added(Event):
    groups: tuple[Arrival, ...]
    joined: bool = False  # by a player, for themself


class Renumbered(Event):
    """Hidden combatants gave their numbers to visible newcomers: each one's id and old name."""

    old_names: Annotated[tuple[tuple[int, str], ...] | None, GmOnly()]


class SheetsOffered(Event):
    """Imported columns that the GM can still apply: the combatants, and each field with its text."""

    offers: Annotated[tuple[tuple[tuple[int, ...], tuple[tuple[str, str], ...]], ...] | None, GmOnly()]


class SheetProposed(Event):
    who: Subject
    token: int
    fields: Annotated[tuple[tuple[str, str], ...] | None, NumbersOf("who")]
    alert: bool = False  # the GMs have not been told of another lately
    keeps: Annotated[tuple[tuple[str, str], ...] | None, NumbersOf("who")] = ()  # fields kept from its sheet
    extras: Annotated[Extras | None, NumbersOf("who")] = None


class AbilitiesLeftOut(Event):
    """A character's abilities do not fit the fight. The reason is found by checking their text again."""

    who: Subject
    text: Annotated[str | None, NumbersOf("who")]


class SheetsAccepted(Event):
    who: Subjects


class Claimed(Event):
    who: Subject


class Linked(Event):
    """Its player has said that it is their saved character of another name."""

    who: Subject


class CombatantChange(Fact, kw_only=True):
    """What the GM changed of one combatant. The new values are in the fight."""

    who: Subject
    appeared: bool = False
    hidden: bool | None = None
    old_name: str | None = None
    name_in_hiding: Annotated[str | None, GmOnly()] = None
    health: bool = False
    side: bool = False
    moved: bool = False
    place: Annotated[int | None, GmOnly()] = None  # the GM's count includes the hidden
    away: bool | None = None
    owner: bool = False
    attacks: Annotated[int | None, NumbersOf("who")] = None
    traits: Annotated[tuple[str, ...] | None, NumbersOf("who")] = ()  # of type, weak, resist and immune


class Edited(Event):
    changes: tuple[CombatantChange, ...]


class OddTrait(Event):
    """A weakness, resistance or immunity that no attack is likely to match."""

    who: Subject
    kind: Annotated[str | None, NumbersOf("who")]
    meant: Annotated[str | None, NumbersOf("who")]


class Removed(Event):
    who: Subjects


class HealthShown(Event):
    health_views: tuple[HealthView, ...]
    alert: bool = False  # ping their players, because it changed outside their turn


class StateChanged(Event):
    health_view: HealthView
    before: State


class RemainingOption(StrEnum):
    """What someone can do outside their turn."""

    ACT = "act"  # their turn has passed, with the action unspent
    REACT = "react"  # they are down, and can yet stop the blow


class CanStill(Event):
    who: Subject
    option: RemainingOption


class ActedFor(Event):
    """A GM acted for a character that another member plays."""

    who: Subject


class HiddenAgain(Event):
    """An undo has hidden a combatant again. The event names nobody, since that is a secret again."""


class Restored(Event):
    """An undo changed their health, or their resources."""

    who: Subjects


class ChooseAgain(Event):
    """An undo took back their action."""

    who: Subject
    alert: bool


class SideFell(Event):
    side: Side
    in_hiding: Annotated[tuple[int, ...] | None, GmOnly()] = ()  # those of that side who still stand


class WentAway(Event):
    who: Subjects


class CameBack(Event):
    who: Subjects
    by_acting: bool = False


# Rounds and turns


class RoundRolled(Event):
    round: int


class RoundDrafted(Event):
    round: int


class DraftAimed(Event):
    attack: int
    target: Subject


class RoundEntered(Event):
    """The GM has entered several characters' actions at once."""


class TurnBegan(Event):
    """A turn began, or the pause between rounds. The step's later events belong on its card."""


class PartEnded(Event):
    """Players ended their turn, or their part of a shared one."""

    who: Subjects
    waiting: tuple[int, ...]


class TurnEnded(Event):
    """The GM ended it."""

    turn: Slot
    skipped: bool = False


class PassedOver(Event):
    """The GM moved on from characters who had not acted."""

    who: Subjects


class TurnGiven(Event):
    who: Subject


class Reminded(Event):
    turn: Slot | None  # None between rounds, or if it is not known


class TimedOut(Event):
    turn: Slot
    late: tuple[int, ...]  # the characters who had not ended their turn
    newcomers: tuple[int, ...] = ()  # those of them who joined during it


# Plans and emotes. An emote's text is stored separately, under the step's number.


class Emoted(Event):
    who: Subject  # NOBODY for the GM's narration
    in_game: bool = False  # it was read from a game's chat
    own_message: bool = False  # its writer posted it in the channel, so the bot does not


class Planned(Event):
    who: Subject
    withdrawn: bool


class PlansBlocked(Event):
    """These characters' plans were ready, and would now not play. Their turns are still to come."""

    who: Subjects
    writers: tuple[int, ...]


class CardDue(Event):
    """These combatants have the turn and need a card, because their plans will not play."""

    who: tuple[int, ...]


class Held(Event):
    by_undo: bool = False


class Resumed(Event):
    pass


# Events that are stored as finished text


class Quote(Value, omit_defaults=True):
    """Personal data within a finished text, marked so that it can be erased. One of the three texts is set."""

    name: str = ""  # of a combatant
    who: int = 0  # that combatant, if the name is its present one
    description: str = ""  # typed by the member who made the step
    display_name: str = ""  # of that member


Text = tuple[str | Quote, ...]


def plain_text(text: Text) -> str:
    return "".join(part if isinstance(part, str) else part.name + part.description + part.display_name for part in text)


class LineText(Value):
    head: Text
    detail: Text


class TextSummary(Event):
    public: Text
    gm: Annotated[Text | None, GmOnly()]


class TextLine(Event, kw_only=True):
    public: LineText | None
    gm: Annotated[LineText | None, GmOnly()]  # set if the GM reads more
    icon: str = ""
    pings: tuple[int, ...] = ()
    member: int | None = None
    chat: Text = ()  # for a game's chat
    story: Text = ()
    attack: int | None = None
    settles_attack: bool = False  # in the story, it replaces an earlier result of that attack
