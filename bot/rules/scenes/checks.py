"""/check: one roll each, for the whole party or for some. It spends nothing."""

from collections import defaultdict
from dataclasses import dataclass

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Move, Play
from bot.rules.core.state import Combatant, RollUsed, Side
from bot.rules.outcomes.effects import telling_of_use
from bot.rules.parsing.lookup import Directory, everyone, find_many
from bot.rules.parsing.names import checked
from bot.rules.parsing.set_rolls import roll_entries
from bot.rules.parsing.stats import find_stat, stat_key
from bot.rules.scenes import fates, goals
from bot.rules.scenes.events import Checked, CheckRoll
from bot.rules.scenes.sheet_stats import stat_meant, stat_names


@dataclass(frozen=True)
class GroupCheck(Move):
    what: str
    dc: int | None = None
    who: str | None = None
    rolls: str | None = None

    def apply(self, play: Play) -> None:
        play.require_gm("call_check")
        what, chosen = checked(self.what, "check_name", limits.NAME), self._chosen(play)
        with telling_of_use(play, chosen):
            self._roll(play, what, chosen)

    def _roll(self, play: Play, what: str, chosen: list[Combatant]) -> None:
        dc, given, found = None if self.dc is None else goals.checked_dc(self.dc), self._given(play, chosen), []
        stats = [stat_names(play, combatant) for combatant in chosen]
        wanted, bearers = stat_meant(play, what, stats), defaultdict[str, list[int]](list)
        for combatant, names in zip(chosen, stats, strict=True):
            key = find_stat(wanted, names) or stat_key(wanted)
            own = play.rules.mechanics.check(play, combatant, key, given.get(combatant.id))
            found.append(CheckRoll(combatant.id, own.total, own, names.get(key, "")))
            if combatant.borne:
                bearers[key].append(combatant.id)
        for key, ids in bearers.items():
            fates.enter(play, RollUsed(tuple(ids), key))
        play.tell(Checked(what, dc, tuple(combatant.id for combatant in chosen), tuple(found)))

    def _chosen(self, play: Play) -> list[Combatant]:
        """A bystander rolls only if it is named alone."""
        named = everyone(play.fight.side(Side.PLAYERS)) if self.who is None else find_many(play, self.who)
        if not (chosen := named if len(named) == 1 and self.who else [c for c in named if c.up and not c.bystander]):
            raise Refusal("nobody_to_check")
        return chosen

    def _given(self, play: Play, chosen: list[Combatant]) -> dict[int, str]:
        names, given = Directory(play), dict[int, str]()
        for entry in roll_entries(play.fight, self.rolls or ""):
            name, equals, face = entry.rpartition("=")
            if not equals:
                raise Refusal("not_a_check_roll", typed=entry)
            if (combatant := names.one(name)).id in given or all(combatant is not each for each in chosen):
                raise Refusal("no_check_roll", who=combatant)
            given[combatant.id], play.given = face, True
        return given
