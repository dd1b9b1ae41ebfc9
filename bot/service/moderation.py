"""Refusing text from a member who may not write in the channel. They can still press buttons, attack and roll."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum

from msgspec import Struct, structs

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import AnyMove
from bot.rules.moves.roll_command import RollDice
from bot.rules.parsing.rolls import read_roll
from bot.service.steps import Caller

_NOT_POSTED = frozenset(
    {"action", "actor", "against", "choices", "menu", "stage", "target", "to", "using", "who"}
    | {"amount", "damage", "roll", "rolls"}
    | {"display_name"}
)
"""The fields of a move that only name something that the fight has, or hold dice. Any other text may be posted.

A display name is Discord's to moderate, and is shown with every command anyway.
"""


def require_may_write(caller: Caller) -> None:
    if not caller.may_write:
        raise Refusal("may_not_write")


def require_may_make(caller: Caller, move: AnyMove) -> None:
    if not caller.may_write and _has_text(move):
        raise Refusal("may_not_write")


def _has_text(value: object) -> bool:
    if isinstance(value, str):
        return bool(value) and not isinstance(value, Enum)
    if isinstance(value, RollDice):
        roll = read_roll(value.typed, set())
        return bool(roll.label or roll.stats)
    if isinstance(value, Mapping):
        return any(map(_has_text, value.values()))
    if isinstance(value, list | tuple):
        return any(map(_has_text, value))
    if isinstance(value, Struct):
        named = structs.asdict(value)
    else:
        named = {each.name: getattr(value, each.name) for each in fields(value)} if is_dataclass(value) else {}
    return any(_has_text(part) for name, part in named.items() if name not in _NOT_POSTED)
