"""Adding combatants: by the GM, from a roster or a saved party, or by joining."""

from collections import ChainMap
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from bot.rules.core import health, limits, settings, turns
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Added, Arrival, Claimed, CombatantChange, Edited, OddTrait, SettingsChanged
from bot.rules.core.facts import health_view_of
from bot.rules.core.interfaces import Actor, AnyRules, Move, MoveContext
from bot.rules.core.scene import Scene
from bot.rules.core.settings import DuelMode, EnemyHealth
from bot.rules.core.state import FORMER_MEMBER, Combatant, Fight, HealthSet, Side, Totals, Traits, health_bonus_of
from bot.rules.moves import carry_over
from bot.rules.outcomes import effects
from bot.rules.parsing.damage_types import damage_type, damage_types, format_types, one_type, suspected_typo
from bot.rules.parsing.names import checked_text, clean, fold, numbered
from bot.rules.parsing.values import split_list
from bot.rules.scenes import numbering, saved_scenes


@dataclass(frozen=True)
class Add(Move):
    """Add these combatants, all or none."""

    enlarges = True

    specs: Sequence[CombatantSpec]
    # For a roster or a saved party: drop fields that these rules do not use instead of refusing them, and
    # merge a character with one of the same name who is in the fight already.
    lenient: bool = False
    renumber: bool = False  # a saved "Rat 1" becomes the next rat, if this fight has had rats
    hidden: bool | None = None  # overrides each spec's own value
    in_words: bool = False  # they were saved under enemy_health:words, so turn that on
    whole_sheets: bool = False  # refuse an invalid sheet even when lenient
    scene: Scene | None = None  # the goals and cues saved with them

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("add_combatants")
        if not self.specs:
            raise Refusal("nobody_to_add")
        fight = ctx.fight
        groups, last_old, names = [], fight.last_id, _Names(fight)
        renumbered = self._stems_to_renumber(fight) if self.renumber else set()
        present = {fold(c.name): c for c in fight.roster.values() if c.is_character} if self.lenient else {}
        for spec in self.specs:
            try:
                fitted = self._fitted(ctx, spec, renumbered)
                same = present.pop(fold(clean(fitted.name)), None) if _may_be_present(fitted) else None
                groups.append([_merge(ctx, same, fitted)] if same else _add(ctx, fitted, names))
            except Refusal as refusal:
                refusal.line = spec.line
                raise
        newcomers = [combatant for group in groups for combatant in group if combatant.id > last_old]
        if not newcomers and (fight.round or all(group[0].owner is None for group in groups)):
            raise Refusal("all_here_already", known=[group[0] for group in groups])
        with_sheet = not self.lenient and any(spec.sheet for spec in self.specs)
        arrivals = (_arrival(fight, group, merged=group[0].id <= last_old) for group in groups)
        ctx.emit(Added(tuple(replace(arrival, with_sheet=with_sheet) for arrival in arrivals)))
        numbering.renumber_hidden(ctx, list(names.provisional.values()))
        warn_of_odd_traits(ctx, newcomers)
        for first in (group[0] for group in groups if group[0].id > last_old):
            ctx.events += ctx.rules.presentation.sheet_warnings(fight, first)
        if self.in_words and fight.settings.enemy_health is not EnemyHealth.WORDS:
            fight.settings = settings.changed(fight.settings, {"enemy_health": EnemyHealth.WORDS})
            ctx.emit(SettingsChanged(("enemy_health",)))
        for combatant in newcomers:
            seat(ctx, combatant)
        if self.scene is not None:
            saved = zip(self.specs, groups, strict=True)
            ids = {fold(spec.name): group[0].id for spec, group in saved if len(group) == 1}
            saved_scenes.load_scene(ctx, self.scene, ids)

    def _stems_to_renumber(self, fight: Fight) -> set[str]:
        """Return the stems that this fight has used, and those in which a hidden spec precedes a visible one."""
        hidden = (numbered(each.name) for each in fight.roster.values() if each.hidden)
        stems, lowest_hidden = {*fight.numbers, *(fold(part[0]) for part in hidden if part)}, set()
        parts = ((part[1], fold(part[0]), each.hidden) for each in self.specs if (part := numbered(each.name)))
        for _, stem, is_hidden in sorted(parts):
            if is_hidden:
                lowest_hidden.add(stem)
            elif stem in lowest_hidden:
                stems.add(stem)
        return stems

    def _fitted(self, ctx: MoveContext, spec: CombatantSpec, renumbered: Container[str]) -> CombatantSpec:
        if self.hidden is not None:
            spec = replace(spec, hidden=self.hidden)
        if self.lenient and not self.whole_sheets:
            spec = replace(spec, sheet=ctx.rules.fitted_sheet(ctx.fight, spec.sheet))
        if self.lenient and _played_by(spec) not in ctx.rules.sides_with_attacks:
            spec = replace(spec, attacks=None)
        part = numbered(spec.name) if spec.side is Side.ENEMIES and not _is_rival(spec) else None
        return replace(spec, name=part[0], count=1) if part and fold(part[0]) in renumbered else spec


