"""Erasing a member, on each database."""

import re
from contextlib import suppress
from itertools import count

from msgspec import Struct

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import FORMER_MEMBER, Side
from bot.rules.moves.add_combatants import Add, JoinFight
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.encounter import End, Start
from bot.rules.moves.rounds import RollRound
from bot.rules.scenes.cues import AddCue
from bot.service.privacy.erasing import Privacy
from bot.service.privacy.scrub import Renaming, Scrub
from bot.storage import member_data
from bot.storage.errors import Unavailable
from bot.storage.tables import metadata
from tests.support.databases import sql
from tests.support.service_harness import ANA, BO, CHANNEL, GUILD, WOLF_FIGHT
from tests.support.stored_cells import as_text


async def found(url, *words):
    """Those of these words that any table holds, once unpacked."""
    cells = [cell for table in metadata.tables for row in await sql(url, f"SELECT * FROM {table}") for cell in row]
    text = as_text(cells)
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
    monkeypatch.setattr(member_data, "_PAGE", member_data._PAGE.limit(2))
    write = venue.store.member_data._write
    for writes in count():
        await venue.start(channel=CHANNEL + 1)
        await venue.start(party=[CombatantSpec("Roland", Side.PLAYERS), CombatantSpec("Ash", Side.PLAYERS)])
        for name in ("Roland", "Ash", "Cleo"):
            await venue.play(JoinFight(name, "Ash"), ANA)
        venue.now += 1
        await venue.play(AddCue("round 2", "Cleo takes 1"))
        await venue.parties.save(venue.caller(), f"Heroes {writes}", None)
        await venue.parties.load(venue.caller(channel=CHANNEL + 1), f"Heroes {writes}", None)
        await venue.play(Edit("Cleo", rename="Dame"))
        for channel in (CHANNEL, CHANNEL + 1):
            await venue.play(End(), channel=channel)
        left = iter(range(writes))

        async def failing(*changes, left=left):
            if next(left, None) is None:
                raise Unavailable("The power is out.")
            await write(*changes)

        finished = False
        with monkeypatch.context() as patch, suppress(Unavailable):
            patch.setattr(venue.store.member_data, "_write", failing)
            await Privacy(venue.fights).erase(GUILD, ANA)
            finished = True
        await Privacy(venue.fights).erase(GUILD, ANA)
        assert await found(venue.url, ANA, "Ash", "Cleo") == [], writes
        first, second = [await venue.latest(channel) for channel in (CHANNEL, CHANNEL + 1)]
        [roland, ash, dame] = [each.name for each in first.fight.roster.values()]
        assert (roland, dame) == ("Roland", "Dame") and second.fight.roster[2].name == ash
        await venue.store.delete_party(GUILD, f"heroes{writes}")
        if finished:
            break
    assert writes > 5


async def test_steps_made_during_an_erasure_are_erased_too(venue, monkeypatch):
    await venue.start()
    await venue.play(JoinFight("Cleo", "Ash"), ANA)
    replace_steps, played = venue.store.member_data.replace_steps, []

    async def after_a_step(rows):
        if rows and not played and not venue.fights.locks[CHANNEL].locked():
            played.append(await venue.play(AddCue("round 2", "Cleo takes 1")))
            await venue.parties.save(venue.caller(), "Heroes", None)
        await replace_steps(rows)

    monkeypatch.setattr(venue.store.member_data, "replace_steps", after_a_step)
    await Privacy(venue.fights).erase(GUILD, ANA)
    assert played and await found(venue.url, ANA, "Ash", "Cleo") == []
    assert (await venue.latest()).fight.roster[1].owner is None


async def test_an_erasure_rewrites_no_state_and_holds_the_lock_only_for_new_steps(venue, monkeypatch):
    await venue.start()
    await venue.play(JoinFight("Cleo", "Ash"), ANA)
    await venue.play(Add([CombatantSpec("Rat", count=3)]))
    step = await venue.play(RollRound())
    before, replace_steps, locked = (
        await venue.store.steps(step.encounter.id),
        venue.store.member_data.replace_steps,
        [],
    )

    async def with_play(updates):
        if venue.fights.locks[CHANNEL].locked():
            locked.extend(each.number for each in updates)
        elif (await venue.latest()).number == step.number:
            await venue.play(AddCue("round 2", "Cleo takes 1"))
        await replace_steps(updates)

    monkeypatch.setattr(venue.store.member_data, "replace_steps", with_play)
    await Privacy(venue.fights).erase(GUILD, ANA)
    after = await venue.store.steps(step.encounter.id)
    assert [row.state for row in after[: len(before)]] == [row.state for row in before]
    assert locked == [step.number + 1] and await found(venue.url, ANA, "Ash", "Cleo") == []


async def test_their_id_leaves_a_state_that_someone_typed_it_into(venue):
    await venue.start(party=[CombatantSpec("Wolf", type=str(ANA)), CombatantSpec("Bo", owner=BO)])
    await venue.play(RollRound())
    assert await found(venue.url, ANA) == [ANA]
    await Privacy(venue.fights).erase(GUILD, ANA)
    assert await found(venue.url, ANA) == []
    assert [each.name for each in (await venue.latest()).fight.roster.values()] == ["Wolf", "Bo"]


def test_their_id_leaves_a_field_that_nobody_has_declared():
    class Stored(Struct):
        several: tuple[int, ...]
        one: int
        by_member: dict[int, str]

    scrub = Scrub(ANA, Renaming({}, (), {}, {}))
    before = Stored((BO, ANA), ANA, {ANA: "late", BO: f"with <@{ANA}>!"})
    assert scrub.of(before) == Stored((BO,), FORMER_MEMBER, {BO: "with !"})
