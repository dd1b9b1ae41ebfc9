"""Changing and removing combatants, and applying an imported roster's columns."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from bot.rules.core import health, ledger, limits, turns
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Added, CombatantChange, Edited, Removed, SheetsOffered
from bot.rules.core.interfaces import AnyRules, Column, CombatantRef, Move, MoveContext
from bot.rules.core.settings import DuelMode, EnemyOrder
from bot.rules.core.state import Combatant, Departure, Fight, HealthSet, LastSeen, Side, State, TraitsSet
from bot.rules.moves import add_combatants, player_sheets
from bot.rules.moves.add_combatants import Add, claim_name, names_in, seat, write_sheet
from bot.rules.parsing.damage_types import damage_type, damage_types
from bot.rules.parsing.lookup import find_many
from bot.rules.parsing.names import fold
from bot.rules.scenes import cue_subjects, numbering

_FIELDS_WITH_WARNINGS = {"stats", "damage", "bonus"}


@dataclass(frozen=True)
class Edit(Move):
    """/combatant edit. Fields that are None are left unchanged."""

    enlarges = True

    name: CombatantRef | tuple[int, ...]
    health: int | None = None
    max_health: int | None = None
    rename: str | None = None
    owner: int | None = None
    position: int | None = None
    away: bool | None = None
    hidden: bool | None = None
    attacks: int | None = None
    type: str | None = None
    weak: str | None = None
    resist: str | None = None
    immune: str | None = None
    sheet: dict[str, str] = field(default_factory=dict)
    side: Side | None = None

    def apply(self, ctx: MoveContext) -> None:
        only_away = self == Edit(self.name, away=self.away)
        personal = player_sheets.personal_fields(ctx.rules, self.sheet)
        only_sheet = bool(self.sheet) and self == Edit(self.name, sheet=personal)
        if not (only_away or (only_sheet and player_sheets.players_may_write(ctx))):
            ctx.require_gm("edit_beyond_sheet" if player_sheets.players_may_write(ctx) else "edit_combatants")
        ctx.require_seat_or_gm("edit_combatants")
        chosen = find_many(ctx, self.name)
        if only_away and self.away is None:
            raise Refusal("nothing_to_edit")
        if any(combatant.owner != ctx.actor.member for combatant in chosen):
            ctx.require_gm("edit_combatants")
        if self.rename is not None and len(chosen) > 1:
            raise Refusal("rename_one")
        for combatant in chosen if only_sheet and not ctx.actor.gm else ():
            player_sheets.require_may_write(ctx, combatant, self.sheet)
        self.change(ctx, chosen)

    def change(self, ctx: MoveContext, chosen: list[Combatant]) -> None:
        """Apply the edit without checking permissions."""
        first, switching = len(ctx.events), [c for c in chosen if self.side not in (None, c.side)]
        crossing = [c for c in switching if self._stays_character(ctx, c)]
        for character in crossing:
            add_combatants.require_rivals(ctx)
            assert ctx.rules.mechanics.cross_over
            ctx.rules.mechanics.cross_over(ctx, character)
        switching = [c for c in switching if c.side is not self.side]
        successors = _change_sides(ctx, switching)
        chosen = [successors.get(combatant.id, combatant) for combatant in chosen]
        if self.position is not None:
            _move(ctx, chosen, self.position)
        if self.hidden and ctx.fight.round:
            _record_last_seen(ctx, chosen)
        if self.hidden is False and self.rename is None:
            numbering.renumber_for_reveal(ctx, chosen)
        places = {who: place for place, who in enumerate(_peers(ctx.fight, chosen[0]), 1)}
        resized = {successors[old.id].id for old in switching if successors[old.id].max_health != old.max_health}
        resized |= self._write_sheet(ctx, chosen)
        ctx.events.insert(first, Edited(tuple(self._edit(ctx, c, places, c.id in resized) for c in chosen)))
        for combatant in chosen:
            ctx.events += ctx.rules.presentation.sheet_news(ctx.fight, combatant, list(self.sheet))
        if self.sheet.keys() & _FIELDS_WITH_WARNINGS:
            ctx.events += ctx.rules.presentation.sheet_warnings(ctx.fight, chosen[0])
        if (self.weak, self.resist, self.immune) != (None, None, None):
            add_combatants.warn_of_odd_traits(ctx, chosen)
        for successor in successors.values():
            seat(ctx, successor)

    def _stays_character(self, ctx: MoveContext, combatant: Combatant) -> bool:
        """Whether it is still a character on the other side. An unowned one may become the GM's enemy instead."""
        if not combatant.is_character:
            return False
        if combatant.rival or combatant.owner is not None or self.owner is not None:
            return True
        fight = ctx.fight
        return ctx.rules.mechanics.cross_over is not None and (fight.round > 0 or fight.settings.duel is DuelMode.ON)

    def _write_sheet(self, ctx: MoveContext, chosen: list[Combatant]) -> set[int]:
        """Write the sheet, and return the ids whose maximum health it changed. Unhurt combatants stay unhurt."""
        if not self.sheet:
            return set()
        fight, rules, resized = ctx.fight, ctx.rules, set()

        def healths() -> list[int | None]:
            return [rules.mechanics.sheet_health(fight, rules.read_sheet(fight, c)) for c in chosen]

        before = healths()
        write_sheet(ctx, chosen, self.sheet)
        fight.proposals = tuple(each for each in fight.proposals if not player_sheets.is_met(ctx, each))
        for combatant, old, new in zip(chosen, before, healths(), strict=True):
            if old != new and self.max_health is None:
                health.set_maximum(ctx, combatant, new or fight.default_health(combatant.played_by))
                resized.add(combatant.id)
        return resized

    def _edit(self, ctx: MoveContext, combatant: Combatant, places: dict[int, int], resized: bool) -> CombatantChange:
        was_hidden, old_name = combatant.hidden, combatant.name
        if self.rename is not None:
            hidden = was_hidden if self.hidden is None else self.hidden
            combatant.name = claim_name(ctx, self.rename, names_in(ctx.fight, but=combatant), hidden=hidden)
            if combatant.owner is not None:
                combatant.saved_as = combatant.saved_as or old_name
        self._set_presence(ctx, combatant)
        self._set_health(ctx, combatant)
        traits = self._set_traits(ctx, combatant)
        if self.owner is not None:
            if combatant.is_gm_enemy:
                raise Refusal("enemy_with_player", name=combatant.name)
            if combatant.bystander:
                raise Refusal("bystander_owned")
            if self.owner != combatant.owner:
                combatant.owner, combatant.saved_as = self.owner, None
        renamed, moved = self.rename is not None, self.position is not None
        return CombatantChange(
            who=combatant.id,
            appeared=was_hidden and not combatant.hidden,
            hidden=self.hidden,
            old_name=old_name if renamed and not was_hidden else None,
            name_in_hiding=old_name if renamed and was_hidden else None,
            health=self.health is not None or self.max_health is not None or resized,
            side=self.side is not None,
            moved=moved,
            place=places[combatant.id] if moved else None,
            away=self.away,
            owner=self.owner is not None,
            attacks=self.attacks,
            traits=traits,
        )

    def _set_presence(self, ctx: MoveContext, combatant: Combatant) -> None:
        fight = ctx.fight
        if self.away is not None:
            combatant.away = self.away
        if self.away:
            ctx.rules.mechanics.went_away(combatant, combatant.owner == ctx.actor.member)
        if self.hidden:
            combatant.hidden, combatant.reserve = True, combatant.reserve or not fight.round
        elif self.hidden is not None:
            numbering.reveal(fight, combatant)

    def _set_health(self, ctx: MoveContext, combatant: Combatant) -> None:
        if self.health is None and self.max_health is None:
            return
        maximum = combatant.max_health
        if self.max_health is not None:
            maximum = limits.within("max_health", self.max_health, 1, limits.HEALTH) + combatant.health_bonus
        if self.health is not None:
            if self.health > maximum:
                raise Refusal("health_above_maximum", who=combatant, most=maximum, value=self.health)
            if self.health < 0:
                left = max(0, combatant.health + self.health)
                raise Refusal("health_below_0", who=combatant, most=maximum, loss=-self.health, left=left)
        health.change(ctx, HealthSet(combatant.id, self.health, self.max_health))

    def _set_traits(self, ctx: MoveContext, combatant: Combatant) -> tuple[str, ...]:
        """Set attacks, damage type and traits, and return the names of the type and trait fields that were given."""
        if self.attacks is not None:
            combatant.attacks = add_combatants.checked_attacks(ctx, combatant.played_by, self.attacks)
        if self.type is not None:
            combatant.type = damage_type(self.type)
        typed = {"weak": self.weak, "resist": self.resist, "immune": self.immune}
        lists = {name: damage_types(text) for name, text in typed.items() if text is not None}
        if lists:
            set_traits(ctx.fight, TraitsSet(combatant.id, replace(combatant.traits, **lists)))
        return tuple(lists) if self.type is None else ("type", *lists)


