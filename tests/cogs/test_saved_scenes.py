"""A GM's prepared work survives playing it, saving it again and saving over it."""

import pytest

VALE = "Name: Vale|Attack:|1-10: miss|11+: deal 2|Role Brute: health 9"


async def do(guild, *commands):
    for command, options in commands:
        seen = await guild.run("gm", command, **options)
    return seen


def cue(when, then):
    return "cue add", {"when": when, "then": then}


def effect(target, name, does="+1 on rolls"):
    return "effect add", {"target": target, "name": name, "does": does}


def damage(target, amount):
    return "damage", {"target": target, "amount": str(amount)}


ROLL, END = ("preroll", {"force": True}), ("encounter end", {})


async def bog(guild, rules="preroll"):
    witch, leech = {"name": "Witch", "health": 6, "attacks": 0}, {"name": "Leech", "count": 2, "hidden": True}
    await guild.start("Ana", enemies=[witch, leech], rules=rules)
    await do(
        guild,
        effect("Witch", "Mist", "absorbs 1"),
        effect("Witch", "Slow", "-1 on rolls, 1 round"),
        ("goal add", {"name": "Beacon", "needs": 3, "rounds": 4}),
        cue("Witch at half", "reveal Leech; Witch loses Mist; Witch gains Enraged: deals +1"),
        cue("round 4", "say Dawn"),
    )


async def reopened(guild, **options):
    await guild.run("gm", "party save", name="Bog", side="enemies", **options)
    await do(guild, END, ("encounter start", {"party": "Bog"}))
    return await scene(guild)


async def scene(guild):
    export = await guild.export()
    enemies = {c["name"]: (c["health"], c["hidden"], c["effects"]) for c in export["combatants"] if not c["owner"]}
    goals = [(goal["name"], goal["progress"], goal["last_round"]) for goal in export["goals"]]
    return enemies, goals, (await guild.run("gm", "cue list")).private


@pytest.mark.parametrize("rules", ["preroll", "d20"])
@pytest.mark.parametrize("after_recap", [False, True])
async def test_a_scene_that_has_been_played_is_saved_as_it_was_prepared(guild, rules, after_recap):
    await bog(guild, rules)
    prepared = await scene(guild)
    await do(guild, ROLL, damage("Witch", 4), ("goal set", {"name": "Beacon", "progress": 3}), ROLL, ROLL)
    await do(guild, ("goal remove", {"name": "Beacon"}), ("combatant remove", {"name": "Leech 1"}))
    await do(guild, ("combatant edit", {"name": "Leech 2", "side": "players"}))
    await do(guild, ("combatant edit", {"name": "Witch", "hidden": True}), *([END] if after_recap else []))
    assert await reopened(guild) == prepared
    assert (await guild.export())["rules"] == rules


async def test_what_the_gm_has_added_since_is_kept_but_not_what_was_undone_removed_or_passing(guild):
    await bog(guild)
    await do(guild, effect("Witch", "Typo"), ("effect remove", {"target": "Witch", "name": "Typo"}), ROLL)
    await do(guild, ("combatant add", {"name": "Toad"}), cue("Toad falls", "say Croak"), damage("Toad", 9))
    await do(guild, effect("Witch", "Warded"), effect("Witch", "Dazed", "-1 on rolls, 1 round"))
    await do(guild, effect("Witch", "Undone"), ("undo", {}), ("cue remove", {"number": 2}), ROLL, ROLL)
    enemies, _, cues = await reopened(guild)
    assert (enemies["Witch"], enemies["Toad"]) == ((6, False, ["Mist", "Slow", "Warded"]), (4, False, []))
    assert "Croak" in cues and "Dawn" not in cues


async def test_with_wounds_it_is_saved_as_it_stands(guild):
    await bog(guild)
    await do(guild, ROLL, damage("Witch", 4), ("goal set", {"name": "Beacon", "progress": 2}), ROLL, ROLL)
    enemies, goals, cues = await reopened(guild, wounds=True)
    assert (enemies["Witch"], enemies["Leech 1"], goals) == (
        (3, False, ["Enraged"]),
        (4, False, []),
        [("Beacon", 2, 2)],
    )
    assert "round 2" in cues and "Enraged" not in cues


async def test_a_scene_opens_under_its_rulebook_unless_told_otherwise(guild):
    await do(guild, ("rulebook save", {"text": VALE}), ("encounter start", {"rulebook": "Vale"}))
    await do(guild, ("combatant add", {"name": "Ogre", "role": "Brute"}), ("party save", {"name": "Cave"}), END)
    assert "for the rulebook Vale" in (await guild.run("gm", "party list")).private
    for options, expected in [
        ({}, ("preroll", "Vale")),
        ({"rules": "preroll"}, ("preroll", "Vale")),
        ({"rulebook": "none"}, ("preroll", None)),
        ({"rules": "d20"}, ("d20", None)),
    ]:
        seen = await guild.run("gm", "encounter start", party="Cave", **options)
        export = await guild.export()
        assert (export["rules"], export["rulebook"]) == expected
        assert ("prepared for the rulebook Vale" in seen.private) == (expected[1] is None)
        await do(guild, END)
    await guild.run("gm", "rulebook delete", name="Vale")
    question = await guild.refused(guild.run("gm", "encounter start", party="Cave"))
    assert "rulebook Vale, which this server no longer has" in question and "none" in question


