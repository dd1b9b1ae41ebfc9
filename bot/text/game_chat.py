"""Plain lines for the GM to paste into a game's chat, from which a reader can follow the whole fight."""

import re
import textwrap
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice

from bot.rules.core import limits
from bot.rules.core.facts import CombatantView
from bot.rules.core.state import Side
from bot.rules.view import FightView
from bot.text.combatants import gauge, name_of, traits, turn_name
from bot.text.registry import ChatEntry, Topic, chat_badge, chat_of, lines_of

MOST_TOLD = 20_000  # characters at a time
_ENDING = 2_000
_BREAK = " | "
_SHORTEST_NAME = 10
_HEARTS = re.compile("(?=[♥♡])(♥*)♡*")
_SIGNS = str.maketrans({"→": ">", "−": "-", "–": "-", "—": "-", "…": "...", "×": "x", "`": "'"})
_QUOTES = str.maketrans(dict.fromkeys("‘’", "'") | dict.fromkeys("“”„«»", '"'))


def turn_entries(view: FightView) -> list[ChatEntry]:
    """Return whose turn it is and who is next, or between rounds everyone's health and points."""
    if view.ended or not view.round:
        return []
    if view.turn is None:
        unused = lines_of(view.unused_options(), view)
        reminders = (ChatEntry(f"{line.head} {line.detail}", topic=Topic.TURN) for line in unused)
        return [ChatEntry(f"Round {view.round} is over"), *health_entries(view), *reminders]
    ahead = [turn_name(view, slot) for slot, _ in islice(view.upcoming(), 1)]
    if view.turn is Side.ENEMIES:
        up = ["Up: the enemies"]
    else:
        first, *others = (with_badges(view, holder, turn=True) for holder in view.holders())
        up = [f"Up{', in any order' if view.turn is Side.PLAYERS else ''}: {first}", *others]
    following = f"Next: {ahead[0] if ahead else 'the end of the round'}"
    return [*chat_of(view.briefing(), view), *(ChatEntry(text, topic=Topic.TURN) for text in (*up, following))]


def health_entries(view: FightView) -> list[ChatEntry]:
    return [ChatEntry(with_badges(view, combatant, turn=False)) for combatant in view.roster()]


def trait_entries(view: FightView) -> list[ChatEntry]:
    return [ChatEntry(f"{name_of(each)}: {', '.join(known)}") for each in view.roster() if (known := traits(each))]


def with_badges(view: FightView, combatant: CombatantView, *, turn: bool) -> str:
    badges = (chat_badge(fact, view, turn) for fact in view.badges(combatant.id))
    parts = [f"{name_of(combatant)} {gauge(combatant.health_view)}", *badges, "away" if combatant.away else ""]
    return ", ".join(filter(None, parts))


def latest(entries: Iterable[ChatEntry]) -> list[ChatEntry]:
    """Keep only the last entry about each attack, which is listed when it is rolled and again when it lands."""
    return list({-entry.attack if entry.attack else place: entry for place, entry in enumerate(entries)}.values())


def chat_lines(entries: Iterable[ChatEntry], view: FightView) -> Iterator[str]:
    """Pack the entries into as few lines as the length setting allows."""
    names, longest = sorted(map(name_of, view.roster()), key=len, reverse=True), view.settings.game_chat
    with_hearts = [name for name in names if _HEARTS.search(name)]
    long_names = [plain for name in names if len(plain := _plain(name)) > _SHORTEST_NAME]
    texts = _truncated([entry.text for entry in latest(entries)])
    parts = (part for text in texts for part in _fitted(_plain(text, with_hearts), long_names, longest))
    return packed(parts, _BREAK, longest)


def _truncated(texts: list[str]) -> list[str]:
    """Keep only the beginning and the end of a text that is too long to paste."""
    totals = list(accumulate(map(len, texts)))
    if not totals or totals[-1] <= MOST_TOLD:
        return texts
    first, last = bisect(totals, MOST_TOLD - _ENDING), bisect(totals, totals[-1] - _ENDING) + 1
    return [*texts[:first], f"({last - first} entries are left out)", *texts[last:]]


def packed(parts: Iterable[str], between: str, longest: int) -> Iterator[str]:
    line = ""
    for part in parts:
        if line and len(line) + len(between) + len(part) > longest:
            yield line
            line = ""
        line = f"{line}{between}{part}" if line else part
    if line:
        yield line


def _plain(text: str, with_hearts: Iterable[str] = ()) -> str:
    """Reduce the text to letters, digits and ASCII signs. Hearts become numbers, except in the names `with_hearts`."""
    for name in with_hearts:
        if name in text:
            text = text.replace(name, _HEARTS.sub("", name))
    text = _HEARTS.sub(lambda hearts: f"{len(hearts[1])}/{len(hearts[0])}", text)
    text = text.replace(" · ", ", ").translate(_SIGNS).translate(_QUOTES)
    kept = (c for c in text if c.isascii() or (unicodedata.category(c)[0] in "LMN" and not "\ufe00" <= c <= "\ufe0f"))
    return " ".join("".join(kept).split())


def _fitted(entry: str, names: list[str], longest: int) -> list[str]:
    """Fit an entry to the line by shortening its names, keeping any group number, or else by wrapping it."""
    parts = [entry] if len(entry) <= longest else _shortened(entry, names, longest) or textwrap.wrap(entry, longest)
    return [part.lstrip("/") for part in parts]  # a game would take that for a command


def _shortened(entry: str, names: list[str], longest: int) -> list[str]:
    named = [name for name in names if name in entry]
    if not named or len(_with_names_cut(entry, named, _SHORTEST_NAME)) > longest:
        return []
    rooms = range(min(limits.NAME, max(map(len, named))), _SHORTEST_NAME - 1, -1)
    return [next(short for room in rooms if len(short := _with_names_cut(entry, named, room)) <= longest)]


def _with_names_cut(entry: str, names: list[str], room: int) -> str:
    for name in names:
        if len(name) > room:
            entry = entry.replace(name, f"{name[: room - 4]}~{name[-3:]}")
    return entry
