"""Builds the facts for cards, panels and the board under the d20 rules."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.rules.core.advice import has_offer
from bot.rules.core.errors import allowed
from bot.rules.core.facts import Fact, health_view_of
from bot.rules.core.health_history import HealthHistory
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import AttackResult, Side
from bot.rules.d20 import action_budget, charts, choices, dying, lasting_rows, reactions, roll_terms, sheet
from bot.rules.d20.card_facts import (
    AttackOnCombatant,
    ConditionView,
    D20Hint,
    D20SharedTurnEntry,
    D20Tip,
    Left,
    Lingering,
    Marks,
    OpenHits,
    SceneSituations,
    SheetSummary,
    Wounded,
)
from bot.rules.d20.damage import MOST_HURTS, out
from bot.rules.d20.events import LastChance
from bot.rules.d20.state import D20Attack, D20Combatant, D20Fight
from bot.rules.d20.turns import takers
from bot.rules.outcomes import events as outcomes
from bot.rules.outcomes.effects import worn_off
from bot.rules.scenes.events import GoalShown
from bot.rules.scenes.goals import open_goals


def _marks(creature: D20Combatant) -> Marks:
    rows = tuple(row.key for row in lasting_rows.rows_on(creature))
    return Marks(creature.id, creature.afflictions, rows if creature.wall is None else (*rows, charts.WALL.key))


def badges(fight: D20Fight, creature: D20Combatant) -> list[Fact]:
    if out(creature):
        return []
    count = [dying.count_of(creature)] if dying.dying(creature) else []
    return [roll_terms.armour_of(fight, creature), *count, _marks(creature)]


def _bearing(fight: D20Fight, creature: D20Combatant) -> ConditionView:
    return ConditionView(health_view_of(creature), roll_terms.armour_of(fight, creature), _marks(creature))


def _to_spend(fight: D20Fight, creature: D20Combatant) -> Fact:
    if dying.dying(creature):
        return dying.count_of(creature)
    if out(creature):
        return D20Hint(D20Tip.OUT)
    if creature.bystander:
        return D20Hint(D20Tip.BYSTANDER)
    if not fight.round:
        return D20Hint(D20Tip.BEFORE_ROUND_1)
    if not allowed(action_budget.require_able, creature):
        return D20Hint(D20Tip.UNABLE)
    return D20Hint(D20Tip.TURN_LOST) if creature.budget.forfeit else _left(fight, creature)


def _left(fight: D20Fight, creature: D20Combatant) -> Left:
    """Return the remaining actions, without a counter whose target is gone."""
    left = action_budget.left(creature)
    return replace(left, counter=left.counter and any(choices.counters(fight, creature)))


def _effects(fight: D20Fight, creature: D20Combatant) -> list[outcomes.EffectView]:
    """Return the active effects. During a round, omit their extra attacks, since the card shows the total."""
    active = [outcomes.effect_view(creature.id, each) for each in creature.effects]
    return [replace(each, does=replace(each.does, attacks=0)) if fight.round and each.does else each for each in active]


def _felt(fight: D20Fight, swing: D20Attack, past: HealthHistory) -> AttackOnCombatant:
    return AttackOnCombatant(
        target=swing.target,
        attacker=swing.attacker,
        number=swing.number,
        hit=swing.result is AttackResult.HIT,
        stopped=swing.stopped,
        damage=swing.damage,
        answers=reactions.possible(fight, fight.get(swing.target), swing, past),
    )


def briefing(fight: D20Fight, holders: Sequence[D20Combatant]) -> list[Fact]:
    if fight.turn is Side.PLAYERS:
        parts = (fact for holder in holders for fact in (_part(fight, holder), *_wounds(fight, holder)))
        return [*parts, _last_chance(fight, holders), *map(GoalShown, open_goals(fight)), SceneSituations(fight.scene)]
    facts: list[Fact] = []
    past = HealthHistory(fight)
    for holder in holders:
        facts += [_bearing(fight, holder), *_effects(fight, holder), _to_spend(fight, holder)]
        facts += [wound for wound in _wounds(fight, holder) if wound.area or wound.earlier]
        swings = [swing for swing in fight.attacks if swing.target == holder.id]
        facts += [_felt(fight, swing, past) for swing in swings[-MOST_HURTS:]]
        if holder.side is Side.PLAYERS:
            facts += map(GoalShown, open_goals(fight))
        if holder.side is Side.PLAYERS and allowed(action_budget.require_major, fight, holder):
            can_attack = has_offer(choices.menus(fight, holder, Panel.CARD, ""), "attack")
            facts.append(D20Hint(D20Tip.YOUR_TURN if can_attack else D20Tip.NO_ATTACK))
    return [*facts, _last_chance(fight, holders), SceneSituations(fight.scene)]


def _wounds(fight: D20Fight, creature: D20Combatant) -> list[Wounded]:
    return [
        Wounded(
            who=creature.id,
            by=hurt.by if hurt.by in fight.roster else None,
            area=hurt.attack is None,
            earlier=hurt.round < fight.round,
            damage=hurt.damage,
        )
        for hurt in creature.hurts
    ]


def _last_chance(fight: D20Fight, creatures: Iterable[D20Combatant]) -> LastChance:
    return LastChance(tuple(creature.id for creature in reactions.last_chances(fight, creatures)))


def unused_options(fight: D20Fight) -> list[Fact]:
    return [_last_chance(fight, fight.in_play(Side.PLAYERS))]


def _part(fight: D20Fight, creature: D20Combatant) -> D20SharedTurnEntry:
    count = dying.count_of(creature) if dying.dying(creature) else None
    return D20SharedTurnEntry(
        who=creature.id,
        bearing=_bearing(fight, creature),
        dying=count,
        left=_left(fight, creature),
        spent=bool(creature.budget.spent),
        must_roll=count is not None and allowed(dying.require_due, creature),
        effects=tuple(_effects(fight, creature)),
    )


def scene(fight: D20Fight) -> list[Fact]:
    hits = (
        a for a in fight.attacks if a.result is AttackResult.HIT and a.open and fight.get(a.target).side is Side.PLAYERS
    )
    past = HealthHistory(fight)
    answerable = tuple(felt for swing in hits if (felt := _felt(fight, swing, past)).answers)
    time = [D20Hint(D20Tip.STORY_TIME)] if fight.round else []
    return [*time, SceneSituations(fight.scene), OpenHits(answerable)]


def standing(fight: D20Fight, creature: D20Combatant, panel: Panel) -> list[Fact]:
    facts = [
        _bearing(fight, creature),
        *_effects(fight, creature),
        _to_spend(fight, creature),
        _last_chance(fight, [creature]),
    ]
    react_menus = choices.menus(fight, creature, Panel.REACT, "")
    if panel is Panel.REACT:
        return [*facts, D20Hint(D20Tip.REACT_COSTS)] if has_offer(react_menus) else facts
    if creature.budget.lingering:
        facts.append(Lingering(creature.id, creature.budget.lingering))
    facts += worn_off(creature)
    if fight.round and not creature.reached and takers(fight, [creature]):
        facts.append(D20Hint(D20Tip.BEFORE_TURN))
    if (creature.budget.forfeit or not creature.reached) and has_offer(react_menus, *action_budget.REACTION_MENUS):
        facts.append(D20Hint(D20Tip.CAN_REACT))
    shown = {*sheet.filled_in(fight, creature), "damage", "weapon"} - {"ac"}
    return [*facts, SheetSummary(creature.id, tuple(name for name in sheet.FIELDS if name in shown), creature.sheet)]
