from dataclasses import replace

import pytest

from bot.rules.core.rulebook import TERATH
from bot.storage.errors import Unreadable, WriteConflict
from bot.storage.rulebooks import MAX_DRAFTS
from bot.storage.store import Store
from tests.support.databases import sql
from tests.support.sample_rows import GUILD, encounter, rulebook, step


async def test_an_edition_outlives_its_rulebook_only_if_a_fight_used_it(store, database_url):
    row, edition = rulebook(1)
    await store.rulebooks.save(row, edition)
    await store.start(encounter(2).under(edition), step(of=2))
    await store.rulebooks.save(*rulebook(2), replacing=1)
    await store.rulebooks.save(*rulebook(3), replacing=2)
    assert [each.id for each in await store.rulebooks.listed(GUILD)] == [3]
    await store.rulebooks.delete(3)
    assert await store.rulebooks.listed(GUILD) == []
    assert await sql(database_url, "SELECT id FROM rulebooks") == [(1,)]


async def test_encounters_share_one_decoded_book_after_a_restart(store, database_url):
    row, edition = rulebook()
    await store.rulebooks.save(row, edition)
    for id in (2, 3):
        await store.start(encounter(id).under(edition), step(of=id))
    again = await Store.open(database_url)
    plain, *ruled = (each.encounter.book for each in await again.waiting())
    assert plain is TERATH
    assert ruled[0].name == "Marsh"
    assert ruled[0] is ruled[1] is (await again.latest(2))[0].book is (await again.encounter(3)).book
    await again.close()


async def test_a_damaged_rulebook_fails_only_its_own_fight(store):
    row, edition = rulebook()
    await store.rulebooks.save(row, replace(edition, parsed=b"rubbish"))
    await store.start(encounter(2).under(edition), step(of=2))
    sound, damaged = await store.waiting()
    assert sound.encounter.book is TERATH
    with pytest.raises(Unreadable):
        _ = damaged.encounter.book


async def test_no_fight_starts_under_an_edition_that_is_gone(store):
    with pytest.raises(WriteConflict):
        await store.start(encounter(2).under(rulebook()[1]), step(of=2))


async def test_a_server_has_one_default(store):
    await store.rulebooks.save(*rulebook(1, by_default=True))
    await store.rulebooks.save(*rulebook(2, "Dunes"))
    await store.rulebooks.save(*rulebook(3, guild=5, by_default=True))
    for chosen, expected in ((2, [2]), (None, [])):
        await store.rulebooks.set_default(GUILD, chosen)
        assert [row.id for row in await store.rulebooks.listed(GUILD) if row.by_default] == expected
    assert (await store.rulebooks.listed(5))[0].by_default


async def test_a_members_latest_refused_texts_are_kept(store):
    await store.rulebooks.keep_draft(GUILD, 8, 0, "another's")
    for token in range(MAX_DRAFTS + 1):
        await store.rulebooks.keep_draft(GUILD, 7, token, f"text {token}")
    found = [await store.rulebooks.draft(GUILD, member, token) for member, token in ((7, 0), (7, 1), (8, 0), (8, 1))]
    assert found == [None, "text 1", "another's", None]
