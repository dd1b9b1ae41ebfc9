"""The moves that concern an encounter as a whole: its start, its settings, its GMs and its end."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.rules import limits, settings
from bot.rules.enlist import Enlist
from bot.rules.errors import Refusal
from bot.rules.model import Clock
from bot.rules.names import checked
from bot.rules.pacing import require_token
from bot.rules.play import Move, Play
from bot.rules.recap import recap
from bot.rules.recruit import Recruit
from bot.rules.settings import SETTINGS, Changes
from bot.rules.wording import Line, listed

_MOST_GMS = 20  # a turn card pings them all


@dataclass(frozen=True)
class Start(Move):
    """The first step of every encounter, played on an empty fight."""

    undoable = False
    title: str | None = None
    changes: Changes = field(default_factory=dict)
    party: Sequence[Recruit] = ()

    def apply(self, play: Play) -> None:
        fight = play.fight
        fight.title = "" if self.title is None else checked(self.title, "A title", limits.TITLE)
        fight.started, fight.clock = play.now, Clock(play.step, play.step, play.now)
        _change_settings(play, self.changes)
        detail = f"· {play.rules.title} rules · GM:"
        play.lines.append(Line(fight.title or "A fight is starting", detail, "⚔️", member=play.member))
        if self.party:
            Enlist(self.party, lenient=True).apply(play)
        play.summary, play.card_from = "Started the encounter.", 0


@dataclass(frozen=True)
class ChangeSettings(Move):
    changes: Changes

    def apply(self, play: Play) -> None:
        play.require_gm("change the encounter's settings")
        if play.fight.round and (fixed := [name for name in self.changes if SETTINGS[name].early]):
            raise Refusal(f"{listed(fixed)} can only change before round 1. Set that in your next encounter.")
        _change_settings(play, self.changes)
        if "remind" in self.changes or "skip" in self.changes:
            play.fight.clock.since = play.now  # a new timer must not run out the moment it is set
        play.summary = f"Changed {listed(self.changes)}."
        play.say("House rules changed", icon="⚙️")
        play.lines += [settings.describe(play.fight.settings, name) for name in self.changes]


def _change_settings(play: Play, changes: Changes) -> None:
    if unused := [name for name in changes if name in play.rules.unused_settings]:
        raise Refusal(f"The {play.rules.title} rules do not use {listed(unused, last='or')}. Leave that out.")
    play.rules.check_settings(changes)
    play.fight.settings = settings.changed(play.fight.settings, changes)


@dataclass(frozen=True)
class NameAssistant(Move):
    member: int
    remove: bool = False

    def apply(self, play: Play) -> None:
        if not play.manager:
            play.require_gm("name assistants")
        gms = play.fight.gms
        if self.remove != (self.member in gms):
            raise Refusal("They are not a GM of this fight." if self.remove else "They are a GM of this fight already.")
        if self.remove and len(gms) == 1:
            raise Refusal("A fight needs a GM. Name another assistant first.")
        if not self.remove and len(gms) >= _MOST_GMS:
            raise Refusal(f"A fight has up to {_MOST_GMS} GMs. Remove one first.")
        play.fight.gms = [gm for gm in gms if gm != self.member] if self.remove else [*gms, self.member]
        play.summary = "Removed an assistant GM." if self.remove else "Named an assistant GM."
        play.lines.append(Line("No longer a GM:" if self.remove else "Assistant GM:", icon="🎭", member=self.member))


@dataclass(frozen=True)
class End(Move):
    token: int | None = None

    def apply(self, play: Play) -> None:
        play.require_gm("end the encounter")
        require_token(play.fight, self.token)
        play.fight.ended, play.fight.clock = True, Clock(play.step, play.step, play.now)
        play.summary = "Ended the encounter."
        play.lines += recap(play.fight, play.now)
