"""Moves on a whole encounter: starting or continuing it, changing its settings and GMs, and ending it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.rules.core import duels, limits, settings
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.errors import Refusal
from bot.rules.core.events import AssistantNamed, Continued, SettingsChanged, Started, TurnBegan
from bot.rules.core.interfaces import AnyRules, Move, MoveContext
from bot.rules.core.recap import recap
from bot.rules.core.scene import Scene
from bot.rules.core.settings import SETTINGS, Changes, DuelMode, Mode
from bot.rules.core.state import FORMER_MEMBER, Clock, Fight, Side
from bot.rules.moves.add_combatants import Add, require_rivals, spec_of
from bot.rules.moves.carry_over import with_carried_state
from bot.rules.moves.sheet_approval import AddParty, Unvetted, still_waiting
from bot.rules.moves.turns import require_token
from bot.rules.parsing.names import checked_text


@dataclass(frozen=True)
class Start(Move):
    """The first step of every encounter, played on an empty fight."""

    undoable = False
    enlarges = True

    title: str | None = None
    changes: Changes = field(default_factory=dict)
    party: Sequence[CombatantSpec] = ()
    in_words: bool = False  # the party was saved under enemy_health:words
    scene: Scene | None = None  # the party's goals and cues
    unvetted: Unvetted = field(default_factory=Unvetted)
    saved_settings: Changes = field(default_factory=dict)  # the party's; those that do not apply here are ignored

    def apply(self, ctx: MoveContext) -> None:
        used = ctx.rules.settings_used(ctx.fight.book)
        saved = {name: value for name, value in self.saved_settings.items() if name in used}
        usual, mode = dict(ctx.fight.book.settings), Mode(str(saved.get("mode", ctx.fight.settings.mode)))
        _change_settings(ctx, {**usual, **saved, **settings.with_preset(self.changes, mode, usual)})
        _open_fight(ctx, self.title, ctx.actor.member)
        if self.party:
            add = Add(self.party, lenient=True, renumber=True, in_words=self.in_words, scene=self.scene)
            AddParty(add, self.unvetted).apply(ctx)


def _open_fight(ctx: MoveContext, title: str | None, starter: int | None) -> None:
    fight = ctx.fight
    fight.title = "" if title is None else checked_text(title, "title", limits.TITLE)
    fight.starter, fight.started, fight.clock = starter, ctx.now, Clock(ctx.step, ctx.step, ctx.now)
    fight.seed = ctx.entropy  # for the dice that a cue or the GM needs before round 1
    ctx.emit(TurnBegan())
    ctx.emit(Started(starter))


@dataclass(frozen=True)
class ChangeSettings(Move):
    changes: Changes

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("change_settings")
        fight = ctx.fight
        wanted = settings.with_preset(self.changes, fight.settings.mode, dict(fight.book.settings))
        changes = {name: value for name, value in wanted.items() if not (fight.round and SETTINGS[name].early)}
        if fixed := [name for name in self.changes if name not in changes]:
            raise Refusal("settings_fixed", names=fixed)
        _change_settings(ctx, changes)
        if "remind" in changes or "skip" in changes:
            fight.clock = replace(fight.clock, since=ctx.now)  # a new timer must not run out the moment it is set
        ctx.emit(SettingsChanged(tuple(changes)))


def _change_settings(ctx: MoveContext, changes: Changes) -> None:
    if changes.get("duel") == DuelMode.ON:
        require_rivals(ctx)
    if unused := [name for name in changes if name not in settings.used_by(ctx.rules.key)]:
        raise Refusal("settings_unused", rules=ctx.rules.key, names=unused)
    if unused := [name for name in changes if name not in ctx.rules.settings_used(ctx.fight.book)]:
        raise Refusal("settings_not_in_book", book=ctx.fight.book.name, names=unused)
    ctx.rules.check_settings(changes)
    ctx.fight.settings = settings.changed(ctx.fight.settings, changes)


@dataclass(frozen=True)
class NameAssistant(Move):
    member: int
    remove: bool = False

    def apply(self, ctx: MoveContext) -> None:
        if not ctx.actor.manager:
            ctx.require_gm("name_assistants")
        gms = ctx.fight.gms
        if self.remove:
            if self.member not in gms:
                raise Refusal("not_a_gm")
            if len(gms) == 1:
                raise Refusal("last_gm")
            if self.member == ctx.fight.starter != ctx.actor.member and not ctx.actor.manager:
                raise Refusal("starter_stays")
            ctx.fight.gms = tuple(gm for gm in gms if gm != self.member)
        else:
            if self.member in gms:
                raise Refusal("gm_already")
            if len(gms) >= limits.GMS:
                raise Refusal("too_many_gms", most=limits.GMS)
            ctx.fight.gms = (*(gm for gm in gms if gm != FORMER_MEMBER), self.member)
        ctx.emit(AssistantNamed(self.member, self.remove))


@dataclass(frozen=True)
class End(Move):
    token: int | None = None

    def apply(self, ctx: MoveContext) -> None:
        if not ctx.actor.gm:
            _require_won_duel(ctx)
        require_token(ctx.fight, self.token)
        ctx.fight.ended, ctx.fight.clock = True, Clock(ctx.step, ctx.step, ctx.now)
        ctx.emit(recap(ctx.fight, ctx.rules, ctx.now))


def _require_won_duel(ctx: MoveContext) -> None:
    """A player can end a duel of theirs once a side is down, unless someone else can still block the blow."""
    fight, member = ctx.fight, ctx.actor.member
    if not (fight.round and fight.is_duel and fight.owned_by(member) and len(duels.standing_sides(fight)) < len(Side)):
        ctx.require_gm("end_encounter")
    if waiting := [each for each in duels.blockers(fight, ctx.rules) if each.owner != member]:
        raise Refusal("duel_undecided", waiting=waiting)


def after_fight(fight: Fight, spec: CombatantSpec) -> CombatantSpec:
    """Bring a character who has fought for the GM's enemies back to the players. A duel keeps its sides."""
    return replace(spec, side=Side.PLAYERS, rival=False) if spec.rival and not duels.keeps_sides(fight) else spec


def party_of(rules: AnyRules, fight: Fight, *, wounds: bool) -> list[CombatantSpec]:
    """Return the specs with which the fight's characters would enter another fight."""
    party = [(after_fight(fight, spec_of(rules, fight, c)), c) for c in fight.roster.values() if c.is_character]
    return [with_carried_state(spec, rules, fight, each) if wounds else spec for spec, each in party]


@dataclass(frozen=True)
class StartNext(Move):
    """Start a fight with the characters, owners, GMs and settings of `last`. Points are restored."""

    undoable = False
    enlarges = True

    last: Fight
    title: str | None = None
    wounds: bool = False

    def apply(self, ctx: MoveContext) -> None:
        fight, last = ctx.fight, self.last
        fight.settings, fight.gms = last.settings, last.gms
        starter = last.starter if last.starter in last.gms else ctx.actor.member
        _open_fight(ctx, self.title, starter)
        ctx.events += [AssistantNamed(gm, removed=False) for gm in last.gms if gm != starter]
        ctx.emit(Continued(self.wounds))
        if specs := party_of(ctx.rules, last, wounds=self.wounds):
            AddParty(Add(specs, lenient=True), Unvetted(waiting=still_waiting(last))).apply(ctx)
