"""The facts for cards, panels and the board under the d20 rules."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.rules.core.advice import has_offer
from bot.rules.core.choices import Panel
from bot.rules.core.errors import allowed
from bot.rules.core.facts import Fact, gauge_of
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.state import Result, Side
from bot.rules.d20 import budget, charts, choices, dying, effects, reactions, sheet, terms
from bot.rules.d20.damage import MOST_HURTS, out
from bot.rules.d20.events import LastChance
from bot.rules.d20.notices import (
    Bearing,
    Felt,
    Hint,
    Left,
    Lingering,
    Marks,
    OpenHits,
    Part,
    Scene,
    SheetSummary,
    Tip,
    Wounded,
)
from bot.rules.d20.state import Creature, D20Fight, Swing
from bot.rules.d20.turns import takers
from bot.rules.outcomes import facts as outcomes
from bot.rules.outcomes.effects import worn_off
from bot.rules.scenes.events import GoalShown
from bot.rules.scenes.goals import open_goals


def _marks(creature: Creature) -> Marks:
    rows = tuple(row.key for row in effects.rows_on(creature))
    return Marks(creature.id, creature.afflictions, rows if creature.wall is None else (*rows, charts.WALL.key))


def badges(fight: D20Fight, creature: Creature) -> list[Fact]:
    if out(creature):
        return []
    count = [dying.count_of(creature)] if dying.dying(creature) else []
    return [terms.armour_of(fight, creature), *count, _marks(creature)]


def _bearing(fight: D20Fight, creature: Creature) -> Bearing:
    return Bearing(gauge_of(creature), terms.armour_of(fight, creature), _marks(creature))


def _to_spend(fight: D20Fight, creature: Creature) -> Fact:
    if dying.dying(creature):
        return dying.count_of(creature)
    if out(creature):
        return Hint(Tip.OUT)
    if creature.bystander:
        return Hint(Tip.BYSTANDER)
    if not fight.round:
        return Hint(Tip.BEFORE_ROUND_1)
    if not allowed(budget.require_able, creature):
        return Hint(Tip.UNABLE)
    return Hint(Tip.TURN_LOST) if creature.budget.forfeit else _left(fight, creature)


def _left(fight: D20Fight, creature: Creature) -> Left:
    """Without a counter whose target is gone."""
    left = budget.left(creature)
    return replace(left, counter=left.counter and any(choices.counters(fight, creature)))


def _effects(fight: D20Fight, creature: Creature) -> list[outcomes.Bearing]:
    """During a round their extra attacks are left out, since the card gives the number of attacks that applies."""
    borne = [outcomes.bearing(creature.id, each) for each in creature.borne]
    return [replace(each, does=replace(each.does, attacks=0)) if fight.round and each.does else each for each in borne]


def _felt(fight: D20Fight, swing: Swing, past: Hindsight) -> Felt:
    return Felt(
        target=swing.target,
        attacker=swing.attacker,
        number=swing.number,
        hit=swing.result is Result.HIT,
        stopped=swing.stopped,
        damage=swing.damage,
        answers=reactions.possible(fight, fight.get(swing.target), swing, past),
    )


def briefing(fight: D20Fight, holders: Sequence[Creature]) -> list[Fact]:
    if fight.turn is Side.PLAYERS:
        parts = (fact for holder in holders for fact in (_part(fight, holder), *_wounds(fight, holder)))
        return [*parts, _last_chance(fight, holders), *map(GoalShown, open_goals(fight)), Scene(fight.scene)]
    facts: list[Fact] = []
    past = Hindsight(fight)
    for holder in holders:
        facts += [_bearing(fight, holder), *_effects(fight, holder), _to_spend(fight, holder)]
        facts += [wound for wound in _wounds(fight, holder) if wound.area or wound.earlier]
        swings = [swing for swing in fight.attacks if swing.target == holder.id]
        facts += [_felt(fight, swing, past) for swing in swings[-MOST_HURTS:]]
        if holder.side is Side.PLAYERS:
            facts += map(GoalShown, open_goals(fight))
        if holder.side is Side.PLAYERS and allowed(budget.require_major, fight, holder):
            can_attack = has_offer(choices.menus(fight, holder, Panel.CARD, ""), "attack")
            facts.append(Hint(Tip.YOUR_TURN if can_attack else Tip.NO_ATTACK))
    return [*facts, _last_chance(fight, holders), Scene(fight.scene)]


def _wounds(fight: D20Fight, creature: Creature) -> list[Wounded]:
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


def _last_chance(fight: D20Fight, creatures: Iterable[Creature]) -> LastChance:
    return LastChance(tuple(creature.id for creature in reactions.last_chances(fight, creatures)))


def loose_ends(fight: D20Fight) -> list[Fact]:
    return [_last_chance(fight, fight.in_play(Side.PLAYERS))]


def _part(fight: D20Fight, creature: Creature) -> Part:
    count = dying.count_of(creature) if dying.dying(creature) else None
    return Part(
        who=creature.id,
        bearing=_bearing(fight, creature),
        dying=count,
        left=_left(fight, creature),
        spent=bool(creature.budget.spent),
        must_roll=count is not None and allowed(dying.require_due, creature),
        effects=tuple(_effects(fight, creature)),
    )


def scene(fight: D20Fight) -> list[Fact]:
    hits = (a for a in fight.attacks if a.result is Result.HIT and a.open and fight.get(a.target).side is Side.PLAYERS)
    past = Hindsight(fight)
    answerable = tuple(felt for swing in hits if (felt := _felt(fight, swing, past)).answers)
    time = [Hint(Tip.STORY_TIME)] if fight.round else []
    return [*time, Scene(fight.scene), OpenHits(answerable)]


def standing(fight: D20Fight, creature: Creature, panel: Panel) -> list[Fact]:
    facts = [
        _bearing(fight, creature),
        *_effects(fight, creature),
        _to_spend(fight, creature),
        _last_chance(fight, [creature]),
    ]
    react_menus = choices.menus(fight, creature, Panel.REACT, "")
    if panel is Panel.REACT:
        return [*facts, Hint(Tip.REACT_COSTS)] if has_offer(react_menus) else facts
    if creature.budget.lingering:
        facts.append(Lingering(creature.id, creature.budget.lingering))
    facts += worn_off(creature)
    if fight.round and not creature.reached and takers(fight, [creature]):
        facts.append(Hint(Tip.BEFORE_TURN))
    if (creature.budget.forfeit or not creature.reached) and has_offer(react_menus, *budget.REACTION_MENUS):
        facts.append(Hint(Tip.CAN_REACT))
    shown = {*sheet.filled_in(fight, creature), "damage", "weapon"} - {"ac"}
    return [*facts, SheetSummary(creature.id, tuple(name for name in sheet.FIELDS if name in shown), creature.sheet)]
