"""The database maintenance commands. Each returns a sentence that reports what it did."""

import asyncio
import time
from pathlib import Path

from sqlalchemy import URL

from bot.host.errors import HostError
from bot.service.fights import Fights
from bot.service.privacy.erasing import Privacy
from bot.storage.backup import copy_database
from bot.storage.instance_lock import claim
from bot.storage.maintenance import ErasedServer, erase_server
from bot.storage.maintenance import move as move_rows
from bot.storage.store import Store
from bot.storage.urls import describe, sqlite_file


def backup(url: URL, target: Path) -> str:
    """Copy the SQLite database to a new file."""
    source = _existing_file(url)
    if source is None:
        raise HostError("This command copies SQLite files; back up PostgreSQL with pg_dump.")
    try:
        taken = target.exists()
    except OSError as error:
        raise HostError(f"Cannot write {target} ({error.strerror}); choose another place.") from None
    if taken:
        raise HostError(f"{target} already exists; give the backup a new file name.")
    copy_database(source, target)
    return f"Saved a backup of {source} as {target}."


def confirm_erasing(url: URL, server: int, member: int | None = None) -> None:
    """Ask for confirmation, and raise HostError unless the host types yes."""
    _existing_file(url)
    whom = f"member {member} of server {server}" if member else f"server {server}"
    try:
        answer = input(f"Erase all that is stored about {whom} from {describe(url)}? Type yes: ")
    except (EOFError, KeyboardInterrupt):
        answer = ""
    if answer.strip().lower() != "yes":
        raise HostError("Nothing was erased; answer yes, or add --yes.")


async def erase(url: URL, server: int, shard_count: int = 1, member: int | None = None) -> str:
    """Erase a server's or a member's data. The bot must be stopped, as it caches some in memory."""
    _existing_file(url)
    async with claim(url, (shard_count, [(server >> 22) % shard_count])):
        await _migrate(url)
        if member:
            return await _erase_member(url, server, member)
        erased = await erase_server(url, server)
    if erased == ErasedServer():
        return f"Nothing is stored for server {server}."
    return (
        f"Erased server {server} (encounters: {erased.encounters}, parties: {erased.parties}); "
        "remember that backups still hold the data."
    )


async def _erase_member(url: URL, server: int, member: int) -> str:
    store = await Store.open(url.render_as_string(hide_password=False))
    fights = Fights(store, time.time, lambda _: asyncio.sleep(0))  # erasing announces nothing
    try:
        privacy = Privacy(fights)
        stock = await privacy.stock(server, member)
        await privacy.erase(server, member)
        await store.wipe(at_leisure=True)
    finally:
        await fights.close(0)
        await store.close()
    if stock.empty:
        return f"Nothing is stored for member {member} on server {server}."
    return f"Erased member {member} (encounters: {stock.fights}); remember that backups still hold the data."


async def move(url: URL, target: URL) -> str:
    """Copy everything from SQLite to an empty PostgreSQL database, with no bot running on either."""
    source = _existing_file(url)
    if source is None or sqlite_file(target):
        raise HostError("This command moves the SQLite file in your config to the postgresql:// URL you give it.")
    async with claim(url), claim(target):
        await _migrate(url)
        await _migrate(target)
        rows = await move_rows(source, target)
    return (
        f"Copied everything to {describe(target)} and checked it (encounters: {rows['encounters']}, "
        f"steps: {rows['steps']}, parties: {rows['parties']}); now set database.url to that URL and start the bot."
    )


def _existing_file(url: URL) -> Path | None:
    """Return the SQLite file, if any. It must exist: creating it would hide a run from the wrong folder."""
    file = sqlite_file(url)
    try:
        if file:
            file.stat()
    except OSError as error:
        raise HostError(f"Cannot find {file} ({error.strerror}); run this in the bot's own folder.") from None
    return file


async def _migrate(url: URL) -> None:
    await (await Store.open(url.render_as_string(hide_password=False))).close()
