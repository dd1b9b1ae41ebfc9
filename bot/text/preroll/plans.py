"""Text for the outcome that a pre-roll plan is written for."""

from bot.rules.core.plans import NO_ACTION, ExpectedOutcome, Intent
from bot.rules.core.rulebook import ATTACK, HEAL
from bot.rules.core.scene import GOAL
from bot.rules.preroll.action_moves import ACT
from bot.rules.preroll.state import GuardKind


def describe_outcome(intent: Intent, expected: ExpectedOutcome, several: bool) -> str:
    won = "no enemy stands; " if expected.falls else ""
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
        return (f"it heals {expected.amount}" if expected.works else "it fails") + (
            ", and they are down" if expected.falls else ""
        )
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
        fall = f", and the target {'falls' if expected.falls else 'stands'}"
    if intent.action == ATTACK:
        return f"it hits{amount and f' for{amount}'}{fall}"
    return f"it deals{amount}{fall}" if amount else f"it works{fall}"
