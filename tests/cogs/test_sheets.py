"""Pre-roll sheets, from a command, a roster or a saved party."""

import pytest

from tests.support.sample_rulebook import BOOK, begin

TABLE = """Name,Side,Bonus,Damage,Stats,Role,Inflicts
Ana,PC,+2,d6,"attack=1, stealth=5",Scout,Mired
Eel,Enemy,-1,3,,,Stung: take 1 a round
"""
ANA = {"bonus": "2", "damage": "1d6", "stats": "attack=1, stealth=5", "role": "Scout", "inflicts": "Mired"}
EEL = {"bonus": "-1", "damage": "3", "inflicts": "Stung: take 1 a round"}


async def sheets(guild):
    return {each["name"]: each["sheet"] for each in (await guild.export())["combatants"]}


async def imported(guild, text):
    return await guild.run("gm", "combatant import", file=("roster.csv", text.encode()))


async def test_under_a_rulebook_the_columns_apply_and_a_party_s_file_brings_them_back(guild):
    await begin(guild)
    reply = (await imported(guild, TABLE)).panel
    assert "Ignored" not in reply.text and reply.buttons == ["Swap sides"]
    assert await sheets(guild) == {"Ana": ANA, "Eel": EEL} and (await guild.combatant("Ana"))["health"] == 8
    await guild.run("gm", "party save", name="Fen")
    file = (await guild.run("gm", "party export", name="Fen")).panel.files["party.csv"]
    await guild.run("gm", "combatant remove", name="Ana, Eel")
    await guild.run("gm", "combatant import", file=("party.csv", file))
    assert await sheets(guild) == {"Ana": ANA, "Eel": EEL}


async def test_with_no_rulebook_the_numbers_wait_for_a_button_that_outlasts_other_imports(guild):
    await guild.start()
    reply = (await imported(guild, TABLE)).panel
    assert "Ignored under the pre-roll rules: bonus, damage, stats, inflicts and role" in reply.text
    assert await sheets(guild) == {"Ana": {}, "Eel": {"inflicts": EEL["inflicts"]}}
    [swapped] = (each for each in (await guild.press("gm", "Swap sides", reply)).messages if each.reader and each.rows)
    await imported(guild, "Name,Side,Bonus\nNewt,Enemy,4")
    await guild.restart()
    assert "Eel: bonus -1 · damage 3" in (await guild.press("gm", "Apply columns", swapped)).private
    numbers = {field: ANA[field] for field in ("bonus", "damage", "stats")}
    assert await sheets(guild) == {"Ana": numbers, "Eel": EEL, "Newt": {}}
    await guild.run("gm", "undo")
    assert (await sheets(guild))["Ana"] == {}
    await guild.run("gm", "combatant remove", name="Ana, Eel")
    assert "Nobody from that import" in await guild.refused(guild.press("gm", "Apply columns", reply))


async def test_another_game_s_cells_are_neither_refused_nor_offered(guild):
    await guild.start()
    text = "Name,Side,Bonus,Damage,Stats,DEX,Inflicts\nOrc,Enemy,+3/+1,2 x 1d6 or bite,very strong,14,fear"
    assert (await imported(guild, text)).panel.buttons == ["Swap sides"]
    assert await sheets(guild) == {"Orc": {}}


async def test_d20_ignores_roles_and_says_so(guild):
    await guild.start(rules="d20")
    reply = await imported(guild, "Name,Side,Bonus,Role,Inflicts\nAna,PC,2,Scout,Mired")
    assert "bonus 2" in reply.private and "rules: inflicts and role" in reply.private


async def test_an_unknown_role_or_effect_is_a_bad_line(guild):
    await begin(guild)
    said = await guild.refused(imported(guild, "Name,Side,Role,Inflicts\nAna,PC,Scuot,\nBo,PC,Warden,Mierd"))
    first, second = said.splitlines()[1:]
    assert "Line 2" in first and "Pick Scout." in first and "Line 3" in second and "Mired" in second


@pytest.mark.parametrize(
    ("text", "roles", "note"),
    [
        ("Name,Side,Class\nAna,PC,scout\nEel,Enemy,Beast", ["Scout", None], '"Beast" is none of the roles'),
        ("Name,Side,Class,Role\nAna,PC,Scout,Warden", ["Warden"], "class"),
        ("Name,Role\nAna,Player\nEel,Boss", [None, "Boss"], "Eel: enemies · 30 health"),
        ("Name,HP,Role\nEel,3,Scout\nNewt,3,Warden", ["Scout", "Warden"], "Added 2"),
        ("Players:\n- Ana (role: Scout)\n- Bo, class: Warden", ["Scout", "Warden"], "Added 2"),
    ],
)
async def test_a_role_is_found_where_a_gm_would_write_it(guild, text, roles, note):
    await begin(guild)
    assert note in (await imported(guild, text)).private
    assert [sheet.get("role") for sheet in (await sheets(guild)).values()] == roles


