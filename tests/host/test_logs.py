import io
import logging
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from bot.config import Config
from bot.host.logs import BACKLOG, BackgroundHandler, SafeFormatter

CONFIG = Config(discord={"token": "mySECRET"}, database={"url": "postgresql://me:dbSECRET@db/fights"})


def formatted(message, error=None):
    record = logging.makeLogRecord({"msg": "%s", "args": (message,), "exc_info": error and (type(error), error, None)})
    return SafeFormatter(CONFIG).format(record)


@pytest.mark.parametrize(
    "text",
    [
        "Authorization: Bot mySECRET",
        "password dbSECRET",
        "POST /api/v10/interactions/12/SECRET/callback",
        "url='/api/v10/webhooks/12/SECRET?wait=1'",
        "{'token': 'aW50ZXJhY3Rpb246SECRET'}",
        f"{'A' * 26}.SECRET.{'z' * 38}",
    ],
)
def test_secrets_are_hidden_in_messages_and_tracebacks(text):
    line = formatted(text, ValueError(text))
    assert ("SECRET" in line, line.count("[hidden]")) == (False, 2)


def test_a_name_cannot_forge_a_line_or_steer_the_terminal():
    assert formatted("Zoë\x1b[2J\r\nERROR").endswith("Zoë\\x1b[2J\\r\n    ERROR")


class Console(io.StringIO):
    """Blocks each write until `free` is set, as a Windows console does while text is selected."""

    def __init__(self):
        super().__init__()
        self.blocked, self.free = threading.Event(), threading.Event()

    def write(self, text):
        self.blocked.set()
        assert self.free.wait(60)
        return super().write(text)


def logged_while_blocked(*messages):
    """Log each (format, *arguments) to a blocked console, free it, and return the messages that it shows."""
    handler = BackgroundHandler(console := Console())
    handler.setFormatter(SafeFormatter(CONFIG))
    logger = logging.Logger("test")
    logger.addHandler(handler)
    logger.info("first")
    assert console.blocked.wait(60)
    for message in messages:
        logger.info(*message)
    assert console.getvalue() == ""
    console.free.set()
    handler.close()
    return [line.split(": ", 1)[1] for line in console.getvalue().splitlines()][1:]


def test_a_blocked_console_gets_every_message_later_with_secrets_hidden():
    assert logged_while_blocked(("token %s", "mySECRET"), ("100%",)) == ["token [hidden]", "100%"]


def test_a_console_that_stays_blocked_keeps_the_newest_messages_and_counts_the_rest():
    messages = [f"{number} {'x ' * 5000}" for number in range(500)]
    notice, *kept = logged_while_blocked(*((message,) for message in messages))
    assert notice == f"Log messages dropped while the output was blocked: {500 - len(kept)}."
    assert kept == messages[-len(kept) :]
    assert BACKLOG * 0.9 < sum(map(len, kept)) <= BACKLOG


def test_a_message_that_cannot_be_formatted_does_not_show_its_arguments(capsys):
    notice, after = logged_while_blocked(("%d", "mySECRET"), ("after",))
    assert (notice.startswith("Cannot format the message from line"), after) == (True, "after")
    assert "SECRET" not in notice + capsys.readouterr().err


def test_a_closed_output_does_not_stop_the_exit(capsys):
    handler = BackgroundHandler(output := io.StringIO())
    output.close()
    handler.handle(logging.makeLogRecord({"msg": "lost"}))
    handler.close()
    assert capsys.readouterr() == ("", "")


NOISY_PROGRAM = """
import logging, sys, warnings
from bot.config import Config
from bot.host.logs import set_up_logging

set_up_logging(Config())
for number in range(10_000):
    logging.getLogger("bot").info("line %d", number)
warnings.warn("a warning")
print("done", file=sys.stderr, flush=True)
"""


def test_a_full_pipe_blocks_nothing_and_loses_nothing_at_exit():
    command, pipe = [sys.executable, "-c", NOISY_PROGRAM], subprocess.PIPE
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=pipe, stderr=pipe, text=True) as process:
        (watchdog := threading.Timer(60, process.kill)).start()
        first_error = process.stderr.readline()
        lines = process.stdout.read().splitlines()
        watchdog.cancel()
    assert (first_error, process.returncode) == ("done\n", 0)
    assert [line.split(": ")[1] for line in lines[:10_000]] == [f"line {number}" for number in range(10_000)]
    assert "a warning" in lines[10_000]