@dataclass(frozen=True)
class AddListed(Move):
    """/combatant add: add a copy of the spec for each name in its comma-separated `name`."""

    enlarges = True

    spec: CombatantSpec

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("add_combatants")
        Add([replace(self.spec, name=name) for name in split_list(self.spec.name)]).apply(ctx)


class Unclaimed(Refusal):
    """Raised to ask whether the member wants one of the unclaimed characters."""


class NeedsSide(Refusal):
    """Raised to ask which side the member joins."""


@dataclass(frozen=True)
class JoinFight(Move):
    """Add a character of one's own, or claim an unowned one by its name."""

    enlarges = True

    name: str | None
    display_name: str
    type: str | None = None
    claim: int | None = None  # the id of an unclaimed character
    new: bool = False  # the member declined the unclaimed characters
    sheet: Mapping[str, str] = field(default_factory=dict)  # for a new character; the caller checks permission
    side: Side | None = None

    def lacks_side(self, fight: Fight) -> bool:
        return self.side is None and fight.settings.duel is DuelMode.ON

    def apply(self, ctx: MoveContext) -> None:
        member = ctx.actor.member
        own = ctx.fight.owned_by(member)
        require_may_join(ctx.fight, ctx.actor)
        if self.name is None and own:
            raise Refusal("joined_already", own=own)
        if self.name is None and any(combatant.owner == member for combatant in ctx.fight.roster.values()):
            raise Refusal("character_hidden")
        if not ctx.actor.gm and sum(c.owner == member for c in ctx.fight.roster.values()) >= limits.SEATS:
            raise Refusal("too_many_seats", most=limits.SEATS)
        if self.side is Side.ENEMIES:
            require_rivals(ctx)
            if not (ctx.actor.gm or ctx.fight.settings.duel is DuelMode.ON):
                raise Refusal("side_needs_duel")
        name = checked_text(self.name if self.name is not None else clean(self.display_name)[: limits.NAME])
        unclaimed = [c for c in ctx.fight.party() if c.owner is None]
        meant = (c for c in unclaimed if (c.id == self.claim if self.claim else fold(c.name) == fold(name)))
        if (claimed := next(meant, None)) is not None:
            self._claim(ctx, claimed)
            return
        if self.claim is not None:
            raise Refusal("claimed_already")
        if self.lacks_side(ctx.fight):
            raise NeedsSide("needs_more")
        if unclaimed and self.name is None and not self.new:
            raise Unclaimed("needs_more")
        spec = CombatantSpec(name, self.side, member, type=self.type, sheet=dict(self.sheet))
        [joined] = _add(ctx, spec, _Names(ctx.fight))
        ctx.emit(Added((replace(_arrival(ctx.fight, [joined]), with_sheet=bool(self.sheet)),), joined=True))
        seat(ctx, joined)

    def _claim(self, ctx: MoveContext, claimed: Combatant) -> None:
        """Take over a character. It keeps its side, unless its player chooses the other before a duel's round 1."""
        fight = ctx.fight
        may_choose = fight.settings.duel is DuelMode.ON and not fight.round
        if may_choose and self.side is None and not (self.name or self.claim or claimed.rival):
            raise NeedsSide("needs_more")
        crosses = self.side not in (None, claimed.side)
        if crosses and not may_choose:
            raise Refusal("claimed_on_other_side", who=claimed)
        claimed.owner, claimed.saved_as = ctx.actor.member, None
        if self.type is not None:
            claimed.type = damage_type(self.type)
        ctx.emit(Claimed(claimed.id))
        _note_newcomer(fight, claimed)
        if crosses:
            _cross_over(ctx, claimed)


