"""/d20 through the real bot. The rules themselves are tested without Discord."""

import pytest

from bot.text.d20.choices import QUESTIONS

PLAYERS_FIRST, ENEMIES_FIRST = "players=15, enemies=7", "players=2, enemies=7"


@pytest.fixture
async def table(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Orc", "health": 50, "ac": 7, "damage": "3d1"}], rules="d20")
    return guild


async def test_every_subcommand_reaches_its_rule(table):
    sheet = {"class": "cleric", "stats": "wis=2", "saves": "poison=1", "ac": 8, "bonus": 1, "weapon": "ranged"}
    steps = [
        ("ana", "d20 sheet", {"name": "Ana", "damage": "1d8", **sheet}, "cleric · Wisdom +2"),
        ("gm", "d20 rest", {"length": "long"}, "A long rest"),
        ("gm", "d20 situation", {"name": "Half Cover", "target": "Ana"}, "Now AC 6"),
        ("gm", "d20 condition", {"target": "Orc", "name": "poisoned", "rounds": 2, "penalty": 1}, "For 2 turns"),
        ("gm", "preroll", {"rolls": ENEMIES_FIRST}, "The enemies go first"),
        ("gm", "attack", {"target": "Ana", "roll": "15"}, "15 − 1 poisoned = 14, needed 14"),
        ("gm", "d20 react", {"how": "dodge", "attack": 1, "as_": "Ana", "roll": "12"}, "Ana dodges Orc"),
        ("gm", "d20 area", {"target": "Bo", "damage": "10", "save": "poison", "needs": 99}, "Bo is down"),
        ("gm", "next", {"to": "Ana"}, "Left: Major and Movement"),
        ("gm", "d20 stabilize", {"target": "Bo", "roll": "7"}, "fails to stabilize Bo"),
        ("ana", "d20 maneuver", {"name": "rush between"}, "Now AC 9"),
        ("ana", "next", {}, "Dying: successes 0/3"),
        ("gm", "d20 deathsave", {"roll": "10"}, "successes 1/3"),
        ("gm", "d20 check", {"stat": "wis", "as_": "Ana", "against": "Orc", "roll": "9, 11"}, "Ana wins"),
        ("gm", "d20 save", {"kind": "poison", "as_": "Ana", "needs": 5, "roll": "4"}, "success"),
        ("ana", "d20 talk", {}, "2d6"),
        ("gm", "d20 morale", {"target": "Orc", "modifier": 2, "needs": 9, "roll": "7"}, "holds"),
        ("gm", "preroll", {"rolls": PLAYERS_FIRST, "force": True}, "Round 2"),
        ("ana", "d20 heal", {"target": "Bo", "amount": "4"}, "Bo is back up"),
    ]
    for who, command, options, words in steps:
        assert words in (await table.run(who, command, **options)).public, command
    await table.restart()
    assert [(c["health"], c["ac"], c["conditions"]) for c in (await table.export())["combatants"]] == [
        (10, 6, []),
        (4, 10, []),
        (50, 7, ["poisoned"]),
    ]


async def test_a_hit_pings_its_target_who_parries_and_counters_by_taps(table):
    await table.run("gm", "preroll", rolls=ENEMIES_FIRST)
    table.dice(12, 1, 1, 1, 13, 15, 6)
    hit = await table.pick("gm", "Attack", "Ana")
    assert hit.pinged == {"ana"} and hit.card.buttons == ["Write", "Done", "React"]
    await table.press("ana", "React")
    assert "Ana has earned a counter" in (await table.pick("ana", "Dodge or parry", "Parry Orc")).public
    await table.press("ana", "React")
    await table.pick("ana", "Counter", "Counter Orc")
    assert [c["health"] for c in (await table.export())["combatants"]] == [10, 10, 44]


async def test_modifiers_and_healing_are_taps(table):
    await table.run("gm", "combatant edit", name="Ana", health=5)
    await table.run("gm", "preroll", rolls=PLAYERS_FIRST)
    table.dice(11, 4, 3)
    await table.press("ana", "Act")
    await table.pick("ana", "Attack with modifiers", "Orc")
    seen = await table.pick("ana", "Attack Orc with", "Flanking", "High ground")
    assert "11 + 2 flanking + 2 high-ground = 15" in seen.public
    await table.press("ana", "Done")
    await table.press("bo", "Act")
    amounts = (await table.pick("bo", "Heal", "Heal Ana")).panel
    assert "1d8: Costs Major · then 6 to 10/10" in amounts.menus["Heal Ana by…"]
    healed = await table.pick("bo", "Heal Ana by", "1d8")
    assert "1d8 = 3, +3 health" in healed.public and healed.pinged == {"ana"}


async def test_other_modifiers_and_amounts_are_typed_and_the_forms_example_suits_an_archer(table):
    await table.run("gm", "d20 sheet", name="Ana", weapon="ranged")
    await table.run("gm", "combatant edit", name="Ana", health=5)
    await table.run("gm", "preroll", rolls=PLAYERS_FIRST)
    await table.press("ana", "Act")
    await table.pick("ana", "Attack with modifiers", "Orc")
    await table.press("ana", "Type them instead")
    assert "+ 2 high-ground" in (await table.submit("ana", QUESTIONS["using"].example)).public
    await table.press("ana", "Done")
    await table.press("bo", "Act")
    await table.pick("bo", "Heal", "Heal Ana")
    await table.press("bo", "Another amount")
    assert "+3 health" in (await table.submit("bo", "3")).public


async def test_a_turn_is_handed_to_an_ally_by_taps(table):
    await table.run("gm", "preroll", rolls=PLAYERS_FIRST)
    await table.press("ana", "Act")
    await table.press("ana", "Hand turn to ally")
    seen = await table.pick("ana", "Who goes next", "Bo")
    assert "Ana lets Bo go first" in seen.public and seen.card.text.endswith("Next: Ana @ana, then Orc.")


@pytest.mark.parametrize("label", ["Done", "Dying roll"])
async def test_a_tap_asks_before_it_takes_away_the_saving_dodge(table, label):
    await table.run("gm", "preroll", rolls=ENEMIES_FIRST)
    await table.run("gm", "attack", target="Ana", roll="12", damage="10")
    card = (await table.press("gm", "Done")).card
    assert "Ana can still stop the hit and stay standing" in card.text
    assert "they lose that chance" in await table.refused(table.press("ana", label, card))
    assert "dying roll" in (await table.press("ana", "Go on anyway")).public


async def test_a_sheet_from_another_game_is_doubted_in_private(table):
    seen = await table.run("ana", "d20 sheet", name="Ana", stats="str=16, dex=2", ac=16)
    assert "Strength 16? Stats are modifiers" in seen.private and "write 4" in seen.private
    assert "?" not in seen.public
    assert not (await table.run("ana", "d20 sheet", name="Ana", damage="1d8")).private
    assert "AC 15?" in (await table.run("gm", "combatant add", name="Imp", ac=15)).private


async def test_a_sheet_can_be_read_before_round_1(table):
    assert "1d6 damage" in (await table.press("ana", "Act")).panel.text


async def test_a_downed_players_card_offers_the_roll_once(table):
    await table.run("gm", "combatant edit", name="Ana", health=0)
    card = (await table.run("gm", "preroll", rolls=PLAYERS_FIRST)).card
    table.dice(9)
    assert "failures 1/3" in (await table.press("ana", "Dying roll", on=card)).public
    assert not (await table.press("ana", "Dying roll", on=card)).posts
    assert (await table.combatant("Ana"))["failures"] == 1


async def test_a_reviewed_round_is_published_as_drafted(table):
    table.dice(3, 9)
    assert "players 3, enemies 9" in (await table.run("gm", "preroll", review=True)).private
    assert "players 3, enemies 9" in (await table.press("gm", "Publish")).public


async def test_autocomplete_and_help_show_the_charts(table):
    found = await table.complete("ana", "attack", "with", "aimed, long")
    assert found == {"aimed, long-range · −4 to hit; ranged": "aimed, long-range"}
    found = await table.complete("ana", "d20 maneuver", "name", "retr")
    assert found == {"retreat-step · 2 harder to hit until your next turn; costs Major": "retreat-step"}
    assert "crossfire: +3 to hit" in (await table.run("ana", "help", topic="modifiers")).private


async def test_d20_commands_are_refused_under_the_preroll_rules(guild):
    await guild.start("Ana")
    assert "rules:d20" in await guild.refused(guild.run("ana", "d20 talk"))


@pytest.mark.parametrize("order", ["roster", "free"])
async def test_a_doubled_pick_makes_one_attack_and_its_result_offers_the_next(table, order):
    await table.run("gm", "encounter set", order=order)
    await table.run("gm", "combatant edit", name="Ana", attacks=2)
    card = (await table.run("gm", "preroll", rolls=PLAYERS_FIRST)).card
    first = await table.together(*(table.pick("ana", "Attack", "Orc", on=card) for _ in range(2)))
    assert len((await table.export())["attacks"]) == 1
    second = await table.pick("ana", "Attack", "Orc", on=first.card)
    assert len((await table.export())["attacks"]) == 2
    assert bool(second.card.menus) == (order == "free")  # a shared card keeps its menu for the others
