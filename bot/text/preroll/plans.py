"""The outcome that a plan is written for."""

from bot.rules.core.plans import NO_ACTION, Intent, Stake
from bot.rules.core.rulebook import ATTACK, HEAL
from bot.rules.preroll.planning import ACT
from bot.rules.preroll.state import Manner


def stake(intent: Intent, stake: Stake) -> str:
    won = "no enemy stands; " if stake.falls else ""
    if intent.action == NO_ACTION:
        return won + ("your roll would hit, and goes unused" if stake.works else "your roll is a miss")
    if intent.action == ACT:
        return f"{won}the GM judges your {stake.roll}"
    if intent.action in tuple(Manner):
        return "the attack misses" if stake.works else f"the attack still hits for {stake.amount}"
    if intent.action == HEAL and stake.rest is None:
        return (f"it heals {stake.amount}" if stake.works else "it fails") + (
            ", and they are down" if stake.falls else ""
        )
    if not stake.works:
        return "it misses" if intent.action == ATTACK else "it fails"
    amount = "" if stake.amount is None else f" for {stake.amount}{' in all' if intent.others else ''}"
    one = intent.target is not None and not intent.others
    if stake.falls is None or not (stake.falls or one):
        fall = ""
    else:
        fall = f", and {'the target' if one else 'someone'} {'falls' if stake.falls else 'stands'}"
    verb = "hits" if intent.action == ATTACK else "heals" if intent.action == HEAL and amount else "works"
    return f"it {verb}{amount}{fall}"
