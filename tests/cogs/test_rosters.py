"""/party."""


async def test_a_party_is_saved_at_full_health_listed_and_loaded(guild):
    await guild.start("Ana", enemies=[{"name": "Rat", "count": 2, "weak": "fire"}])
    assert "No party is saved yet" in (await guild.run("gm", "party list")).private
    await guild.run("gm", "combatant edit", name="Ana", health=1)
    assert (await guild.run("gm", "party save", name="Heroes", side="players")).private == "💾 Saved Heroes: Ana"
    await guild.run("gm", "party save", name="Rats", side="enemies")
    listed = (await guild.run("gm", "party list")).panel.text
    assert listed == "Heroes: Ana · saved by @gm\nRats: Rat 1 and Rat 2 · for the pre-roll rules · saved by @gm"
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
