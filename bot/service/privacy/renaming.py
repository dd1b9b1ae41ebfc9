"""Applying new names within one step, party or import, so that its cues still act on the same characters."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from bot.rules.core.facts import NOBODY
from bot.rules.core.scene import CueSubject
from bot.rules.parsing.lookup import EVERYONE, SIDES
from bot.rules.parsing.names import fold, numbered
from bot.service.privacy.naming import Key, stem


@dataclass(frozen=True, slots=True)
class Renaming:
    new: Mapping[Key, str]  # the names to replace
    known: Collection[Key]  # every name that a combatant has had so far
    roster: Mapping[int, str]  # the present names
    elsewhere: Mapping[str, str]  # by folded name: renamed characters that a cue may mean while they are absent

    def name(self, name: str, who: int = NOBODY) -> str:
        """Return the new name. Without an id, a name or stem changes only if everyone who has had it is renamed."""
        if who:
            return self.new.get((who, name), name)
        exactly = [key for key in self.known if key[1] == name]
        group = exactly or self._called(name, self.known)
        return (self._shared(name, group) if group else self.elsewhere.get(fold(name))) or name

    def subjects(self, whom: CueSubject) -> list[CueSubject]:
        """Return a cue's subject, followed by any characters whose new names take them out of its group."""
        if whom.id and whom.id in self.roster:
            return [CueSubject(self.name(whom.name, whom.id), whom.id)]
        if fold(whom.name) in (EVERYONE, *SIDES) and not whom.id:
            return [whom]
        group = self._called(whom.name, self.roster.items())
        if not group:
            absent = self.name(whom.name, whom.id) if whom.id else self.elsewhere.get(fold(whom.name), whom.name)
            return [CueSubject(absent, whom.id)]
        if shared := self._shared(whom.name, group):
            return [CueSubject(shared, whom.id)]
        return [whom, *(CueSubject(self.new[key]) for key in group if key in self.new and numbered(key[1]))]

    def is_lost(self, name: str) -> bool:
        """Return whether only renamed characters have had this name or stem."""
        return bool(self.new and self._shared(name, self._called(name, self.known)))

    @staticmethod
    def _called(name: str, among: Collection[Key]) -> list[Key]:
        return [key for key in among if fold(name) in (fold(key[1]), fold(stem(key[1])))]

    def _shared(self, name: str, group: list[Key]) -> str | None:
        """Return the new name or stem of a group, if all of it is renamed."""
        if not group or any(key not in self.new for key in group):
            return None
        return self.new[group[0]] if fold(group[0][1]) == fold(name) else stem(self.new[group[0]])
