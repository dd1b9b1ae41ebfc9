"""Which characters' names are a member's, worked out from the stored steps of all their fights on a server.

A name is theirs if they gave it to a character of their own, or if that character bears their display name. A character
that was copied from a party or an earlier fight counts as named by whoever named the one before it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from bot.rules.core.events import Added
from bot.rules.parsing.names import fold, numbered
from bot.service.steps import PastStep
from bot.storage.header import Identity

_LETTERS, _CODE_LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 4  # no digits, since names that end in a number make a group

Key = tuple[int, str]
"""A combatant's id and one of its names."""


def stem(name: str) -> str:
    return part[0] if (part := numbered(name)) else name


class Naming(NamedTuple):
    """The step in which a combatant first had a name. These sort by time."""

    at: float
    encounter: int
    step: int
    who: int
    name: str
    starter: int | None  # of the fight
    by_member: bool  # the member made the step, perhaps as a GM who was only loading a party
    joined: bool  # the member joined under this name


@dataclass
class FightRecord:
    """A member's characters and display names in one fight."""

    member: int
    last_step: int = 0
    namings: dict[Key, Naming] = field(default_factory=dict)
    display_names: dict[str, int] = field(default_factory=dict)  # folded, each with its first step
    cue_subjects: set[Key] = field(default_factory=set)  # those that a cue was written for
    _owners: dict[int, int | None] = field(default_factory=dict)  # the latest of each combatant
    _claims: dict[tuple[int, int], bool] = field(default_factory=dict)  # by combatant and step: whether it is new
    _undone: set[int | None] = field(default_factory=set)
    _changed_sides: set[Key] = field(default_factory=set)

    def read(self, steps: Iterable[PastStep]) -> None:
        for step in steps:
            self._undone.add(step.undid)
            if step.actor == self.member:
                self.display_names.setdefault(fold(step.report.who), step.number)
            if not step.changes_header:
                continue
            for combatant in step.header.combatants:
                self._note(step, combatant)
            for cue in step.header.cues:
                named = [cue.when.who, *(whom for then in cue.then for whom in (*then.who, *then.targets))]
                self.cue_subjects.update((whom.id, whom.name) for whom in named if whom and whom.id)

    def _note(self, step: PastStep, combatant: Identity) -> None:
        who, owned = combatant.id, combatant.owner == self.member
        if (who, combatant.name) not in self.namings:
            by_member = step.actor == self.member
            said_joined = any(isinstance(event, Added) and event.joined for event in step.report.events)
            joined = by_member and owned and (said_joined or self.member not in step.gms)  # a player can only join
            self.namings[who, combatant.name] = Naming(
                step.at, step.encounter.id, step.number, who, combatant.name, step.header.starter, by_member, joined
            )
        if owned and self._owners.get(who) != self.member and step.undid is None:
            self._claims[who, step.number] = who not in self._owners
        self._owners[who] = combatant.owner
        if combatant.succeeded:
            self._changed_sides.add((who, combatant.name))

    def characters(self) -> list[Naming]:
        """Return every name of each character that the member has owned. An undone claim does not count."""
        owned = {who for (who, step), is_new in self._claims.items() if is_new or step not in self._undone}
        return [naming for naming in self.namings.values() if naming.who in owned]

    def passed_on(self, who: int) -> bool:
        return self._owners[who] not in (self.member, None)

    def before_changing_sides(self, naming: Naming) -> list[Key]:
        """Return the old ids that had this name. A change of sides gives a combatant a new id."""
        return [] if naming.joined else [key for key in self._changed_sides if key[1] == naming.name]

    def evidence(self) -> set[int]:
        """Return the few steps from which this record could be rebuilt."""
        claims = (step for _, step in self._claims)
        return {*(naming.step for naming in self.characters()), *claims, *self.display_names.values()}


class OwnNames:
    """A member's names, and the placeholders that replace them.

    A name has the same placeholder in every fight and party, so that a saved cue still finds its character.
    """

    def __init__(self, member: int, records: Iterable[FightRecord], display_name: str, saved: Iterable[str]) -> None:
        self.member, records = member, list(records)
        self._display_names = {fold(display_name)}.union(*(record.display_names for record in records))
        self._own: set[Naming] = set()
        self._latest = dict.fromkeys(map(fold, saved), True)  # by folded name: whether the member gave it
        self._latest_under: dict[tuple[int | None, str], bool] = {}  # the same for each GM's fights
        self._first: dict[str, Naming] = {}  # by folded stem
        self._judge(sorted(naming for record in records for naming in record.characters()))
        self._cued = {
            (record.namings[key].starter, key[1])
            for record in records
            for key in record.cue_subjects & self.in_fight(record).keys()
        }

    def _judge(self, namings: list[Naming]) -> None:
        """Decide which names are the member's. Steps overrule a saved character, which a GM may have named."""
        latest: dict[str, bool] = {}
        for naming in namings:
            name = fold(naming.name)
            inherited = self._latest_under.get((naming.starter, name), latest.get(name, naming.by_member))
            own = latest[name] = self._latest_under[naming.starter, name] = naming.joined or inherited
            if own or name in self._display_names:
                self._own.add(naming)
            self._first.setdefault(fold(stem(naming.name)), naming)
        self._latest |= latest

    def in_fight(self, record: FightRecord) -> dict[Key, str]:
        """Return the names to replace. A character that has passed to another member loses only a display name."""
        keys = [key for key in record.namings if self._is_mention(key[1])]
        for naming in self._own.intersection(record.characters()):
            if not record.passed_on(naming.who) or (naming.joined and fold(naming.name) in record.display_names):
                keys += [(naming.who, naming.name), *record.before_changing_sides(naming)]
        return {key: self._placeholder(key[1]) for key in keys}

    def in_list(self, name: str, owner: int | None, starter: int | None) -> str:
        """Return what a combatant is to be called in a party or an import that comes from this GM's fight."""
        key = fold(name)
        own = key in self._display_names or self._latest_under.get((starter, key), self._latest.get(key, False))
        return self._placeholder(name) if (own and owner == self.member) or self._is_mention(name) else name

    def cued_by(self, starter: int | None) -> dict[str, str]:
        """Return the placeholders of the characters that this GM's cues have named, by folded name."""
        return {fold(name): self._placeholder(name) for gm, name in self._cued if gm == starter}

    def _placeholder(self, name: str) -> str:
        """Return the replacement for a name, which depends on when it was first used. A group keeps its numbers."""
        key, part = fold(stem(name)), numbered(name)
        seed = (first.encounter, first.step, first.who) if (first := self._first.get(key)) else (self.member, key)
        digest = blake2b(repr(seed).encode(), digest_size=_CODE_LENGTH).digest()
        code = "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest)
        return f"Former player {code} {part[1]}" if part else f"Former player {code}"

    def _is_mention(self, name: str) -> bool:
        return str(self.member) in name
