"""Why a fight left out a character's abilities."""

from bot.rules.core import events
from bot.rules.rulebooks.abilities import misfit
from bot.rules.view import FightView
from bot.text.combatants import name
from bot.text.lines import Line
from bot.text.refusals import explain
from bot.text.registry import lines, not_in_chat

not_in_chat(events.AbilitiesLeftOut)


def left_out(whose: str, text: str | None, view: FightView) -> list[Line]:
    """Say that these abilities were left out, and why, unless their text is secret or erased."""
    refusal = misfit(text, view.book, view.goals) if text else None
    reasons = explain(refusal).splitlines() if refusal else []
    heading = Line(f"The abilities of {whose} were left out,", "as they do not fit this fight.", "⚠️")
    return [heading, *(Line(hint=reason) for reason in reasons)]


@lines.register
def _(event: events.AbilitiesLeftOut, view: FightView) -> list[Line]:
    return left_out(name(view, event.who), event.text, view)