def _cross_over(ctx: MoveContext, character: Combatant) -> None:
    require_rivals(ctx)
    assert ctx.rules.mechanics.cross_over
    ctx.rules.mechanics.cross_over(ctx, character)
    ctx.emit(Edited((CombatantChange(who=character.id, side=True),)))


def require_may_join(fight: Fight, actor: Actor) -> None:
    """From round 1 on, only a GM can give someone a second character, or a new one after a removal.

    A player who has erased their data cannot be told from a newcomer, so then the GM adds every newcomer.
    """
    if actor.gm or not fight.round:
        return
    if own := fight.owned_by(actor.member):
        raise Refusal("second_character_late", own=own)
    if any(combatant.owner == actor.member for combatant in fight.roster.values()):
        raise Refusal("character_hidden")
    if actor.member in fight.barred or any(c.owner == actor.member for c in (*fight.departed.values(), *fight.retired)):
        raise Refusal("removed_by_gm")
    if FORMER_MEMBER in fight.barred:
        raise Refusal("join_after_erasure")


def names_in(fight: Fight, but: Combatant | None = None) -> dict[str, Combatant]:
    """Return the combatants by folded name."""
    return {fold(c.name): c for c in reversed(fight.roster.values()) if c is not but}


class _Names:
    """The folded names in use while combatants are added. A visible newcomer may take a provisional one."""

    def __init__(self, fight: Fight) -> None:
        self._fight, self.fixed, self.provisional = fight, dict[str, Combatant](), dict[str, Combatant]()
        for combatant in reversed(fight.roster.values()):
            self.add(combatant)

    def add(self, combatant: Combatant) -> None:
        names = self.provisional if numbering.is_provisional(self._fight, combatant) else self.fixed
        names[fold(combatant.name)] = combatant

    def taken_for(self, ctx: MoveContext, spec: CombatantSpec) -> Mapping[str, Combatant]:
        may_take = ctx.actor.gm and not spec.hidden and spec.owner is None
        return self.fixed if may_take else ChainMap(self.fixed, self.provisional)


def claim_name(ctx: MoveContext, typed: str, by_name: Mapping[str, Combatant], *, hidden: bool) -> str:
    """Check that a name is free, and record a visible combatant's number so that it is never reused."""
    name = checked_text(typed)
    if (other := by_name.get(fold(name))) is not None:
        raise Refusal("name_taken", who=other) if ctx.actor.gm else Refusal("name_not_free")
    if ctx.actor.gm and not hidden:  # a player's name must not use up the numbers
        numbering.note_public(ctx.fight, name)
    return name


def write_sheet(ctx: MoveContext, combatants: Sequence[Combatant], sheet: Mapping[str, str]) -> None:
    """Set the fields that belong to the rule set."""
    if foreign := [name for name in sheet if name not in ctx.rules.sheet]:
        raise Refusal("sheet_unused", rules=ctx.rules.key, names=foreign)
    for name, typed in sheet.items():
        ctx.rules.sheet[name].write(ctx, combatants, typed)


