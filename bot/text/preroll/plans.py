"""The outcome that a plan is written for."""

from bot.rules.core.plans import NO_ACTION, Intent, Stake
from bot.rules.preroll.planning import ACT, ATTACK, HEAL


def stake(intent: Intent, stake: Stake) -> str:
    won = "no enemy stands; " if stake.falls else ""
    if intent.action == NO_ACTION:
        return won + ("your roll would hit, and goes unused" if stake.works else "your roll is a miss")
    if intent.action == ACT:
        return f"{won}the GM judges your {stake.roll}"
    if intent.action == ATTACK:
        damage = "" if stake.amount is None else f" for {stake.amount}"
        fall = {True: ", and the target falls", False: ", and the target stands", None: ""}[stake.falls]
        return f"it hits{damage}{fall}" if stake.works else "it misses"
    if intent.action == HEAL:
        return (f"it heals {stake.amount}" if stake.works else "it fails") + (
            ", and they are down" if stake.falls else ""
        )
    return "the attack misses" if stake.works else f"the attack still hits for {stake.amount}"