@dataclass(frozen=True)
class SwapSides(Move):
    """Swap the sides of the imported combatants in this id range, except owned ones and bystanders."""

    enlarges = True

    first: int
    last: int

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("edit_combatants")
        chosen = [c for c in ctx.fight.roster.values() if self.first <= c.id <= self.last and c.owner is None]
        if not (chosen := [c for c in chosen if not (c.bystander or c.rival)]):
            raise Refusal("nobody_to_swap")
        first, successors = len(ctx.events), _change_sides(ctx, chosen).values()
        ctx.events.insert(first, Edited(tuple(CombatantChange(who=each.id, side=True) for each in successors)))
        for successor in successors:
            seat(ctx, successor)


@dataclass(frozen=True)
class ScaleEnemies(Move):
    """Apply a forecast's advice: set the toughest standing enemy's health, and scale the others in proportion."""

    toughest: int
    hidden: bool  # the forecast included hidden combatants
    checksum: int  # `strength_checksum` at the time of the forecast

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("edit_combatants")
        counted = [c for c in ctx.fight.roster.values() if not c.away and (self.hidden or not c.hidden)]
        if strength_checksum(ctx.fight, ctx.rules, counted) != self.checksum:
            raise Refusal("forecast_overtaken")
        enemies, changes = [c for c in counted if c.is_gm_enemy and c.health], []
        for enemy, (new, maximum) in zip(enemies, in_proportion(enemies, self.toughest), strict=True):
            if new != enemy.health:
                health.change(ctx, HealthSet(enemy.id, new, maximum))
                changes.append(CombatantChange(who=enemy.id, health=True))
        ctx.emit(Edited(tuple(changes)))


