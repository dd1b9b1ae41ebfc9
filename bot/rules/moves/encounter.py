"""The moves that concern an encounter as a whole: its start, its settings, its GMs and its end."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.rules.core import limits, settings
from bot.rules.core.errors import Refusal
from bot.rules.core.events import AssistantNamed, SettingsChanged, Started, TurnBegan
from bot.rules.core.play import Move, Play
from bot.rules.core.recap import recap
from bot.rules.core.recruit import Recruit
from bot.rules.core.scene import Scene
from bot.rules.core.settings import SETTINGS, Changes
from bot.rules.core.state import FORMER_MEMBER, Clock
from bot.rules.moves.joining import Add
from bot.rules.moves.turns import require_token
from bot.rules.moves.vetting import AddParty, Unvetted
from bot.rules.parsing.names import checked


@dataclass(frozen=True)
class Start(Move):
    """The first step of every encounter, played on an empty fight."""

    undoable = False
    enlarges = True

    title: str | None = None
    changes: Changes = field(default_factory=dict)
    party: Sequence[Recruit] = ()
    in_words: bool = False  # the party was saved under enemy_health:words
    scene: Scene | None = None  # that was saved with it
    unvetted: Unvetted = field(default_factory=Unvetted)
    saved_settings: Changes = field(default_factory=dict)  # the party's; those that do not apply here are ignored

    def apply(self, play: Play) -> None:
        used = play.rules.settings_used(play.fight.book)
        saved = {name: value for name, value in self.saved_settings.items() if name in used}
        _change_settings(play, {**play.fight.book.settings, **saved, **self.changes})
        open_fight(play, self.title, play.actor.member)
        if self.party:
            add = Add(self.party, lenient=True, renumber=True, in_words=self.in_words, scene=self.scene)
            AddParty(add, self.unvetted).apply(play)


def open_fight(play: Play, title: str | None, starter: int | None) -> None:
    fight = play.fight
    fight.title = "" if title is None else checked(title, "title", limits.TITLE)
    fight.starter, fight.started, fight.clock = starter, play.now, Clock(play.step, play.step, play.now)
    play.tell(TurnBegan())
    play.tell(Started(starter))


@dataclass(frozen=True)
class ChangeSettings(Move):
    changes: Changes

    def apply(self, play: Play) -> None:
        play.require_gm("change_settings")
        fight = play.fight
        if fight.round and (fixed := [name for name in self.changes if SETTINGS[name].early]):
            raise Refusal("settings_fixed", names=fixed)
        _change_settings(play, self.changes)
        if "remind" in self.changes or "skip" in self.changes:
            fight.clock = replace(fight.clock, since=play.now)  # a new timer must not run out the moment it is set
        play.tell(SettingsChanged(tuple(self.changes)))


def _change_settings(play: Play, changes: Changes) -> None:
    if unused := [name for name in changes if name not in settings.used_by(play.rules.key)]:
        raise Refusal("settings_unused", rules=play.rules.key, names=unused)
    if unused := [name for name in changes if name not in play.rules.settings_used(play.fight.book)]:
        raise Refusal("settings_not_in_book", book=play.fight.book.name, names=unused)
    play.rules.check_settings(changes)
    play.fight.settings = settings.changed(play.fight.settings, changes)


@dataclass(frozen=True)
class NameAssistant(Move):
    member: int
    remove: bool = False

    def apply(self, play: Play) -> None:
        if not play.actor.manager:
            play.require_gm("name_assistants")
        gms = play.fight.gms
        if self.remove:
            if self.member not in gms:
                raise Refusal("not_a_gm")
            if len(gms) == 1:
                raise Refusal("last_gm")
            if self.member == play.fight.starter != play.actor.member and not play.actor.manager:
                raise Refusal("starter_stays")
            play.fight.gms = tuple(gm for gm in gms if gm != self.member)
        else:
            if self.member in gms:
                raise Refusal("gm_already")
            if len(gms) >= limits.GMS:
                raise Refusal("too_many_gms", most=limits.GMS)
            play.fight.gms = (*(gm for gm in gms if gm != FORMER_MEMBER), self.member)
        play.tell(AssistantNamed(self.member, self.remove))


@dataclass(frozen=True)
class End(Move):
    token: int | None = None

    def apply(self, play: Play) -> None:
        play.require_gm("end_encounter")
        require_token(play.fight, self.token)
        play.fight.ended, play.fight.clock = True, Clock(play.step, play.step, play.now)
        play.tell(recap(play.fight, play.rules, play.now))