async def test_a_damage_that_became_a_date_is_not_read_as_a_sum(guild):
    await begin(guild)
    assert "made it a date" in (await imported(guild, "Name,Side,Damage\nEel,Enemy,2026-01-04")).private
    await guild.press("gm", "Add")
    assert await sheets(guild) == {"Eel": {}}


async def test_a_party_keeps_its_sheets_and_says_what_a_fight_lacks(guild):
    await begin(guild)
    await imported(guild, TABLE.replace("Scout", "Scout/Warden"))
    await guild.run("gm", "party save", name="Fen")
    await guild.run("gm", "encounter end")
    assert "Left out" not in (await begin(guild, party="last")).private
    assert await sheets(guild) == {"Ana": ANA | {"role": "Scout, Warden"}}
    await guild.run("gm", "encounter end")

    await begin(guild, BOOK.replace("Marsh", "Moor").replace("Scout", "Scout Captain").replace("Mired", "Wet"))
    loaded = await guild.run("gm", "party load", name="Fen")
    assert "role Scout (Ana) and inflicts Mired (Ana)" in loaded.private and "Left out" not in loaded.public
    kept = {field: text for field, text in ANA.items() if field != "inflicts"}
    assert await sheets(guild) == {"Ana": kept | {"role": "Warden"}, "Eel": EEL}
    await guild.run("gm", "encounter end")

    started = await guild.run("gm", "encounter start", rules="d20", party="Fen")
    assert "The sheets of Ana and Eel were left out" in started.private
    assert "📜" not in (await guild.run("gm", "status")).private
    await guild.run("gm", "combatant edit", name="Ana", bonus=3)
    await guild.run("gm", "encounter end")
    assert "written for the d20" in (await guild.run("gm", "encounter start", party="last")).private
    assert await sheets(guild) == {"Ana": {}}


async def test_a_sheet_s_options_complete_from_the_rules(guild):
    async def values(option, typed=""):
        return list((await guild.complete("gm", "combatant add", option, typed)).values())

    await begin(guild)
    assert await values("role") == ["Scout", "Warden", "Boss", "none"]
    assert await values("role", "Scout, ") == ["Scout, Warden", "Scout, Boss"]
    assert await values("inflicts", "mi") == ["Mired"]
    assert (await values("stats", "attack=2, vo"))[:2] == ["attack=2, volley=1", "attack=2, volley=2"]
    assert "attack=1" in await values("stats") and await values("stats", "attack=d1") == ["attack=d1"]
    await guild.run("gm", "encounter end")
    await guild.start(rules="d20")
    assert await values("role") == await values("inflicts") == [] and "dex=1" in await values("stats")


async def test_under_d20_three_of_the_options_work_and_two_are_refused(guild):
    await guild.start("Ana", rules="d20")
    await guild.run("gm", "combatant edit", name="Ana", bonus=2, damage="d8", stats="str=1")
    assert "stats str=1 · bonus 2 · damage 1d8" in (await guild.run("ana", "status")).private
    for option in ("role", "inflicts"):
        said = await guild.refused(guild.run("gm", "combatant edit", name="Ana", **{option: "Scout"}))
        assert f"have no {option}" in said


async def test_a_sheet_is_confirmed_on_arrival_and_status_shows_it_to_its_owner_and_the_gm(guild):
    await begin(guild)
    await guild.run("gm", "encounter set", enemy_health="words")
    added = await guild.run("gm", "combatant add", name="Ana", player="ana", bonus=2, role="scout")
    assert "bonus 2 · role Scout" in added.public
    for name, options in (("Eel", {"bonus": 7}), ("Spy", {"bonus": 6, "player": "bo", "hidden": True})):
        added = await guild.run("gm", "combatant add", name=name, **options)
        assert f"bonus {options['bonus']}" in added.private and "bonus" not in added.public
    status = {who: (await guild.run(who, "status")).private for who in ("gm", "ana", "cy")}
    assert [text.count("bonus") for text in status.values()] == [3, 1, 0] and "bonus" not in guild.board.text
