"""Fast restarts of the bot, by forking a process that has already done the imports."""

import multiprocessing
import os
import sys
from pathlib import Path

from tests.support.standin import launch
from tests.support.standin.program import ROOT, Program

_FORKS = "forkserver" in multiprocessing.get_all_start_methods()


class _Child:
    """The part of `Popen`'s interface that `Program` uses."""

    def __init__(self, *arguments: object) -> None:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["bot.cli", "bot.app", "alembic.command", "aiosqlite"])
        self._process = context.Process(target=_run, args=arguments)
        self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate
        self.wait = self._process.join

    @property
    def returncode(self) -> int | None:
        return self._process.exitcode

    def poll(self) -> int | None:
        return self._process.exitcode


def _run(folder: Path, log: Path, environment: dict[str, str], arguments: list[str]) -> None:
    os.chdir(folder)
    sys.path.append(str(ROOT))
    os.environ.update(environment)
    with log.open("ab") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())
    launch.main(arguments)


class Forked(Program):
    """A `Program` that starts by forking, or as an ordinary subprocess where the system cannot fork."""

    def spawn(self, log: Path, environment: dict[str, str], arguments: list[str]) -> None:
        if _FORKS:
            self.process = _Child(self.folder, log, environment, arguments)  # type: ignore[assignment]
        else:
            super().spawn(log, environment, arguments)
