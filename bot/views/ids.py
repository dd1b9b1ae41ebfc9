"""Typed ids of buttons, menus and forms, and their encoding as Discord's `custom_id`.

An id is its record's tag followed by its fields, such as `done:1234:17`. It holds all that is needed to answer a
press, so components survive a restart. To add a button, define a record here, put it in a view, and register a
handler with `bot.cogs.base.handle`.

Posted messages keep their ids across upgrades. Give a record a new tag when its fields change meaning; the old
button is then answered with a fresh status card. `Done` and `Publish` must stay as they are.
"""

import hashlib
import re
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any, get_origin

import msgspec
from msgspec import Meta, Struct

from bot.rules.core.interfaces import Panel
from bot.rules.core.state import Side

MAX_LENGTH = 100  # Discord's limit

_FORM_HASH = re.compile(r"^[0-9a-f]+~")

Index = Annotated[int, Meta(ge=0)]
PlanChoice = Annotated[str, Meta(pattern=r"^[^,+]+(,(-?[0-9]+)?){6,7}(\+-?[0-9]+)*$")]  # see plans.picked


class ComponentId(Struct, frozen=True):
    """The base of all ids. Only the last field may hold a colon, so text that a member typed goes there."""


class FightId(ComponentId, frozen=True):
    """The id of a component that works only in the encounter that it was posted for."""

    encounter: int


class Confirm(ComponentId, frozen=True, tag="sure"):
    """Repeat a press that raised NeedsConfirmation."""

    values: tuple[str, ...] = ()  # what was selected, if it was a menu
    original: str = ""  # its custom_id


# Turns and rounds. A `token` identifies the turn that the button was posted in.


class Done(FightId, frozen=True, tag="done"):
    token: int
    who: int | None = None  # one combatant of a shared turn


class Skip(FightId, frozen=True, tag="skip"):
    token: int


class Away(FightId, frozen=True, tag="away"):
    token: int | None = None  # None marks the member's own characters
    page: Index = 0  # of the GM's menu on a shared turn


class AwayMenu(FightId, frozen=True, tag="away-menu"):
    token: int


class MarkAbsent(FightId, frozen=True, tag="absent"):
    who: int


class Back(FightId, frozen=True, tag="back"):
    who: int | None = None


class NextRound(FightId, frozen=True, tag="round"):
    token: int


class EndFight(FightId, frozen=True, tag="end"):
    token: int


class NextFight(FightId, frozen=True, tag="next"):
    wounds: bool | None = None  # None asks


class Undo(FightId, frozen=True, tag="undo"):
    step: int | None = None  # None asks first


class Hold(FightId, frozen=True, tag="hold"): ...


class Resume(FightId, frozen=True, tag="resume"): ...


class Status(FightId, frozen=True, tag="status"):
    page: Index | None = None  # None on the Status button, which must differ from the button to page 0


class More(FightId, frozen=True, tag="more"): ...


class GameChat(FightId, frozen=True, tag="chat"): ...


class OpenRoundForm(FightId, frozen=True, tag="round-enter"): ...


class RoundForm(FightId, frozen=True, tag="round-form"):
    rolled_at: int


class OpenRollsForm(FightId, frozen=True, tag="rolls-paste"):
    token: int


class RollsForm(FightId, frozen=True, tag="rolls-form"):
    token: int


class FollowGame(FightId, frozen=True, tag="follow"): ...


class StopFollowing(FightId, frozen=True, tag="follow-stop"): ...


class ApplyForecast(FightId, frozen=True, tag="scale"):
    toughest: int
    hidden: bool
    checksum: int


# Act and React


class OpenPanel(FightId, frozen=True, tag="panel"):
    panel: Panel
    who: int = 0  # 0 is whoever presses
    page: Index = 0
    shown: Index = 0
    stage: str = ""


class Block(FightId, frozen=True, tag="block"):
    token: int
    attacks: tuple[int, ...]  # the one that it stops for each character


class PickActor(FightId, frozen=True, tag="pick-who"):
    """Asks which character makes a pick from a shared card."""

    menu: str
    choices: tuple[str, ...]


class ActorPage(FightId, frozen=True, tag="who"):
    panel: Panel
    page: Index = 0


class ActorMenu(FightId, frozen=True, tag="who-menu"):
    panel: Panel


class PickChoice(FightId, frozen=True, tag="pick"):
    panel: Panel
    who: int  # 0 is whoever presses
    menu: str
    choice: str = ""  # on a button or a form; a menu sends its own
    stage: str = ""


# Reviewing a round. The `checksum` identifies the draft.


class Review(FightId, frozen=True, tag="review"):
    token: int


class ReviewPage(FightId, frozen=True, tag="draft"):
    checksum: int
    page: Index = 0


class AttackMenu(FightId, frozen=True, tag="aim"):
    checksum: int


class TargetPage(FightId, frozen=True, tag="aim-page"):
    checksum: int
    attack: int
    page: Index = 0


class TargetMenu(FightId, frozen=True, tag="aim-menu"):
    checksum: int
    attack: int


