"""Random play through the real bot, in which nothing secret may reach a player's screen.

The secrets are recognisable: the hidden have names with "Umbra", and the enemies have traits that end in "ite" and
health in the 87,000s.
"""

import random
import re

import pytest

from bot.rules.catalog import RULE_SETS

SECRET = re.compile(r"umbra|[a-z]{4}ite\b|8[67],?\d{3}|AC [-−]37|1d13", re.IGNORECASE)
PLAYERS = ["ana", "bo", "cy"]
SEEN = ["Ana", "Bo", "Cy", "Ogre", "Imp 1", "Imp 2"]
HIDDEN = ["Umbra Stalker", "Umbra Bat 1", "Umbra Bat 2", "Umbra Spy"]
COMPLETED = [("attack", option) for option in ("target", "as", "type", "with")]
COMPLETED += [("ward", "target"), ("ward", "attack"), ("heal", "target"), ("join", "name"), ("join", "type")]
COMPLETED += [("combatant edit", "name"), ("combatant add", "weak"), ("next", "to"), ("party load", "name")]


async def stage(guild, rules, chance):
    await guild.start("Ana", "Bo", "Cy", rules=rules, enemy_health="words", game_chat=200)
    await guild.run("gm", "encounter set", order=chance.choice(["roster", "free"]))
    if "enemies" not in RULE_SETS[rules].unused_settings:
        await guild.run("gm", "encounter set", enemies=chance.choice(["first", "last", "mixed"]))
    sheet = {"ac": -37, "damage": "1d13"} if "ac" in RULE_SETS[rules].sheet_fields else {}
    traits = {"health": 87_900, "type": "lazurite", "weak": "hematite", "resist": "kyanite", "immune": "fluorite"}
    for options in [
        {"name": "Ogre", "attacks": 2, **sheet},
        {"name": "Imp", "count": 2},
        {"name": "Umbra Stalker", "hidden": True, **sheet},
        {"name": "Umbra Bat", "count": 2, "hidden": True},
        {"name": "Umbra Spy", "hidden": True, "side": "players"},
    ]:
        await guild.run("gm", "combatant add", **options, **traits)
    await guild.run("gm", "combatant edit", name="Ana, Bo, Cy", max_health=60, health=50)
    await guild.run("gm", "party save", name="Umbra pack")


def gm_command(chance):
    anyone, hidden, character = (
        chance.choice(SEEN + HIDDEN),
        chance.choice(HIDDEN),
        chance.choice([*SEEN[:3], HIDDEN[3]]),
    )
    enemy, names = chance.choice(SEEN[3:] + HIDDEN[:3]), ", ".join(chance.sample(SEEN + HIDDEN, 3))
    edit = chance.choice(
        [
            {"health": chance.choice([0, 87_500])},
            {"max_health": 87_950},
            {"weak": "calcite", "type": "dolomite"},
            {"away": chance.random() < 0.5},
            {"position": 1},
            {"target": character},
        ]
    )
    return chance.choice(
        [
            *[("preroll", {"force": True}), ("next", {}), ("undo", {})] * 2,
            ("preroll", {"review": True, "force": True}),
            ("preroll", {"force": True, "rolls": f"Ogre=18>{character}"}),
            ("next", {"to": anyone}),
            ("combatant edit", {"name": enemy, **edit}),
            ("combatant edit", {"name": f"{hidden}, Ogre", **edit}),
            ("combatant edit", {"name": hidden, "rename": hidden.upper()}),
            ("combatant add", {"name": "Umbra Bat", "count": 1, "hidden": True, "side": "players"}),
            ("combatant remove", {"name": chance.choice([hidden, f"{hidden}, Imp 2"])}),
            ("combatant import", {"text": "name,hp,hidden,weak\nUmbra Moth,87100,yes,baryte\nMoth,87100,,azurite"}),
            ("attack", {"as": enemy, "target": character, "roll": "19"}),
            ("attack", {"as": character, "target": enemy, "type": None, "roll": "20"}),
            ("amend", {"attack": 1, "target": character}),
            (chance.choice(["ward", "defend"]), {"as": character, "target": anyone, "how": "point"}),
            ("ward", {"as": character, "target": chance.choice(SEEN[:3] + HIDDEN[3:]), "how": "ready"}),
            ("heal", {"as": character, "target": anyone, "how": "point"}),
            ("act", {"as": anyone, "description": "waits"}),
            ("d20 area", {"target": names, "damage": "1d4", "save": "breath", "needs": 12}),
            ("d20 condition", {"target": names, "name": "poisoned", "rounds": 1}),
            ("d20 situation", {"target": names, "name": "half-cover"}),
            ("d20 morale", {"target": enemy}),
            ("d20 check", {"as": anyone, "stat": "str", "against": enemy}),
            ("d20 heal", {"as": enemy, "target": chance.choice(SEEN + HIDDEN), "amount": "2"}),
            ("d20 maneuver", {"as": enemy, "name": "knockdown", "target": character}),
        ]
    )


