"""What each house rule means."""

from collections.abc import Iterable

from bot.rules.core.rulebook import TERATH, Rulebook
from bot.rules.core.settings import SETTINGS, EmoteMode, EnemyHealth, Settings
from bot.text.lines import Line
from bot.text.phrases import timer

MEANINGS = {
    "mode": "Where you play: on Discord, inside a game, or by post over days. Sets the options that suit it",
    "health": "Health of newly added combatants",
    "points": "Defense Points of newly added characters",
    "hit": "Lowest roll that hits",
    "heal_min": "Lowest roll that heals; a 1 always fails",
    "crit": "A natural 20 deals 1 extra damage, or double",
    "order": "Players go in roster order, highest roll first, or freely; once: round 1's rolls decide all rounds",
    "enemies": "Enemies go first, last, or mixed into the roster",
    "advance": "A turn ends on Done, or as soon as its action is used",
    "enemy_health": "Enemies' numbers and traits are shown, or put in words",
    "remind": "Minutes until one reminder; 720 is half a day",
    "skip": "Minutes until a turn passes by itself; 1440 is a day",
    "game_chat": "Longest line to paste into a game's chat",
    "beat": "Seconds before a planned turn plays; longer after a long emote",
    "emotes": "Whether the bot posts emotes; without them a plan is only an action",
    "sheets": "Who sets a character's numbers and role: the GM, or its player too",
    "duel": "Whether players choose a side as they join, to fight each other",
}

ZEROES = {"remind": "never", "skip": "never", "game_chat": "off"}
"""What 0 means, where it turns a setting off."""

_TIMERS = {"remind": "How long a turn or a finished round waits for one reminder", "skip": "How long a turn may take"}
"""What a timer means once its minutes are shown in words."""


def how_to_end(settings: Settings) -> str:
    """Return the advice on ending a turn, without a capital or a full stop."""
    if settings.emotes is EmoteMode.ON:
        return "press Write, or post your own emote and press Done"
    return "post your emote and press Done"


def house_rules(settings: Settings, names: Iterable[str] = SETTINGS, book: Rulebook = TERATH) -> list[Line]:
    meanings = MEANINGS | _TIMERS
    if book.enemy_health:
        amount = f"{book.enemy_health:,}" if settings.enemy_health is EnemyHealth.SHOWN else "their own"
        meanings["health"] = f"Health of newly added characters and bystanders; the rulebook gives enemies {amount}"
    values = {name: getattr(settings, name) or ZEROES.get(name, 0) for name in names}
    values |= {name: timer(minutes) for name in _TIMERS if isinstance(minutes := values.get(name), int)}
    return [Line(f"{name}: {value}", f"· {meanings[name]}") for name, value in values.items()]
