"""Damage, effects, goals, cues, checks and bystanders, as a GM uses them."""

import random

import pytest

from bot.rules.catalog import RULE_SETS
from bot.text.scenes.suggestions import FULL
from tests.support.sample_fights import health

both = pytest.mark.parametrize("rules", RULE_SETS)


async def lair(guild, rules="preroll", **settings):
    enemies = [{"name": "Hag", "health": 8}, {"name": "Toad", "count": 2, "hidden": True}]
    await guild.start("Ana", "Bo", enemies=enemies, rules=rules, **settings)
    await guild.run("gm", "combatant add", name="Envoy", bystander=True)
    await guild.run("gm", "effect add", target="Hag", name="Bark", does="absorbs 1")
    await guild.run("gm", "goal add", name="Gate", needs=2, rounds=3)
    await guild.run("gm", "cue add", when="Hag at half", then="reveal Toad; say Croak")


@both
async def test_the_commands_change_the_fight(guild, rules):
    await lair(guild, rules, health=6)
    await guild.run("gm", "damage", target="everyone", amount="3")
    await guild.run("gm", "restore", target="Ana", amount="1")
    assert [await health(guild, name) for name in ("Ana", "Bo", "Envoy")] == [4, 3, 3]
    await guild.run("gm", "effect remove", target="Hag", name="Bark")
    assert "Croak" in (await guild.run("gm", "damage", target="Hag", amount="4")).public
    assert "Gate is done" in (await guild.run("gm", "goal set", name="Gate", progress=2)).public
    await guild.run("gm", "goal remove", name="Gate")
    assert (await guild.export())["goals"] == []
    assert "1 of 2" in (await guild.run("gm", "check", what="str", dc=10, rolls="Ana=10, Bo=9")).public


async def test_the_channel_learns_nothing_of_a_cue_or_of_its_undoing(guild):
    await guild.start("Ana", enemies=["Hag"], game_chat=200)
    await guild.run("gm", "preroll")
    readable = len(guild.readable)
    for command, options, told in [
        ("cue add", {"when": "Hag falls", "then": "say Boo"}, "Hag falls → say “Boo”"),
        ("cue list", {}, "Hag falls → say “Boo”"),
        ("cue remove", {"number": 1}, "Cue 1 is removed"),
        ("undo", {}, "Removed cue 1"),
        ("undo", {}, "Added cue 1"),
    ]:
        seen = await guild.run("gm", command, **options)
        assert {message.reader for message in seen.messages} == {"gm"}
        assert told in seen.private and "`" not in seen.private
    assert len(guild.readable) == readable
    assert "undid" not in (await guild.run("gm", "next")).private
    assert "GM" in await guild.refused(guild.run("ana", "cue list"))


async def test_fifty_long_cues_are_all_listed(guild):
    await guild.start("Ana", enemies=["Hag"])
    for number in range(1, 51):
        await guild.run("gm", "cue add", when=f"round {number}", then=f"say {'*é_ ' * 240}end{number}.")
    listed = (await guild.run("gm", "cue list")).panel.files["cues.txt"].decode()
    assert all(f"end{number}." in listed for number in range(1, 51))
    assert list((await guild.complete("gm", "cue remove", "number", "50")).values()) == [50]


async def test_a_cue_that_goes_wrong_in_a_players_step_reaches_the_gm_alone(guild):
    await guild.start("Ana", enemies=[{"name": "Hag", "health": 2}, {"name": "Toad", "hidden": True}])
    await guild.run("gm", "cue add", when="Hag at half", then="reveal Toad")
    await guild.run("gm", "combatant remove", name="Toad")
    for command in ("status", "cue list"):
        assert "names Toad, which this fight does not have" in (await guild.run("gm", command)).private
    await guild.run("gm", "preroll", rolls="Ana=15, Hag=2")
    await guild.press("gm", "Done")
    await guild.run("ana", "attack", target="Hag")
    await guild.restart()
    for command in ("status", "cue list"):
        assert "nobody for this to apply to: reveal Toad" in (await guild.run("gm", command)).private
    await guild.run("ana", "status")
    assert not [m for m in guild.log if m.reader != "gm" and ("Toad" in m.text or "cue" in m.text.lower())]


async def test_the_board_leads_with_goals_and_does_not_count_a_bystander(guild):
    await lair(guild)
    await guild.run("gm", "combatant add", name="Rat", count=400)
    board = guild.board.text
    assert board.index("Gate ▱▱ 0/2") < board.index("Players · 2 of 2 standing") < board.index("Envoy")
    assert "Bark (absorbs 1)" in board
    await guild.run("gm", "combatant add", name="Dee", side="players")
    assert (await guild.press("cy", "Join", guild.board)).panel.menus == {"Play as…": ["Dee: ♥♥♥♥"]}


# Autocomplete

