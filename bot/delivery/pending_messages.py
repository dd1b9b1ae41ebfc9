"""A step's messages while they wait to be posted, and detection of those that have already arrived."""

import logging
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from msgspec import Struct

from bot.delivery.api import Posted
from bot.delivery.reply import Reply
from bot.rules.core.visibility import Reader
from bot.service.steps import Step
from bot.views import cards, emotes, ids, steps
from bot.views.markup import fits, mentions, plain_commands, tappable
from bot.views.posts import Button, Face, Life, Post

log = logging.getLogger(__name__)

PROBE = Post("⏳ Catching up…")
_PLAIN_PARTS, _PLAIN_PER_EMBED = 100, 8
_RENDER_FAILED = Post(tappable("⚠️ Something happened here that I cannot show. Use /status."))


class MessageRole(Struct, frozen=True):
    """How a step affects earlier messages."""

    ends: Life | None = None  # the controls that it makes obsolete
    final: bool = False  # it ends the fight
    card: int | None = None  # the message that it was picked on
    undid: int | None = None
    undid_emote: bool = False
    face: Face | None = None  # of the card, after an undo within its turn


@dataclass(slots=True)
class PendingMessage:
    """One message of a step. A silent step has one without a post, to keep its place in the queue."""

    encounter: int
    number: int
    at: float
    interaction: int | None
    gms: Sequence[int]
    by_gm: bool
    reply: Reply | None
    post: Post | None
    part: int
    last: bool
    doubted: bool = False  # it may be in the channel already
    role: MessageRole = field(default_factory=MessageRole)
    variant: int = 0  # gives a replacement post its own nonce
    arrived: bool = False
    message: int | None = None  # its id, once that is known
    failures: int = 0
    embed_dropped: bool = False  # it arrived without its embed
    joined: Sequence["PendingMessage"] = ()  # the steps' own messages, if this one stands for several

    @property
    def steps(self) -> Sequence["PendingMessage"]:
        return self.joined or [self]

    @property
    def nonce(self) -> str:
        return f"{self.encounter:x}{self.number:06x}{self.part + self.variant:03x}"


def pending_messages_of(step: Step, reply: Reply | None, *, doubted: bool = False) -> list[PendingMessage]:
    posts: Sequence[Post | None]
    shared = (step.encounter.id, step.number, step.at, step.interaction, step.gms, step.actor in step.gms, reply)
    try:
        seen = step.seen_by(Reader.EVERYONE)
        posts, ends = [] if step.drafts else steps.public(seen), steps.ends(seen)
        face = cards.face(seen.view) if step.undone and ends is None else None
        role = MessageRole(ends, step.ended, seen.card, step.undid, bool(step.undone and step.undone.emotes), face)
    except Exception:  # a rendering bug must not block later steps or a restart
        log.exception("Cannot draw step %d of encounter %d", step.number, step.encounter.id)
        posts, role = [_RENDER_FAILED], MessageRole()
    posts = posts or [None]
    last = len(posts) - 1
    return [PendingMessage(*shared, post, part, part == last, doubted, role) for part, post in enumerate(posts)]


def join_results(queue: deque[PendingMessage]) -> None:
    """Replace the results at the front of a queue with one message, so that a burst needs few requests.

    That message has the last one's number, nonce and interaction, so those are confirmed only if all have arrived.
    """
    joined, whole = list[PendingMessage](), None
    for pending in takewhile(_is_plain_result, queue):
        if (longer := _appended(whole, pending) if whole else pending) is None:
            break
        joined.append(pending)
        whole = longer
    if whole and len(joined) > 1:
        for _ in joined:
            queue.popleft()
        queue.appendleft(replace(whole, joined=joined))


def _is_plain_result(pending: PendingMessage) -> bool:
    """Return whether a message is all of its step, is only text and controls, and has not been tried yet."""
    post, role = pending.post, pending.role
    if post is None or post.embed or post.files or post.is_card or role != MessageRole(card=role.card):
        return False
    tried = pending.joined or pending.failures or pending.doubted or pending.arrived
    return pending.reply is not None and pending.part == 0 and pending.last and not tried


