"""Lines for a game's chat, as messages to copy from. Players will read them, so they are made from the public view."""

from collections.abc import Iterator, Sequence

from bot.rules.sight import Sight
from bot.service.steps import SeenStep
from bot.text.events import undo_notice
from bot.text.facts import ChatEntry, Topic, chat, summary_of
from bot.text.game_chat import MOST_TOLD, chat_lines, health_entries, latest, packed, trait_entries, turn_entries
from bot.views.posts import Post
from bot.views.steps import split_at_card

_MESSAGE = 2000
_MOST_MESSAGES = 15


def of_step(step: SeenStep, missed: Sequence[SeenStep]) -> list[Post]:
    """A step's lines, after those of the steps that no GM has had lines for."""
    now = _entries(step)
    if not (caught_up := _caught_up(missed, now)):
        return _posts(_blocks(now, step.sight))
    this = ["-# Now", *_blocks(now, step.sight)] if now else []
    return _posts(["-# Meanwhile", *_blocks(caught_up, step.sight), *this])


def of_round(steps: Sequence[SeenStep], missed: Sequence[SeenStep], sight: Sight) -> list[Post]:
    """The round so far with each attack as it stands, then health and who is up, and last what no GM has had."""
    told = [entry for step in steps for entry in _news(step) if entry.topic is Topic.NEWS]
    attacks = [entry for fact in sight.scene() for entry in chat(fact, sight)]
    turn = [entry for entry in turn_entries(sight) if entry.topic is Topic.TURN]
    standing = [ChatEntry("As it stands"), *health_entries(sight), *trait_entries(sight), *turn]
    new = _blocks(_caught_up(missed, []), sight)
    whole = _posts([*_blocks([*told, *attacks], sight), *_blocks(standing, sight)])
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
        yield ChatEntry(
            undo_notice("The GM" if step.actor in step.sight.gms else step.sight.maker, _summary(step)).text
        )
    for event in step.events:
        yield from chat(event, step.sight)


def _summary(undo: SeenStep) -> str:
    return summary_of(undo.undone.events, undo.undone.sight) if undo.undone else ""


def _entries(step: SeenStep) -> list[ChatEntry]:
    turn = [] if split_at_card(step)[1] is None else turn_entries(step.sight)
    return latest([*_news(step), *turn])


def _blocks(entries: Sequence[ChatEntry], sight: Sight) -> list[str]:
    """Each line in a code block, which shows it as it is and is easy to copy."""
    return [f"```\n{line}\n```" for line in chat_lines(entries, sight)]


def _posts(blocks: Sequence[str]) -> list[Post]:
    messages = list(packed(blocks, "\n", _MESSAGE))
    if len(messages) > _MOST_MESSAGES:
        messages[_MOST_MESSAGES - 2 : -1] = ["-# Too long for a game's chat, so some lines are left out here."]
    return [Post(message) for message in messages]
