"""Copying a fight, as every step does.

Only its lists, its dicts and the pieces in them are copied; all else is shared. A field whose type would make that
unsafe is an error at the first copy.
"""

from collections.abc import Callable
from copy import copy
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields

from bot.rules.core.state import Fight
from bot.rules.core.values import Piece, Value

F = TypeVar("F", bound=Fight)

_PLAIN = (bool, int, float, str, NoneType, Enum)


def copy_of(fight: F) -> F:
    copied = copy(fight)
    kind: Any = type(fight)
    for name, copier in copiers(kind):
        setattr(copied, name, copier(getattr(fight, name)))
    return copied


@cache
def copiers(kind: type[Struct]) -> list[tuple[str, Callable[[Any], Any]]]:
    return [(field.name, _copier(field.name, field.type)) for field in fields(kind) if not _constant(field.type)]


def _copier(name: str, kind: Any) -> Callable[[Any], Any]:
    container = get_origin(kind)
    if container in (list, dict):
        item = get_args(kind)[-1]
        if _constant(item):
            return list.copy if container is list else dict.copy
        if isinstance(item, type) and issubclass(item, Piece) and _fields_constant(item):
            return copy_list if container is list else copy_dict
    raise TypeError(f"Fight.{name}: {kind} cannot be copied")


def copy_list(pieces: list[Any]) -> list[Any]:
    return [piece.__copy__() for piece in pieces]


def copy_dict(pieces: dict[int, Any]) -> dict[int, Any]:
    return {key: piece.__copy__() for key, piece in pieces.items()}


def _constant(kind: Any) -> bool:
    if get_origin(kind) is Annotated:
        return _constant(get_args(kind)[0])
    if get_origin(kind) in (tuple, Union, UnionType):
        return all(_constant(part) for part in get_args(kind) if part is not Ellipsis)
    if not isinstance(kind, type):
        return False
    return _fields_constant(kind) if issubclass(kind, Value) else issubclass(kind, _PLAIN)


def _fields_constant(kind: type[Struct]) -> bool:
    return all(_constant(field.type) for field in fields(kind))
