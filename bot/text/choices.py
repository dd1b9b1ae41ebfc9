"""A menu's choice: what it is, how it would turn out, and the health and state that it leads to."""

from bot.rules.core.interfaces import HealthAfter
from bot.rules.view import Choice, FightView
from bot.text.combatants import gauge, name
from bot.text.phrases import shortened
from bot.text.registry import Label, choice

LONGEST = 100  # of a choice's name, and of its outcome
_LONGEST_NAME = 14


def label(offered: Choice, view: FightView) -> Label:
    """The ending is never what gets cut."""
    said = choice(offered.outcome, view)
    after = ", ".join(_after(each, said, view) for each in offered.after if each.health_view)
    ending = f" · then {after}" if after else ""
    outcome = shortened(said.outcome, max(20, LONGEST - len(ending))) + ending
    return Label(shortened(said.name, LONGEST), shortened(outcome, LONGEST))


def aiming(action: str, most: int) -> str:
    """The title of a menu of targets."""
    return f"{action}: pick {f'up to {most} targets' if most > 1 else 'the target'}…"


def _after(foreseen: HealthAfter, said: Label, view: FightView) -> str:
    if foreseen.who == said.about:
        return gauge(foreseen.health_view)
    who = "you" if foreseen.who == said.chooser else shortened(name(view, foreseen.who), _LONGEST_NAME)
    return f"{who} {gauge(foreseen.health_view)}"
