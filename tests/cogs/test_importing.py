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
        "📥 Added 4 combatants. Undo, under More, takes them all back.",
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
    assert "earlier fight" in await guild.refused(guild.submit("gm", TABLE))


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


@pytest.mark.parametrize("text", ["Name,HP\nAna,lots", "Name,HP\nAna,0"])
async def test_edit_opens_the_form_with_the_text_after_a_refusal(guild, text):
    await guild.start()
    await guild.run("gm", "combatant import", file=("list.txt", text.encode()))
    await guild.restart()
    assert prefill(await guild.press("gm", "Edit")) == text
    await guild.submit("gm", "Players:\nAna")
    assert await sides(guild) == {"Ana": "players"}


async def test_edit_opens_the_list_as_understood_and_sending_it_back_adds_just_that(guild):
    await guild.start()
    await guild.run("gm", "combatant import", text=SIGN_UPS)
    await guild.restart()
    *combatants, _, comment = prefill(await guild.press("gm", "Edit")).splitlines()
    assert (combatants, comment) == (["Players:", "- Ana", "", "Enemies:", "- Rat", "- Lich, hidden", ""], "// - TBD")
    added = await guild.fill("gm")
    assert "Rat" in added.public and "Lich" not in added.public and 'comments: "- TBD"' in added.private
    assert await sides(guild) == {"Ana": "players", "Rat": "enemies", "Lich": "enemies"}


async def test_what_was_left_out_comes_first_and_harmless_remarks_last(guild):
    await guild.start()
    text = (await guild.run("gm", "combatant import", text="Players:\nAna - Paladin\nWaiting list:\nCy")).private
    assert text.index('"Cy"') < text.index("Ana: players") < text.index('"Paladin"')


async def test_menus_move_hide_and_drop_chosen_names(guild):
    await guild.start()
    await guild.run("gm", "combatant import", text="Enemies:\nAna\nBo\n2 Rats\nImp\n||Lich||\nOops")
    await guild.pick("gm", "Move", "Ana", "Bo")
    await guild.restart()
    await guild.pick("gm", "Hide", "Imp", "Lich")
    seen = await guild.pick("gm", "Drop", "Oops")
    assert not seen.posts and 'Dropped by you: "Oops"' in seen.panel.text
    assert prefill(await guild.press("gm", "Edit")).endswith("// - Oops")
    added = await guild.press("gm", "Add")
    assert "Lich" in added.public and "Imp" not in added.public
    enemies = dict.fromkeys(["Rats 1", "Rats 2", "Imp", "Lich"], "enemies")
    assert await sides(guild) == {"Ana": "players", "Bo": "players", **enemies}


async def test_a_pick_keeps_the_swap_that_was_shown(guild):
    await guild.start()
    await guild.run("gm", "combatant import", text="Ash - Paladin\nBo\nRat")
    await guild.press("gm", "Swap sides")
    await guild.pick("gm", "Move", "Rat")
    await guild.press("gm", "Add")
    assert await sides(guild) == {"Ash": "players", "Bo": "players", "Rat": "enemies"}


@pytest.mark.parametrize("control", ["button", "menu"])
async def test_the_controls_of_a_changed_draft_only_show_it_again(guild, control):
    await guild.start()
    old = (await guild.run("gm", "combatant import", text=SIGN_UPS)).panel
    await guild.pick("gm", "Drop", "Ana")
    stale = guild.press("gm", "Add", on=old) if control == "button" else guild.pick("gm", "Drop", "Rat", on=old)
    text = await guild.refused(stale)
    assert "had changed" in text and "Rat: enemies" in text and "Lich: enemies" in text
    await guild.press("gm", "Add")
    assert list(await sides(guild)) == ["Rat", "Lich"]


async def test_a_draft_with_everyone_dropped_offers_only_edit(guild):
    await guild.start()
    await guild.run("gm", "combatant import", text="Enemies:\n3 Rats")
    assert (await guild.pick("gm", "Drop", "Rats")).panel.buttons == ["Edit"]
    assert prefill(await guild.press("gm", "Edit")).endswith("// - Rats x3")


@pytest.mark.parametrize("stem", ["Orc", "𠮷" * 44])
async def test_the_menus_are_paged(guild, stem):
    await guild.start()
    names = [f"{stem} {number}" for number in range(1, 31)]
    seen = await guild.run("gm", "combatant import", text="Sign-ups:\n" + "\n".join(names))
    while turn := [label for label in seen.messages[-1].buttons if label.endswith("▶")]:
        seen = await guild.press("gm", turn[0])
    await guild.pick("gm", "Drop", names[-1])
    await guild.press("gm", "Add")
    assert list(await sides(guild)) == names[:-1]


async def test_a_long_draft_is_shown_whole_and_edited_as_a_file_that_imports_back(guild):
    await guild.start()
    text = "Sign-ups:\n" + "\n".join(f"Adventurer {number} - Paladin" for number in range(200))
    seen = await guild.run("gm", "combatant import", file=("list.txt", text.encode()))
    assert "Adventurer 199: players" in seen.private
    [file] = (await guild.press("gm", "Edit")).panel.files.items()
    await guild.run("gm", "combatant import", file=file)
    assert await sides(guild) == {f"Adventurer {number}": "players" for number in range(200)}


EVENTS = """Amount of events,2

-- start --
Name,Date,Time,Created by
Siege,14-3-2031,20:00,Wren

Role,Spec,Name,ID,Status
Tank,Shield,Maren,412345678901234561,active
Absence,Absence,Vico,412345678901234565,active
-- end --

-- start --
Name,Date,Time,Created by
Return,21-3-2031,20:00,Wren

Role,Spec,Name,ID,Status
Tank,Shield,Maren,412345678901234561,active
Dps,Fury,Vico,412345678901234565,active
-- end --"""


@pytest.mark.parametrize(("event", "coming"), [("Siege", ["Maren"]), ("Return", ["Maren", "Vico"])])
async def test_an_export_of_several_events_asks_which(guild, event, coming):
    await guild.start()
    asked = await guild.run("gm", "combatant import", file=("events.csv", EVENTS.encode()))
    assert "2 events" in asked.private and not asked.panel.buttons
    draft = await guild.pick("gm", "Event", event)
    assert ("may not be coming" in draft.panel.text) == (event == "Siege")
    await guild.press("gm", "Add")
    assert await sides(guild) == dict.fromkeys(coming, "players")
    assert (await guild.combatant("Maren"))["owner"] == "412345678901234561"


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