def require_rivals(ctx: MoveContext) -> None:
    if ctx.rules.mechanics.cross_over is None:
        raise Refusal("rivals_need_preroll")


def spec_of(rules: AnyRules, fight: Fight, combatant: Combatant) -> CombatantSpec:
    """Return the spec with which a combatant would enter another fight."""
    return CombatantSpec(
        combatant.name,
        combatant.side,
        combatant.owner,
        combatant.own_max_health,
        attacks=combatant.attacks,
        type=combatant.type and one_type(combatant.type),
        weak=format_types(combatant.traits.weak),
        resist=format_types(combatant.traits.resist),
        immune=format_types(combatant.traits.immune),
        hidden=combatant.hidden,
        bystander=combatant.bystander,
        sheet=rules.read_sheet(fight, combatant),
        saved_as=combatant.saved_as,
        rival=combatant.rival,
    )


def _side_of(spec: CombatantSpec) -> Side:
    return spec.side or (Side.ENEMIES if spec.owner is None and not spec.bystander else Side.PLAYERS)


def _is_rival(spec: CombatantSpec) -> bool:
    return spec.side is Side.ENEMIES and (spec.rival or spec.owner is not None)


def _played_by(spec: CombatantSpec) -> Side:
    return Side.PLAYERS if _is_rival(spec) else _side_of(spec)


def _health_of(ctx: MoveContext, spec: CombatantSpec) -> int | None:
    return ctx.rules.mechanics.sheet_health(ctx.fight, spec.sheet) if spec.health is None else spec.health


def update_default_health(ctx: MoveContext, combatant: Combatant) -> None:
    """Give a combatant that changes sides before round 1 its new side's default health, if it had the old side's."""
    fight, rules = ctx.fight, ctx.rules
    if fight.round or combatant.own_max_health != combatant.default_health:
        return
    if rules.mechanics.sheet_health(fight, rules.read_sheet(fight, combatant)) is None:
        combatant.default_health = maximum = fight.default_health(combatant.played_by)
        health.set_maximum(ctx, combatant, maximum)


def _may_be_present(spec: CombatantSpec) -> bool:
    return spec.count is None and _played_by(spec) is Side.PLAYERS and not spec.bystander


def _merge(ctx: MoveContext, combatant: Combatant, spec: CombatantSpec) -> Combatant:
    """Merge a spec into an existing character. An owner is kept, and other fields change only before round 1."""
    if combatant.owner is None:
        combatant.owner, combatant.saved_as = spec.owner, spec.saved_as
    if ctx.fight.round:
        return combatant
    if _is_rival(spec) and not combatant.rival:
        _cross_over(ctx, combatant)
    if (maximum := _health_of(ctx, spec)) is not None:
        limits.within("health", maximum, 1, limits.HEALTH)
        health.change(ctx, HealthSet(combatant.id, maximum + combatant.health_bonus, maximum))
    if spec.attacks is not None:
        combatant.attacks = checked_attacks(ctx, combatant.played_by, spec.attacks)
    combatant.type = combatant.type or damage_type(spec.type or "")
    typed = {"weak": spec.weak, "resist": spec.resist, "immune": spec.immune}
    combatant.traits = replace(combatant.traits, **{name: damage_types(text) for name, text in typed.items() if text})
    write_sheet(ctx, [combatant], spec.sheet)
    if spec.carried is not None:
        carry_over.apply_carried(ctx, combatant, spec.carried)
    return combatant


