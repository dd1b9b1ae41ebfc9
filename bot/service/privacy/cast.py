"""Who went by which name in one fight, party or import, and so which names are a member's."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from bot.rules.core.errors import Refusal
from bot.rules.core.recruit import Recruit
from bot.rules.core.rulebook import Rulebook
from bot.rules.core.state import Side
from bot.rules.parsing.names import fold
from bot.rules.parsing.stats import Stat, read_stats, stat_key
from bot.service.steps import Step


class Bearer(NamedTuple):
    id: int
    name: str
    owner: int | None
    playable: bool


class Cast:
    def __init__(self, seed: int) -> None:
        self.seed = seed  # tells its placeholders from those of other fights
        self.bearers = defaultdict[Bearer, list[int]](list)  # each with its steps
        self.makers: dict[tuple[int | None, str], int] = {}  # a member and a display name, with its first step
        self.stats = set[str]()  # the keys of those on sheets and in the rulebook
        self.effects = set[str]()  # the rulebook's, folded
        self.typed_stats: dict[str, str] = {}  # of goals and effects, by their keys
        self._last_owners: dict[int, int | None] = {}
        self._undone: set[int | None] = set()

    def under(self, book: Rulebook) -> None:
        self.stats.update(stat_key(key) for table in book.tables for key in (table.key, table.stat))
        self.stats.update(bonus.stat for effect in book.effects for bonus in effect.bonuses)
        self.effects.update(fold(effect.name) for effect in book.effects)

    def note(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.makers.setdefault((step.actor, step.report.who), step.number)
            self._undone.add(step.undid)
            self.typed_stats |= {stat_key(goal.stat): goal.stat for goal in step.fight.goals}
            for each in (*step.fight.of_the_round(), *step.fight.retired):
                playable = each.succeeded or (each.side is Side.PLAYERS and not each.bystander)
                self.bearers[Bearer(each.id, each.name, each.owner, playable)].append(step.number)
                self._last_owners[each.id] = each.owner
                self.stats.update(stat.key for stat in getattr(each, "stats", ()) if isinstance(stat, Stat))
                self.typed_stats |= {b.stat: b.named for borne in each.borne for b in borne.effect.bonuses if b.named}

    def with_recruits(self, recruits: Iterable[Recruit]) -> "Cast":
        """Their ids are their places."""
        for place, each in enumerate(recruits):
            playable = each.owner is not None or (each.side is Side.PLAYERS and not each.bystander)
            self.bearers[Bearer(place, each.name, each.owner, playable)].append(0)
            with suppress(Refusal):
                self.stats.update(stat.key for stat in read_stats(each.sheet.get("stats", "")))
        return self

    def played_by_others(self, member: int) -> set[int]:
        return {each.id for each in self.bearers if each.owner not in (member, None)}

    def characters(self, member: int) -> list[Bearer]:
        """With their names from before the claim.

        One that has passed to another member is none of them, and nor is one that they claimed by mistake and undid.
        """
        arrived: dict[int, int] = {}
        for each, steps in self.bearers.items():
            arrived.setdefault(each.id, steps[0])
        owned = {
            each.id
            for each, steps in self.bearers.items()
            if each.owner == member
            and self._last_owners.get(each.id) in (member, None)
            and not (arrived[each.id] < steps[0] and self._undone.issuperset(steps))
        }
        return [each for each in self.bearers if each.id in owned and each.playable and each.owner in (member, None)]

    def display_names(self, member: int) -> set[str]:
        return {name for maker, name in self.makers if maker == member and name}

    def aliases(self, member: int) -> list[set[str]]:
        """All the names that each of their characters has had."""
        found = defaultdict[int, set[str]](set)
        for each in self.characters(member):
            found[each.id].add(each.name)
        return list(found.values())

    def witnesses(self, member: int, characters: set[int]) -> set[int]:
        """The few steps from which all that is known of them could be learnt again."""
        theirs = [steps for each, steps in self.bearers.items() if each.id in characters]
        standing = (next((number for number in steps if number not in self._undone), steps[0]) for steps in theirs)
        named = (first for (maker, _), first in self.makers.items() if maker == member)
        return {*(steps[0] for steps in theirs), *standing, *named}
