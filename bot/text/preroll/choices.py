"""The pre-roll menus: their titles, how each choice would turn out, and the outcome that a plan assumes."""

from bot.rules.core.interfaces import Panel
from bot.rules.core.plans import NO_ACTION, ExpectedOutcome, Intent
from bot.rules.core.rulebook import ATTACK, HEAL
from bot.rules.core.scene import GOAL
from bot.rules.preroll import card_facts, events
from bot.rules.preroll.action_moves import ACT
from bot.rules.preroll.events import Verdict
from bot.rules.preroll.state import GuardKind
from bot.rules.preroll.table_lookup import MOST_WARDED, PASSIVE_WARD
from bot.rules.view import FightView
from bot.text.combatants import labelled, name, names, you
from bot.text.outcome_text import with_bonus
from bot.text.preroll.roll_text import has_damage, verb
from bot.text.registry import Label, Question, choice

QUESTIONS = {"description": Question("What do you try?", "pulls the lever")}

_TITLES = {
    "attack": "Attack…",
    "use": "Another action…",
    "extra": "Extra attack on…",
    "guard": "Defend or ward with your {cost}…",
    "heal": "Heal with your {cost}…",
    "ready-defend": "Ready your point to defend…",
    "ready-ward": "Ready your point to ward…",
    "wards": f"Passive ward: up to {MOST_WARDED}…",
    "covers": "Passive defence…",
}


def menu_title(key: str, panel: Panel) -> str:
    return _TITLES[key].format(cost="point" if panel is Panel.REACT else "action")


@choice.register
def _(outcome: events.Improvised, view: FightView) -> Label:
    roll = with_bonus(outcome.roll, outcome.bonus, pair=outcome.pair)
    return Label("Something else", f"The GM judges {you(view, outcome.who, 'your')} {roll}")


@choice.register
def _(outcome: card_facts.ExtraAttack, view: FightView) -> Label:
    return Label(labelled(view, outcome.target), f"Rolls attack {outcome.number} now")


@choice.register
def _(outcome: card_facts.ExtraSweep, view: FightView) -> Label:
    return Label("Everyone", f"Rolls an attack on each of the {outcome.count} now")


@choice.register
def _(outcome: card_facts.AttackToGuard, view: FightView) -> Label:
    attack = outcome.attack
    whom = you(view, outcome.chooser) if attack.taken_by == outcome.chooser else name(view, attack.taken_by)
    damage = f" for {attack.damage}" if has_damage(attack) else ""
    label = f"{name(view, attack.attacker)} → {whom} (attack {attack.number})"
    return Label(label, f"{attack.final} {verb(attack)}{damage}. Pick it to see what you can do")


@choice.register
def _(outcome: card_facts.Unblockable, view: FightView) -> Label:
    who = f"{name(view, outcome.attacker)} → {name(view, outcome.taken_by)}"
    return Label(f"Attack {outcome.number} is a natural {outcome.face}, and cannot be blocked", who)


@choice.register
def _(outcome: events.Guarded, view: FightView) -> Label:
    guard, attack = outcome.guard, outcome.attack
    damage = f" for {attack.damage}" if has_damage(attack) else ""
    result = "misses" if attack.verdict is Verdict.MISS else f"still hits{damage}"
    readied = " with a readied point" if any(each.readied for each in attack.guards) else ""
    whom = you(view, guard.by, "yourself") if outcome.target == guard.by else name(view, outcome.target)
    label = f"{guard.manner.title()} {whom} (attack {attack.number}, {name(view, attack.attacker)})"
    return Label(label, f"{outcome.before} → {attack.final}{readied}, {result}", chooser=guard.by)


@choice.register
def _(outcome: events.StoodReady, view: FightView) -> Label:
    taken = (
        "; if it still hits, it hits you" if outcome.manner is GuardKind.DEFEND and outcome.target != outcome.by else ""
    )
    return Label(labelled(view, outcome.target), f"Halves the next roll that would hit{taken}")


@choice.register
def _(outcome: events.Warded, view: FightView) -> Label:
    return Label(names(view, outcome.targets), f"Attacks roll {PASSIVE_WARD} lower in round 1")


@choice.register
def _(outcome: events.Covered, view: FightView) -> Label:
    return Label(name(view, outcome.target), "You stand in front of them, for the story. No roll changes")


def describe_outcome(intent: Intent, expected: ExpectedOutcome, several: bool, view: FightView) -> str:
    won = f"no {'opponent' if view.has_rivals else 'enemy'} is left; " if expected.falls else ""
    if intent.action == NO_ACTION and expected.rest is not None:
        return f"{won}you fumble, which spends your action"
    if intent.action == NO_ACTION:
        return won + ("your roll would hit, and goes unused" if expected.works else "your roll is a miss")
    if intent.action == ACT:
        return f"{won}the GM judges your {expected.roll}"
    if intent.action.startswith(GOAL):
        return "it completes the goal" if expected.falls else "it adds 1" if expected.works else "it adds nothing"
    if intent.action in tuple(GuardKind):
        return "the attack misses" if expected.works else f"the attack still hits for {expected.amount}"
    if intent.action == HEAL and expected.rest is None:
        if not expected.works:
            return "it fails, so they stay down" if expected.falls else "it fails"
        raised = " and gets them back up" if expected.falls else ""
        return f"it heals {'them' if expected.amount is None else expected.amount}{raised}"
    if not expected.works:
        return "it misses" if intent.action == ATTACK else "it does nothing" if intent.target is None else "it fails"
    if intent.target is None and expected.amount is not None:
        if expected.falls is None:
            return f"you regain {expected.amount}"
        return f"you take {expected.amount}{', and fall' if expected.falls else ''}"
    amount = "" if expected.amount is None else f" {expected.amount}{' in all' if several else ''}"
    if amount and expected.falls is None:
        return f"it heals{amount}"
    if several or expected.falls is None:
        fall = ", and someone falls" if expected.falls else ""
    else:
        fall = f", and the target {'falls' if expected.falls else 'stays up'}"
    if intent.action == ATTACK:
        return f"it hits{amount and f' for{amount}'}{fall}"
    return f"it deals{amount}{fall}" if amount else f"it works{fall}"
