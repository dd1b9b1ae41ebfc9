"""Text for cards, panels and the board under the d20 rules."""

from bot.rules.d20.actions.dying import NEEDS, ROLLS_TO_DECIDE
from bot.rules.d20.model import card_facts, events, results
from bot.rules.d20.model.card_facts import D20Tip
from bot.rules.d20.model.state import ActionCost, ActiveCondition
from bot.rules.view import FightView
from bot.text.combatants import gauge, name
from bot.text.d20 import charts, roll_text
from bot.text.d20.events import story_time
from bot.text.lines import Line
from bot.text.phrases import capital, counted, dotted, listed, modifier
from bot.text.registry import ChatEntry, badge, chat, lines
from bot.text.settings import how_to_end

_TURN_TIPS = {
    D20Tip.YOUR_TURN: "Pick a target, or press Act for your other actions.",
    D20Tip.NO_ATTACK: "You have no attack to make. Act shows what you can do. Then {end}.",
    D20Tip.TURN_OPEN: "Your turn is still open: {end}.",
}
_TIPS = {
    D20Tip.OUT: Line(detail="Out of the fight."),
    D20Tip.BYSTANDER: Line(detail="A bystander neither acts nor reacts."),
    D20Tip.BEFORE_ROUND_1: Line(detail="No action until round 1."),
    D20Tip.TURN_LOST: Line(detail="This round's turn was lost to being stunned or held.", icon="⏳"),
    D20Tip.UNABLE: Line(detail="Stunned or held: no action and no reaction until that ends.", icon="⏳"),
    D20Tip.CAN_REACT: Line(detail="You can still react: press React."),
    D20Tip.REACT_COSTS: Line(
        detail="One Reaction a round. A dodge also takes your Minor action; a parry or opportunity attack, your Major. "
        "Checks and saves are free."
    ),
    D20Tip.BEFORE_TURN: Line(detail="You can use your actions once your turn starts."),
}


@badge.register
def _(fact: results.Armour, view: FightView) -> str:
    return roll_text.ac(fact)


@badge.register
def _(fact: events.Dying, view: FightView) -> str:
    return roll_text.dying_count(fact)


@badge.register
def _(fact: card_facts.StatusMarks, view: FightView) -> str:
    return dotted(*map(_condition_badge, fact.afflictions), *fact.rows)


def _condition_badge(active: ActiveCondition) -> str:
    penalty = f" {modifier(-active.penalty)}" if active.penalty else ""
    turns = f" ({counted(active.turns, 'turn')})" if active.turns and not active.knocked else ""
    return f"{active.condition}{penalty}{turns}"


def _condition_text(fact: card_facts.ConditionView, view: FightView) -> str:
    return dotted(gauge(fact.health_view), roll_text.ac(fact.armour), badge(fact.marks, view))


@lines.register
def _(fact: card_facts.ConditionView, view: FightView) -> list[Line]:
    return [Line(detail=_condition_text(fact, view))]


@lines.register
def _(fact: events.Dying, view: FightView) -> list[Line]:
    rule = f"{NEEDS} or more is a success; {ROLLS_TO_DECIDE} of either decide it."
    return [Line(f"Dying: {roll_text.dying_count(fact)}.", rule, "🕯️")]


def _attack_count(left: card_facts.RemainingActions) -> str:
    """Return text such as "3 attacks", if the Major action is unspent and the number is not the usual 1."""
    if ActionCost.MAJOR not in left.costs or left.attacks is None or not (left.attacks > 1 or left.modified):
        return ""
    return counted(left.attacks, "attack") + (" this round" if left.pending else "")


@lines.register
def _(fact: card_facts.RemainingActions, view: FightView) -> list[Line]:
    attacks = f" The Major action makes {count}." if (count := _attack_count(fact)) else ""
    attacks += " Effects change the number of attacks only when a round is rolled." if fact.pending else ""
    return [Line("Left:", f"{roll_text.format_remaining(fact) or 'nothing this round'}.{attacks}", "⏳")]


@lines.register
def _(fact: card_facts.D20SharedTurnEntry, view: FightView) -> list[Line]:
    if fact.dying is not None:
        advice = " Press Act to roll." if fact.must_roll else ""
        return [Line(name(view, fact.who), f"dying: {roll_text.dying_count(fact.dying)}.{advice}")]
    left = f"left: {roll_text.format_remaining(fact.left) or 'nothing'}" if fact.spent else ""
    effects = (badge(each, view) for each in fact.effects)
    attacks = _attack_count(fact.left) if fact.left.modified else ""
    return [Line(name(view, fact.who), dotted(_condition_text(fact.bearing, view), *effects, attacks, left))]


@lines.register
def _(fact: card_facts.AttackOnCombatant, view: FightView) -> list[Line]:
    attacker = name(view, fact.attacker)
    if not fact.hit:
        headline = f"{attacker}'s attack was stopped" if fact.stopped else f"{attacker} missed"
        return [Line(detail=f"{headline} (attack {fact.number}).", icon="💨", attack=fact.number)]
    dealt = "" if fact.damage is None else f" for {fact.damage}"
    hint = f" React can still {listed(fact.answers, last='or')} it." if fact.answers else ""
    return [Line(detail=f"{attacker} hit{dealt} (attack {fact.number}).{hint}", icon="🩸", attack=fact.number)]


@lines.register
def _(fact: card_facts.Wounded, view: FightView) -> list[Line]:
    by = "" if fact.by is None else name(view, fact.by)
    cause = (f"{by}'s area effect" if by else "an area effect") if fact.area else by or "an attack"
    dealt = "" if fact.damage is None else f" for {fact.damage}"
    return [Line(detail=f"{'Earlier, hit' if fact.earlier else 'Hit'} by {cause}{dealt}.", icon="🩸")]


@lines.register
def _(fact: card_facts.Lingering, view: FightView) -> list[Line]:
    ended = listed(each.condition for each in fact.afflictions)
    return [Line(detail=f"No longer {ended}, but it still counts for this round's actions.", icon="🌀")]


@lines.register
def _(fact: card_facts.OpenHits, view: FightView) -> list[Line]:
    hits = [
        Line(detail=f"{hit.number}. {name(view, hit.attacker)} → {name(view, hit.target)}: hit for {hit.damage}")
        for hit in fact.hits
    ]
    return [Line("Hits that can still be dodged or parried"), *hits] if hits else []


@lines.register
def _(fact: card_facts.SceneSituations, view: FightView) -> list[Line]:
    return [Line(f"{key}:", charts.effect(key), "🌦️") for key in fact.rows]


@chat.register
def _(fact: card_facts.SceneSituations, view: FightView) -> list[ChatEntry]:
    return [ChatEntry(f"Scene: {', '.join(fact.rows)}")] if fact.rows else []


@lines.register
def _(fact: card_facts.SheetSummary, view: FightView) -> list[Line]:
    return [Line(detail=roll_text.sheet_fields(fact.sheet, fact.names), icon="📜")] if fact.sheet and fact.names else []


@lines.register
def _(fact: card_facts.D20Hint, view: FightView) -> list[Line]:
    if fact.tip in _TURN_TIPS:
        return [Line(detail=_TURN_TIPS[fact.tip].format(end=how_to_end(view.settings)))]
    return [Line(detail=capital(story_time(view.round))) if fact.tip is D20Tip.STORY_TIME else _TIPS[fact.tip]]
