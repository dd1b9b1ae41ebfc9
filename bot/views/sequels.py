"""Next fight's one question."""

from bot.rules.sight import Sight
from bot.text.lines import Line
from bot.views.cards import button
from bot.views.markup import render
from bot.views.posts import Post, Style, Verb, posts_of

RESTED, WOUNDED = "rested", "wounded"


def question(sight: Sight) -> list[Post]:
    lines = [
        Line("Next fight:", "the same characters, GMs, settings and rules, and no enemies yet.", "⚔️"),
        Line("Rested", "brings everyone at full health."),
        Line("As they are", "keeps their wounds, effects with no duration, and spent uses."),
    ]
    answers = (("Rested", RESTED), ("As they are", WOUNDED))
    return posts_of(
        render(lines), [[button(sight, label, Verb.NEXT, how, style=Style.primary) for label, how in answers]]
    )
