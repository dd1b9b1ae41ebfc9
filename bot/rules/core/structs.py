"""The base classes of a fight's state. Both are stored as JSON, in which an unknown key is an error."""

from typing import dataclass_transform

from msgspec import Struct


@dataclass_transform(frozen_default=True)  # tells type checkers that subclasses are frozen too
class Value(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """An immutable value, which copies of a fight share."""


class Entity(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A mutable combatant or attack. Its fields hold only immutable values, so a shallow copy is enough.

    A step stores hundreds of them, so fields with default values are omitted.
    """