class Publish(FightId, frozen=True, tag="publish"):
    checksum: int


# The GM's More


class AddEnemies(FightId, frozen=True, tag="enemies"):
    """The Add enemies button. Its form is an ImportForm."""


class ListHidden(FightId, frozen=True, tag="reveal"):
    page: Index | None = None  # None on the Reveal button


class RevealMenu(FightId, frozen=True, tag="reveal-menu"): ...


class AskToEnd(FightId, frozen=True, tag="end-ask"): ...


class ListCorrections(FightId, frozen=True, tag="correct"):
    page: Index | None = None  # None on the Correct button


class CorrectionMenu(FightId, frozen=True, tag="correct-menu"): ...


class CorrectionStep(StrEnum):
    SHOW = "show"
    TARGET = "target"
    ROLL = "roll"
    DAMAGE = "damage"
    RESET_DAMAGE = "reset"
    CANCEL = "cancel"


class Correction(FightId, frozen=True, tag="correct-one"):
    """A control or form that corrects one attack or action. `key` identifies that as it was shown."""

    key: str
    step: CorrectionStep
    page: Index = 0  # of the menu of targets


class HelpMenu(ComponentId, frozen=True, tag="help"): ...


# Joining, and saved characters


class Join(FightId, frozen=True, tag="join"):
    """The Join button, and the answers to the question of which side, which repeat the options of /join."""

    side: Side | None = None
    damage_type: str = ""
    name: str = ""


class JoinPage(FightId, frozen=True, tag="join-page"):
    page: Index
    side: Side | None = None


class JoinNew(FightId, frozen=True, tag="join-new"):
    side: Side | None = None
    damage_type: str = ""


class JoinUnclaimed(FightId, frozen=True, tag="join-claim"):
    side: Side | None = None
    damage_type: str = ""


class JoinSaved(FightId, frozen=True, tag="join-saved"):
    character: str = ""  # on a button; a menu sends its own
    side: Side | None = None
    damage_type: str = ""


class UseCharacter(FightId, frozen=True, tag="character-use"):
    character: str
    borrow: bool = False  # use the numbers of its sheet for other rules


class AcceptSheets(FightId, frozen=True, tag="accept"):
    tokens: tuple[int, ...] = ()  # with none, list the sheets


class ShowCharacter(ComponentId, frozen=True, tag="character-show"): ...


class DeleteCharacter(ComponentId, frozen=True, tag="character-delete"):
    character: str


class CharacterForm(ComponentId, frozen=True, tag="character-form"):
    """A character's form, and the buttons that open it."""

    character: str = ""  # empty for a new one
    rules: str = ""  # empty for the name and portrait
    start: Index = 0  # the first field of the sheet
    retry: bool = False  # fill in what was refused last time


class SavedAbilitiesForm(ComponentId, frozen=True, tag="character-abilities"):
    """The form for abilities that /character save refused, and the button that opens it."""


class ShowAbilities(FightId, frozen=True, tag="abilities-show"):
    """The menu of combatants whose abilities can be shown, and the buttons that open it."""

    page: Index = 0


class AbilitiesForm(FightId, frozen=True, tag="abilities-form"):
    """The form for combatants' abilities, and the buttons that open it."""

    who: int = 0  # the combatant that it opens with; with none, it opens with what was refused last time


# Plans and emotes. `attacks` is PlanPanel.attacks, and `source` is Written.source.


class OpenPlan(FightId, frozen=True, tag="plan"):
    who: int | None = None
    offset: Index = 0


class PlanActorMenu(FightId, frozen=True, tag="plan-who"): ...


class PlanActionMenu(FightId, frozen=True, tag="plan-pick"):
    who: int
    offset: Index
    round: int
    attacks: int


class PlanTargetMenu(FightId, frozen=True, tag="plan-aim"):
    who: int
    offset: Index
    action: str


class WritePlan(FightId, frozen=True, tag="plan-write"):
    who: int
    offset: Index
    choice: PlanChoice | None = None


class SendPlan(FightId, frozen=True, tag="plan-send"):
    who: int
    round: int
    attacks: int
    choice: PlanChoice


class PlanForm(FightId, frozen=True, tag="plan-form"):
    who: int
    round: int
    attacks: int
    source: int | None = None


class WithdrawPlan(FightId, frozen=True, tag="plan-withdraw"):
    who: int


class Write(FightId, frozen=True, tag="write"):
    narrate: bool = False
    who: int | None = None  # the character whose result it is under; as a menu, it sends its own


class EmoteForm(FightId, frozen=True, tag="emote-form"):
    who: int
    round: int
    token: int
    source: int | None = None
    turn: int = 0  # the token of the turn that it was opened in, which an enemy picked in its menu may end


class MessageVoiceMenu(FightId, frozen=True, tag="emote-voice"):
    """Asks whose emote a member's message is. The bot cannot read the message again, so `draft` holds its text."""

    round: int
    message: int
    draft: int


class ListEmotes(FightId, frozen=True, tag="emote-list"): ...


class EmoteMenu(FightId, frozen=True, tag="emote-menu"): ...


