"""Logging. Secrets are removed from the formatted text, so tracebacks are covered too."""

import io
import logging
import re
import sys
from urllib.parse import quote, quote_plus

from bot.config import Config
from bot.storage.urls import parse_url

HIDDEN = "[hidden]"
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


def set_up_logging(config: Config, level: int = logging.INFO) -> None:
    """Log to standard output. Libraries log only warnings, as their lower levels include payloads and SQL values."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # redirected output on Windows is not Unicode
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(SafeFormatter(config))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
