"""Titles and choice labels for the d20 menus."""

from bot.rules.d20.actions.dying import NEEDS
from bot.rules.d20.actions.reactions import COSTS
from bot.rules.d20.model import events, previews
from bot.rules.d20.model.charts import ROWS, WALL
from bot.rules.d20.model.events import Occasion
from bot.rules.d20.model.previews import MenuStep
from bot.rules.d20.model.state import Save
from bot.rules.view import FightView
from bot.text.combatants import labelled, name
from bot.text.d20 import charts
from bot.text.d20.roll_text import STATS, costs, format_health_range, format_terms
from bot.text.phrases import number
from bot.text.registry import Label, Question, choice

QUESTIONS = {
    "using": Question("With what? See /help topic:modifiers", "high-ground, advantage, +1"),
    "amount": Question("How much? Dice or a number", "2d4+2"),
    "description": Question("What do you do?", "casts a wall of fog"),
}

TITLES = {
    "attack": "Attack…",
    "with": "Attack with modifiers…",
    "maneuver": "Move or maneuver…",
    "heal": "Heal or stabilize…",
    "goal": "Work on a goal, or heal…",
    "modifiers": "Attack {} with… (tick all that apply)",
    "amount": "Heal {} by…",
    "ally": "Who goes next?",
    "answer": "Dodge or parry…",
    "riposte": "Counter or opportunity attack…",
    "check": "Roll a check or save…",
}
_STEPS = {
    MenuStep.OTHER_MODIFIERS: "Type them instead",
    MenuStep.OTHER_AMOUNT: "Another amount",
    MenuStep.ALLY: "Hand turn to ally",
}
_OCCASIONS = {Occasion.ACTION: "", Occasion.COUNTER: "Counter ", Occasion.OPPORTUNITY: "Opportunity: "}
_ADVANTAGE = {1: ", with advantage", 0: "", -1: ", with disadvantage"}


def _percent(chance: float) -> str:
    if 0.99 < chance < 1:
        return "over 99%"
    return "under 1%" if 0 < chance < 0.01 else f"{chance:.0%}"


@choice.register
def _(outcome: previews.AttackOdds, view: FightView) -> Label:
    label, advantage = _OCCASIONS[outcome.occasion] + labelled(view, outcome.target), _ADVANTAGE[outcome.edge]
    if outcome.using:
        cost = costs(cost for key in outcome.using if key in ROWS for cost in ROWS[key].cost)
        label = f"{charts.title(', '.join(outcome.using))}{f' (costs {cost})' if cost else ''}"
    if (known := outcome.odds) is None:
        effect = "; ".join(charts.effect(key) for key in outcome.using if key in ROWS)
        return Label(label, effect or f"Rolls to hit{advantage}")
    chance = f"{_percent(known.chance)} to hit AC {number(known.ac)}{advantage}"
    ending = f"{known.kills_at} or more kills"
    if known.kills_at is None:
        ending = f"a hit leaves {format_health_range(known.leaves)}"
    return Label(label, f"{chance}; {known.dice}{format_terms(known.terms)} · {ending}")


@choice.register
def _(outcome: previews.InFullCover, view: FightView) -> Label:
    return Label(f"{name(view, outcome.target)} is in full cover", "no direct attack can reach them")


@choice.register
def _(outcome: previews.AnswerOdds, view: FightView) -> Label:
    label = f"{outcome.how.title()} {name(view, outcome.attacker)} (attack {outcome.attack})"
    cost = f"costs {costs(COSTS[outcome.how])}"
    if outcome.chance is None or outcome.spared is None:
        return Label(label, cost)
    chance = f"{_percent(outcome.chance)} to beat {number(outcome.against)} and stop {outcome.damage} damage"
    return Label(label, f"{chance}; {cost} · if so, {format_health_range(outcome.spared)}")


@choice.register
def _(outcome: previews.Unstoppable, view: FightView) -> Label:
    who = f"{name(view, outcome.attacker)} → {name(view, outcome.target)}"
    return Label(f"Attack {outcome.attack} is a natural 20, and cannot be stopped", who)


@choice.register
def _(outcome: previews.FreeRoll, view: FightView) -> Label:
    terms = format_terms(outcome.terms) + _ADVANTAGE[outcome.edge or 0]
    if outcome.kind is None:
        return Label("Communication", f"2d6{terms}")
    if outcome.kind == Save.DEATH:
        return Label("Save against deadly magic", f"d20{terms}; the death save, and not the dying roll")
    label = f"{STATS[outcome.kind]} check" if outcome.kind in STATS else f"Save against {outcome.kind}"
    return Label(label, f"d20{terms}")


@choice.register
def _(outcome: previews.ManeuverChoice, view: FightView) -> Label:
    label = charts.title(outcome.key)
    if outcome.target is not None:
        label += f"{' with' if outcome.key == WALL.key else ':'} {name(view, outcome.target)}"
    return Label(label, charts.effect(outcome.key))


@choice.register
def _(outcome: previews.HealChoice, view: FightView) -> Label:
    raised = "; they are up at once" if outcome.down else ""
    warning = "; ends their chance to dodge or parry" if outcome.forfeits else ""
    return Label(f"Heal {labelled(view, outcome.patient)}", f"You pick the dice next{raised}{warning}; costs Major")


@choice.register
def _(outcome: previews.HealAmount, view: FightView) -> Label:
    after = f" · then {format_health_range(outcome.leaves)}" if outcome.leaves else ""
    return Label(outcome.dice, f"Costs Major{after}")


@choice.register
def _(outcome: previews.NextStep, view: FightView) -> Label:
    if outcome.about is not None:
        return Label(f"{name(view, outcome.about)}, with modifiers", "You pick them next")
    return Label(_STEPS[outcome.step], "")


@choice.register
def _(outcome: events.TurnHanded, view: FightView) -> Label:
    return Label(labelled(view, outcome.to), "Your own turn follows theirs" if outcome.comes_back else "Ends your turn")


@choice.register
def _(outcome: previews.StabilizeOdds, view: FightView) -> Label:
    chance = "Rolls" if outcome.chance is None else _percent(outcome.chance)
    return Label(f"Stabilize {name(view, outcome.patient)}", f"{chance} to have them up at 1 health; costs Major")


@choice.register
def _(outcome: previews.GoalOdds, view: FightView) -> Label:
    goal, chance = outcome.goal, "Rolls" if outcome.chance is None else _percent(outcome.chance)
    roll = f"d20{format_terms(outcome.terms)} needs {goal.dc}"
    return Label(f"{goal.name} · goal", f"{chance} to make it {goal.progress + 1}/{goal.needs}; {roll}; costs Major")


@choice.register
def _(outcome: previews.DyingChoice, view: FightView) -> Label:
    return Label("Dying roll", f"{NEEDS} or more is a success")


@choice.register
def _(outcome: events.MajorUsed, view: FightView) -> Label:
    return Label("Spell or ability", "Costs Major; the GM judges")