COMPLETED = [
    ("damage", "target", {"amount": "1"}),
    ("restore", "target", {"amount": "1"}),
    ("effect add", "target", {"name": "Marked"}),
    ("effect add", "name", {"target": "Ana"}),
    ("effect add", "does", {"target": "Ana", "name": "Poisoned"}),
    ("effect remove", "target", {"name": "Bark"}),
    ("effect remove", "name", {"target": "Hag"}),
    ("goal add", "stat", {"name": "Wall", "needs": 2}),
    ("goal set", "name", {"progress": 1}),
    ("goal remove", "name", {}),
    ("cue add", "when", {"then": "say Now"}),
    ("cue add", "then", {"when": "round 5"}),
    ("cue remove", "number", {}),
    ("check", "what", {}),
    ("check", "who", {"what": "str"}),
]


@both
@pytest.mark.parametrize(("command", "option", "filled"), COMPLETED)
async def test_every_suggestion_is_accepted_and_only_for_the_gm(guild, rules, command, option, filled):
    await lair(guild, rules)
    await guild.run("gm", "damage", target="Bo", amount="4")
    assert await guild.complete("ana", command, option, **filled) == {}
    typed, chance = "", random.Random(0)
    for _ in range(3 if option in ("when", "then", "does") else 1):
        values = list((await guild.complete("gm", command, option, typed, **filled)).values())
        assert values
        for value in values:
            before = await guild._step()
            seen = await guild.run("gm", command, **filled, **{option: value})
            assert await guild._step() != before, f"{value}: {seen.private}"
            await guild.run("gm", "undo")
        typed = chance.choice(values)


async def tapped(guild, command, option, texts, **filled):
    """Pick each text in turn, from what the one before it is offered."""
    typed = ""
    for text in texts:
        offered = await guild.complete("gm", command, option, typed, **filled)
        assert offered.get(text) == text, list(offered)
        typed = text
    return typed


async def test_a_cue_and_an_effect_of_several_parts_are_built_without_typing(guild):
    await lair(guild)
    when = await tapped(guild, "cue add", "when", ["Hag at half", "Hag at 2"])
    start = "reveal Toad; Hag loses Bark"
    steps = ["reveal Toad", start, f"{start}; Hag takes 1", f"{start}; everyone takes 1", f"{start}; everyone takes d4"]
    then = await tapped(guild, "cue add", "then", steps, when=when)
    assert f"Hag at 2 → {then}" in (await guild.run("gm", "cue add", when=when, then=then)).private
    await tapped(guild, "effect add", "does", ["deals +1", "deals -2", "deals -2, 2 rounds", "deals -2, next roll"])


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rev", "reveal Toad"),
        ("say Hi; bo", "say Hi; Bo takes 1"),
        ("hag att", "Hag attacks Envoy"),
        ("Hag gains Fury: de", "Hag gains Fury: deals +1"),
        ('say "One; two"', 'say "One; two"; reveal Toad'),
    ],
)
async def test_a_half_typed_cue_is_completed(guild, typed, offered):
    await lair(guild)
    assert offered in await guild.complete("gm", "cue add", "then", typed)


async def test_no_suggestion_replaces_a_long_text(guild):
    await lair(guild)
    text = "say " + "o" * 94
    assert await guild.complete("gm", "cue add", "then", text) == {text: text, FULL: text}
    assert await guild.complete("gm", "cue add", "then", f"{text}; rev") == {}


async def test_an_enemy_is_offered_everyone_and_its_own_allies(guild):
    await lair(guild)
    await guild.run("gm", "damage", target="Hag, Ana", amount="2")

    async def offered(who, command, **filled):
        return list((await guild.complete(who, command, "target", **filled)).values())

    assert await offered("gm", "attack", as_="Hag") == ["everyone", "Ana", "Bo", "Envoy"]
    assert "everyone" in await offered("gm", "combatant edit")
    assert "everyone" not in await offered("ana", "attack", as_="Hag") + await offered("gm", "attack", as_="Ana")
    assert (await offered("gm", "heal", as_="Hag"), await offered("gm", "heal", as_="Bo")) == (["Hag"], ["Ana"])
    assert await offered("gm", "use", as_="Hag", action="Attack") == ["Ana", "Bo", "Envoy"]
    await guild.run("gm", "combatant add", name="Monk", count=2, bystander=True)
    assert (await offered("gm", "attack", as_="Hag"))[:2] == ["everyone", "Monk"]


# Saving


async def names(guild, who="gm"):
    return [each["name"] for each in (await guild.export(who))["combatants"]]


