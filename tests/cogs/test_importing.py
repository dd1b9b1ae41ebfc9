"""/combatant import."""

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
        ({"text": TABLE + "Bat,Enemy,0,,,\n"}, "Line 4"),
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


async def test_a_doubt_about_an_unused_column_refuses_nothing(guild):
    await guild.start()
    seen = await guild.run("gm", "combatant import", text="Name,Side,STR,Points\nBo,PC,16,2")
    assert "points 2" in seen.private and "Ignored under the pre-roll rules: stats" in seen.private


SIGN_UPS = "Sign-ups:\nAna\nTBD\nEnemies:\nRat\n||Lich||"


async def sides(guild):
    return {each["name"]: each["side"] for each in (await guild.export())["combatants"]}


def prefill(seen):
    return seen.form["components"][0]["component"].get("value")


async def test_a_guess_is_a_private_draft_that_outlives_a_restart_and_is_added_once(guild):
    await guild.start()
    seen = await guild.run("gm", "combatant import", text=SIGN_UPS)
    draft = seen.panel
    assert (seen.posts, draft.buttons, await sides(guild)) == ([], ["Add", "Swap sides", "Edit"], {})
    for line in ("Ana: players · 4 health", "Lich: enemies · 4 health · hidden", 'empty place: "TBD" (line 3)'):
        assert line in draft.text
    await guild.restart()
    added = await guild.press("gm", "Add", on=draft)
    assert "Rat" in added.public and "Lich" not in added.public
    assert "added already" in await guild.refused(guild.press("gm", "Add", on=draft))
    assert await sides(guild) == {"Ana": "players", "Rat": "enemies", "Lich": "enemies"}
    assert [command for _, command, _ in guild.readable if "import" in command] == []


async def test_two_presses_at_once_add_once(guild):
    await guild.start()
    draft = (await guild.run("gm", "combatant import", text="Enemies:\n3 Rats")).panel
    await guild.together(guild.press("gm", "Add", on=draft), guild.press("gm", "Add", on=draft))
    assert list(await sides(guild)) == ["Rats 1", "Rats 2", "Rats 3"]


async def test_a_newer_draft_replaces_the_older(guild):
    await guild.start()
    older = (await guild.run("gm", "combatant import", text=SIGN_UPS)).panel
    await guild.run("gm", "combatant import", text="Enemies:\n2 Bats")
    assert "newer one" in await guild.refused(guild.press("gm", "Add", on=older))
    await guild.press("gm", "Add")
    assert list(await sides(guild)) == ["Bats 1", "Bats 2"]


@pytest.mark.parametrize("label", ["Add", "Swap sides", "Edit"])
async def test_whoever_is_a_gm_no_longer_cannot_use_a_draft(guild, label):
    await guild.start()
    await guild.run("gm", "encounter assistant", user="vic")
    draft = (await guild.run("vic", "combatant import", text=SIGN_UPS)).panel
    await guild.run("gm", "undo")
    assert "Only the GM" in await guild.refused(guild.press("vic", label, on=draft))


async def test_a_draft_is_swapped_before_it_is_added(guild):
    await guild.start()
    await guild.run("gm", "combatant import", text=f"Ash - Paladin\nBo <@{guild.member('bo').id}>")
    seen = await guild.press("gm", "Swap sides")
    assert not seen.posts and "Ash: players" in seen.private
    await guild.press("gm", "Add")
    assert await sides(guild) == {"Ash": "players", "Bo": "players"}


async def test_what_was_added_can_be_swapped_and_swapped_back_but_not_by_a_stale_button(guild):
    await guild.start(enemies=["Wolf"])
    reply = (await guild.run("gm", "combatant import", text="Ana\nBo")).panel
    await guild.restart()
    await guild.press("gm", "Swap sides", on=reply)
    assert await sides(guild) == {"Wolf": "enemies", "Ana": "players", "Bo": "players"}
    assert "already" in await guild.refused(guild.press("gm", "Swap sides", on=reply))
    await guild.press("gm", "Swap sides")
    assert set((await sides(guild)).values()) == {"enemies"}
    for _ in range(3):
        await guild.run("gm", "undo")
    await guild.run("gm", "combatant import", text="Rat\nBat")
    assert "already" in await guild.refused(guild.press("gm", "Swap sides", on=reply))


@pytest.mark.parametrize("text", [SIGN_UPS, "Name,HP\nAna,lots", "Name,HP\nAna,0"])
async def test_edit_opens_the_form_with_the_text_after_a_draft_or_a_refusal(guild, text):
    await guild.start()
    await guild.run("gm", "combatant import", file=("list.txt", text.encode()))
    await guild.restart()
    assert prefill(await guild.press("gm", "Edit")) == text
    await guild.submit("gm", "Players:\nAna")
    assert await sides(guild) == {"Ana": "players"}


async def test_a_long_draft_is_shown_whole_and_its_text_stays_out_of_the_form(guild):
    await guild.start()
    text = "Sign-ups:\n" + "\n".join(f"Adventurer {number} - Paladin" for number in range(200))
    seen = await guild.run("gm", "combatant import", file=("list.txt", text.encode()))
    assert "Adventurer 199: players" in seen.private
    assert not prefill(await guild.press("gm", "Edit"))
    await guild.press("gm", "Add")
    assert len(await sides(guild)) == 200


async def test_the_rules_refusals_name_five_lines(guild):
    await guild.start()
    text = "Name,HP\n" + "\n".join(f"Rat {number},0" for number in range(8))
    refusal = await guild.refused(guild.run("gm", "combatant import", text=text))
    assert [line[:6] for line in refusal.splitlines()[1:]] == [f"Line {number}" for number in range(2, 7)]


@pytest.mark.parametrize(("rules", "held"), [("d20", True), ("preroll", False)])
async def test_an_ascending_armour_class_is_held_only_where_it_counts(guild, rules, held):
    await guild.start(rules=rules)
    seen = await guild.run("gm", "combatant import", text="Name,HP,AC\nDragon,90,19")
    assert ("lower is better" in seen.private, not seen.posts) == (held, held)
