"""A fight's header: the part of its state that seldom changes, which includes all that identifies a member.

It is stored only with the steps that change it. Erasing a member rewrites those few headers, and not every state.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from bot.rules.core.scene import Cue, SkippedCueAction
from bot.rules.core.settings import Settings
from bot.rules.core.state import Allegiance, Combatant, Fight, LastSeen, SheetProposal, Side
from bot.rules.core.values import Value


class Identity(Value, Allegiance, omit_defaults=True):
    """Who a combatant is. Each field is the field of the same name in `Combatant`."""

    id: int
    name: str
    side: Side
    owner: int | None = None
    saved_as: str | None = None
    last_seen: LastSeen | None = None
    hidden: bool = False
    bystander: bool = False
    succeeded: bool = False


class Header(Value):
    """Each field but the last two is the field of the same name in `Fight`."""

    title: str
    settings: Settings
    starter: int | None
    gms: tuple[int, ...]
    last_gm: int | None
    barred: tuple[int, ...]
    numbers: dict[str, int]
    cues: tuple[Cue, ...]
    misfires: tuple[SkippedCueAction, ...]
    proposals: tuple[SheetProposal, ...]
    round: int
    rolled_at: int
    ended: bool
    present: tuple[Identity, ...]  # the roster
    gone: tuple[Identity, ...]  # the departed and the retired

    @property
    def combatants(self) -> tuple[Identity, ...]:
        return self.present + self.gone


_FIGHT_FIELDS = Header.__struct_fields__[:-2]
_LEFT_OUT = dict.fromkeys((*_FIGHT_FIELDS, "book", "opening"), UNSET)
_fight_values, _identity_values = attrgetter(*_FIGHT_FIELDS), attrgetter(*Identity.__struct_fields__)


def _gone(fight: Fight) -> list[Combatant]:
    return [*fight.departed.values(), *fight.retired]


def header_of(fight: Fight) -> Header:
    def identities(combatants: Iterable[Combatant]) -> tuple[Identity, ...]:
        return tuple([Identity(*values) for values in map(_identity_values, combatants)])

    values: list[Any] = [*_fight_values(fight), identities(fight.roster.values()), identities(_gone(fight))]
    return Header(*values)


def _anonymous(combatant: Combatant) -> Combatant:
    return replace(combatant, name="", owner=None, saved_as=None, last_seen=None)


def body_of(fight: Fight) -> Fight:
    """Return a copy to encode, without the rulebook, the opening, or the personal data that the header holds."""

    return replace(
        fight,
        roster={who: _anonymous(each) for who, each in fight.roster.items()},
        departed={who: _anonymous(each) for who, each in fight.departed.items()},
        retired=[_anonymous(each) for each in fight.retired],
        **_LEFT_OUT,
    )


def restore(body: Fight, header: Header) -> None:
    """Put the header's data back into a freshly decoded body."""
    for name in _FIGHT_FIELDS:
        setattr(body, name, getattr(header, name))
    body.numbers = dict(header.numbers)
    for combatant, known in zip([*body.roster.values(), *_gone(body)], header.combatants, strict=True):
        combatant.name, combatant.owner = known.name, known.owner
        combatant.saved_as, combatant.last_seen = known.saved_as, known.last_seen
