"""A menu's choice: what it is, how it would turn out, and the health and state that it leads to."""

from bot.rules.core.choices import Foreseen
from bot.rules.sight import Choice, Sight
from bot.text.combatants import gauge, name
from bot.text.facts import Label, choice
from bot.text.phrases import shortened

LONGEST = 100  # of a choice's name, and of its outcome
_LONGEST_NAME = 14


def label(offered: Choice, sight: Sight) -> Label:
    """The ending is never what gets cut."""
    said = choice(offered.outcome, sight)
    after = ", ".join(_after(each, said, sight) for each in offered.after if each.gauge)
    ending = f" · then {after}" if after else ""
    outcome = shortened(said.outcome, max(20, LONGEST - len(ending))) + ending
    return Label(shortened(said.name, LONGEST), shortened(outcome, LONGEST))


def aiming(action: str, most: int) -> str:
    """The title of a menu of targets."""
    return f"{action}: pick {f'up to {most} targets' if most > 1 else 'the target'}…"


def _after(foreseen: Foreseen, said: Label, sight: Sight) -> str:
    if foreseen.who == said.about:
        return gauge(foreseen.gauge)
    who = "you" if foreseen.who == said.chooser else shortened(name(sight, foreseen.who), _LONGEST_NAME)
    return f"{who} {gauge(foreseen.gauge)}"
