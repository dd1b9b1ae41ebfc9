"""Lines to copy into a game's chat. Players read them, so they are built from the public view."""

from collections.abc import Callable, Sequence

from bot.rules.core.settings import Settings
from bot.rules.view import FightView
from bot.service.steps import SeenStep
from bot.text.chat_names import with_chat_names
from bot.text.game_chat import (
    MOST_TOLD,
    chat_lines,
    condensed,
    opening_entries,
    round_end_entries,
    standing_entries,
    turn_entries,
    unharmed_defenders,
)
from bot.text.registry import ChatEntry, Topic, chat_of, summary_of
from bot.views.posts import Post
from bot.views.steps import split_at_card

_MESSAGE = 2000
_MOST_MESSAGES = 15
_GAP = "\n\n"


def of_step(step: SeenStep, missed: Sequence[SeenStep]) -> list[Post]:
    """Return a step's lines, preceded by those of the `missed` steps that no GM has received."""
    earlier, now = _earlier_and_now(step, missed)
    if not earlier:
        return _posts(_code(now))
    return _posts(["-# Meanwhile", *_code(earlier), *(["-# Now", *_code(now)] if now else [])])


def lines_of_step(step: SeenStep, missed: Sequence[SeenStep]) -> list[str]:
    """Return the lines that `of_step` shows, without headings or Markdown."""
    earlier, now = _earlier_and_now(step, missed)
    return [*earlier, *now]


def of_round(steps: Sequence[SeenStep], missed: Sequence[SeenStep], view: FightView) -> list[Post]:
    """Return the round so far, then health and whose turn it is, and last the lines that no GM has received."""
    mentioned = {entry.health_of for step in steps for entry in _news(step, short=False)}

    def so_far(short: bool) -> list[ChatEntry]:
        named = with_chat_names(view, short=short)
        news = [entry for step in steps for entry in _news(step, short) if entry.topic is Topic.NEWS]
        return condensed([*news, *chat_of(view.scene(), named)])

    def standing(short: bool) -> list[ChatEntry]:
        named = with_chat_names(view, short=short)
        turn = [] if view.ended else [entry for entry in turn_entries(named) if entry.topic is Topic.TURN]
        return condensed([*standing_entries(named, mentioned), *turn])

    whole = _posts(_code([*_lines(so_far, view.settings), *_lines(standing, view.settings)]))
    new = _code(_lines(lambda short: _missed_entries(missed, [], short, has_turn=False), view.settings))
    return [*whole, *_posts(["-# Only what is new since a GM's last step", *new] if new else [])]


def _earlier_and_now(step: SeenStep, missed: Sequence[SeenStep]) -> tuple[list[str], list[str]]:
    now, settings = _entries(step, short=False), step.view.settings
    earlier = _lines(lambda short: _missed_entries(missed, now, short, has_turn=_begins_a_turn(step)), settings)
    return earlier, _lines(lambda short: _entries(step, short) if short else now, settings)


def _lines(entries: Callable[[bool], list[ChatEntry]], settings: Settings) -> list[str]:
    """Return the lines with full names, or with short names if that saves a line."""
    full = list(chat_lines(entries(False), settings))
    return min(full, list(chat_lines(entries(True), settings)), key=len) if len(full) > 1 else full


def _begins_a_turn(step: SeenStep) -> bool:
    return split_at_card(step)[1] is not None


def _missed_entries(
    missed: Sequence[SeenStep], now: list[ChatEntry], short: bool, *, has_turn: bool
) -> list[ChatEntry]:
    """Return the entries of missed steps, without the turns and the health that a later step gives again."""
    healths = {entry.health_of for entry in now if entry.health_of}
    found, room = list[ChatEntry](), MOST_TOLD
    for step in reversed(missed):
        if room < 0:
            return [ChatEntry("(earlier lines are left out)"), *found]
        entries = [entry for entry in _entries(step, short) if entry.health_of not in healths]
        kept = [entry for entry in entries if entry.topic is not Topic.TURN or not has_turn]
        has_turn = has_turn or _begins_a_turn(step)
        healths |= {entry.health_of for entry in entries if entry.health_of}
        found[:0], room = kept, room - sum(len(entry.text) for entry in kept)
    return found


def _news(step: SeenStep, short: bool) -> list[ChatEntry]:
    entries = chat_of(step.events, with_chat_names(step.view, short=short))
    if step.undone is None or step.backstage or not _entries(step.undone, short):
        return entries
    who = "The GM" if step.actor in step.view.gms else step.view.maker
    undone = summary_of(step.undone.events, with_chat_names(step.undone.view, short=short)).removesuffix(".")
    return [ChatEntry(f"{who} undid the last change" + (f": {undone}" if undone else "")), *entries]


def _entries(step: SeenStep, short: bool) -> list[ChatEntry]:
    view, entries = with_chat_names(step.view, short=short), _news(step, short)
    unharmed = unharmed_defenders(step.events, step.changed_health)
    entries = [entry for entry in entries if entry.health_of not in unharmed]
    if step.rolled_round and view.round == 1:
        entries[:0] = opening_entries(view)
    if view.round and not view.ended and _begins_a_turn(step):
        if view.turn is None:
            entries += round_end_entries(view, step.changed_health())
        else:
            entries += turn_entries(view, after_rolls=step.rolled_round)
    return condensed(entries)


def _code(lines: Sequence[str]) -> list[str]:
    """Make each line inline code. A phone copies that alone on a long press, but a code block only with its message."""
    return [f"`{line}`" for line in lines]


def _posts(paragraphs: Sequence[str]) -> list[Post]:
    messages: list[str] = []
    for paragraph in paragraphs:
        if messages and len(joined := f"{messages[-1]}{_GAP}{paragraph}") <= _MESSAGE:
            messages[-1] = joined
        else:
            messages.append(paragraph)
    if len(messages) > _MOST_MESSAGES:
        messages[_MOST_MESSAGES - 2 : -1] = ["-# Too long for a game's chat, so some lines are left out here."]
    return [Post(message) for message in messages]
