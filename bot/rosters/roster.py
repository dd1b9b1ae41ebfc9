"""The result of reading a roster."""

from msgspec import Struct

from bot.rules.core.combatant_spec import CombatantSpec


class Guess(Struct, frozen=True):
    """Something that the GM should see before anyone is added."""

    line: int
    text: str
    why: str
    field: str | None = None  # it matters only under rules that apply this field
    unless: str | None = None  # or only under those that do not apply this one
    omitted: str = ""  # the text that was not used, for a comment in the editable list
    harmless: bool = False  # that text is a remark, and names no combatant


class SignUpEvent(Struct, frozen=True):
    """One of several events in a sign-up export."""

    title: str
    lines: tuple[int, ...]


class Roster(Struct, frozen=True, rename={"specs": "recruits"}):
    specs: tuple[CombatantSpec, ...]
    guesses: tuple[Guess, ...] = ()
    ignored: tuple[str, ...] = ()  # the headers of columns that were not used
    notes: tuple[str, ...] = ()  # whatever else the GM should know
    text: str = ""  # what was read, for the GM to edit if it is refused
    callings: tuple[str, ...] = ()  # each combatant's class or similar, used as its role if the rules define it
    comments: tuple[str, ...] = ()  # comments read back from the editable list
    events: tuple[SignUpEvent, ...] = ()  # if there are any, the GM has yet to choose one
    revision: int = 0  # how often the GM has changed the draft
