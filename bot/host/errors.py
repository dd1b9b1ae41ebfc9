"""Errors that stop a host's command, and descriptions of connection errors."""

import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.config import ConfigError, TokenError


class HostError(Exception):
    """A command failed. The message is one sentence that says how to fix it."""


WRONG_TOKEN = "The bot token is not valid; press Reset Token on the Developer Portal's Bot page and copy the new one."
_AUTHENTICATION_FAILED = 4004
_SHARD_CLOSES = {
    4010: "Discord refused these shards; check shard_count and shard_ids.",
    4011: "The bot is in too many servers for its shards; raise shard_count.",
}
_OUT_OF_DATE = (9, 10)  # OpenSSL's codes for a certificate that is not yet valid or has expired
_WRONG_NAME = (62, 64)


@contextmanager
def explained_login_errors() -> Iterator[None]:
    """Turn a failure to log in or stay connected into one sentence for the host."""
    try:
        yield
    except discord.LoginFailure:
        raise TokenError(WRONG_TOKEN) from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise TokenError(WRONG_TOKEN) from None
        if error.code in _SHARD_CLOSES:
            raise ConfigError(_SHARD_CLOSES[error.code]) from None
        raise HostError(f"Discord closed the connection with code {error.code}; start the bot again.") from None
    except discord.HTTPException as error:
        raise HostError(f"Discord answered with error {error.status}; try again in a few minutes.") from None
    except (aiohttp.ClientError, discord.GatewayNotFound, OSError) as error:
        raise HostError(f"{describe_connection_error(error)}.") from None


def describe_connection_error(error: BaseException) -> str:
    """Describe a connection error and its fix, without a final full stop."""
    cause = error.certificate_error if isinstance(error, aiohttp.ClientConnectorCertificateError) else error
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"Cannot verify Discord's certificate; {_remedy(cause.verify_code)}"
    if isinstance(error, aiohttp.WSServerHandshakeError):
        return f"Cannot reach Discord, as its gateway answers with error {error.status}; see discordstatus.com"
    return "Cannot reach Discord; check this machine's internet connection and discordstatus.com"


def _remedy(code: int) -> str:
    if code in _OUT_OF_DATE:
        return "its dates do not fit this machine's clock, so check the date and time"
    if code in _WRONG_NAME:
        return "something else answers in Discord's place, so look for a Wi-Fi login page, a filter or a proxy"
    if sys.platform == "darwin":
        return "give Python its root certificates by opening Install Certificates.command in /Applications/Python 3.x"
    return (
        "install this system's root certificates (ca-certificates on Linux), "
        "or set SSL_CERT_FILE to that of any proxy or antivirus that inspects HTTPS"
    )
