"""The two kinds of thing that a fight is made of. Both are stored as JSON, in which an unknown key is an error."""

from typing import dataclass_transform

from msgspec import Struct


@dataclass_transform(frozen_default=True)  # tells type checkers that subclasses are frozen too
class Value(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """It never changes, so copies of a fight share it."""


class Entity(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A combatant or an attack. Its fields are set in place, and hold only what cannot change.

    There are hundreds in a step, so a field that has its default is not stored.
    """
