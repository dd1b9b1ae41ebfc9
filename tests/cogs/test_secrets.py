"""Random play through the real bot, in which nothing secret may reach a player's screen.

The secrets are recognisable: the hidden have names with "Umbra", and the enemies have traits that end in "ite" and
health in the 87,000s. So do a waiting cue's words, what an enemy's effect does, and the damage that one is dealt.
"""

import os
import random
import re

import pytest
from discord.app_commands import Command

from bot.rules.catalog import RULE_SETS
from tests.support.screen import fields

SECRET = re.compile(r"umbra|[a-z]{4}ite\b|8[67],?\d{3}|AC [-−]37|1d13", re.IGNORECASE)
SEEDS = int(os.environ.get("PREROLL_TEST_SEEDS", "2"))
PLAYERS = ["ana", "bo", "cy"]
SEEN = ["Ana", "Bo", "Cy", "Ogre", "Imp 1", "Imp 2"]
HIDDEN = ["Umbra Stalker", "Umbra Bat 1", "Umbra Bat 2", "Umbra Spy"]
NEVER = ("round 999", "say Umbra falls on malachite; reveal Umbra Bat; Ogre gains Umbra rage: deals +1")
CUES = [
    ("round 2", "Umbra Stalker takes 1d13; Umbra Bat gains Umbra wings; Ogre gains Shell: immune to sodalite"),
    ("Gate done", "Imp takes 1d13 zincite; Umbra Stalker attacks everyone; Umbra Spy loses Umbra cloak"),
    ("Umbra Bat 1 falls", "Umbra Bat 1 regains 87003"),
]
TYPED = ["", "u", "Um", "1", "laz", "Ogre, "]


def completed(guild):
    """Every option of every command that has autocomplete, and that Discord shows to any member."""
    found = (each for each in guild.env.bot.tree.walk_commands() if isinstance(each, Command))
    commands = (each for each in found if each.default_permissions is None)
    return [(c.qualified_name, option.display_name) for c in commands for option in c.parameters if option.autocomplete]


async def stage(guild, rules, chance):
    await guild.start("Ana", "Bo", "Cy", rules=rules, enemy_health="words", game_chat=200)
    await guild.run("gm", "encounter set", order=chance.choice(["roster", "free"]))
    if rules == "preroll":
        await guild.run("gm", "encounter set", enemies=chance.choice(["first", "last", "mixed"]))
    sheet = {"ac": -37, "damage": "1d13"} if "ac" in RULE_SETS[rules].sheet else {}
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
    await guild.run("gm", "combatant add", name="Pilgrim", bystander=True, health=40)
    await guild.run("gm", "effect add", target="Ogre", name="Hide", does="resists pyrolusite, absorbs 87001")
    await guild.run("gm", "effect add", target="Umbra Stalker", name="Umbra cloak", does="heal 1d13 a round")
    await guild.run("gm", "goal add", name="Gate", needs=3, rounds=4)
    for when, then in [NEVER, *CUES]:
        assert "is secret" in (await guild.run("gm", "cue add", when=when, then=then)).private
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
            ("amend", {"attack": chance.randint(1, 3), "target": character}),
            ("amend", {"attack": chance.randint(1, 3), "roll": chance.choice([2, 19])}),
            ("amend", {"as": character, "target": anyone}),
            ("amend", {"as": character, "cancel": True}),
            ("combatant add", {"name": "Wisp", "count": 1, "health": 87_200, "weak": "selenite"}),
            ("party load", {"name": "Umbra pack"}),
            ("cue add", {"when": NEVER[0], "then": NEVER[1]}),
            ("cue remove", {"number": chance.randint(1, 6)}),
            ("cue list", {}),
            ("damage", {"target": f"{hidden}, {enemy}", "amount": chance.choice(["1d13", "87004"]), "type": "zincite"}),
            ("restore", {"target": f"{hidden}, {enemy}", "amount": chance.choice(["1d13", "87005"])}),
            ("effect add", {"target": enemy, "name": "Rot", "does": "take 1d13 a round, weak to cuprite, 2 rounds"}),
            ("effect add", {"target": hidden, "name": "Umbra mark", "does": "absorbs 87002, 1 round"}),
            ("effect remove", {"target": names, "name": chance.choice(["Umbra cloak", "Hide"])}),
            ("goal set", {"name": "Gate", "progress": 3}),
            ("check", {"what": "str", "dc": 10, "who": chance.choice([None, names])}),
            ("attack", {"as": enemy, "target": "everyone"}),
            ("d20 sheet", {"name": enemy, "ac": -37, "damage": "1d13"}),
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
            ("d20 react", {"how": "dodge", "attack": chance.randint(1, 4)}),
            ("d20 sheet", {"name": guess, "ac": 3}),
            ("d20 maneuver", {"name": "defense-wall", "target": guess}),
            ("amend", {"as": guess, "cancel": True}),
            ("party export", {"name": "Um"}),
            ("combatant edit", {"name": guess, "health": 999_999}),
            ("combatant edit", {"name": guess, "away": True}),
            (
                "join",
                {"name": chance.choice(SEEN[:-1])},
            ),  # Imp 2 may have left, and a character so named has no secrets
            ("plan", {"action": chance.choice([None, "attack", "ward"]), "target": chance.choice([None, *TYPED])}),
            ("emote", {"text": "waves"}),
            ("use", {"action": "Gate"}),
            ("cue list", {}),
            ("cue remove", {"number": 1}),
            ("cue add", {"when": f"{guess} falls", "then": "reveal Um"}),
            ("effect remove", {"target": guess, "name": "zzz"}),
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
        labels = [label for label in message.buttons if label not in ("Swap sides", "Reveal")]  # both end a secret
        seen = await guild.press(who, chance.choice(labels), message) if labels else None
    if seen and seen.form:
        boxes = fields(seen.form)
        await (guild.submit(who, "2") if "text" in boxes else guild.fill(who, **dict.fromkeys(boxes, "2")))