def _appended(first: PendingMessage, second: PendingMessage) -> PendingMessage | None:
    """Return both results as one message, or None if they are too long or need different controls."""
    assert first.post is not None and second.post is not None
    one, two = first.post, second.post
    controls = [(post.rows, post.life) for post in (one, two) if any(post.rows)] or [(two.rows, two.life)]
    on_card = two.on_card if one.on_card is not None and first.role == second.role else None
    content = ("\n" if on_card is None else "\n\n").join((one.content, two.content))
    if first.encounter != second.encounter or controls[0] != controls[-1] or not fits(content):
        return None
    pings, (rows, life) = tuple(dict.fromkeys((*one.pings, *two.pings))), controls[0]
    return replace(second, post=Post(content, pings, rows=rows, life=life, on_card=on_card))


def plain_text_of(pending: PendingMessage) -> list[PendingMessage]:
    """Return the messages that make up for a dropped embed. An earlier run may have posted them already."""
    posts = emotes.as_plain_text([pending.post] if pending.post else [])
    like = replace(
        pending, interaction=None, reply=None, arrived=False, message=None, embed_dropped=False, doubted=True
    )
    # The parts keep clear of 0, which marks a step's first message, and of each other's nonces.
    first = _PLAIN_PARTS + pending.part * _PLAIN_PER_EMBED
    return [
        replace(like, post=post, part=first + place, variant=0, last=pending.last and post is posts[-1])
        for place, post in enumerate(posts)
    ]


def recognise(messages: Iterable[PendingMessage], history: Sequence[Posted]) -> None:
    """Mark which uncertain messages have arrived, given what the bot has posted since the last confirmed one.

    Messages are sent in order. The next one in the history matches if it has the same text, perhaps among the lines of
    other results. It also matches if it answers the same interaction, in case an upgrade or Discord changed the text.
    """
    unclaimed = [message for message in history if message.text != PROBE.text]
    previous: PendingMessage | None = None
    for pending in messages:
        if (post := pending.post) is None or pending.arrived:
            continue
        if pending.doubted and (found := next((each for each in unclaimed if _matches(pending, post, each)), None)):
            if previous and previous.message == found.id:
                previous.last = False  # progress must not pass a message before all of its results are confirmed
            pending.arrived, pending.message, previous = True, found.id, pending
            pending.embed_dropped = bool(post.embed) and found.text == plain_commands(post.content)
            rest = _lines_after(post.text, found.text)
            unclaimed = [replace(found, text=rest)] * bool(rest) + [each for each in unclaimed if each.id > found.id]
        pending.doubted = False


def _matches(pending: PendingMessage, post: Post, message: Posted) -> bool:
    if message.text in (post.text, plain_commands(post.content) or None, stand_in(post).text) or _lines_after(
        post.text, message.text
    ):
        return True
    return message.interaction == (pending.interaction or 0) or _is_same_card(post, message)


def _lines_after(start: str, text: str) -> str:
    return text.removeprefix(start).strip() if text.startswith(f"{start}\n") else ""


def _is_same_card(post: Post, message: Posted) -> bool:
    """Return whether the message is this card, possibly with results appended."""
    done = {ids.encode(each.id) for row in post.rows for each in row if isinstance(each.id, ids.Done)}
    same_heading = message.text.partition("\n")[0] == post.text.partition("\n")[0]
    return post.is_card and same_heading and bool(done & message.addresses)


def stand_in(post: Post) -> Post:
    """Return the replacement for a blocked message. It keeps the pings and buttons, so that play can go on."""
    if post.fallback is not None:
        return post.fallback
    rows = [row for row in post.rows if row and all(isinstance(control, Button) for control in row)]
    text = f"{mentions(post.pings[:80])} Discord blocked a message here. Press Status, or use /status."
    return Post(tappable(text.strip()), post.pings, rows=rows)
