"""Erasing a member, on each database."""

import re
import zlib
from contextlib import suppress
from itertools import count

from bot.rules.core.recruit import Recruit
from bot.rules.core.state import Side
from bot.rules.moves.combatants import Edit
from bot.rules.moves.encounter import End, Start
from bot.rules.moves.joining import Join
from bot.service.privacy.erasing import Privacy
from bot.storage import traces
from bot.storage.errors import Unavailable
from bot.storage.tables import metadata
from tests.databases import sql
from tests.service.venue import ANA, BO, CHANNEL, GUILD, WOLF_FIGHT


async def found(url, *words):
    """Those of these words that any table holds, once unpacked."""
    cells = [cell for table in metadata.tables for row in await sql(url, f"SELECT * FROM {table}") for cell in row]
    for place, cell in enumerate(cells):
        with suppress(TypeError, zlib.error):
            cells[place] = zlib.decompress(cell).decode()
    text = "\n".join(map(str, cells))
    return [word for word in words if re.search(rf"\b{word}\b", text)]


async def test_another_server_and_steps_without_them_are_not_rewritten(venue):
    await venue.wolf_fight()
    elsewhere = {"guild": GUILD + 1, "channel": CHANNEL + 1}
    other = (await venue.latest()).encounter
    await venue.fights.start(
        venue.caller(ANA, **elsewhere), "preroll", (await venue.latest()).settings, Start(party=WOLF_FIGHT)
    )
    kept = [await venue.store.latest(CHANNEL + 1), await venue.store.step(other.id, 1)]
    await Privacy(venue.fights).erase(GUILD, ANA)
    assert [await venue.store.latest(CHANNEL + 1), await venue.store.step(other.id, 1)] == kept
    assert [each.owner for each in (await venue.latest()).fight.roster.values()] == [None, BO, None]


async def test_an_erasure_that_is_cut_short_anywhere_is_finished_by_the_next(venue, monkeypatch):
    monkeypatch.setattr(traces, "_PAGE", traces._PAGE.limit(2))
    write = venue.store.traces._write
    for writes in count():
        for claimed, channel in (("Ana", CHANNEL), ("Cleo", CHANNEL + 1)):
            await venue.start(party=[Recruit(claimed, Side.PLAYERS)], channel=channel)
            await venue.play(Join(claimed, "Ash"), ANA, channel=channel)
            await venue.parties.save(venue.caller(channel=channel), f"Party {channel}", None)
            await venue.play(Edit(claimed, rename=f"Dame{channel % 10}"), channel=channel)
            await venue.play(End(), channel=channel)
        left = iter(range(writes))

        async def failing(*changes, left=left):
            if next(left, None) is None:
                raise Unavailable("The power is out.")
            await write(*changes)

        finished = False
        with monkeypatch.context() as patch, suppress(Unavailable):
            patch.setattr(venue.store.traces, "_write", failing)
            await Privacy(venue.fights).erase(GUILD, ANA)
            finished = True
        await Privacy(venue.fights).erase(GUILD, ANA)
        assert await found(venue.url, ANA, "Ash", "Ana", "Cleo", "Dame2", "Dame3") == [], writes
        if finished:
            break
    assert writes > 5