class EditEmote(FightId, frozen=True, tag="emote-edit"):
    """The form that edits an emote, and the button that opens it."""

    step: int


class RemoveEmote(FightId, frozen=True, tag="emote-remove"):
    step: int


class MyTexts(ComponentId, frozen=True, tag="texts"): ...


# Imports and parties


class ImportForm(FightId, frozen=True, tag="import"):
    enemies: bool = False  # it began with Add enemies


class DraftCommand(StrEnum):
    ADD = "add"
    SWAP = "swap"
    EDIT = "edit"
    MOVE = "move"
    HIDE = "hide"
    DROP = "drop"
    EVENT = "event"
    PAGE = "page"


class ImportDraft(FightId, frozen=True, tag="import-draft"):
    """A control of an import draft, with the state that its message shows."""

    token: int
    command: DraftCommand = DraftCommand.PAGE
    revision: int = 0
    swapped: bool = False
    page: Index = 0
    enemies: bool = False  # it began with Add enemies


class SwapImported(FightId, frozen=True, tag="import-swap"):
    first: int
    last: int
    checksum: int  # of the names with ids from `first` to `last`, because an undo frees ids for others
    offer: int = 0  # for the Apply columns button of the next reply


class ApplyColumns(FightId, frozen=True, tag="import-apply"):
    offer: int  # the number of the step that offered them
    first: int = 0  # these three are for the Swap sides button of the next reply
    last: int = 0
    checksum: int = 0


class ReplaceParty(FightId, frozen=True, tag="replace"):
    party: str
    token: int
    side: Side | None = None
    shared: bool = False
    wounds: bool = False


class DeleteParty(ComponentId, frozen=True, tag="party-delete"):
    party: str
    token: int


# Rulebooks. A `token` identifies a text that was kept but not saved.


class RulebookForm(ComponentId, frozen=True, tag="rulebook-form"): ...


class RulebookStarter(ComponentId, frozen=True, tag="rulebook-new"):
    key: str


class RulebookPage(ComponentId, frozen=True, tag="rulebook-page"):
    rulebook: int
    page: Index


class EditRulebook(ComponentId, frozen=True, tag="rulebook-edit"):
    rulebook: int


class EditRulebookDraft(ComponentId, frozen=True, tag="rulebook-draft"):
    token: int


class SaveRulebookAnyway(ComponentId, frozen=True, tag="rulebook-save"):
    token: int
    replaces: int


# Privacy


class DownloadData(ComponentId, frozen=True, tag="privacy-file"): ...


class AskToErase(ComponentId, frozen=True, tag="privacy-ask"): ...


class KeepData(ComponentId, frozen=True, tag="privacy-keep"): ...


class EraseData(ComponentId, frozen=True, tag="privacy-erase"): ...


TYPES: dict[str, type[ComponentId]] = {
    tag: kind
    for kind in (*ComponentId.__subclasses__(), *FightId.__subclasses__())
    if isinstance(tag := kind.__struct_config__.tag, str)
}
_TUPLE_FIELDS = {
    kind: {field.name for field in msgspec.structs.fields(kind) if get_origin(field.type) is tuple}
    for kind in TYPES.values()
}


@lru_cache(maxsize=2048)  # each card repeats most of the last one's buttons
def _joined(component: ComponentId) -> str:
    parts = [str(component.__struct_config__.tag), *map(_encode_field, msgspec.structs.astuple(component))]
    while not parts[-1]:
        parts.pop()
    return ":".join(parts)


def encode(component: ComponentId, *, form_contents: str | None = None) -> str:
    """Return the `custom_id` of a component. Raise ValueError if it is too long for Discord.

    Phones cache a form by its id and show the contents that they saw first, so a form's id starts with their hash.
    """
    custom_id = _joined(component)
    if form_contents is not None:
        custom_id = f"{hashlib.blake2b(form_contents.encode(), digest_size=5).hexdigest()}~{custom_id}"
    if len(custom_id) > MAX_LENGTH:
        raise ValueError(f"The id of a {type(component).__name__} has {len(custom_id)} characters")
    return custom_id


def fits(component: ComponentId) -> bool:
    """Return whether an id that holds typed text is short enough, and reads back unchanged."""
    custom_id = _joined(component)
    return len(custom_id) <= MAX_LENGTH and decode(custom_id) == component


def _encode_field(value: object) -> str:
    if isinstance(value, tuple):
        return "|".join(map(str, value))
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def decode(custom_id: str) -> ComponentId | None:
    """Return the record in a `custom_id`, or None if it is unknown or malformed."""
    tag, _, rest = _FORM_HASH.sub("", custom_id).partition(":")
    if (kind := TYPES.get(tag)) is None:
        return None
    fields = kind.__struct_fields__
    parts = rest.split(":", len(fields) - 1) if rest else []
    if len(parts) > len(fields):
        return None
    values: dict[str, Any] = {
        name: part.split("|") if name in _TUPLE_FIELDS[kind] else part
        for name, part in zip(fields, parts, strict=False)
        if part
    }
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError:
        return None
