import logging

import pytest

from bot.config import Config
from bot.host.logs import SafeFormatter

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