@both
@pytest.mark.parametrize("at_start", [True, False])
async def test_the_enemies_are_saved_with_their_scene(guild, rules, at_start):
    await lair(guild)
    await guild.run("gm", "goal set", name="Gate", progress=1)
    scene = "the effects on Hag, the goal Gate and 1 cue"
    assert scene in (await guild.run("gm", "party save", name="Lair", side="enemies")).private
    await guild.run("gm", "encounter end")
    await guild.restart()
    seen = await guild.run("gm", "encounter start", rules=rules, **({"party": "Lair"} if at_start else {}))
    seen = seen if at_start else await guild.run("gm", "party load", name="Lair")
    assert "the effects on Hag and the goal Gate" in seen.private and seen.private.count("1 cue") == 1
    assert "cue" not in seen.public and "Gate ▱▱ 0/2" in guild.board.text
    assert await names(guild) == ["Hag", "Toad 1", "Toad 2", "Envoy"]
    assert (await guild.combatant("Envoy"))["bystander"] and (await guild.combatant("Hag"))["effects"] == ["Bark"]
    assert "Toad 2 appears" in (await guild.run("gm", "damage", target="Hag", amount="5")).public


@pytest.mark.parametrize(("who", "party"), [("gm", "last"), ("gm", "Heroes"), ("ana", "All")])
async def test_the_players_come_without_the_scene(guild, who, party):
    await lair(guild)
    await guild.run("gm", "party save", name="Heroes", side="players")
    await guild.run("gm", "party save", name="All")
    await guild.run("gm", "encounter end")
    assert "Gate" not in (await guild.run("ana", "party list")).private
    await guild.run(who, "encounter start", party=party)
    assert await names(guild, who) == ["Ana", "Bo"] and (await guild.export(who))["goals"] == []
    assert "No cue" in (await guild.run(who, "cue list")).private


async def test_a_file_keeps_a_bystander_and_says_what_it_leaves_out(guild):
    await lair(guild)
    await guild.run("gm", "party save", name="Lair", side="enemies")
    reply = (await guild.run("gm", "party export", name="Lair")).panel
    assert "leaves out the effects on Hag, the goal Gate and 1 cue" in reply.text
    await guild.run("gm", "encounter end")
    await guild.start()
    await guild.run("gm", "combatant import", file=("party.csv", reply.files["party.csv"]))
    assert (await guild.combatant("Envoy"))["bystander"]
    await guild.press("gm", "Swap sides")
    envoy, hag = await guild.combatant("Envoy"), await guild.combatant("Hag")
    assert (envoy["bystander"], envoy["side"], hag["side"]) == (True, "players", "players")


async def test_a_bare_label_is_pointed_out_to_the_gm_alone(guild):
    await lair(guild)
    seen = await guild.run("gm", "effect add", target="Ana", name="Stunned")
    assert "only a label" in seen.private and "label" not in seen.public


async def test_undoing_a_reveal_says_that_they_are_gone_but_not_who(guild):
    await guild.start("Ana", enemies=["Ogre", {"name": "Bat", "hidden": True}])
    await guild.run("gm", "cue add", when="Ogre at half", then="reveal Bat")
    assert "Bat appears" in (await guild.run("gm", "damage", target="Ogre", amount="2")).public
    said = (await guild.run("gm", "undo")).public
    assert "is hidden again" in said and "Bat" not in said


async def test_cues_that_would_touch_too_many_are_refused_and_so_is_a_crowd_for_them(guild):
    await guild.start(enemies=["Ogre"])
    await guild.run("gm", "combatant add", name="Hero", side="players", count=150)
    sweeping = "; ".join(["everyone takes 1"] * 10)
    for round in (2, 3):
        assert "secret" in (await guild.run("gm", "cue add", when=f"round {round}", then=sweeping)).private
    assert "3,000 times" in await guild.refused(guild.run("gm", "cue add", when="round 4", then="Ogre takes 1"))
    assert "3,000 times" in await guild.refused(guild.run("gm", "combatant add", name="Late", side="players"))
    await guild.run("gm", "cue remove", number=1)
    assert "Late joins" in (await guild.run("gm", "combatant add", name="Late", side="players")).public


async def test_a_late_guard_is_picked_from_a_panel_in_a_very_long_round(guild):
    await guild.start("Ana", enemies=[{"name": "Ogre", "attacks": 0}])
    await guild.run("gm", "combatant add", name="Hero", side="players", count=160)
    await guild.run("gm", "effect add", target="Ana", name="Frail", does="takes +1")
    await guild.run("gm", "preroll")
    await guild.run("gm", "attack", target="everyone", roll="15", **{"as": "Ogre"})
    assert (await guild.dispatcher.fights.latest(guild.channel.id)).long_round
    assert (await guild.combatant("Ana"))["health"] == 2
    await guild.press("ana", "React")
    await guild.pick("ana", "Defend or ward", "Ogre → you")
    await guild.pick("ana", "Defend or ward", "Ward yourself")
    assert (await guild.combatant("Ana"))["health"] == 4


async def test_a_change_of_sides_cannot_take_the_cues_past_their_reach(guild):
    await guild.start("Ana", enemies=[{"name": "Rat", "count": 400, "attacks": 0}])
    await guild.run("gm", "cue add", when="round 2", then="; ".join(["players take 1"] * 10))
    assert "more than 3,000" in await guild.refused(guild.run("gm", "combatant edit", name="Rat", side="players"))
