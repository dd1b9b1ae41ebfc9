"""A step's messages while they wait to be posted, and detection of those that have already arrived."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from bot.delivery.api import Posted
from bot.delivery.reply import Reply
from bot.rules.core.visibility import Reader
from bot.service.steps import Step
from bot.views import cards, ids, steps
from bot.views.markup import mentions, tappable
from bot.views.posts import Button, Face, Life, Post

log = logging.getLogger(__name__)

PROBE = Post("⏳ Catching up…")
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


def recognise(messages: Iterable[PendingMessage], history: Sequence[Posted]) -> None:
    """Mark which uncertain messages have arrived, given what the bot has posted since the last confirmed one.

    Messages are sent in order. The next one in the history matches if it has the same text or answers the same
    interaction; the latter still holds if an upgrade or Discord has changed the text.
    """
    unclaimed = [message for message in history if message.text != PROBE.text]
    for pending in messages:
        if pending.post is None or pending.arrived:
            continue
        texts, answers = (pending.post.text, stand_in(pending.post).text), pending.interaction or 0
        alike = (m for m in unclaimed if m.text in texts or m.interaction == answers or _is_same_card(pending.post, m))
        if pending.doubted and (found := next(alike, None)):
            pending.arrived, pending.message = True, found.id
            unclaimed = [message for message in unclaimed if message.id > found.id]
        pending.doubted = False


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
