"""Lines for a game's chat, as messages to copy from. Players will read them, so they are made from the public view."""

from collections.abc import Iterable

from bot.rules.core.facts import Fact
from bot.rules.sight import Sight
from bot.service.steps import SeenStep
from bot.text.facts import ChatEntry, chat
from bot.text.game_chat import chat_lines, packed
from bot.views.posts import Post
from bot.views.steps import split_at_card

_MESSAGE = 2000


def of_step(step: SeenStep) -> list[Post]:
    """When a GM makes a step, or when anyone's starts the enemies' turn."""
    events = step.events if step.actor in step.sight.gms else split_at_card(step)[1] or []
    return _pasteable(_entries(events, step.sight), step.sight)


def of_round(rolled: SeenStep, sight: Sight) -> list[Post]:
    """The roll list, with the attacks as they stand. Who fell as the round began may be up again, so is left out."""
    return _pasteable([*_entries(split_at_card(rolled)[0], rolled.sight), *_entries(sight.scene(), sight)], sight)


def _entries(facts: Iterable[Fact], sight: Sight) -> list[ChatEntry]:
    return [entry for fact in facts for entry in chat(fact, sight)]


def _pasteable(entries: list[ChatEntry], sight: Sight) -> list[Post]:
    """Each line in a code block, which shows it as it is and is easy to copy."""
    blocks = (f"```\n{line}\n```" for line in chat_lines(entries, sight))
    return [Post(message) for message in packed(blocks, "\n", _MESSAGE)]
