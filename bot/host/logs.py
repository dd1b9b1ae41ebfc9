"""Logging. Secrets are removed from the formatted text, so tracebacks are covered too."""

import io
import logging
import re
import sys
import threading
from collections import deque
from contextlib import suppress
from typing import TextIO
from urllib.parse import quote, quote_plus

from bot.config import Config
from bot.storage.urls import parse_url

HIDDEN = "[hidden]"
BACKLOG = 2_000_000  # characters kept while the output is blocked
_TOKENS = re.compile(
    r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+"  # an interaction's token in its URL
    r"|aW50ZXJhY3Rpb246[\w-]+"  # or anywhere else: each starts with "interaction:" in Base64
    r"|[\w-]{23,28}\.[\w-]{6,7}\.[\w-]{27,}"  # any bot token
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class SafeFormatter(logging.Formatter):
    """Hides secrets, and escapes control characters so that a player's text cannot forge a log line."""

    def __init__(self, config: Config) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = config.discord.token.get_secret_value()
        url = parse_url(config.database.url)
        self._passwords = [str(each) for each in (url.password, url.query.get("sslpassword")) if each]

    def format(self, record: logging.LogRecord) -> str:
        text = _TOKENS.sub(lambda match: (match[1] or "") + HIDDEN, super().format(record))
        if self._token:
            text = text.replace(self._token, HIDDEN)
        for password in self._passwords:
            for form in (password, quote_plus(password), quote(password, safe="")):
                text = text.replace(form, HIDDEN)
        return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text).replace("\n", "\n    ")


class BackgroundHandler(logging.Handler):
    """Writes from its own thread, because a Windows console blocks every write while text in it is selected.

    Past `BACKLOG`, the oldest waiting messages are dropped and counted. `flush` and `close` wait for the rest.
    """

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream
        self._changed = threading.Condition()
        self._waiting = deque[str]()
        self._size = self._dropped = 0
        self._writing = self._closing = False
        threading.Thread(target=self._write, name="log", daemon=True).start()  # logging flushes its handlers at exit

    def emit(self, record: logging.LogRecord) -> None:
        try:
            text = self.format(record)
        except Exception:  # handleError() would block, and print the arguments with no secret hidden
            text = self._notice(f"Cannot format the message from line {record.lineno} of {record.pathname}.")
        with self._changed:
            self._waiting.append(text)
            self._size += len(text)
            while self._size > BACKLOG and len(self._waiting) > 1:
                self._size -= len(self._waiting.popleft())
                self._dropped += 1
            self._changed.notify_all()

    def flush(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not (self._waiting or self._writing) or self._closing)

    def close(self) -> None:
        self.flush()
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        super().close()

    def _write(self) -> None:
        while texts := self._take():
            with suppress(OSError, ValueError):  # the output is closed or its disk is full
                print("\n".join([*texts, ""]), end="", file=self._stream, flush=True)

    def _take(self) -> deque[str]:
        """Wait for messages and take them all. There are none once the handler is closed."""
        with self._changed:
            self._writing = False
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting or self._closing)
            texts, dropped = self._waiting, self._dropped
            self._waiting, self._size, self._dropped, self._writing = deque(), 0, 0, True
        if dropped:
            texts.appendleft(self._notice(f"Log messages dropped while the output was blocked: {dropped}."))
        return texts

    def _notice(self, message: str) -> str:
        return self.format(logging.LogRecord(__name__, logging.WARNING, "", 0, message, None, None))


def set_up_logging(config: Config, level: int = logging.INFO) -> None:
    """Log to standard output. Libraries log only warnings, as their lower levels include payloads and SQL values."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # Windows redirects in a legacy code page
    handler = BackgroundHandler(sys.stdout)
    handler.setFormatter(SafeFormatter(config))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
    logging.captureWarnings(True)  # they would go straight to standard error


def flush_log() -> None:
    """Wait until the log is written, so that what is printed next follows it. Never call this in the event loop."""
    for handler in logging.root.handlers:
        handler.flush()
