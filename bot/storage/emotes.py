"""Members' own texts: drafts, which may hold a plan, and emotes. They are outside the state, so undo keeps them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import and_, bindparam, delete, insert, select, update

from bot.storage.base_store import TableAccess
from bot.storage.batch import Statement
from bot.storage.records import ROUND_REST, ROUND_TEXT, SET_ASIDE, DraftRow, EmoteRow, FollowRow
from bot.storage.tables import drafts, emotes, encounters, followed_fights

MOST_KEPT = 25  # drafts of one member on one server, besides the plans and round lines of open fights

_theirs = and_(drafts.c.channel == bindparam("channel"), drafts.c.member == bindparam("member"))
_this_emote = and_(emotes.c.encounter == bindparam("which"), emotes.c.number == bindparam("step"))
_open = select(encounters.c.id).where(encounters.c.guild == bindparam("guild"), ~encounters.c.ended)
_of_a_round = (drafts.c.who == ROUND_TEXT) | (drafts.c.who == ROUND_REST)
_spare = and_(
    drafts.c.guild == bindparam("guild"),
    drafts.c.member == bindparam("member"),
    (drafts.c.plan.is_(None) & ~_of_a_round) | drafts.c.encounter.not_in(_open),
)
_set_aside = drafts.c.who == SET_ASIDE
_latest = select(drafts.c.token).where(_spare).order_by(_set_aside, drafts.c.token.desc()).limit(MOST_KEPT)

_ADD_DRAFT, _ADD_EMOTE = insert(drafts), insert(emotes)
_DROP_DRAFT = delete(drafts).where(_theirs, drafts.c.token == bindparam("token"))
_PRUNE = delete(drafts).where(_spare, drafts.c.token.not_in(_latest.correlate(None)))
_DRAFTS = select(drafts).where(_theirs).order_by(drafts.c.token.desc())
_plans = select(drafts).where(drafts.c.plan.is_not(None))
_PLANS = _plans.filter_by(channel=bindparam("channel"), encounter=bindparam("which"))
_CHANGE_EMOTE = update(emotes).where(_this_emote)
_CHANGE_FOLLOWED = update(followed_fights).filter_by(encounter=bindparam("which"))
_EMOTE = select(emotes).where(_this_emote)


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Changes to drafts and emotes, made in one transaction, with or without a step."""

    dropped: Sequence[DraftRow] = ()
    added: Sequence[DraftRow] = ()
    emote: EmoteRow | None = None
    reworded: EmoteRow | None = None  # with its new text
    following: FollowRow | None = None  # with the position in the chat log that these changes come from

    @property
    def changes(self) -> list[Statement]:
        keys = ({"channel": r.channel, "member": r.member, "token": r.token} for r in (*self.dropped, *self.added))
        reworded = [self.reworded] if self.reworded else []
        followed = [self.following] if self.following else []
        return [
            *(Statement(_DROP_DRAFT, key) for key in keys),
            *(Statement(_ADD_DRAFT, asdict(row)) for row in self.added),
            *(Statement(_PRUNE, {"guild": row.guild, "member": row.member}) for row in self.added),
            *([Statement(_ADD_EMOTE, asdict(self.emote))] if self.emote else []),
            *(Statement(_CHANGE_EMOTE, {"which": r.encounter, "step": r.number, "text": r.text}) for r in reworded),
            *(Statement(_CHANGE_FOLLOWED, {"which": r.encounter, "state": r.state}) for r in followed),
        ]


class EmoteStore(TableAccess):
    """Access to the drafts and emotes tables."""

    async def rewrite(self, rewrite: Rewrite) -> None:
        await self._write(*rewrite.changes)

    async def drafts(self, channel: int, member: int) -> list[DraftRow]:
        """Return the member's drafts in the channel, latest first."""
        return await self._all(DraftRow, _DRAFTS, channel=channel, member=member)

    async def round_texts(self, channel: int) -> list[DraftRow]:
        return await self._all(DraftRow, select(drafts).filter_by(channel=channel).where(_of_a_round))

    async def plans(self, channel: int, encounter: int) -> list[DraftRow]:
        return await self._all(DraftRow, _PLANS, channel=channel, which=encounter)

    async def emote(self, encounter: int, number: int) -> EmoteRow | None:
        return await self._first(EmoteRow, _EMOTE, which=encounter, step=number)

    async def emote_at(self, channel: int, message: int) -> EmoteRow | None:
        """Return the emote that this message shows, unless it has been undone or removed."""
        shown_there = emotes.c.messages.contains(str(message)) | (emotes.c.source == message)
        query = select(emotes).where(shown_there, emotes.c.text != "").join(encounters)
        rows = await self._all(EmoteRow, query.where(encounters.c.channel == channel))
        return next((row for row in rows if message in (row.source, *row.message_ids)), None)

    async def emotes(self, encounter: int) -> list[EmoteRow]:
        """Return all of a fight's emotes in order, including undone and removed ones."""
        return await self._all(EmoteRow, select(emotes).filter_by(encounter=encounter).order_by(emotes.c.number))

    async def recent_emotes(self, encounter: int, member: int | None) -> list[EmoteRow]:
        """Return the latest 25 emotes that have not been removed, of one member or of all."""
        query = select(emotes).filter_by(encounter=encounter).where(emotes.c.text != "")
        if member is not None:
            query = query.filter_by(member=member)
        return await self._all(EmoteRow, query.order_by(emotes.c.number.desc()).limit(25))

    async def set_messages(self, encounter: int, number: int, messages: Sequence[int]) -> None:
        values = {"which": encounter, "step": number, "messages": " ".join(map(str, messages))}
        await self._write(Statement(_CHANGE_EMOTE, values))
