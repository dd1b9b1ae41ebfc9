"""Lines for a game's chat, as messages to copy from. Players will read them, so they are made from the public view."""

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
    """A step's lines, after those of the steps that no GM has had lines for."""
    now = _entries(step)
    if not (caught_up := _caught_up(missed, now)):
        return _posts(_blocks(now, step.view))
    this = ["-# Now", *_blocks(now, step.view)] if now else []
    return _posts(["-# Meanwhile", *_blocks(caught_up, step.view), *this])


def of_round(steps: Sequence[SeenStep], missed: Sequence[SeenStep], view: FightView) -> list[Post]:
    """The round so far with each attack as it stands, then health and who is up, and last what no GM has had."""
    told = [entry for step in steps for entry in _news(step) if entry.topic is Topic.NEWS]
    attacks = [entry for fact in view.scene() for entry in chat(fact, view)]
    turn = [entry for entry in turn_entries(view) if entry.topic is Topic.TURN]
    standing = [ChatEntry("As it stands"), *health_entries(view), *trait_entries(view), *turn]
    new = _blocks(_caught_up(missed, []), view)
    whole = _posts([*_blocks([*told, *attacks], view), *_blocks(standing, view)])
    return [*whole, *_posts(["-# Only what is new since a GM's last step", *new] if new else [])]


def _caught_up(missed: Sequence[SeenStep], now: list[ChatEntry]) -> list[ChatEntry]:
    """Only the last word on who is up still holds."""
    turned = any(entry.topic is Topic.TURN for entry in now)
    found, room = list[ChatEntry](), MOST_TOLD
    for step in reversed(missed):
        if room < 0:
            return [ChatEntry("(earlier lines are left out)"), *found]
        entries = _entries(step)
        told = [ChatEntry(entry.text) for entry in entries if entry.topic is not Topic.TURN or not turned]
        turned = turned or any(entry.topic is Topic.TURN for entry in entries)
        found[:0], room = told, room - sum(len(entry.text) for entry in told)
    return found


def _news(step: SeenStep) -> Iterator[ChatEntry]:
    if step.undone is not None and not step.backstage:
        yield ChatEntry(undo_notice("The GM" if step.actor in step.view.gms else step.view.maker, _summary(step)).text)
    for event in step.events:
        yield from chat(event, step.view)


def _summary(undo: SeenStep) -> str:
    return summary_of(undo.undone.events, undo.undone.view) if undo.undone else ""


def _entries(step: SeenStep) -> list[ChatEntry]:
    turn = [] if split_at_card(step)[1] is None else turn_entries(step.view)
    return latest([*_news(step), *turn])


def _blocks(entries: Sequence[ChatEntry], view: FightView) -> list[str]:
    """Each line in a code block, which shows it as it is and is easy to copy."""
    return [f"```\n{line}\n```" for line in chat_lines(entries, view)]


def _posts(blocks: Sequence[str]) -> list[Post]:
    messages = list(packed(blocks, "\n", _MESSAGE))
    if len(messages) > _MOST_MESSAGES:
        messages[_MOST_MESSAGES - 2 : -1] = ["-# Too long for a game's chat, so some lines are left out here."]
    return [Post(message) for message in messages]
