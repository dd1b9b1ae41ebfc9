"""The d20 rules in brief, and their charts, for /help."""

from collections.abc import Iterable

from bot.rules.core.rulebook import Rulebook
from bot.rules.core.settings import Order, Settings
from bot.rules.d20.actions import dying
from bot.rules.d20.actions.healing import STABILIZE_NEEDS
from bot.rules.d20.model import charts
from bot.rules.d20.model.charts import ChartRow
from bot.text.d20.charts import CONDITIONS, WORDS, effect, note
from bot.text.lines import Line


def _chart(how: str, rows: Iterable[ChartRow]) -> list[Line]:
    return [Line(hint=how), *(Line(f"{row.key}:", f"{effect(row.key)}. {note(row.key)}") for row in rows)]


def summary(settings: Settings, book: Rulebook) -> list[Line]:
    return [
        Line("Each round", "gives a Major action, a Minor action, a Movement and a Reaction."),
        Line("An attack", "rolls a d20. React dodges or parries a hit."),
    ]


def pages(settings: Settings, book: Rulebook) -> dict[str, list[Line]]:
    rolls = dying.ROLLS_TO_DECIDE
    initiative = "In round 1 only," if settings.order is Order.ONCE else "Each round"
    return {
        "rules": [
            Line(initiative, "the sides roll for who goes first. A round is 10 seconds of story time."),
            Line(
                "You have", "a Major action, a Minor action, a Movement and a Reaction. Your card shows what is left."
            ),
            Line("An attack", "is d20 + class stat + bonus. It hits at 20 − AC, so a lower AC is better."),
            Line("A natural 20", "hits with twice the damage dice. A natural 1 misses, with a mishap."),
            Line("When you are hit,", "React lets you dodge or parry, once a round."),
            Line("At 0 health", "you are dying, and roll for your life each turn."),
        ],
        "reactions": [
            Line("One Reaction a round,", "which also takes one of that round's actions."),
            Line("Dodge", "(Minor): d20 + class stat + bonus above the attack's total makes it miss."),
            Line("Parry", "(Major): the same, against melee. It earns one free melee attack back."),
            Line("Opportunity attack", "(Major): one melee attack on someone who leaves your reach."),
            Line("You can react to a hit", "until the next round, or until you are healed or make a dying roll."),
            Line("A natural 20", "cannot be dodged or parried."),
        ],
        "dying": [
            Line("Each turn,", f"roll a plain d20: {dying.NEEDS} or more is a success. The bot rolls if you do not."),
            Line(f"{rolls} successes", f"and you are up at 1 health. {rolls} failures and you are dead."),
            Line("One blow of your maximum health", "while you are at 0 kills at once."),
            Line("An ally's Major action", f"can heal you, or stabilize you with d20 + Wisdom of {STABILIZE_NEEDS}."),
            Line("A short rest", "gives back half your maximum health, and a long one all of it."),
        ],
        "conditions": [Line(f"{condition}:", words) for condition, words in CONDITIONS.items()],
        "modifiers": [
            *_chart("For /attack with, as a list. It takes numbers and situations too.", charts.ATTACKS),
            *(Line(f"{word}:", f"{words}.") for word, words in WORDS.items()),
        ],
        "maneuvers": _chart("On the Act panel, or with /d20 maneuver.", charts.MANEUVERS),
        "situations": _chart("The GM sets these with /d20 situation, and they last.", charts.SITUATIONS),
    }
