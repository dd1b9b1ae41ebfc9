"""The outcome that a plan is written for."""

from bot.rules.core.plans import NO_ACTION, ExpectedOutcome, Intent
from bot.rules.core.rulebook import ATTACK, HEAL
from bot.rules.core.scene import GOAL
from bot.rules.preroll.attacks import ACT
from bot.rules.preroll.state import GuardKind


def stake(intent: Intent, stake: ExpectedOutcome, several: bool) -> str:
    won = "no enemy stands; " if stake.falls else ""
    if intent.action == NO_ACTION and stake.rest is not None:
        return f"{won}you fumble, which spends your action"
    if intent.action == NO_ACTION:
        return won + ("your roll would hit, and goes unused" if stake.works else "your roll is a miss")
    if intent.action == ACT:
        return f"{won}the GM judges your {stake.roll}"
    if intent.action.startswith(GOAL):
        return "it completes the goal" if stake.falls else "it adds 1" if stake.works else "it adds nothing"
    if intent.action in tuple(GuardKind):
        return "the attack misses" if stake.works else f"the attack still hits for {stake.amount}"
    if intent.action == HEAL and stake.rest is None:
        return (f"it heals {stake.amount}" if stake.works else "it fails") + (
            ", and they are down" if stake.falls else ""
        )
    if not stake.works:
        return "it misses" if intent.action == ATTACK else "it does nothing" if intent.target is None else "it fails"
    if intent.target is None and stake.amount is not None:
        if stake.falls is None:
            return f"you regain {stake.amount}"
        return f"you take {stake.amount}{', and fall' if stake.falls else ''}"
    amount = "" if stake.amount is None else f" {stake.amount}{' in all' if several else ''}"
    if amount and stake.falls is None:
        return f"it heals{amount}"
    if several or stake.falls is None:
        fall = ", and someone falls" if stake.falls else ""
    else:
        fall = f", and the target {'falls' if stake.falls else 'stands'}"
    if intent.action == ATTACK:
        return f"it hits{amount and f' for{amount}'}{fall}"
    return f"it deals{amount}{fall}" if amount else f"it works{fall}"
