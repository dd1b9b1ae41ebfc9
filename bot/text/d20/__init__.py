"""User-facing text for the d20 rules."""

from bot.text.d20 import cards, charts, choices, events, help, refusals
from bot.text.registry import Vocabulary

__all__ = ["VOCABULARY", "cards", "events"]

VOCABULARY = Vocabulary(
    title="d20",
    pointer="Use /attack, /act or a /d20 command: /d20 react to dodge or parry, /d20 heal to heal. /undo fixes a slip.",
    menu_title=lambda key, panel: choices.TITLES[key],
    questions=choices.QUESTIONS,
    help=help.pages,
    summary=help.summary,
    refusals=refusals.TEMPLATES,
    formats=refusals.FORMATS,
    suggest_with=charts.suggest_with,
)