async def test_only_a_party_with_enemies_overrules_the_servers_rulebook(guild):
    await guild.start("Ana", enemies=["Rat"])
    await do(guild, ("party save", {"name": "All"}), ("party save", {"name": "Us", "side": "players"}), END)
    await guild.run("gm", "rulebook save", text=VALE)
    await guild.run("admin", "settings", rulebook="Vale")
    for party, book in (("All", None), ("Us", "Vale")):
        await guild.run("gm", "encounter start", party=party)
        assert (await guild.export())["rulebook"] == book
        await do(guild, END)


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        (("cue remove", {"number": 2}), "1 cue"),
        (("goal remove", {"name": "Beacon"}), "the goal Beacon"),
        (("effect remove", {"target": "Witch", "name": "Mist"}), "the effects on Witch"),
        (("combatant edit", {"name": "Witch", "bonus": 0}), "sheet of Witch"),
    ],
)
async def test_saving_over_what_a_file_cannot_restore_asks_first(guild, change, lost):
    await bog(guild)
    await do(guild, ("combatant edit", {"name": "Witch", "bonus": 2}), ("party save", {"name": "Bog"}))
    before = await guild.dispatcher.store.parties(guild.server.id)
    question = (await do(guild, change, ("party save", {"name": "bog", "side": "enemies", "shared": True}))).panel
    assert lost in question.text and await guild.dispatcher.store.parties(guild.server.id) == before
    await guild.restart()
    assert "party.csv" in (await guild.press("gm", "Replace", question)).messages[-1].files
    listing = (await guild.run("gm", "party list")).private
    assert "shared" in listing and "Ana" not in listing


async def test_replace_asks_again_if_more_would_be_lost_by_now(guild):
    await bog(guild)
    await do(guild, ("party save", {"name": "Bog"}), ("cue remove", {"number": 2}))
    question = (await guild.run("gm", "party save", name="Bog")).panel
    await guild.run("gm", "cue remove", number=1)
    assert "2 cues" in (await guild.press("gm", "Replace", question)).private


async def test_deleting_what_a_file_cannot_restore_asks_first(guild):
    await bog(guild)
    await do(guild, ("combatant edit", {"name": "Witch", "bonus": 2}), save(), END)
    question = (await guild.run("gm", "party delete", name="bog")).panel
    assert question.buttons == ["Delete"]
    for lost in ("the goal Beacon", "2 cues", "the effects on Witch", "sheet of Witch"):
        assert lost in question.text
    assert "Bog" in (await guild.run("gm", "party list")).private
    second = (await guild.run("gm", "party delete", name="bog")).panel
    await guild.restart()
    answer = (await guild.press("gm", "Delete", question)).panel
    assert "Bog is deleted" in answer.text and "party.csv" in answer.files and not answer.buttons
    assert "No party is saved yet" in (await guild.run("gm", "party list")).private
    assert "has been deleted since" in (await guild.press("gm", "Delete", second)).private


async def test_delete_asks_again_if_the_party_has_changed(guild):
    await bog(guild)
    question = (await do(guild, save(), ("party delete", {"name": "Bog"}))).panel
    await do(guild, cue("round 9", "say Late"), save())
    again = (await guild.press("gm", "Delete", question)).panel
    assert "3 cues" in again.text and again.buttons == ["Delete"]
    assert "Bog" in (await guild.run("gm", "party list")).private


async def test_saving_a_played_or_improved_scene_over_itself_asks_nothing(guild):
    await bog(guild)
    await do(guild, ("party save", {"name": "Bog"}), END, ("encounter start", {"party": "Bog"}), ROLL)
    seen = await do(guild, damage("Witch", 9), cue("round 9", "say Late"), END, ("party save", {"name": "Bog"}))
    assert "Saved Bog" in seen.private and "3 cues" in seen.private


async def test_a_d20_sheet_is_not_destroyed_by_saving_it_again_under_other_rules(guild):
    await guild.start(enemies=[{"name": "Lich", "ac": 3}], rules="d20")
    await do(guild, ("party save", {"name": "Lair"}), END, ("encounter start", {"party": "Lair", "rules": "preroll"}))
    assert (await guild.run("gm", "party save", name="Lair")).panel.buttons == ["Replace"]


def save(name="Bog", **options):
    return "party save", {"name": name, **options}


