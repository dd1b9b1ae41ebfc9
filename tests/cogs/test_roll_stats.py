"""/roll with a character's stat, in a fight and outside one."""

import pytest

both_rule_sets = pytest.mark.parametrize("rules", ["preroll", "d20"])


async def rolled(guild, dice, who="ana"):
    guild.dice(10)
    return (await guild.run(who, "roll", dice=dice)).public


@both_rule_sets
async def test_the_stat_is_added_shown_and_exported(guild, rules):
    await guild.start("Ana", rules=rules)
    await guild.run("gm", "combatant edit", name="Ana", stats="str=3, dex=-1", bonus=5)
    assert await rolled(guild, "d20+Strength climbing") == "🎲 Ana rolls 13. 1d20 (10) + 3 str = 13 · climbing"
    assert await rolled(guild, "d20 - str + dex") == "🎲 Ana rolls 6. 1d20 (10) − 3 str − 1 dex = 6"
    await guild.restart()
    first = (await guild.export())["rolls"][0]
    assert (first["total"], first["character"], first["stats"]) == (13, "Ana", [{"name": "str", "value": 3}])


@both_rule_sets
async def test_a_stat_that_the_roller_lacks_is_refused(guild, rules):
    await guild.start("Ana", rules=rules)
    if rules == "d20":
        assert "+ 0 str = 10" in await rolled(guild, "d20+str")
    else:
        assert "Ana has no stats" in await guild.refused(guild.run("ana", "roll", dice="d20+str"))
    assert "use /check" in await guild.refused(guild.run("gm", "roll", dice="d20+str Ana"))
    await guild.run("gm", "combatant edit", name="Ana", stats="str=3")
    assert "no stat called “luck”. Pick str" in await guild.refused(guild.run("ana", "roll", dice="d20+luck"))
    assert "no character in this fight" in await guild.refused(guild.run("bo", "roll", dice="d20+str"))


async def test_a_d20_sheet_has_its_saves_and_every_ability(guild):
    await guild.start("Ana", rules="d20")
    await guild.run("gm", "d20 sheet", name="Ana", saves="poison=2")
    assert "+ 2 poison + 0 wis = 12" in await rolled(guild, "d20+poison+wis")


async def test_a_role_and_a_stats_own_die_count(guild):
    await guild.run("gm", "rulebook save", text="Name: Ours|Based on: Terath|Role Scout: +2 on stealth, +9 on rolls")
    await guild.run("gm", "encounter start", rulebook="Ours")
    await guild.run("gm", "combatant add", name="Ana", player="ana", role="Scout", stats="stealth=1, magic=d8")
    guild.dice(10, 4)
    assert "+ 3 stealth + 4 magic = 17" in (await guild.run("ana", "roll", dice="d20+stealth+magic")).public


@both_rule_sets
async def test_no_secret_sheet_is_read(guild, rules):
    await guild.start("Ana", enemies=["Lich"], rules=rules, enemy_health="words")
    await guild.run("gm", "combatant edit", name="Ana, Lich", stats="str=3", hidden=True)
    assert "Lich" not in await guild.refused(guild.run("gm", "roll", dice="d20+str Lich"))
    assert "has hidden your character" in await guild.refused(guild.run("ana", "roll", dice="d20+str"))


async def test_of_several_characters_the_label_or_the_turn_says_which(guild):
    await guild.start("Ana")
    await guild.run("gm", "combatant add", name="Old Bear", player="ana", stats="str=5")
    assert "Old Bear rolls 15" in await rolled(guild, "d20+str")
    await guild.run("gm", "combatant edit", name="Ana", stats="str=1")
    assert "Ana or Old Bear" in await guild.refused(guild.run("ana", "roll", dice="d20+str"))
    assert "Old Bear rolls 15" in await rolled(guild, "d20+str old bear lifts Ana")
    await guild.run("gm", "preroll")
    assert "Ana rolls 11" in await rolled(guild, "d20+str")


async def test_with_no_fight_a_saved_character_is_used(guild):
    assert "/character save" in await guild.refused(guild.run("ana", "roll", dice="d20+lore"))
    await guild.run("ana", "character save", name="Maren", stats="lore=3")
    await guild.run("ana", "character save", name="Tor", stats="str=2")
    assert await rolled(guild, "d20+lore") == "🎲 Maren rolls 13. 1d20 (10) + 3 lore = 13"
    assert "Tor rolls 12" in await rolled(guild, "d20+str")
    assert await rolled(guild, "d20") == "🎲 ana rolls 10. 1d20 (10) = 10"


@both_rule_sets
async def test_a_stat_on_a_sheet_that_waits_for_the_gm_is_refused_with_that_reason(guild, rules):
    await guild.start("Bo", enemies=[{"name": "Wolf", "attacks": 0}], rules=rules)
    await guild.run("gm", "preroll")
    await guild.run("ana", "character save", name="Maren", stats="str=2")
    await guild.run("ana", "join")
    assert "Maren's sheet is waiting" in await guild.refused(guild.run("ana", "roll", dice="d20+str"))
