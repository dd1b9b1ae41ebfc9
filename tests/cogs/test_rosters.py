"""/combatant import and /party."""

import pytest

TABLE = "Name,Side,HP,Qty,Weak,Notes\nAna,PC,6,,,late\nRat,Enemy,1,3,fire,\n"


async def roster(guild):
    return [(c["name"], c["side"], c["health"], c["weak"]) for c in (await guild.export())["combatants"]]


@pytest.mark.parametrize("way", ["file", "text", "form"])
async def test_an_import_is_one_step_and_says_what_it_understood(guild, way):
    await guild.start()
    if way == "form":
        assert (await guild.run("gm", "combatant import")).form["title"] == "Import a roster"
        await guild.restart()
        seen = await guild.submit("gm", TABLE)
    else:
        given = ("party.csv", TABLE.encode("utf-16")) if way == "file" else TABLE
        seen = await guild.run("gm", "combatant import", **{way: given})
    assert seen.panel.text.splitlines() == [
        "📥 Imported 4 combatants. One /undo takes them all back.",
        "Ana: players · 6 health",
        "Rat 1 to Rat 3: enemies · 1 health · weak to fire",
        "Ignored columns: Notes",
    ]
    assert await roster(guild) == [("Ana", "players", 6, []), *((f"Rat {n}", "enemies", 1, ["fire"]) for n in "123")]
    await guild.run("gm", "undo")
    assert await roster(guild) == []


async def test_a_bad_import_adds_nobody(guild):
    await guild.start()
    for options, cause in [
        ({"text": TABLE + "Bat,Enemy,lots,,,\n"}, "Line 4"),
        ({"text": TABLE + "ana,PC,4,,,\n"}, "Line 4"),
        ({"file": ("big.csv", b"a" * 1_100_000)}, "1 MB"),
        ({"file": ("party.csv", TABLE.encode()), "text": TABLE}, "not both"),
    ]:
        assert cause in await guild.refused(guild.run("gm", "combatant import", **options))
    await guild.run("gm", "combatant import")
    await guild.run("gm", "encounter end")
    assert "is over" in await guild.refused(guild.run("gm", "combatant import"))
    await guild.start()
    assert "earlier encounter" in await guild.refused(guild.submit("gm", TABLE))


async def test_a_player_claims_an_imported_character_and_the_gm_can_undo_it(guild):
    await guild.start()
    await guild.run("gm", "combatant import", text=TABLE)
    assert "Ana is now played by @ana" in (await guild.press("ana", "Join")).public
    assert "Claimed Ana." in (await guild.run("gm", "undo")).public
    assert (await guild.combatant("Ana"))["owner"] is None


async def test_a_party_is_saved_at_full_health_listed_and_loaded(guild):
    await guild.start("Ana", enemies=[{"name": "Rat", "count": 2, "weak": "fire"}])
    assert "No party is saved yet" in (await guild.run("gm", "party list")).private
    await guild.run("gm", "combatant edit", name="Ana", health=1)
    assert (await guild.run("gm", "party save", name="Heroes", side="players")).private == "💾 Saved Heroes: Ana"
    await guild.run("gm", "party save", name="Rats", side="enemies")
    listed = (await guild.run("gm", "party list")).panel.text
    assert listed == "Heroes: Ana · saved by @gm\nRats: Rat 1 and Rat 2 · saved by @gm"
    assert "Only the GM" in await guild.refused(guild.run("ana", "party list"))
    await guild.run("gm", "encounter end")
    await guild.restart()
    assert "Ana joins the players: ♥♥♥♥ @ana" in (await guild.run("gm", "encounter start", party="heroes")).public
    seen = await guild.run("gm", "party load", name="Rats", hidden=True)
    assert not seen.posts and "Rat 2 joins the enemies, hidden" in seen.private


async def test_an_exported_or_deleted_party_imports_back_the_same(guild):
    await guild.start("Ana", enemies=[{"name": "=Rat", "health": 7, "weak": "fire, ice"}])
    before = (await guild.export())["combatants"]
    await guild.run("gm", "party save", name="All")
    files = (await guild.run("gm", "party export", name="All")).panel.files
    await guild.run("gm", "encounter end")
    assert "Only whoever saved All" in await guild.refused(guild.run("ana", "party delete", name="All"))
    assert (await guild.run("admin", "party delete", name="All")).panel.files == files
    await guild.start()
    await guild.run("gm", "combatant import", file=files.popitem())
    assert (await guild.export())["combatants"] == before


async def test_a_player_cannot_read_an_enemy_pack_from_another_channel(guild):
    await guild.start("Ana", enemies=["Lich"])
    await guild.run("gm", "party save", name="Crypt")
    await guild.run("gm", "party save", name="Heroes", side="players")
    guild.channel = guild.server.create_text_channel("tavern")
    assert "Lich" not in (await guild.run("ana", "party list")).private
    part = (await guild.run("ana", "party export", name="Crypt")).panel
    assert "were left out" in part.text and b"Ana" in part.files["party.csv"] and b"Lich" not in part.files["party.csv"]
    assert (await guild.run("ana", "party export", name="Heroes")).panel.files
    assert b"Lich" in (await guild.run("gm", "party export", name="Crypt")).panel.files["party.csv"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,STR\nAna,3\nBo,16", 'Line 3: "16" looks like an ability score'),
        ("Name,Attacks\nOrc,+2", "looks like a bonus"),
        ("Ana\nBo\nvs\nWolf x2", "which side is which"),
        ("- Rat\n  - bites ankles", "may be a remark"),
    ],
)
async def test_an_import_is_not_guessed(guild, text, cause):
    await guild.start(rules="d20")
    assert cause in await guild.refused(guild.run("gm", "combatant import", text=text))


async def test_a_doubt_about_an_unused_column_refuses_nothing(guild):
    await guild.start()
    seen = await guild.run("gm", "combatant import", text="Name,Side,STR,Points\nBo,PC,16,2")
    assert "points 2" in seen.private and "Ignored under the pre-roll rules: stats" in seen.private
