"""Plans in words, for their writer alone."""

import re

from bot.rules.core.plans import NO_ACTION, Intent, Stake
from bot.rules.moves.foresight import Hitch
from bot.rules.sight import Sight
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import name
from bot.text.refusals import explain

_NOT_TRIED = re.compile(r"(, so n| N)othing was spent")  # a refusal's comfort, which a plan has no need of


def action(intent: Intent, who: int, sight: Sight) -> str:
    if intent.action == NO_ACTION:
        return "No action"
    if intent.target is None:
        return "Something else"
    return f"{intent.action.title()} {'yourself' if intent.target == who else name(sight, intent.target)}"


def outcome(intent: Intent, stake: Stake, sight: Sight) -> str:
    return VOCABULARIES[sight.rules].stake(intent, stake)


def why_it_waits(intent: Intent, stake: Stake, hitch: Hitch, sight: Sight) -> str:
    if hitch.refusal is not None:
        return _NOT_TRIED.sub("", explain(hitch.refusal)).rstrip(".") + "."
    if hitch.now is not None and hitch.now.falls and stake.falls is None:
        return "It would now fell the target."
    if hitch.now is not None:
        return f"Now {outcome(intent, hitch.now, sight)}. You wrote for: {outcome(intent, stake, sight)}."
    return "You have taken a hit that the roll did not announce."
