"""Emotes: opening the form, posting, keeping a refused text, editing and removing."""

from dataclasses import dataclass, replace

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import NOBODY
from bot.rules.core.visibility import Reader
from bot.rules.moves.emotes import CanPlan, PostEmote, ends_turn
from bot.rules.moves.planning import may_plan
from bot.rules.view import FightView
from bot.service import drafts, plans
from bot.service.drafts import Written
from bot.service.fights import Fights
from bot.service.moderation import require_may_write
from bot.service.plans import PlanPanel
from bot.service.portraits import portrayed
from bot.service.steps import Caller, SeenStep, Step, step_from
from bot.storage.emotes import Rewrite
from bot.storage.errors import Repeated
from bot.storage.records import DraftRow, EmoteRow

MOST_SPEAKERS = 24  # the GM is the menu's 25th choice


@dataclass(frozen=True, slots=True)
class Page:
    """The contents of the emote form."""

    view: FightView
    who: int  # NOBODY for narration
    token: int  # of the turn that narration ends; 0 if none
    ends_turn: bool
    draft: Written | None
    speakers: dict[int, bool]  # in narration: the enemies and bystanders, each with whether it would end the turn


@dataclass(frozen=True, slots=True)
class PostedEmote:
    """A posted emote, and whether the member wrote it."""

    step: SeenStep
    row: EmoteRow
    theirs: bool


