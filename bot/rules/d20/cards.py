"""Builds the facts for cards, panels and the board under the d20 rules."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.rules.core.effects import Quantity
from bot.rules.core.errors import allowed
from bot.rules.core.facts import Fact, health_view_of
from bot.rules.core.interfaces import Panel
from bot.rules.core.ledger import HealthHistory
from bot.rules.core.offer_checks import has_offer
from bot.rules.core.state import AttackResult, Side
from bot.rules.d20 import choices
from bot.rules.d20.actions import dying, reactions, sheet
from bot.rules.d20.actions.turns import able_to_take_turn
from bot.rules.d20.mechanics import action_budget, lasting_rows, roll_terms
from bot.rules.d20.mechanics.damage import MAX_WOUND_RECORDS
from bot.rules.d20.model import card_facts, charts
from bot.rules.d20.model.attack_options import Word
from bot.rules.d20.model.card_facts import D20Hint, D20Tip, RemainingActions, SceneSituations, Wounded
from bot.rules.d20.model.events import LastChance
from bot.rules.d20.model.state import ActionCost, D20Attack, D20Combatant, D20Fight
from bot.rules.outcomes import events as outcomes
from bot.rules.outcomes.effects import worn_off
from bot.rules.scenes.events import GoalShown
from bot.rules.scenes.goals import open_goals


def _marks(combatant: D20Combatant) -> card_facts.StatusMarks:
    rows = [*lasting_rows.rows_on(combatant), *([] if combatant.wall is None else [charts.WALL])]
    return card_facts.StatusMarks(combatant.id, combatant.afflictions, tuple(row.key for row in rows))


def badges(fight: D20Fight, combatant: D20Combatant) -> list[Fact]:
    if combatant.is_out:
        return []
    count = [dying.count_of(combatant)] if combatant.is_dying else []
    return [roll_terms.armour_of(fight, combatant), *count, _marks(combatant)]


def _condition_view(fight: D20Fight, combatant: D20Combatant) -> card_facts.ConditionView:
    armour = roll_terms.armour_of(fight, combatant)
    return card_facts.ConditionView(health_view_of(combatant), armour, _marks(combatant))


def _status(fight: D20Fight, combatant: D20Combatant) -> list[Fact]:
    return [_condition_view(fight, combatant), *_effects(fight, combatant), _budget_fact(fight, combatant)]


def _budget_fact(fight: D20Fight, combatant: D20Combatant) -> Fact:
    if combatant.is_dying:
        return dying.count_of(combatant)
    if combatant.is_out:
        return D20Hint(D20Tip.OUT)
    if combatant.bystander:
        return D20Hint(D20Tip.BYSTANDER)
    if not fight.round:
        return D20Hint(D20Tip.BEFORE_ROUND_1)
    if not allowed(action_budget.require_able, combatant):
        return D20Hint(D20Tip.UNABLE)
    return D20Hint(D20Tip.TURN_LOST) if combatant.budget.forfeit else _remaining_actions(fight, combatant)


def _remaining_actions(fight: D20Fight, combatant: D20Combatant) -> RemainingActions:
    """Return the remaining actions, without a counter whose target is gone."""
    left = action_budget.remaining_actions(combatant)
    return replace(left, counter=left.counter and any(choices.melee_reactions(fight, combatant, Word.COUNTER)))


def _effects(fight: D20Fight, combatant: D20Combatant) -> list[outcomes.EffectView]:
    """Return the active effects. During a round, omit their extra attacks, since the card shows the total."""
    active = [outcomes.effect_view(combatant.id, each) for each in combatant.effects]
    return [
        replace(each, does=each.does.with_amount(Quantity.ATTACKS, 0)) if fight.round and each.does else each
        for each in active
    ]


def _incoming_attack(fight: D20Fight, attack: D20Attack, history: HealthHistory) -> card_facts.AttackOnCombatant:
    return card_facts.AttackOnCombatant(
        target=attack.target,
        attacker=attack.attacker,
        number=attack.number,
        hit=attack.result is AttackResult.HIT,
        stopped=attack.stopped,
        damage=attack.damage,
        answers=reactions.possible(fight, attack, history),
    )


def briefing(fight: D20Fight, holders: Sequence[D20Combatant]) -> list[Fact]:
    if fight.turn is Side.PLAYERS:
        parts = (fact for holder in holders for fact in (_shared_turn_entry(fight, holder), *_wounds(fight, holder)))
        return [*parts, _last_chance(fight, holders), *map(GoalShown, open_goals(fight)), SceneSituations(fight.scene)]
    facts: list[Fact] = []
    history = HealthHistory(fight)
    for holder in holders:
        facts += _status(fight, holder)
        facts += [wound for wound in _wounds(fight, holder) if wound.area or wound.earlier]
        attacks = [attack for attack in fight.attacks if attack.target == holder.id]
        facts += [_incoming_attack(fight, attack, history) for attack in attacks[-MAX_WOUND_RECORDS:]]
        if not holder.is_gm_enemy:
            facts += map(GoalShown, open_goals(fight))
            if allowed(action_budget.require_major, fight, holder):
                can_attack = has_offer(choices.menus(fight, holder, Panel.CARD, ""), "attack")
                facts.append(D20Hint(D20Tip.YOUR_TURN if can_attack else D20Tip.NO_ATTACK))
            elif ActionCost.MAJOR in holder.budget.spent:
                facts.append(D20Hint(D20Tip.TURN_OPEN))
    return [*facts, _last_chance(fight, holders), SceneSituations(fight.scene)]


def _wounds(fight: D20Fight, combatant: D20Combatant) -> list[Wounded]:
    return [
        Wounded(
            who=combatant.id,
            by=record.by if record.by in fight.roster else None,
            area=record.attack is None,
            earlier=record.round < fight.round,
            damage=record.damage,
        )
        for record in combatant.hurts
    ]


def _last_chance(fight: D20Fight, combatants: Iterable[D20Combatant]) -> LastChance:
    return LastChance(tuple(combatant.id for combatant in reactions.savable(fight, combatants)))


def unused_options(fight: D20Fight) -> list[Fact]:
    return [_last_chance(fight, fight.in_play(Side.PLAYERS))]


def _shared_turn_entry(fight: D20Fight, combatant: D20Combatant) -> card_facts.D20SharedTurnEntry:
    count = dying.count_of(combatant) if combatant.is_dying else None
    return card_facts.D20SharedTurnEntry(
        who=combatant.id,
        bearing=_condition_view(fight, combatant),
        dying=count,
        left=_remaining_actions(fight, combatant),
        spent=bool(combatant.budget.spent),
        must_roll=count is not None and allowed(dying.require_due, combatant),
        effects=tuple(_effects(fight, combatant)),
    )


def scene(fight: D20Fight) -> list[Fact]:
    hits = (a for a in fight.attacks if a.result is AttackResult.HIT and a.open and not fight.get(a.target).is_gm_enemy)
    history = HealthHistory(fight)
    answerable = tuple(incoming for attack in hits if (incoming := _incoming_attack(fight, attack, history)).answers)
    time = [D20Hint(D20Tip.STORY_TIME)] if fight.round else []
    return [*time, SceneSituations(fight.scene), card_facts.OpenHits(answerable)]


def standing(fight: D20Fight, combatant: D20Combatant, panel: Panel) -> list[Fact]:
    facts = [*_status(fight, combatant), _last_chance(fight, [combatant])]
    react_menus = choices.menus(fight, combatant, Panel.REACT, "")
    if panel is Panel.REACT:
        return [*facts, D20Hint(D20Tip.REACT_COSTS)] if has_offer(react_menus) else facts
    if combatant.budget.lingering:
        facts.append(card_facts.Lingering(combatant.id, combatant.budget.lingering))
    facts += worn_off(combatant)
    if fight.round and not combatant.reached and able_to_take_turn(fight, [combatant]):
        facts.append(D20Hint(D20Tip.BEFORE_TURN))
    if (combatant.budget.forfeit or not combatant.reached) and has_offer(react_menus, *action_budget.REACTION_MENUS):
        facts.append(D20Hint(D20Tip.CAN_REACT))
    shown = {*sheet.filled_in(fight, combatant), "damage", "weapon"} - {"ac"}
    return [
        *facts,
        card_facts.SheetSummary(combatant.id, tuple(name for name in sheet.FIELDS if name in shown), combatant.sheet),
    ]
