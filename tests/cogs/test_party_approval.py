"""What the characters of someone else's party or fight bring waits for the GM."""

import pytest

SHOWN = ("bonus 9", "maximum health 30", "weak to ice", "resists fire", "immune to all", "Blessed (+9 on rolls)")
DEFAULT, FULL = (4, 4, {}, [], []), (25, 30, {"bonus": "9"}, ["all"], ["Blessed"])


async def anas_party(guild, rules="preroll", name="Maren"):
    await guild.run("ana", "encounter start", rules=rules)
    traits = {"weak": "ice", "resist": "fire", "immune": "all"}
    await guild.run("ana", "combatant add", name=name, player="ana", bonus=9, health=30, **traits)
    await guild.run("ana", "combatant edit", name=name, health=25)
    await guild.run("ana", "effect add", target=name, name="Blessed", does="+9 on rolls")
    await guild.run("ana", "party save", name="Crew", wounds=True)
    await guild.run("ana", "encounter end")


async def maren(guild):
    found = await guild.combatant("Maren")
    return found["health"], found["max_health"], found["sheet"], list(found["immune"]), found["effects"]


@pytest.mark.parametrize("route", ["Crew", "last", "load", "load in mid-fight", "load onto a joined character"])
async def test_all_that_differs_from_the_default_is_shown_and_waits(guild, route):
    await anas_party(guild)
    if route.startswith("load"):
        await guild.start("Bo", enemies=[{"name": "Rat", "attacks": 0}])
        if "joined" in route:
            await guild.run("ana", "join", name="Maren")
        if "mid-fight" in route:
            await guild.run("gm", "preroll")
        seen = await guild.run("gm", "party load", name="Crew")
    else:
        seen = await guild.run("gm", "encounter start", party=route, wounds=True)
    assert all(each in seen.public for each in SHOWN) and await maren(guild) == DEFAULT
    assert "Only the GM" in await guild.refused(guild.press("ana", "Accept sheet"))
    await guild.press("gm", "Accept sheet")
    assert await maren(guild) == FULL
    await guild.run("gm", "undo")
    assert await maren(guild) == DEFAULT


async def test_accepting_late_keeps_the_damage_taken_meanwhile(guild):
    await anas_party(guild)
    await guild.run("gm", "encounter start", party="Crew")
    await guild.run("gm", "preroll")
    await guild.run("gm", "damage", target="Maren", amount="3")
    await guild.press("gm", "Accept sheet")
    assert (await maren(guild))[:2] == (22, 30)


@pytest.mark.parametrize(("wounds", "expected"), [(True, FULL), (False, (30, 30, {"bonus": "9"}, ["all"], []))])
async def test_it_goes_on_waiting_in_the_next_fight(guild, wounds, expected):
    await anas_party(guild)
    await guild.run("gm", "encounter start", party="Crew")
    await guild.run("gm", "preroll")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter next", wounds=wounds)
    assert await maren(guild) == DEFAULT
    await guild.press("gm", "Accept sheet")
    assert await maren(guild) == expected


async def test_under_d20_only_the_sheet_that_a_player_could_write_counts_at_once(guild):
    await anas_party(guild, "d20")
    await guild.run("gm", "encounter start", party="Crew", rules="d20")
    assert (await maren(guild))[2:] == ({"bonus": "9"}, [], [])
    await guild.press("gm", "Accept sheet")
    assert await maren(guild) == FULL


async def test_with_sheets_left_to_the_players_it_counts_at_once_and_is_listed(guild):
    await anas_party(guild)
    await guild.run("admin", "settings", sheets="players")
    seen = await guild.run("gm", "encounter start", party="Crew")
    assert all(each in seen.private for each in SHOWN) and await maren(guild) == FULL


async def test_the_party_of_one_of_this_fights_gms_needs_no_acceptance(guild):
    await anas_party(guild)
    await guild.start()
    await guild.run("gm", "encounter assistant", user="ana")
    await guild.run("gm", "party load", name="Crew")
    assert await maren(guild) == FULL


async def test_one_tap_accepts_no_sheet_that_was_not_shown(guild):
    names = [f"Hero {letter}" for letter in "ABCDEFGHIJKL"]
    await anas_party(guild, name=", ".join(names))
    said = (await guild.run("gm", "encounter start", party="Crew")).public
    assert all(f"{name}'s sheet needs" in said for name in names)


@pytest.mark.parametrize("route", ["Crew", "last"])
async def test_a_d20_sheet_that_counts_at_once_is_listed(guild, route):
    await anas_party(guild, "d20")
    seen = await guild.run("gm", "encounter start", party=route, rules="d20")
    assert "Check these sheets" in seen.private and "bonus 9" in seen.private


@pytest.mark.parametrize(("command", "trusted"), [("status", False), ("join", False), ("preroll", True)])
async def test_being_named_an_assistant_is_not_enough_to_trust_a_fight(guild, command, trusted):
    await guild.run("ana", "encounter start")
    await guild.run("ana", "combatant add", name="Maren", player="ana", bonus=9)
    await guild.run("ana", "combatant add", name="Rat", attacks=0)
    await guild.run("ana", "encounter assistant", user="gm")
    await guild.run("gm", command)
    await guild.run("ana", "encounter end")
    await guild.run("gm", "encounter start", party="last")
    assert (await guild.combatant("Maren"))["sheet"] == ({"bonus": "9"} if trusted else {})
