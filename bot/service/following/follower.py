"""Starting and stopping, and playing what is new in the chat log.

The position in the log is stored in the transaction of each emote, so a restart neither loses nor repeats one.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from bot.rules.core.errors import Refusal
from bot.rules.core.events import Resumed
from bot.rules.core.state import Combatant, Fight
from bot.rules.moves import game_emotes as moves
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.rules.parsing.names import fold
from bot.service.fights import Fights
from bot.service.following import chat_log, emote_text, game_emotes
from bot.service.following.chat_log import ChatLine
from bot.service.following.game_emotes import GameEmote
from bot.service.moderation import require_may_write
from bot.service.steps import Caller, Step
from bot.storage.codec import FollowState, decode_follow_state, encode
from bot.storage.emotes import Rewrite
from bot.storage.records import FollowRow

_OUTDATED = ""  # in place of the parts of an emote that was begun in an earlier round


def _unreadable(path: Path, error: OSError) -> Refusal:
    if isinstance(error, FileNotFoundError):
        return Refusal("chat_log_missing", path=str(path))
    return Refusal("chat_log_unreadable", path=str(path), reason=error.strerror or "unknown error")


def _is_followable(step: Step | None, row: FollowRow) -> bool:
    return step is not None and step.encounter.id == row.encounter and not step.ended and row.member in step.gms


def _may_be_emote(line: ChatLine) -> bool:
    if line.channel == chat_log.SAY:
        return bool(emote_text.prose_and_tags(line.text)[1])
    return line.channel == chat_log.EMOTE


class Follower:
    """Follows one fight at a time. Its methods must not run concurrently."""

    def __init__(self, fights: Fights, path: Path) -> None:
        self._fights, self._store, self._path = fights, fights.store, path
        self.row: FollowRow | None = None  # of the fight that is followed
        self._unreadable = False
        self._namesakes: set[int] = set()  # characters that the GM has been asked to give a whole name

    async def load(self) -> None:
        """Read which fight is followed. Stop if it has ended, has lost that GM, or used another file."""
        self.row = row = await self._store.following()
        if row is not None:
            same_file = decode_follow_state(row.state).path == str(self._path)
            if not (same_file and _is_followable(await self._fights.latest(row.channel), row)):
                await self.stop()

    async def start(self, caller: Caller) -> None:
        current = await self._fights.current_as_gm(caller, "follow_game", still_open=True)
        if current.rules.planning is None:
            raise Refusal("other_rules", rules=current.fight.rules)
        require_may_write(caller)
        await self.load()
        if self.row is not None:
            here = self.row.encounter == current.encounter.id
            raise Refusal("following_already") if here else Refusal("following_another")
        try:
            position = await asyncio.to_thread(chat_log.end_of, self._path)
        except OSError as error:
            raise Refusal("follow_not_started", reason=_unreadable(self._path, error)) from None
        await caller.require_awaited()
        state = encode(FollowState(str(self._path), position))
        row = FollowRow(current.encounter.id, caller.guild, caller.channel, caller.member, caller.name, state)
        await self._store.set_following(row)
        self.row, self._unreadable, self._namesakes = row, False, set()

    async def stop(self) -> None:
        await self._store.set_following(None)
        self.row = None

    async def poll(self, is_pasted: Callable[[str], bool]) -> AsyncIterator[Step]:
        """Yield the steps that the log's new lines make. `is_pasted` sees every line, and picks out the bot's own."""
        await self.load()
        if (row := self.row) is None:
            return
        async for step in self._advance(row, emote_arrived=False):  # a GM may have passed over those who wait
            yield step
        state = stored = decode_follow_state(row.state)
        try:
            lines, end = await asyncio.to_thread(chat_log.read, self._path, state.position)
        except OSError as error:
            if not self._unreadable:
                self._fights.warn(row.member, [Refusal("follow_interrupted", reason=_unreadable(self._path, error))])
            self._unreadable = True
            return
        self._unreadable = False
        lines = [line for line in lines if not is_pasted(line.text) and _may_be_emote(line)]
        may_write = bool(lines) and await self._fights.may_still_write(row.guild, row.channel, row.member)
        for line in lines:
            state, received = await self._receive(row, state, line, may_write=may_write)
            if received is not None:
                yield received
                async for step in self._advance(row, emote_arrived=True):
                    yield step
        if (state := structs.replace(state, position=end)) != stored:
            await self._store.emotes.rewrite(Rewrite(following=replace(row, state=encode(state))))

    async def roll(self, token: int) -> Step | None:
        """Roll the next round for the GM, unless the fight has moved on since the pause with this token."""
        if (row := self.row) is None:
            return None
        async with self._fights.locked(row.channel) as current:
            if current is None or not _is_followable(current, row):
                return None
            try:
                rolled = self._fights.played_for(current, row.member, row.name, RollRound(token=token))
                return await self._fights.commit(current, rolled)
            except Refusal as refusal:
                self._fights.warn(row.member, [refusal])
                return None

    async def _receive(
        self, row: FollowRow, state: FollowState, line: ChatLine, *, may_write: bool
    ) -> tuple[FollowState, Step | None]:
        """Take in a line. Nothing is posted for a GM who may no longer write in the channel, but tags still play."""
        async with self._fights.locked(row.channel) as current:
            if current is None or not (_is_followable(current, row) and current.fight.round):
                return state, None
            state, emote = self._finished_emote(row, current.fight, state, line)
            if emote is None:
                return state, None
            emote = emote if may_write else replace(emote, text="")
            row = replace(row, state=encode(structs.replace(state, position=line.end)))
            try:
                return state, await game_emotes.receive(self._fights, current, row, emote)
            except Refusal as refusal:
                self._fights.warn(row.member, [refusal])
                return state, None

    def _finished_emote(
        self, row: FollowRow, fight: Fight, state: FollowState, line: ChatLine
    ) -> tuple[FollowState, GameEmote | None]:
        """Add a line to its character's parts, and return their emote if that finishes it."""
        part, more_follows = emote_text.part_of(line.text)
        if not part or (character := self._speaker(row, fight, line.name)) is None:
            return state, None
        more_follows &= line.channel == chat_log.EMOTE  # the rest of a say line has no tag, and is not read
        parts = dict(state.parts) if state.round == fight.round else dict.fromkeys(state.parts, _OUTDATED)
        outdated, earlier = parts.get(character.id) == _OUTDATED, parts.pop(character.id, "")
        text = _OUTDATED if outdated else emote_text.joined(earlier, part)
        parts |= {character.id: text} if more_follows else {}
        state = structs.replace(state, round=fight.round, parts=parts)
        if outdated:
            self._fights.warn(row.member, [] if more_follows else [Refusal("emote_spans_rounds", who=character.name)])
            return state, None
        emote = GameEmote(character, *emote_text.prose_and_tags(text), line.channel == chat_log.SAY and not earlier)
        return state, None if more_follows else emote

    def _speaker(self, row: FollowRow, fight: Fight, name: str) -> Combatant | None:
        """Return the unowned character with this whole name. A first name is not enough, as a stranger may share it."""
        unowned = {fold(each.name): each for each in fight.party() if each.owner is None}
        if fold(name) in unowned:
            return unowned[fold(name)]
        if (namesake := unowned.get(fold(name.partition(" ")[0]))) and namesake.id not in self._namesakes:
            self._namesakes.add(namesake.id)
            self._fights.warn(row.member, [Refusal("namesake_in_game", who=namesake.name)])
        return None

    async def _advance(self, row: FollowRow, *, emote_arrived: bool) -> AsyncIterator[Step]:
        """Play the emotes whose turn has come or passed. A new emote also shows that the enemies' turn is over."""
        while True:
            async with self._fights.locked(row.channel) as current:
                if current is None or not _is_followable(current, row):
                    return
                waiting = game_emotes.waiting(current)
                emote_arrived |= any(isinstance(event, Resumed) for event in current.report.events)
                try:
                    if due := next((each for each in waiting if moves.is_due(current.fight, each.plan)), None):
                        step = await self._fights.play_game_emote(current, due)
                    elif emote_arrived and moves.players_have_begun(current.fight, [each.plan for each in waiting]):
                        ended = self._fights.played_for(current, row.member, row.name, EndTurn())
                        step = await self._fights.commit(current, ended)
                    else:
                        return
                except Refusal as refusal:  # the fight has reached a size limit
                    self._fights.warn(row.member, [refusal] if emote_arrived else [])
                    return
            yield step