def _add(ctx: MoveContext, spec: CombatantSpec, names: _Names) -> list[Combatant]:
    fight = ctx.fight
    count = 1 if spec.count is None else limits.within("count", spec.count, 1, limits.COMBATANTS)
    if len(fight.roster) + count > limits.COMBATANTS:
        raise Refusal("fight_full", most=limits.COMBATANTS)
    side = _side_of(spec)
    if rival := _is_rival(spec):
        require_rivals(ctx)
    if spec.bystander and (spec.owner is not None or side is Side.ENEMIES):
        raise Refusal("bystander_owned")
    played_by = _played_by(spec)
    default = fight.default_health(played_by)
    own, active = _health_of(ctx, spec), tuple(map(effects.activate, spec.effects))
    maximum = limits.within("health", default if own is None else own, 1, limits.HEALTH) + health_bonus_of(active)
    weak, resist, immune = (damage_types(typed or "") for typed in (spec.weak, spec.resist, spec.immune))
    common = {
        "side": side,
        "owner": spec.owner,
        "saved_as": spec.saved_as,
        "health": maximum,
        "max_health": maximum,
        "default_health": default if spec.health is None and fight.book.enemy_health else None,
        "totals": Totals(start=maximum),
        "attacks": 1 if spec.attacks is None else checked_attacks(ctx, played_by, spec.attacks),
        "type": damage_type(spec.type or ""),
        "traits": Traits(weak, resist, immune),
        "rival": rival,
        "bystander": spec.bystander,
        "effects": active,
        "hidden": spec.hidden,
        "reserve": spec.hidden,
    }
    added, taken = [], names.taken_for(ctx, spec)
    stem = checked_text(spec.name)
    for name in [stem] if spec.count is None else islice(numbering.free_names(fight, stem, taken), count):
        fight.last_id += 1
        fields = {"id": fight.last_id, "name": claim_name(ctx, name, taken, hidden=spec.hidden), **common}
        combatant = fight.roster[fight.last_id] = ctx.rules.mechanics.new_combatant(fight, fields)
        names.add(combatant)
        added.append(combatant)
    write_sheet(ctx, added, spec.sheet)
    for combatant in added:
        if spec.carried is not None:
            carry_over.apply_carried(ctx, combatant, spec.carried)
        ctx.rules.mechanics.added(fight, combatant)
    return added


def _arrival(fight: Fight, group: list[Combatant], *, merged: bool = False) -> Arrival:
    waits = fight.turn is not None and group[0].is_gm_enemy and not group[0].hidden
    return Arrival(tuple(combatant.id for combatant in group), health_view_of(group[0]), merged, waits)


def seat(ctx: MoveContext, combatant: Combatant) -> None:
    if ctx.fight.turn is not None and not combatant.is_gm_enemy:
        if combatant.is_character:
            ctx.rules.mechanics.arrive(ctx, combatant)
        turns.seat(ctx, combatant)
        _note_newcomer(ctx.fight, combatant)


def _note_newcomer(fight: Fight, character: Combatant) -> None:
    """Record that a character has had only part of the time that this turn allows."""
    if turns.deadline(fight) is not None:
        fight.clock = replace(fight.clock, newcomers=(*fight.clock.newcomers, character.id))


def checked_attacks(ctx: MoveContext, side: Side, attacks: int) -> int:
    if attacks != 1 and side not in ctx.rules.sides_with_attacks:
        raise Refusal("one_action", rules=ctx.rules.key)
    return limits.within("attacks", attacks, 0, limits.ATTACKS)


def warn_of_odd_traits(ctx: MoveContext, combatants: list[Combatant]) -> None:
    """Warn once about each weakness, resistance or immunity that looks like a typo."""
    dealt = {combatant.type for combatant in ctx.fight.roster.values() if combatant.type}
    by_trait = {kind: c for c in combatants for kind in (*c.traits.weak, *c.traits.resist, *c.traits.immune)}
    for kind, holder in list(by_trait.items())[: limits.TRAITS]:
        if (meant := suspected_typo(kind, [*dealt, *ctx.rules.damage_families])) is not None:
            ctx.emit(OddTrait(holder.id, kind, meant))
