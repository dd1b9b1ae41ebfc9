"""`preroll demo`: the real bot in a simulated server, with a fight set up through the bot's own commands."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from bot.app import create_bot
from bot.config import Config, DatabaseConfig, DiscordConfig
from bot.delivery.api import disable_voice_warnings
from bot.demo.demo_fights import GM, PLAYERS, DemoFight, demo_fight
from bot.demo.page import PortRefused, serve_page
from bot.rules.core.interfaces import Roller
from bot.rules.core.settings import Mode
from bot.rules.rulebooks.reader import read
from bot.service.fights import fair_die
from bot.signals import on_stop_signal

_SETTLE_TIMEOUT = 120.0  # for the bot to finish one command, on a slow machine


@asynccontextmanager
async def open_demo(
    rules: str,
    port: int | None = None,
    roller: Roller = fair_die,
    starter: str | None = None,
    mode: Mode = Mode.DISCORD,
) -> AsyncIterator[simcord.Preview]:
    """Set up the fight and serve its page, viewed as the GM. `roller` rolls all dice after the setup."""
    disable_voice_warnings()
    with TemporaryDirectory(prefix="preroll-demo-", ignore_cleanup_errors=True) as folder:
        database = DatabaseConfig(url=f"sqlite+aiosqlite:///{Path(folder, 'demo.db').as_posix()}")
        # The page responds to a click only after the board is drawn, so board edits are not delayed.
        bot = create_bot(Config(discord=DiscordConfig(board_delay=0), database=database))
        try:
            async with simcord.run(bot, check_errors=False, settle_timeout=_SETTLE_TIMEOUT) as env:
                env.backend.bot_user.name = "Preroll"
                channel, members = await _set_up(env, rules, demo_fight(rules, starter, mode))
                _set_roller(env, roller)
                async with serve_page(env, channel, members, port) as preview:
                    yield preview
        finally:
            await bot.close()


async def _set_up(
    env: simcord.Env, rules: str, fight: DemoFight
) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    guild = env.create_guild("Demo")
    channel = guild.create_text_channel("arena")
    officers = guild.create_role("Officers", permissions=discord.Permissions(manage_guild=True))
    gm = guild.add_member(env.create_user(GM), roles=[officers])
    players = {name: guild.add_member(env.create_user(name)) for name in PLAYERS}
    roster = fight.roster.format_map({name: player.mention for name, player in players.items()})
    chosen = {"rulebook": read(fight.rulebook).name} if fight.rulebook else {}
    if fight.rulebook:
        await gm.slash(channel, "rulebook save", file=("rulebook.txt", fight.rulebook.encode()))
    await gm.slash(channel, "encounter start", rules=rules, title=fight.title, mode=fight.mode.value, **chosen)
    await gm.slash(channel, "combatant import", text=roster)
    if fight.goal:
        await gm.slash(channel, "goal add", name=fight.goal[0], needs=fight.goal[1])
    for when, then in fight.cues:
        await gm.slash(channel, "cue add", when=when, then=then)
    if opening := fight.opening:
        dice = iter(opening.dice)
        _set_roller(env, lambda _: next(dice))
        await gm.slash(channel, "encounter set", beat=opening.beat)
        await gm.slash(channel, "preroll")
        for plan in opening.plans:
            await players[plan.player].slash(channel, "plan", action=plan.action, target=plan.target, emote=plan.emote)
        await players[opening.plans[0].player].send(channel, opening.cue)
    else:
        await gm.slash(channel, "status")  # so that the page opens on the roster and its Roll round 1 button
    return channel, [gm, *players.values()]


def _set_roller(env: simcord.Env, roller: Roller) -> None:
    env.bot.dispatcher.fights.roller = roller  # type: ignore[attr-defined]


_GREETING = """\
The demo is ready. Open this whole address in your browser:

    {url}

{advice}
"Viewing as" switches to a player, and / in the message box lists the commands.
Nothing is kept, and nothing reaches Discord. Ctrl-C stops it."""


def run(rules: str, port: int | None, starter: str | None, mode: Mode) -> int:
    """Serve the demo until it is stopped, and return the exit code."""
    try:
        asyncio.run(_serve(rules, port, starter, mode))
    except PortRefused:
        print(f"Port {port} is in use or not allowed; choose another, or leave out --port.", file=sys.stderr)
        return 1
    return 0


async def _serve(rules: str, port: int | None, starter: str | None, mode: Mode) -> None:
    stop = asyncio.Event()
    with on_stop_signal(stop.set):
        async with open_demo(rules, port, starter=starter, mode=mode) as preview:
            if stop.is_set():
                return
            print(_GREETING.format(url=preview.url, advice=demo_fight(rules, starter, mode).advice), flush=True)
            # The page has a button of its own to end the session.
            endings = [asyncio.create_task(stop.wait()), asyncio.create_task(preview.wait_closed())]
            for waiting in (await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED))[1]:
                waiting.cancel()
