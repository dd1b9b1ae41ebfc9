"""In-memory state that is released automatically: locks, caches, timers and background tasks."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

log = logging.getLogger(__name__)

IDLE_SECONDS = 900
V = TypeVar("V")
Work = Callable[[], Coroutine[Any, Any, None]]


class Locks:
    """A lock for each id, which lasts only while someone holds or awaits it."""

    def __init__(self) -> None:
        self._locks = WeakValueDictionary[int, asyncio.Lock]()

    def __getitem__(self, key: int) -> asyncio.Lock:
        return self._locks.get(key) or self._locks.setdefault(key, asyncio.Lock())

    def __len__(self) -> int:
        return len(self._locks)


class Cache(Generic[V]):
    """Values by id. One that goes unused for between one and two idle periods is dropped."""

    def __init__(self) -> None:
        self._fresh: dict[int, V] = {}
        self._ageing: dict[int, V] = {}
        self._sweep: asyncio.TimerHandle | None = None

    def get(self, key: int) -> V | None:
        if key in self._ageing:
            self._fresh[key] = self._ageing.pop(key)
        return self._fresh.get(key)

    def put(self, key: int, value: V) -> V:
        self._ageing.pop(key, None)
        self._fresh[key] = value
        if self._sweep is None:
            self._sweep = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._age)
        return value

    def drop(self, key: int) -> None:
        self._fresh.pop(key, None)
        self._ageing.pop(key, None)

    def clear(self) -> None:
        if self._sweep is not None:
            self._sweep.cancel()
        self._fresh, self._ageing, self._sweep = {}, {}, None

    def __len__(self) -> int:
        return len(self._fresh) + len(self._ageing)

    def _age(self) -> None:
        self._fresh, self._ageing = {}, self._fresh
        self._sweep = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._age) if self._ageing else None


class Tasks:
    """Background tasks, which a shutdown waits for, and one timer for each id."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._timers: dict[int, tuple[asyncio.TimerHandle, Work]] = {}
        self._closing = False

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def later(self, key: int, seconds: float, work: Work) -> None:
        """Start the work after a delay, replacing any timer with the same id."""
        self.cancel(key)
        if not self._closing:
            self._timers[key] = asyncio.get_running_loop().call_later(max(0.0, seconds), self._fire, key), work

    def cancel(self, key: int) -> None:
        if timer := self._timers.pop(key, None):
            timer[0].cancel()

    def hurry(self) -> None:
        """Fire every timer now."""
        for key in list(self._timers):
            self._fire(key)

    async def close(self, patience: float) -> None:
        """Cancel the timers, and give running tasks `patience` seconds to finish."""
        self._closing = True
        for key in list(self._timers):
            self.cancel(key)
        if self._tasks:
            for task in (await asyncio.wait(self._tasks, timeout=patience))[1]:
                task.cancel()

    def __len__(self) -> int:
        return len(self._tasks) + len(self._timers)

    def _fire(self, key: int) -> None:
        timer, work = self._timers.pop(key)
        timer.cancel()
        self.start(work())

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed", exc_info=error)