async def test_an_enemy_keeps_a_target_that_is_saved_with_it(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Assassin", "attacks": 3}, {"name": "Wolf", "attacks": 0}])
    seen = await do(
        guild,
        ("combatant add", {"name": "Envoy", "bystander": True, "health": 30}),
        ("combatant edit", {"name": "Assassin", "target": "Envoy"}),
        ("combatant edit", {"name": "Wolf", "target": "Ana"}),
        save(side="enemies"),
    )
    assert "the target, who is not in this party, of Wolf" in seen.private
    await do(guild, END, ("encounter start", {"party": "Bog"}))
    await do(guild, ("combatant add", {"name": "Cy, Di, Ed", "side": "players"}), ROLL)
    assert [each["target"] for each in (await guild.export())["attacks"]] == ["Envoy"] * 3


@pytest.mark.parametrize(("starter", "sheets", "health"), [("gm", "players", 9), ("ana", "gm", 4)])
async def test_a_scene_keeps_its_settings_but_loosens_nothing_for_another_gm(guild, starter, sheets, health):
    await bog(guild)
    changes = {"enemies": "last", "hit": 12, "sheets": "players", "health": 9}
    await do(guild, ("encounter set", changes), save(side="enemies", shared=True), END)
    seen = await guild.run(starter, "encounter start", party="Bog", enemies="mixed")
    found = (await guild.export(starter))["settings"]
    assert [found[name] for name in changes] == ["mixed", 12, sheets, health]
    assert "hit:12" in seen.private and "enemies:last" in seen.private
    assert seen.private.count("round 4 → say") == (starter == "ana") and seen.private.count("2 cues") == 1


async def test_saving_names_mid_fight_effects_and_what_is_left_out(guild):
    await bog(guild, "d20")
    seen = await do(
        guild,
        ("preroll", {}),
        effect("Witch", "Burning"),
        ("d20 condition", {"target": "Witch", "name": "prone"}),
        save(),
    )
    assert "the fight: Burning on Witch. To remove one" in seen.private.replace("*", "")
    assert "the conditions of Witch" in seen.private


async def test_saving_says_that_a_waiting_sheet_is_left_out(guild):
    await guild.run("ana", "encounter start")
    await guild.run("ana", "combatant add", name="Maren", player="ana", bonus=9)
    await guild.run("ana", "encounter end")
    assert "unaccepted sheets of Maren" in (await do(guild, ("encounter start", {"party": "last"}), save())).private


async def test_saving_over_a_party_under_other_rules_asks(guild):
    await guild.start(enemies=[{"name": "Rat"}], rules="d20")
    await do(guild, save(), END)
    await guild.start(enemies=[{"name": "Rat"}])
    assert "its link to the d20 rules" in (await do(guild, save())).private


async def test_saving_an_unchanged_scene_again_warns_of_nothing(guild):
    await bog(guild)
    seen = await do(guild, save(), save())
    assert "overwritten" in seen.private and "leaves out" not in seen.private


async def test_a_cue_reveals_under_the_lowest_hidden_numbers(guild):
    await guild.start("Ana", enemies=[{"name": "Bat", "count": 2, "attacks": 0}])
    seen = await do(
        guild,
        ("combatant add", {"name": "Bat", "count": 4, "hidden": True, "attacks": 0}),
        cue("round 1", "reveal Bat 5, Bat 6; Bat 6 takes 1"),
        cue("round 2", "reveal Bat 3"),
        ROLL,
    )
    bats = [(c["name"], c["hidden"], c["health"]) for c in (await guild.export())["combatants"] if not c["owner"]]
    assert bats[2:] == [("Bat 5", True, 4), ("Bat 6", True, 4), ("Bat 3", False, 4), ("Bat 4", False, 3)]
    assert "Bat 5 is now Bat 3" in seen.private and "Bat 5" not in seen.public
    assert "reveal Bat 5" in (await guild.run("gm", "cue list")).private


async def test_names_that_the_gm_never_saw_are_not_reported_as_renumbered(guild):
    await guild.start()
    text = b"name,side,count,hidden\nImp,enemies,3,yes\nImp,enemies,2,no\n"
    seen = await guild.run("gm", "combatant import", file=("imps.csv", text))
    assert [c["name"] for c in (await guild.export())["combatants"] if not c["hidden"]] == ["Imp 1", "Imp 2"]
    assert "is now" not in seen.private


async def test_an_edit_reveals_under_the_lowest_hidden_numbers(guild):
    await guild.start("Ana", enemies=[{"name": "Bat", "count": 2}, {"name": "Bat", "count": 4, "hidden": True}])
    seen = await guild.run("gm", "combatant edit", name="Bat 5, Bat 6", hidden=False)
    assert [c["name"] for c in (await guild.export())["combatants"] if c["hidden"]] == ["Bat 5", "Bat 6"]
    assert "Bat 5 is now Bat 3" in seen.private and "Bat 5" not in seen.public
