"""Lines to copy into a game's chat. Players read them, so they are built from the public view."""

from collections.abc import Iterator, Sequence

from bot.rules.view import FightView
from bot.service.steps import SeenStep
from bot.text.events import undo_notice
from bot.text.game_chat import MOST_TOLD, chat_lines, health_entries, latest, packed, trait_entries, turn_entries
from bot.text.registry import ChatEntry, Topic, chat, summary_of
from bot.views.posts import Post
from bot.views.steps import split_at_card

_MESSAGE = 2000
_MOST_MESSAGES = 15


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


def _earlier_and_now(step: SeenStep, missed: Sequence[SeenStep]) -> tuple[list[str], list[str]]:
    now = _entries(step)
    return list(chat_lines(_missed_entries(missed, now), step.view)), list(chat_lines(now, step.view))


def of_round(steps: Sequence[SeenStep], missed: Sequence[SeenStep], view: FightView) -> list[Post]:
    """Return the round so far, then health and whose turn it is, and last the lines that no GM has received."""
    news = [entry for step in steps for entry in _news(step) if entry.topic is Topic.NEWS]
    attacks = [entry for fact in view.scene() for entry in chat(fact, view)]
    turn = [entry for entry in turn_entries(view) if entry.topic is Topic.TURN]
    standing = [ChatEntry("As it stands"), *health_entries(view), *trait_entries(view), *turn]
    new = _blocks(_missed_entries(missed, []), view)
    whole = _posts([*_blocks([*news, *attacks], view), *_blocks(standing, view)])
    return [*whole, *_posts(["-# Only what is new since a GM's last step", *new] if new else [])]


def _missed_entries(missed: Sequence[SeenStep], now: list[ChatEntry]) -> list[ChatEntry]:
    """Return the entries of missed steps, keeping only the latest announcement of a turn."""
    has_turn = any(entry.topic is Topic.TURN for entry in now)
    found, room = list[ChatEntry](), MOST_TOLD
    for step in reversed(missed):
        if room < 0:
            return [ChatEntry("(earlier lines are left out)"), *found]
        entries = _entries(step)
        news = [ChatEntry(entry.text) for entry in entries if entry.topic is not Topic.TURN or not has_turn]
        has_turn = has_turn or any(entry.topic is Topic.TURN for entry in entries)
        found[:0], room = news, room - sum(len(entry.text) for entry in news)
    return found


def _news(step: SeenStep) -> Iterator[ChatEntry]:
    if step.undone is not None and not step.backstage:
        who = "The GM" if step.actor in step.view.gms else step.view.maker
        yield ChatEntry(undo_notice(who, summary_of(step.undone.events, step.undone.view)).text)
    for event in step.events:
        yield from chat(event, step.view)


def _entries(step: SeenStep) -> list[ChatEntry]:
    turn = [] if split_at_card(step)[1] is None else turn_entries(step.view)
    return latest([*_news(step), *turn])


def _blocks(entries: Sequence[ChatEntry], view: FightView) -> list[str]:
    return _code(list(chat_lines(entries, view)))


def _code(lines: Sequence[str]) -> list[str]:
    """Wrap each line in a code block, which shows it verbatim and is easy to copy."""
    return [f"```\n{line}\n```" for line in lines]


def _posts(blocks: Sequence[str]) -> list[Post]:
    messages = list(packed(blocks, "\n", _MESSAGE))
    if len(messages) > _MOST_MESSAGES:
        messages[_MOST_MESSAGES - 2 : -1] = ["-# Too long for a game's chat, so some lines are left out here."]
    return [Post(message) for message in messages]
