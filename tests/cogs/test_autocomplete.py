"""Autocomplete."""

from tests.support.sample_fights import skirmish


async def test_without_a_fight_nothing_is_offered(guild):
    assert await guild.complete("ana", "attack", "target") == {}
    assert await guild.complete("ana", "ward", "attack") == {}


async def test_each_option_offers_those_it_can_take_with_their_health(guild):
    await skirmish(guild)
    await guild.run("gm", "combatant add", name="Zoë", side="players")
    assert await guild.complete("ana", "attack", "target") == {"Wolf · ♥♥♥♥": "Wolf"}
    assert await guild.complete("bo", "heal", "target") == {"Ana · ♥♥♥♡": "Ana"}
    assert await guild.complete("bo", "attack", "as") == {"Bo · ♥♥♥♥": "Bo"}
    assert await guild.complete("di", "join", "name", "ZOE") == {"Zoë · ♥♥♥♥": "Zoë"}
    assert list((await guild.complete("gm", "attack", "target")).values()) == ["everyone", "Ana", "Bo", "Cy", "Zoë"]
    assert list((await guild.complete("gm", "attack", "target", as_="ana")).values()) == ["Wolf"]
    assert list((await guild.complete("gm", "next", "to", "o")).values()) == ["Bo", "Wolf", "Zoë"]


async def test_attacks_on_the_named_target_come_first(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Lord", "attacks": 3}])
    await guild.run("gm", "preroll", rolls="Lord=3>Bo, Lord=12>Bo, Lord=16>Ana")
    assert list((await guild.complete("bo", "defend", "attack", target="Ana")).items()) == [
        ("attack 3: Lord → Ana, 16", 3),
        ("attack 2: Lord → Bo, 12", 2),
        ("attack 1: Lord → Bo, 3", 1),
    ]
    assert await guild.complete("gm", "amend", "attack", 2) == {"attack 2: Lord → Bo, 12": 2}


async def test_a_list_is_completed_name_after_name(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Aldric, the Bold;", "side": "players"}])
    for typed in ("Ana, bo", "Ana · ♥♥♥♥, bo"):
        offered = await guild.complete("bo", "ward", "target", typed)
        assert list(offered.values()) == ["Ana, Bo", "Ana, Aldric, the Bold"]
    assert list((await guild.complete("bo", "ward", "target", "Aldric, t")).values()) == ["Aldric, the Bold"]
    seen = await guild.run("bo", "ward", target=list(offered)[1], how="passive")
    assert "Bo wards Ana and Aldric, the Bold." in seen.public


async def test_a_group_is_offered_whole_and_any_label_works_as_its_value(guild):
    await guild.start(enemies=[{"name": "Imp", "count": 2, "hidden": True}])
    offered = await guild.complete("gm", "combatant edit", "name")
    assert offered == {"Imp · all 2": "Imp", "Imp 1 · ♥♥♥♥ · hidden": "Imp 1", "Imp 2 · ♥♥♥♥ · hidden": "Imp 2"}
    assert await guild.complete("ana", "combatant edit", "name") == {}
    for health, label in enumerate(offered, 1):
        await guild.run("gm", "combatant edit", name=label, health=health)
    assert [imp["health"] for imp in (await guild.export())["combatants"]] == [2, 3]


async def test_damage_types_come_from_the_fight(guild):
    await guild.start("Ana", enemies=[{"name": "Wolf", "weak": "silver", "type": "frost"}])
    assert list(await guild.complete("ana", "attack", "type")) == ["frost", "silver", "none"]
    assert "frost, silver" in await guild.complete("gm", "combatant add", "weak", "frost, s")


async def test_the_label_of_the_last_party_works_as_its_value(guild):
    await guild.start("Ana")
    await guild.run("gm", "party save", name="Night Watch")
    await guild.run("gm", "encounter end")
    assert await guild.complete("gm", "party load", "name", "wat") == {"Night Watch": "Night Watch"}
    last, saved = await guild.complete("gm", "encounter start", "party")
    assert saved == "Night Watch"
    assert "Ana joins" in (await guild.run("gm", "encounter start", party=last)).public