def strength_checksum(fight: Fight, rules: AnyRules, combatants: Iterable[Combatant]) -> int:
    """Return a checksum of what decides a forecast about these combatants. Their names and order do not count."""
    facts = sorted(
        (c.id, c.vitals, c.attacks, c.type, c.traits, [each.effect for each in c.effects], rules.read_sheet(fight, c))
        for c in combatants
    )
    return zlib.crc32(msgspec.json.encode(facts))


def in_proportion(enemies: Sequence[Combatant], toughest: int) -> list[tuple[int, int]]:
    """Return each enemy's new health and own maximum. The damage that it has taken stays the same."""
    factor, scaled = toughest / max(enemy.health for enemy in enemies), []
    for enemy in enemies:
        lacking = enemy.own_max_health - enemy.health  # negative if effects have raised it beyond its own maximum
        maximum = min(max(1, max(1, round(enemy.health * factor)) + lacking), limits.HEALTH)
        scaled.append((maximum - lacking, maximum))
    return scaled


@dataclass(frozen=True)
class Remove(Move):
    name: CombatantRef

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("remove_combatants")
        fight, chosen = ctx.fight, find_many(ctx, self.name)
        ctx.emit(Removed(tuple(combatant.id for combatant in chosen)))
        with cue_subjects.reporting_missing_names(ctx):
            for combatant in chosen:
                depart(ctx, combatant)
                fight.departed[combatant.id] = fight.roster.pop(combatant.id)
        owners = (combatant.owner for combatant in chosen if combatant.owner is not None)
        fight.barred = tuple(dict.fromkeys((*fight.barred, *owners)))[-limits.COMBATANTS :]


def set_traits(fight: Fight, edit: TraitsSet) -> None:
    fight.record(edit)
    fight.get(edit.who).traits = edit.traits


def depart(ctx: MoveContext, combatant: Combatant) -> None:
    """Record a combatant's removal in the current round."""
    ctx.fight.record(Departure(combatant.id))
    ctx.rules.mechanics.depart(ctx, combatant)
    health.close(ctx.fight, combatant)
    combatant.removed = True


