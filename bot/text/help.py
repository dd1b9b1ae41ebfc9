"""/help: how to play, and the rules in force."""

from bot.rules.catalog import RULE_SETS
from bot.rules.core.errors import Refusal
from bot.rules.core.settings import SETTINGS, Settings, used_by
from bot.rules.parsing.names import fold, starts
from bot.text.catalog import VOCABULARIES
from bot.text.lines import Line
from bot.text.phrases import listed
from bot.text.settings import house_rules

_PLAYING = [
    Line("Join", "puts you in the fight. You are pinged when you are next, and again when you are up.", "🙋"),
    Line("On your turn,", "pick from the menu on your card or press Act. Done ends the turn.", "✍️"),
    Line("Write", "posts your emote under your character's name, and ends the turn too.", "🎭"),
    Line("Plan", "lets you pick and write before your turn, which then plays by itself. Pre-roll only.", "📝"),
    Line("React", "works at any time, and shows what each choice would do before you pick it.", "🛡️"),
    Line("Status", "shows everyone's health. More has Undo, and marks you away until you act again.", "📋"),
]
_RUNNING = [
    Line("Set up:", "/encounter start, then /combatant add or /combatant import. Players press Join."),
    Line("Each round:", "Next round rolls it. Narrate the enemies, then press Done."),
    Line("Keep it moving:", "More has Skip, Away, Undo and Review. Act plays for whoever is up."),
    Line(
        "Fix a slip:",
        "Undo takes back the last step, and /amend corrects an earlier one. /combatant edit does the rest.",
    ),
    Line("Tell it:", "Write narrates. Hold stops plans and timers while you think; it is under More."),
    Line("Prepare:", "/encounter forecast gives the odds, and /party save keeps a roster for next time."),
    Line(
        "Finish:",
        "/encounter end posts the recap. /encounter story is for your forum, and /encounter export has the log.",
    ),
]


def topics(rules: str, values: Settings) -> dict[str, list[Line]]:
    """The pages for a fight under these rules. The other rule sets' pages go by their longer names."""
    own = VOCABULARIES[rules].help(values)
    pages = {"playing": _PLAYING, **own, "settings": house_rules(values, used_by(rules)), "gm": _RUNNING}
    for key, words in VOCABULARIES.items():
        found = own if key == rules else words.help(RULE_SETS[key].adopt(Settings()))
        pages[key] = found["rules"]
        if key != rules:
            pages |= {f"{key} {topic}": lines for topic, lines in found.items() if topic != "rules"}
    return pages


def page(rules: str, values: Settings, topic: str | None) -> list[Line]:
    pages = topics(rules, values)
    if topic is None:
        usual = RULE_SETS[rules].adopt(Settings())
        house = house_rules(values, (name for name in SETTINGS if getattr(values, name) != getattr(usual, name)))
        return [
            *_PLAYING,
            Line(),
            Line(f"The {VOCABULARIES[rules].title} rules"),
            *pages["rules"],
            *([Line(), Line("House rules in force"), *house] if house else []),
            Line(),
            Line(detail=f"More with /help topic: {listed((name for name in pages if ' ' not in name), 20, 'or')}."),
        ]
    key = fold(topic)
    found = [name for name in pages if fold(name) == key] or [name for name in pages if starts(fold(name), key)]
    found = found or [name for name in pages if key in fold(name)]
    if len(found) != 1:
        raise Refusal("pick_a_topic", topics=found or list(pages))
    return [Line(found[0].upper() if found[0] == "gm" else found[0].capitalize()), *pages[found[0]]]
