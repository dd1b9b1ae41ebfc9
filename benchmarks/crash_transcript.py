"""Compare a channel, line by line, with the results that the crash test expects there."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from benchmarks.crash_fights import CARD, EMOTE, OPENING
from bot.delivery.pending_messages import PROBE
from tests.support.standin.records import Channel, Message


class CheckFailed(Exception):
    """The bot lost, doubled or reordered a step, or showed a plan too soon."""


@dataclass(frozen=True)
class Result:
    """One line that must appear exactly once."""

    words: str
    order_free: bool = False  # it may change places with neighbours that are order-free too


@dataclass(eq=False)
class Transcript:
    """Reads the latest fight's messages afresh each time, since an edit can add or remove a result."""

    channel: Channel
    expected: list[Result] = field(default_factory=list)  # from the latest fight's first message on
    shown: list[tuple[Result, Message]] = field(default_factory=list)  # at the last reading
    boards: dict[int, Message] = field(default_factory=dict)  # by the fight's number
    stale_cards: int = 0  # of ended fights, left with their buttons
    _first: int = 0  # the id of the oldest message that is still read
    _earlier: set[str] = field(default_factory=set)  # the words of the fight before

    @property
    def cards(self) -> list[Message]:
        """The latest fight's cards, oldest first."""
        opening = self._opening()
        return _cards((result, message) for result, message in self.shown if message.id >= opening)

    def missing(self, unconfirmed: Sequence[Result] = ()) -> list[Result]:
        """Return the results that are yet to appear. Raise CheckFailed if the channel shows anything out of place.

        `unconfirmed` holds the results of steps that were sent, and are not yet known to be stored.
        """
        due, self.shown = [*self.expected, *unconfirmed], []
        known = self._earlier | {result.words for result in due}
        for message in self._posts():
            before = len(self.shown)
            for line in message.text.replace("**", "").splitlines():
                candidates = list(takewhile(lambda result: result.order_free, due)) or due[:1]
                if result := next((result for result in candidates if result.words in line), None):
                    due.remove(result)
                    self.shown.append((result, message))
                elif EMOTE.search(line) or any(words in line for words in known):
                    raise self._misplaced(line, due)
            if len(self.shown) == before:
                raise self._misplaced(message.text, due)
        return due

    def forget_ended_fights(self) -> None:
        """Stop reading the messages before the latest fight's, so that a long run does not slow down."""
        self.missing()
        self._first = self._opening()
        if ended := [(result, message) for result, message in self.shown if message.id < self._first]:
            self.stale_cards += with_controls(_cards(ended))
            self._earlier = {result.words for result, _ in ended}
            for result, _ in ended:
                self.expected.remove(result)
            del self.shown[: len(ended)]

    def _opening(self) -> int:
        """Return the id of the latest fight's first message."""
        return max((message.id for result, message in self.shown if OPENING.match(result.words)), default=self._first)

    def _posts(self) -> Iterator[Message]:
        """Yield the public messages in order, except the boards, which are checked here."""
        recent = takewhile(lambda message: message.id >= self._first, reversed(self.channel.messages.values()))
        for message in reversed([message for message in recent if not (message.private or message.thinking)]):
            if _is_board(message):
                number = int(message.text.split("Bout ")[1].split("*")[0])
                require(self.boards.setdefault(number, message) is message, f"Board {number} was posted twice.")
                require(not EMOTE.search(message.text), "The board shows an emote.")
            elif message.text != PROBE.text:  # the bot's test of whether an outage is over
                yield message

    def _misplaced(self, text: str, due: list[Result]) -> CheckFailed:
        seen = self._earlier | {result.words for result, _ in self.shown}
        if any(words in text for words in seen - {result.words for result in due}):
            return CheckFailed(f"In channel {self.channel.id}, {text!r} was posted twice.")
        wanted = repr(due[0].words) if due else "nothing"
        return CheckFailed(f"In channel {self.channel.id}, {text!r} came when {wanted} was due.")


def with_controls(cards: Iterable[Message]) -> int:
    return sum(bool(card.data["components"]) for card in cards)


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise CheckFailed(problem)


def _cards(shown: Iterable[tuple[Result, Message]]) -> list[Message]:
    return list(dict.fromkeys(message for result, message in shown if CARD.match(result.words)))


def _is_board(message: Message) -> bool:
    """Return whether this is a board. An emote may also have only an embed, but that has an author."""
    return not message.data["content"] and not any("author" in embed for embed in message.data["embeds"])
