"""How long members wait when twenty of them press at once, over a network as slow as a real one."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from benchmarks.auto_fight import AutoFight
from benchmarks.measures import Figure, milliseconds
from benchmarks.rig import rig, settle
from tests.support.standin import payloads
from tests.support.standin.members import GM, Members
from tests.support.standin.rate_limits import Limits
from tests.support.standin.records import MENU, Message
from tests.support.standin.server import StandIn

ROUND_TRIP = 0.3
PRESSES, SECONDS = 20, 2.0

Press = Callable[[int], Awaitable[object]]
"""Presses for the member with this id, and waits until the result shows."""


async def burst(checkout: Path) -> list[Figure]:
    """Return the longest wait for a Join's line in the channel or for a plan's confirmation, in round trips."""
    async with rig(checkout, [0, (PRESSES + 1) * 5 // 3]) as pair:
        joining, planning = pair.fights
        presses = [await _joins(joining.table), await _plans(planning)]
        joins, plans = [await _longest_wait(pair.bot.discord, press) for press in presses]
    detail = f"{milliseconds(joins)} for Joins and {milliseconds(plans)} for plans, at {ROUND_TRIP} s a round trip"
    return [Figure("burst_ratio", max(joins, plans) / ROUND_TRIP, detail)]


async def _longest_wait(discord: StandIn, press: Press) -> float:
    async def timed(place: int) -> float:
        await asyncio.sleep(place * SECONDS / PRESSES)
        began = time.perf_counter()
        await press(_member(place))
        return time.perf_counter() - began

    await settle(discord)
    discord.round_trip, discord.limits = ROUND_TRIP, Limits()
    return max(await asyncio.gather(*map(timed, range(PRESSES))))


def _member(place: int) -> int:
    return GM + 2 + place  # the first player is up, so their plan would play at once


async def _joins(table: Members) -> Press:
    await table.do(GM, "encounter start")
    card = await table.news(lambda message: message.button("Join") and message.data["content"])

    async def press(member: int) -> None:
        await table.press(member, card, "Join")
        name = f"**{payloads.user(member)['username']}**"
        await table.channel.until(lambda: any(name in each.data["content"] for each in table.channel.public))

    return press


async def _plans(fight: AutoFight) -> Press:
    """Have each player open Plan and pick an attack, or no action on a miss, so that one more press sends it."""
    await fight.begin()
    table, panels = fight.table, dict[int, Message]()
    for member in map(_member, range(PRESSES)):
        panel = panels[member] = await (await table.command(member, "plan")).reply()
        menu = next(panel.components(MENU))
        option = next(each for each in menu["options"] if each["label"].startswith(("Attack", "No action")))
        await (await table.pick(member, panel, menu, option)).reply()

    async def press(member: int) -> None:
        sent = await table.press(member, panels[member], "No emote")
        await table.channel.until(lambda: any(each.button("Withdraw") for each in sent.replies))

    return press
