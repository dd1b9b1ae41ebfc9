"""Descriptions of plans, shown only to their writer."""

from collections.abc import Iterable

from bot.rules.core.facts import Fact
from bot.rules.core.interfaces import NamedAction
from bot.rules.core.plans import NO_ACTION, ExpectedOutcome, Intent
from bot.rules.core.rulebook import Aim
from bot.rules.moves.projection import PlanBlocker
from bot.rules.parsing.names import fold
from bot.rules.preroll.action_moves import ACT
from bot.rules.preroll.card_facts import OwnRoll
from bot.rules.view import FightView
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import name
from bot.text.lines import literal
from bot.text.phrases import listed
from bot.text.refusals import explain

_LABELS = {ACT: "Something else", NO_ACTION: "No action"}


def typed_action(typed: str | None) -> str | None:
    """Let /plan take an action by the label that the panel gives it."""
    return next((code for code, label in _LABELS.items() if fold(label) == fold(typed or "")), typed)


def named_action(intent: Intent, who: int, view: FightView) -> NamedAction | None:
    """Return the table or goal that an intent names. The character's own comes first, as it may be an ability."""
    return next((each for each in (*view.actions(who), *view.actions()) if each.code == intent.action), None)


def action(intent: Intent, who: int, view: FightView) -> str:
    if intent.action == NO_ACTION:
        return _LABELS[NO_ACTION]
    if (named := named_action(intent, who, view)) is None:
        if intent.target is None or intent.action not in view.plan_actions:
            return _LABELS[ACT]
        named = NamedAction(intent.action, intent.action.title(), Aim.ALLIES, 1)
    if intent.target is None:
        return named.name
    if named.targets is None:
        opponents, allies = ("every opponent", "every ally") if view.has_rivals else ("every enemy", "the whole party")
        return f"{named.name} on {opponents if named.aim is Aim.OPPONENTS else allies}"
    targets = listed(("yourself" if each == who else name(view, each) for each in (intent.target, *intent.others)), 4)
    return f"{named.name} {targets}" if named.name.lower() == intent.action else f"{named.name} on {targets}"


def outcome(intent: Intent, expected: ExpectedOutcome, who: int, view: FightView) -> str:
    everyone = (named := named_action(intent, who, view)) is not None and named.targets is None
    return VOCABULARIES[view.rules].describe_outcome(intent, expected, everyone or bool(intent.others), view)


def has_acted(briefing: Iterable[Fact]) -> bool:
    """Return whether the character has chosen an action already. A fumble counts as part of the outcome instead."""
    return any(isinstance(fact, OwnRoll) and fact.acted and not fact.fumbled for fact in briefing)


def why_it_waits(intent: Intent, expected: ExpectedOutcome, blocker: PlanBlocker, who: int, view: FightView) -> str:
    if blocker.refusal is not None:
        return explain(blocker.refusal, tried=False, rivals=view.has_rivals)
    if blocker.now is None:
        return "You were hit by an attack that was not in the roll list."
    if blocker.now.falls and expected.falls is None and intent.target is not None:
        return f"It would now take down {'someone' if intent.others else 'the target'}."
    now, before = outcome(intent, blocker.now, who, view), outcome(intent, expected, who, view)
    if now == before:
        return "Its side effects or its targets have changed. The menu shows how."
    return literal(f"Now {now}. When you planned it: {before}.")
