"""Failed requests to Discord: what they raise, and the one log line that each gets."""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

import aiohttp
import discord
from msgspec import Struct

from bot.text.phrases import counted, shortened
from bot.views import ids

log = logging.getLogger(__name__)

SEND_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)
"""The exceptions that a request to Discord can raise."""

MEMBER_GONE, MESSAGE_GONE = 10007, 10008

_QUOTED = re.compile(r"""(?<!\w)(["']).*\1(?!\w)""")  # Discord quotes a value that it rejects
_LONGEST = 600  # characters; a proxy's error is a whole web page


class Attempt(Struct, frozen=True):
    """A request, as a context manager that logs its failure. Callers do not log that again."""

    what: str
    channel: int | None = None
    body: dict[str, Any] = {}
    files: Mapping[str, bytes] = {}

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, SEND_ERRORS):
            self.log(error)

    def log(self, error: BaseException) -> None:
        verb = "refused" if isinstance(error, discord.HTTPException) else "did not answer"
        outline = ", ".join(self._outline())
        where = f" in channel {self.channel}" if self.channel else ""
        level = logging.INFO if code_of(error) in (MEMBER_GONE, MESSAGE_GONE) else logging.WARNING
        log.log(level, "Discord %s %s%s%s: %s", verb, self.what, outline and f" ({outline})", where, describe(error))

    def _outline(self) -> Iterator[str]:
        """Describe what was sent by its sizes and the kinds of its controls. Its text may be a member's."""
        if content := self.body.get("content"):
            yield counted(len(content), "character")
        for embed in self.body.get("embeds", ()):
            yield f"an embed of {counted(len(embed['description']), 'character')}"
        controls = [self.body, *(each for row in self.body.get("components", ()) for each in row.get("components", ()))]
        if kinds := dict.fromkeys(
            type(each).__name__ for c in controls if (each := ids.decode(c.get("custom_id", "")))
        ):
            yield " ".join(kinds)
        for data in self.files.values():
            yield f"a file of {counted(len(data), 'byte')}"


def log_autocomplete_failures() -> None:
    """discord.py sends suggestions itself, and would log a failure with a traceback and Discord's whole text."""
    logging.getLogger("discord.app_commands.tree").addFilter(_is_other_error)


def _is_other_error(record: logging.LogRecord) -> bool:
    if not (record.exc_info and isinstance(error := record.exc_info[1], SEND_ERRORS)):
        return True
    Attempt("a command's suggestions").log(error)
    return False


def may_have_arrived(error: BaseException) -> bool:
    """Return whether Discord may have handled the request despite the error."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500


def code_of(error: BaseException) -> int:
    """Return Discord's JSON error code, or 0."""
    return error.code if isinstance(error, discord.HTTPException) else 0


def describe(error: BaseException) -> str:
    """Describe an error in Discord's own words, which name the field. Quoted values and URLs could hold secrets."""
    if not isinstance(error, discord.HTTPException):
        return type(error).__name__
    text = "; ".join(_QUOTED.sub("“…”", line) for line in error.text.splitlines())
    return f"HTTP {error.status}, code {error.code}" + (text and f", {shortened(text, _LONGEST)}")