def leaks(guild, answers=()):
    """Secrets in anything that a player could read: messages, refusals, files, autocomplete and the GM's options."""
    messages = [message for message in guild.log if message.reader != "gm"]
    shown = [*map(str, messages), *map(str, answers), *(file.decode() for m in messages for file in m.files.values())]
    shown += [str(options) for who, _, options in guild.readable if who == "gm"]
    # A party's name is no secret from those who may start a fight, and an id may hold any digits.
    lines = (line for text in shown for line in re.sub(r"@\d+|Umbra pack|overwrite", "", text).splitlines())
    return [line for line in lines if SECRET.search(line)]


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("seed", range(SEEDS))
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
        answers += [
            await guild.complete(who, *each, chance.choice(TYPED)) for each in chance.sample(completed(guild), 4)
        ]
    answers += [await guild.complete("ana", *each) for each in completed(guild)]
    await guild.run("gm", "encounter end")
    await guild.run("gm", "status")
    await guild.run("ana", "status")

    assert leaks(guild, answers) == []
    told = "\n".join(message.text for message in guild.log if message.reader == "gm")
    assert all(
        SECRET.search(secret) and secret in told
        for secret in ("Umbra Stalker", "hematite", "87900", "malachite", "pyrolusite")
    )
    pasted = re.findall("(?m)^`(.+)`$", told)
    assert pasted and not SECRET.search("\n".join(pasted))


@pytest.mark.parametrize("rules", RULE_SETS)
async def test_no_party_gives_a_secret_to_a_player_who_starts_a_fight(guild, rules):
    await stage(guild, rules, random.Random(0))
    await guild.run("gm", "encounter end")
    for party in ("last", "Umbra pack"):
        await guild.run("ana", "encounter start", rules=rules, party=party)
        await guild.run("ana", "encounter assistant", user="gm")
        for command in ("party load", "party export", "party delete", "party save"):
            await guild.run("ana", command, name="Umbra pack")
        for command in ("party list", "status", "encounter export"):
            await guild.run("ana", command)
        assert [each["name"] for each in (await guild.export("ana"))["combatants"]] == ["Ana", "Bo", "Cy"]
        await guild.run("ana", "encounter end")
    assert [line for line in leaks(guild) if not re.search(r"\d{12}", line)] == []


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("at_start", [True, False])
async def test_a_pack_saved_after_its_fight_gives_nothing_away_in_the_next(guild, rules, at_start):
    await stage(guild, rules, random.Random(0))
    await guild.run("gm", "combatant edit", name="Umbra Bat", hidden=False)
    await guild.run("gm", "party save", name="Umbra pack")
    await guild.run("gm", "encounter end")
    guild.log, guild.readable = [], []
    await guild.run("gm", "encounter start", rules=rules, **({"party": "Umbra pack"} if at_start else {}))
    if not at_start:
        await guild.run("gm", "party load", name="Umbra pack")
    assert "Ogre unhurt" in guild.board.text and leaks(guild) == [] and "party" not in str(guild.readable)


async def test_a_table_without_secrets_is_answered_in_public_as_ever(guild):
    await guild.start("Ana", enemies=["Wolf"])
    seen = await guild.run("gm", "combatant edit", name="Wolf", health=2)
    assert not seen.private and guild.readable[-1][1] == "combatant edit"
    seen = await guild.run("gm", "combatant edit", name="Wolf", target="Ana")
    assert (seen.public, seen.private, len(guild.readable)) == ("", "✏️ Wolf: always attacks Ana", 4)


async def test_a_discreet_commands_news_still_pings_and_survives_a_closed_channel(guild):
    await guild.start("Ana", enemies=["Wolf"], enemy_health="words")
    seen = await guild.run("gm", "preroll", rolls="Wolf=15>Ana")
    assert "Nobody can read your options" in seen.private and "Round 1" in seen.public and "ana" in seen.pinged
    guild.fail("POST", "/channels/*/messages", 403, 50013)
    assert "Wolf: hurt" in (await guild.run("gm", "combatant edit", name="Wolf", health=3)).public
    assert [command for _, command, _ in guild.readable] == ["encounter start"]


async def test_a_players_own_weakness_does_not_name_the_enemys_damage_type(guild):
    await guild.start(enemies=[{"name": "Ogre", "type": "lazurite"}], enemy_health="words")
    await guild.run("gm", "combatant add", name="Ana", player="ana", weak="lazurite, hematite")
    rolled, card = await guild.run("gm", "preroll", rolls="Ogre=15"), await guild.press("gm", "Done")
    assert "hits you for 2 (attack" in card.public and "lazurite" not in rolled.public + card.public
    assert "2 (1 + 1 weak to lazurite)" in rolled.private


async def test_reinforcements_are_revealed_in_one_command(guild):
    await guild.start("Ana", enemies=[{"name": "Umbra Bat", "count": 2, "hidden": True}], enemy_health="words")
    seen = await guild.run("gm", "combatant edit", name="Umbra Bat", hidden=False)
    assert seen.public == "👁️ Umbra Bat 1 appears! unhurt\n👁️ Umbra Bat 2 appears! unhurt"
    assert "Umbra Bat 2 unhurt" in guild.board.text
    assert "Umbra" not in (await guild.run("gm", "undo")).public + guild.board.text
