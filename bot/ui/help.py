"""/help: how to play, and the rules in force."""

from collections.abc import Iterable
from typing import Any

from bot.rules import settings
from bot.rules.catalog import RULE_SETS
from bot.rules.errors import Refusal
from bot.rules.names import fold, starts
from bot.rules.ruleset import RuleSet
from bot.rules.settings import SETTINGS, Settings
from bot.rules.wording import Line, listed

_PLAYING = [
    Line("Join", "puts you in the fight. You are pinged when you are next, and again when you are up.", "🙋"),
    Line("On your turn,", "pick from the menu on your card or press Act. Write your emote, then press Done.", "✍️"),
    Line("React", "works at any time, and shows what each choice would do before you pick it.", "🛡️"),
    Line("Status", "shows everyone's health. Away passes you over until you act again.", "📋"),
]
_RUNNING = [
    Line("Set up:", "/encounter start, then /combatant add or /combatant import. Players press Join."),
    Line("Each round:", "Next round rolls it, and Review shows it to you first. Narrate the enemies, then press Done."),
    Line("Keep it moving:", "Skip ends a turn, Away passes someone over, and Act plays for whoever is up."),
    Line("Fix a slip:", "Undo takes back the last step. /combatant edit sets health, and much else."),
    Line("Plan:", "/encounter forecast gives the odds, and /party save keeps a roster for next time."),
    Line("Finish:", "/encounter end posts the recap, and /encounter export has the log."),
]


def house_rules(values: Settings, unused: Iterable[str] = ()) -> list[Line]:
    return [settings.describe(values, name) for name in SETTINGS if name not in unused]


def topics(rules: RuleSet[Any], values: Settings) -> dict[str, list[Line]]:
    """The pages for a fight under these rules. The other rule sets' pages go by their longer names."""
    own = rules.help(values)
    pages = {"playing": _PLAYING, **own, "settings": house_rules(values, rules.unused_settings), "gm": _RUNNING}
    for other in RULE_SETS.values():
        found = own if other is rules else other.help(other.adopt(Settings()))
        pages[other.key] = found["rules"]
        pages |= {
            f"{other.key} {topic}": lines for topic, lines in found.items() if other is not rules and topic != "rules"
        }
    return pages


def page(rules: RuleSet[Any], values: Settings, topic: str | None) -> list[Line]:
    pages = topics(rules, values)
    if topic is None:
        usual = rules.adopt(Settings())
        house = [settings.describe(values, name) for name in SETTINGS if getattr(values, name) != getattr(usual, name)]
        return [
            *_PLAYING,
            Line(),
            Line(f"The {rules.title} rules"),
            *pages["rules"],
            *([Line(), Line("House rules in force"), *house] if house else []),
            Line(),
            Line(detail=f"More with /help topic: {listed((name for name in pages if ' ' not in name), 20, 'or')}."),
        ]
    key = fold(topic)
    found = [name for name in pages if fold(name) == key] or [name for name in pages if starts(fold(name), key)]
    found = found or [name for name in pages if key in fold(name)]
    if len(found) != 1:
        raise Refusal(f"Pick a topic from {listed(found or pages, 25, 'or')}.")
    return [Line(found[0].upper() if found[0] == "gm" else found[0].capitalize()), *pages[found[0]]]