def player_command(chance):
    guess = chance.choice([*SEEN, *HIDDEN, "Um", "Umbr Stalkr", "zzz", "i"])
    return chance.choice(
        [
            ("attack", {"target": guess}),
            ("attack", {"target": "Ogre", "as": guess}),
            ("defend", {"target": guess, "how": "point", "attack": chance.choice([None, 1, 2, 5])}),
            ("heal", {"target": guess, "how": "point"}),
            ("d20 check", {"stat": "dex", "against": guess}),
            ("combatant edit", {"name": guess, "health": 999_999}),
            ("combatant edit", {"name": guess, "away": True}),
            ("join", {"name": chance.choice(SEEN)}),
            *((name, {}) for name in ("status", "undo", "next", "party list", "encounter export", "encounter set")),
        ]
    )


async def tap(guild, who, chance):
    """Any control on one of the newest messages."""
    message = chance.choice([m for m in guild.messages(who) if m.rows][-3:])
    if message.menus and chance.random() < 0.6:
        title = chance.choice(list(message.menus))
        [menu] = [control for control in message.controls(3) if control["placeholder"] == title]
        seen = await guild.pick(who, title, chance.choice(menu["options"])["label"], on=message)
    else:
        seen = await guild.press(who, chance.choice(message.buttons), message) if message.buttons else None
    if seen and seen.form:
        await guild.submit(who, "2")


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("seed", range(2))
async def test_no_secret_reaches_a_player(guild, rules, seed):
    chance = random.Random(seed)
    guild.random.seed(seed)
    await stage(guild, rules, chance)
    answers = []
    for _ in range(70):
        who = chance.choice(PLAYERS)
        for member, (command, options) in (("gm", gm_command(chance)), (who, player_command(chance))):
            await guild.run(member, command, **{key: value for key, value in options.items() if value is not None})
            await tap(guild, member, chance)
        await tap(guild, who, chance)
        answers.append(await guild.complete(who, *chance.choice(COMPLETED)))
    await guild.run("gm", "encounter end")
    await guild.run("gm", "status")
    await guild.run("ana", "status")
    shown = [str(message) for message in guild.log if message.reader != "gm"] + [str(each) for each in answers]
    assert [line for text in shown for line in re.sub(r"@\d+", "", text).splitlines() if SECRET.search(line)] == []
    assert not [message for message in guild.log if message.files and message.reader != "gm"]
    told = "\n".join(message.text for message in guild.log if message.reader == "gm")
    assert all(SECRET.search(secret) and secret in told for secret in ("Umbra Stalker", "hematite", "87900"))
    assert not SECRET.search("\n".join(re.findall("```\n(.*)\n```", told)))


async def test_a_players_own_weakness_does_not_name_the_enemys_damage_type(guild):
    await guild.start(enemies=[{"name": "Ogre", "type": "lazurite"}], enemy_health="words")
    await guild.run("gm", "combatant add", name="Ana", player="ana", weak="lazurite, hematite")
    rolled, card = await guild.run("gm", "preroll", rolls="Ogre=15"), await guild.press("gm", "Done")
    assert "hits you for 2 ·" in card.public and "lazurite" not in rolled.public + card.public
    assert "2 (1 + 1 weak to lazurite)" in rolled.private


async def test_reinforcements_are_revealed_in_one_command(guild):
    await guild.start("Ana", enemies=[{"name": "Umbra Bat", "count": 2, "hidden": True}], enemy_health="words")
    seen = await guild.run("gm", "combatant edit", name="Umbra Bat", hidden=False)
    assert seen.public == "👁️ Umbra Bat 1 appears! unhurt\n👁️ Umbra Bat 2 appears! unhurt"
    assert "Umbra Bat 2 unhurt" in guild.board.text
    assert "Umbra" not in (await guild.run("gm", "undo")).public + guild.board.text