class Emotes:
    def __init__(self, fights: Fights) -> None:
        self._fights, self._store, self._texts = fights, fights.store, fights.store.emotes

    async def opening(self, caller: Caller, *, narrating: bool, who: int | None = None) -> Page | PlanPanel:
        """Return the form, or the plan panel if the player's turn is still to come or they have an action to choose.

        It is for `who` if that is one of the member's own characters.
        """
        kept, current = await self._texts.drafts(caller.channel, caller.member), await self._fights.current(caller)
        require_may_write(caller)
        own = who if any(each.id == who for each in current.fight.owned_by(caller.member)) else None
        move = PostEmote(0, NOBODY, token=0) if narrating else PostEmote(0, own)
        try:
            after = self._fights.played(current, caller, move)
        except CanPlan:
            return await current.previewing(lambda: plans.outlook(current, caller, own, kept))
        who = after.voice or NOBODY
        if who and current.rules.planning and may_plan(current.fight, caller.member, current.fight.get(who)):
            outlook = await current.previewing(lambda: plans.outlook(current, caller, who, kept))
            if outlook.options and (outlook.plan or outlook.idle.stake.works):
                return outlook
        view, ends = current.view(Reader.EVERYONE), after.fight.clock != current.fight.clock
        ends = ends or after.fight.done != current.fight.done
        speakers = _speakers(current) if who == NOBODY else {}
        return Page(view, who, view.token if ends else 0, ends, drafts.offered(kept, current, who), speakers)

    async def write(self, caller: Caller, move: PostEmote, written: Written) -> Step:
        async with self._fights.changing(caller) as current:
            drafts.require_postable(caller, written.text)
            if written.message and written.message < current.encounter.id:
                raise Refusal("message_before_fight")
            if written.message and await self._texts.emote_at(caller.channel, written.message):
                raise Refusal("message_used")
            spent = drafts.spent(await self._texts.drafts(caller.channel, caller.member), written)
            # The emote takes the place of its character's plan too, or an undo would bring that back to play.
            own = [s for s in current.scripts if (s.plan.member, s.plan.round) == (caller.member, current.fight.round)]
            voice = self._fights.played(current, caller, move).voice if own else None
            unplayed = [script.row for script in own if script.plan.who == voice and script.row not in spent]
            gone, kept = [*spent, *unplayed], drafts.set_aside(spent, written.text)
            kept += (replace(row, plan=None) for row in unplayed if row.text not in ("", written.text))
            step = self._fights.played(current, caller, move, tuple(s for s in current.scripts if s.row not in gone))
            step = drafts.with_words(step, drafts.row_for(caller, written.text), Rewrite(gone, kept), written.message)
            return await self._fights.commit(current, step, caller.meanwhile)

    async def update_from(self, caller: Caller, message: int, text: str) -> bool:
        """If the member's message is an emote already and they have edited it, store its new text and return True."""
        row = await self._texts.emote_at(caller.channel, message)
        if row is None or row.text == text:
            return False
        drafts.require_postable(caller, text)
        await self.reword(replace(caller, encounter=row.encounter), row.number, text)
        return True

    async def kept_text(self, caller: Caller, token: int) -> str:
        """Return the text that was kept in the interaction with this id."""
        for row in await self._texts.drafts(caller.channel, caller.member):
            if row.token == token:
                return row.text
        raise Refusal("message_forgotten")

    async def keep(self, caller: Caller, written: Written) -> None:
        """Keep a refused text as a draft, replacing the draft that its form opened with.

        A repeated interaction may be refused the second time, and its text must not then replace its own plan.
        """
        if await self._store.has_stored(caller.interaction):
            raise Repeated("That interaction has already been stored.")
        spent = drafts.spent(await self._texts.drafts(caller.channel, caller.member), written)
        gone = [row for row in spent if row.plan is None]
        kept = [*drafts.set_aside(gone, written.text), drafts.row_for(caller, written.text)]
        await self._texts.rewrite(Rewrite(gone, kept))

    async def unposted(self, caller: Caller) -> list[str]:
        """Return the member's drafts in this channel, latest first."""
        return list(dict.fromkeys(r.text for r in await self._texts.drafts(caller.channel, caller.member) if r.text))

    async def give_back(self, encounter: int, number: int) -> None:
        """Turn an emote that Discord rejected into a draft, which also removes it from the story."""
        row, where = await self._texts.emote(encounter, number), await self._store.encounter(encounter)
        if row and row.text and where:
            kept = DraftRow(where.channel, row.member, encounter + number, where.guild, encounter, 0, "", row.text)
            await self._texts.rewrite(Rewrite(added=[kept], reworded=replace(row, text="")))

    async def recent(self, caller: Caller) -> list[PostedEmote]:
        """Return the fight's latest emotes that the member may edit or remove."""
        return [await self._posted(caller, row) for row in await self._recent_rows(caller)]

    async def has_recent(self, caller: Caller) -> bool:
        return bool(await self._recent_rows(caller))

    async def _recent_rows(self, caller: Caller) -> list[EmoteRow]:
        current = await self._fights.current(caller)
        everyones = caller.moderator or caller.member in current.gms
        return await self._texts.recent_emotes(current.encounter.id, None if everyones else caller.member)

    async def at_message(self, caller: Caller, message: int) -> PostedEmote:
        return await self._posted(caller, await self._texts.emote_at(caller.channel, message))

    async def posted(self, caller: Caller, number: int) -> PostedEmote:
        return await self._posted(caller, await self._texts.emote(caller.encounter or 0, number), with_portrait=True)

    async def to_mend(self, caller: Caller, number: int, text: str | None = None) -> PostedEmote:
        """Check that the member may edit the emote. Pass no text to check before opening the form."""
        emote = await self.posted(caller, number)
        if not emote.theirs:
            raise Refusal("mend_not_yours")
        if text is None:
            require_may_write(caller)
        else:
            drafts.require_postable(caller, text)
        return emote

    async def reword(self, caller: Caller, number: int, text: str) -> None:
        """Replace an emote's text. An empty text removes it."""
        async with self._fights.locks[caller.channel]:
            row = await self._texts.emote(caller.encounter or 0, number)
            if row is None or not row.text:
                raise Refusal("no_such_emote")
            await self._texts.rewrite(Rewrite(reworded=replace(row, text=text)))

    async def _posted(self, caller: Caller, row: EmoteRow | None, *, with_portrait: bool = False) -> PostedEmote:
        encounter = row and await self._store.encounter(row.encounter)
        stored = row and await self._store.step(row.encounter, row.number)
        if not (row and row.text and encounter and stored) or encounter.channel != caller.channel:
            raise Refusal("no_such_emote")
        step, latest = step_from(encounter, stored), await self._fights.latest(caller.channel)
        gms = latest.gms if latest and latest.encounter.id == encounter.id else step.gms
        if not (row.member == caller.member or caller.moderator or caller.member in gms):
            raise Refusal("emote_not_yours")
        step = replace(step, words=row.text)
        step = await portrayed(self._store, step) if with_portrait else step
        return PostedEmote(step.seen_by(Reader.EVERYONE), row, row.member == caller.member)


def _speakers(current: Step) -> dict[int, bool]:
    """Return the visible enemies and bystanders: first any whose turn it is, then those who are standing."""
    fight = current.fight
    found = [each for each in fight.in_play() if not each.is_character]
    found.sort(key=lambda each: (each.id != fight.turn, not each.health, not each.bystander))
    return {each.id: ends_turn(fight, each.id) for each in found[:MOST_SPEAKERS]}
