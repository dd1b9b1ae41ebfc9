"""What parties, rulebooks and characters have in common: how a name finds one, and who may replace or delete it."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

from bot.rules.parsing.names import LABEL_BREAK, clean, fold, has_prefix
from bot.service.steps import Caller
from bot.storage.records import CharacterRow, PartyRow, RulebookRow

R = TypeVar("R", CharacterRow, PartyRow, RulebookRow)


def called(rows: Sequence[R], typed: str) -> list[R]:
    """Return the rows with this name. Keys are not compared, because case folding may have changed since saving."""
    name = clean(typed)
    return [row for row in rows if row.name == name] or [row for row in rows if fold(row.name) == fold(name)]


def meant(rows: Sequence[R], typed: str) -> list[R]:
    """Return the rows with this name, or else those whose names start with it."""
    key = fold(clean(typed))
    return called(rows, typed) or [row for row in rows if key and has_prefix(fold(row.name), key)]


def id_of(name: str) -> str:
    """Return a short id for a saved item, which fits in a component id."""
    return blake2b(fold(name).encode(), digest_size=6).hexdigest()


def means(word: str, typed: str) -> bool:
    """Return whether the input is this keyword. A phone may send the whole autocomplete label instead of its value."""
    return fold(clean(typed).partition(LABEL_BREAK)[0]) == word


def keeps(caller: Caller, row: PartyRow | RulebookRow) -> bool:
    return row.saver == caller.member or caller.manager
