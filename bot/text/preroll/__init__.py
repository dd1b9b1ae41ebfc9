"""The pre-roll rules in words."""

from bot.text.preroll import cards, choices, events, help, mass_attacks, refusals, sheets, tables
from bot.text.registry import Vocabulary

__all__ = ["VOCABULARY", "cards", "events", "mass_attacks", "sheets", "tables"]

VOCABULARY = Vocabulary(
    title="pre-roll",
    pointer="Use /attack, /defend, /ward, /heal or /act, or start a fight with /encounter start rules:d20.",
    menu_title=choices.menu_title,
    questions=choices.QUESTIONS,
    help=help.pages,
    summary=help.summary,
    reacts=lambda book: book.guards,
    refusals=refusals.TEMPLATES,
    formats=refusals.FORMATS,
    describe_outcome=choices.describe_outcome,
)