def _change_sides(ctx: MoveContext, chosen: list[Combatant]) -> dict[int, Combatant]:
    """Replace each combatant with a copy on the other side, and return the copies by old id.

    A copy has a new id, so that the round's ledger entries still refer to the old side.
    """
    fight, successors = ctx.fight, {}
    totals = ledger.totals(fight, ctx.rules) if chosen else {}
    for old in chosen:
        depart(ctx, old)
        fight.last_id += 1
        state = State.UP if old.health else old.state  # an enemy is never waking
        new = replace(old, id=fight.last_id, side=old.side.other, state=state, removed=False, totals=totals[old.id])
        new.bystander = False
        ctx.rules.mechanics.change_side(fight, new)
        ctx.rules.mechanics.added(fight, new)
        old.succeeded, fight.departed[old.id], successors[old.id] = True, old, new
    roster = (successors.get(who, combatant) for who, combatant in fight.roster.items())
    fight.roster = {combatant.id: combatant for combatant in roster}
    for new in successors.values():
        add_combatants.update_default_health(ctx, new)
    return successors


def _record_last_seen(ctx: MoveContext, chosen: list[Combatant]) -> None:
    totals = ledger.totals(ctx.fight, ctx.rules)
    for combatant in chosen:
        if not combatant.hidden:
            combatant.last_seen = LastSeen(combatant.name, combatant.vitals, totals[combatant.id])


def _peers(fight: Fight, combatant: Combatant) -> list[int]:
    """Return the ids among which the combatant's position is counted."""
    if fight.settings.enemies is EnemyOrder.MIXED:
        return list(fight.roster)
    return [peer.id for peer in fight.members(combatant.played_by)]


def _move(ctx: MoveContext, chosen: list[Combatant], position: int) -> None:
    fight, moved = ctx.fight, {combatant.id for combatant in chosen}
    if fight.fixed_order:  # positions are counted in the order that round 1 gave
        fight.roster = {who: fight.roster[who] for who in turns.kept_order(fight)}
    peers = _peers(fight, chosen[0])
    if not moved <= set(peers):
        raise Refusal("position_across_sides")
    limits.within("position", position, 1, len(peers))
    others = [peer for peer in peers if peer not in moved]
    arranged = iter([*others[: position - 1], *(c.id for c in chosen), *others[position - 1 :]])
    ids = [next(arranged) if combatant_id in peers else combatant_id for combatant_id in fight.roster]
    fight.roster = {combatant_id: fight.roster[combatant_id] for combatant_id in ids}
    turns.follow_roster(fight)


@dataclass(frozen=True)
class Import(Move):
    enlarges = True

    specs: Sequence[CombatantSpec]

    def apply(self, ctx: MoveContext) -> None:
        first = len(ctx.events)
        specs = [replace(each, sheet=_columns(ctx, each, Column.APPLIED)) for each in self.specs]
        Add(specs, lenient=True, whole_sheets=True).apply(ctx)
        [groups] = (event.groups for event in ctx.events[first:] if isinstance(event, Added))
        offers = tuple(
            (group.who, tuple(sheet.items()))
            for spec, group in zip(self.specs, groups, strict=True)
            if (sheet := _columns(ctx, spec, Column.OFFERED))
        )
        if offers:
            ctx.emit(SheetsOffered(offers))


def _columns(ctx: MoveContext, spec: CombatantSpec, wanted: Column) -> dict[str, str]:
    return {name: text for name, text in spec.sheet.items() if ctx.rules.column(ctx.fight, name, text) is wanted}


@dataclass(frozen=True)
class ApplyOfferedColumns(Move):
    """Apply the columns that an import offered. Combatants go by name, as swapping sides and undo change ids."""

    enlarges = True

    sheets: Sequence[tuple[Sequence[str], Mapping[str, str]]]

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("edit_combatants")
        by_name, first = names_in(ctx.fight), len(ctx.events)
        for names, sheet in self.sheets:
            for combatant in filter(None, (by_name.get(fold(name)) for name in names)):
                Edit(combatant.id, sheet=dict(sheet)).apply(ctx)
        events = ctx.events[first:]
        if not (changes := tuple(change for event in events if isinstance(event, Edited) for change in event.changes)):
            raise Refusal("nobody_for_columns")
        ctx.events[first:] = [Edited(changes), *(event for event in events if not isinstance(event, Edited))]
