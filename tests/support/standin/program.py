"""The real program, as a subprocess that talks to the stand-in."""

import asyncio
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from tests.support.standin import launch, payloads
from tests.support.standin.server import StandIn, until

ROOT = Path(__file__).resolve().parents[3]
FLOOR = "benchmarks.baseline_bot"


@dataclass(eq=False)
class Program:
    """Runs in a folder of its own, which holds its config, database and log. It can be started again."""

    discord: StandIn
    folder: Path
    config: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    module: str = "bot"
    name: str = "output"  # of its log
    checkout: Path = ROOT  # where the module is imported from
    process: subprocess.Popen[bytes] = field(init=False)

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.kill()

    @property
    def output(self) -> str:
        """Everything that the process has printed."""
        return (self.folder / f"{self.name}.log").read_text(encoding="utf-8", errors="replace")

    def launch(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "config.toml").write_text(self.config, encoding="utf-8")
        # Override the developer's own token and database, which a test must never use.
        own = {"DISCORD_TOKEN": payloads.TOKEN, "DATABASE_URL": "", "PYTHONUNBUFFERED": "1"}
        own["PYTHONPATH"] = str(self.checkout)
        arguments = [str(self.discord.port), self.module, *self.arguments]
        self.spawn(self.folder / f"{self.name}.log", {**os.environ, **own, **self.environment}, arguments)

    def spawn(self, log: Path, environment: dict[str, str], arguments: list[str]) -> None:
        # Run by path, since another checkout may lack the launcher. -P keeps its folder off sys.path.
        command = [sys.executable, "-P", launch.__file__, *arguments]
        with log.open("ab") as file:
            self.process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=file, stderr=file)

    async def start(self) -> None:
        """Launch, and wait until it is on the gateway."""
        sessions = self.discord.gateway.sessions
        before = len(sessions)
        self.launch()
        try:
            await until(lambda: len(sessions) > before or self.process.poll() is not None)
        except BaseException:
            self.kill()
            raise
        if self.process.poll() is not None:
            raise RuntimeError(f"The program ended with code {self.process.returncode}:\n{self.output}")

    async def run(self) -> int:
        """Launch, and wait for its exit code."""
        self.launch()
        return await self.ended()

    async def ended(self) -> int:
        try:
            await until(lambda: self.process.poll() is not None)
        finally:
            self.kill()
        return self.process.returncode

    async def stop(self) -> int:
        """Send SIGTERM, and wait for its exit code."""
        self.process.terminate()
        return await self.ended()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    async def query(self, statement: str, *values: object) -> list[Any]:
        """Read its SQLite file directly, leaving any recovery to the program itself."""

        def read() -> list[Any]:
            address = f"{(self.folder / 'preroll.db').as_uri()}?mode=ro"
            with closing(sqlite3.connect(address, uri=True, timeout=30)) as database:
                return database.execute(statement, values).fetchall()

        return await asyncio.to_thread(read)
