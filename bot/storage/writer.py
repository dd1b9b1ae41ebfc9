"""Group commit: writes that arrive during a commit are stored together in the next."""

import asyncio
import logging
import time
from typing import NamedTuple

from bot.storage.batch import Batch, Database, Write
from bot.storage.errors import StorageError, Unavailable
from bot.storage.records import Progress

log = logging.getLogger(__name__)


class _Queued(NamedTuple):
    write: Write
    answer: asyncio.Future[None]
    since: float


class Writer:
    """Queues writes and commits them in groups. It has a task only while it has work."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._queue: list[_Queued] = []
        self._notes: dict[int, Progress] = {}  # kept until stored
        self._has_work = False  # there is new work; failed notes do not count, or a full disk would cause a busy loop
        self._task: asyncio.Task[None] | None = None
        self.closed = False

    async def write(self, write: Write) -> None:
        """Return once the write is durable. Cancelling the caller does not withdraw it."""
        if self.closed:
            raise Unavailable("The bot is shutting down.")
        answer = asyncio.get_running_loop().create_future()
        self._queue.append(_Queued(write, answer, time.monotonic()))
        self._wake()
        await answer

    def note(self, encounter: int, progress: Progress) -> None:
        """Store an encounter's posting progress with the next batch."""
        if not self.closed:
            self._notes[encounter] = progress.after(self._notes.get(encounter, progress))
            self._wake()

    def unsaved_notes(self) -> dict[int, Progress]:
        """Return the progress notes that are not yet committed."""
        return dict(self._notes)

    async def close(self) -> None:
        """Refuse new writes and finish the waiting ones."""
        self.closed = True
        if self._queue or self._notes:
            self._wake()
        if self._task:
            await asyncio.wait([self._task])

    def _wake(self) -> None:
        self._has_work = True
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain(), name="database writer")

    async def _drain(self) -> None:
        while self._has_work:
            queued, self._queue, self._has_work = self._queue, [], False
            await self._commit(queued, self.unsaved_notes())

    async def _commit(self, queued: list[_Queued], notes: dict[int, Progress]) -> None:
        waited = time.monotonic() - queued[0].since if queued else 0.0
        try:
            refusals = await self._database.commit(Batch([each.write for each in queued], notes, waited))
        except Exception as error:
            for each in queued:
                # Copy the error for each caller, as a shared one would accumulate their tracebacks.
                _answer(each, type(error)(*error.args) if isinstance(error, StorageError) else error)
            if notes:
                log.info("Could not note what was posted. %s", error)
        else:
            self._notes = dict(self._notes.items() - notes.items())
            for each, refusal in zip(queued, refusals, strict=True):
                _answer(each, refusal)


def _answer(queued: _Queued, error: Exception | None) -> None:
    if queued.answer.cancelled():
        return
    if error:
        queued.answer.set_exception(error)
    else:
        queued.answer.set_result(None)
