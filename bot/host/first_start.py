"""The guided first start: ask for the bot token in a terminal, check it with Discord and save it."""

import asyncio
import os
import re
import sys
from contextlib import suppress
from getpass import getpass
from pathlib import Path

import discord
import pyperclip

from bot.app import invite_url
from bot.config import ConfigError, TokenError, text_with_token, token_is_overridden
from bot.delivery.api import disable_voice_warnings
from bot.host.errors import HostError, explained_login_errors
from bot.host.private_file import write_private

CHECK_SECONDS = 30
_CTRL_V = "\x16"

_STEPS = """\
Preroll needs a bot token, which is your bot's password on Discord. To get one:

  1. Open https://discord.com/developers/applications in your browser, and log in.
  2. Press New Application and name it. If you made one for Preroll before, open that one.
  3. Choose Bot in the menu on the left. Leave the privileged intents off.
  4. Press Reset Token, then Copy. Do not share the token with anyone.
  5. Paste it here and press Enter. It stays hidden, so you will see nothing appear.

The token will be saved in {path}{new}. To quit, press Ctrl-C.
"""
_HOW_TO_PASTE = {"win32": "right-click in this window", "darwin": "press Cmd+V"}.get(sys.platform, "press Ctrl+Shift+V")
_WHERE = "Choose Bot in the Portal's menu, press Reset Token, then Copy."
_MISTAKES = {
    r"": f"Nothing was pasted. Copy the token, {_HOW_TO_PASTE}, and press Enter even though nothing appears.",
    r"\d{17,20}": f"That is the Application ID, not the token. {_WHERE}",
    r"[0-9a-f]{64}": f"That is the Public Key, not the token. {_WHERE}",
    r"[\w-]{32}": f"That looks like the Client Secret, not the token. {_WHERE}",
    r".{1,19}": f"That is not a bot token, which is about 70 characters without spaces. {_WHERE}",
}


def can_ask() -> bool:
    """Whether someone is at a terminal, and a saved token would be used."""
    if token_is_overridden() or not (sys.stdin and sys.stdout and sys.stdin.isatty()):
        return False
    try:
        os.get_terminal_size(sys.stdout.fileno())  # isatty() is also true of NUL on Windows
    except OSError:
        return False
    return True


def set_up_token(path: Path) -> None:
    """Ask until a token that Discord accepts is saved in this config file."""
    print(_STEPS.format(path=path.absolute(), new="" if path.exists() else " (a new file)"))
    try:
        while True:
            try:
                return _accept(find_token(_ask()), path)
            except TokenError as error:
                print(f"{error}\n")
    except (KeyboardInterrupt, EOFError):
        raise ConfigError("\nNo token was saved. Start Preroll again when you have one.") from None


def find_token(pasted: str) -> str:
    """Pick the token out of pasted text. Raise TokenError for a known mistake; Discord judges anything else."""
    text = re.sub(r"\x1b\[[\d;]*[~A-Z]|[^\s!-~]", "", pasted)  # escape sequences and invisible characters
    words = re.findall(r"[\w.-]+", _once(text.strip()))
    token = max(map(_once, words), key=len, default="")
    for shape, message in _MISTAKES.items():
        if re.fullmatch(shape, token):
            raise TokenError(message)
    return token


def _once(text: str) -> str:
    """Return one copy of text that was pasted several times in a row."""
    return text[: (text * 2).find(text, 1)]


def _ask() -> str:
    try:
        typed = getpass("Token (hidden): ")
    except UnicodeError:
        raise TokenError(f"That is not a bot token. {_WHERE}") from None
    if _CTRL_V in typed:  # the classic Windows console types this character instead of pasting
        with suppress(pyperclip.PyperclipException):
            return f"{typed} {pyperclip.paste()}"
    return typed


def _accept(token: str, path: Path) -> None:
    """Check and save the token. The Portal shows a token only once, so a failure here must not lose it."""
    while True:
        print("Checking the token with Discord...")
        try:
            application = asyncio.run(_log_in(token))
            private = _save(token, path)
            break
        except TokenError:
            raise
        except (ConfigError, HostError) as error:
            print(error)
            getpass("Press Enter to try the same token again, or Ctrl-C to quit. ")
    readers = "Only your account can read it" if private else "This disk cannot keep it from the computer's other users"
    print(
        f"The token works, and is saved in {path}. {readers}.\n\n"
        "To add the bot to your server, open this link. You need Manage Server there.\n\n"
        f"  {invite_url(application)}\n\n"
        "Then type /encounter start in a channel. The bot is online for as long as this window stays open.\n"
    )


async def _log_in(token: str) -> int:
    """Return the id of the token's application."""
    disable_voice_warnings()
    with explained_login_errors():
        async with discord.Client(intents=discord.Intents(guilds=True)) as client, asyncio.timeout(CHECK_SECONDS):
            await client.login(token)
            assert client.application_id is not None
            return client.application_id


def _save(token: str, path: Path) -> bool:
    try:
        return write_private(path, text_with_token(path, token).encode())
    except OSError as error:
        raise HostError(
            f"Cannot save {path} ({error.strerror}); check that you may change it and its folder."
        ) from None
