"""What an import understood."""

from msgspec import Struct

from bot.rules.core.recruit import Recruit


class Guess(Struct, frozen=True):
    """Something that the GM should see before anyone is added."""

    line: int
    text: str
    why: str
    field: str | None = None  # it matters only under rules that apply this field
    unless: str | None = None  # or only under those that do not apply this one


class Roster(Struct, frozen=True):
    recruits: tuple[Recruit, ...]
    guesses: tuple[Guess, ...] = ()
    ignored: tuple[str, ...] = ()  # the headers of columns that were not used
    notes: tuple[str, ...] = ()  # whatever else the GM should know
    text: str = ""  # what was read, for the GM to edit
    callings: tuple[str, ...] = ()  # each recruit's class or the like, which is its role if the rules have that one
