"""Stacks, health bonuses and taunts in undo, saved parties and the next fight."""

import pytest

GROWTH = "health +2, takes +1, absorbs 2, stacks 4"


async def health(guild, name):
    found = await guild.combatant(name)
    return found["health"], found["max_health"]


async def grown(guild, rules, name):
    """Leave a combatant with its own maximum of 20, three stacks, 26 health and a shield of 2."""
    await guild.start("Ana", rules=rules)
    await guild.run("gm", "combatant add", name="Ogre", attacks=0)
    await guild.run("gm", "combatant edit", name=name, max_health=20, health=20)
    for _ in range(3):
        await guild.run("gm", "effect add", target=name, name="Growth", does=GROWTH)
    await guild.run("gm", "damage", target=name, amount="1")
    assert await health(guild, name) == (26, 26)


@pytest.mark.parametrize("rules", ["preroll", "d20"])
async def test_as_they_are_keeps_the_stacks_and_counts_them_once(guild, rules):
    await grown(guild, rules, "Ana")
    for _ in range(2):
        await guild.run("gm", "encounter end")
        await guild.run("gm", "encounter next", wounds=True)
        assert await health(guild, "Ana") == (26, 26)
    added = await guild.run("gm", "effect add", target="Ana", name="Growth", does=GROWTH)
    assert "Growth ×4 (takes +4, health +8, absorbs 4, stacks to 4)" in added.public
    await guild.run("gm", "effect remove", target="Ana", name="Growth")
    assert await health(guild, "Ana") == (20, 20)


async def test_a_rested_character_has_their_own_maximum(guild):
    await grown(guild, "preroll", "Ana")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter next", wounds=False)
    assert await health(guild, "Ana") == (20, 20)


@pytest.mark.parametrize("wounds", [False, True])
async def test_a_saved_enemy_keeps_its_stacks_and_its_own_maximum(guild, wounds):
    await grown(guild, "preroll", "Ogre")
    await guild.run("gm", "party save", name="Den", side="enemies", wounds=wounds)
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="Den")
    assert await health(guild, "Ogre") == (26, 26)
    await guild.run("gm", "effect remove", target="Ogre", name="Growth")
    assert await health(guild, "Ogre") == (20, 20)


async def test_undo_takes_back_one_stack_and_shows_the_rest(guild):
    await guild.start("Ana")
    for _ in range(3):
        await guild.run("gm", "effect add", target="Ana", name="Bleeding", does="takes +1, stacks")
    assert "Bleeding ×2 (takes +2" in (await guild.run("gm", "undo")).public


async def taunted(guild):
    book = "Name: Tanks|Based on: Terath|Enemies: last|Provoke:|any: taunt|Shield:|any: cover"
    await guild.run("gm", "rulebook save", text=book)
    await guild.run("gm", "encounter start", rulebook="Tanks")
    for name in ("Ana", "Bo", "Cy"):
        await guild.run("gm", "combatant add", name=name, player=name.lower())
    await guild.run("gm", "combatant add", name="Ogre")
    await guild.run("gm", "preroll", rolls="Ogre=15>Cy")
    await guild.run("ana", "use", action="Provoke", target="Ogre")
    await guild.run("ana", "next")
    await guild.run("bo", "use", action="Shield", target="Cy")
    assert [(await guild.combatant(name))["effects"] for name in ("Ogre", "Cy")] == [["Taunted"], ["Covered"]]


async def test_the_gm_can_lift_a_taunt_and_a_cover(guild):
    await taunted(guild)
    await guild.run("gm", "effect remove", target="Ogre", name="Taunted")
    await guild.run("gm", "effect remove", target="Cy", name="Covered")
    await guild.run("gm", "next", to="Ogre")
    assert [(await health(guild, name))[0] for name in ("Ana", "Bo", "Cy")] == [4, 4, 3]


@pytest.mark.parametrize("wounds", [False, True])
async def test_a_taunt_and_a_cover_are_never_saved(guild, wounds):
    await taunted(guild)
    await guild.run("gm", "party save", name="All", wounds=wounds)
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="All")
    assert [each["effects"] for each in (await guild.export())["combatants"]] == [[]] * 4


@pytest.mark.parametrize("rules", ["preroll", "d20"])
async def test_a_bonus_is_not_taken_for_a_maximum_that_needs_approval(guild, rules):
    await grown(guild, rules, "Ana")
    await guild.run("gm", "encounter end")
    assert "approval" not in (await guild.run("gm", "encounter next", wounds=True)).public


async def test_a_cue_that_names_a_stacked_effect_gives_one_stack(guild):
    await grown(guild, "preroll", "Ana")
    await guild.run("gm", "cue add", when="round 1", then="Ogre gains Growth")
    await guild.run("gm", "preroll")
    assert await health(guild, "Ogre") == (6, 6)


async def test_a_scene_leaves_out_a_cues_stacks_and_an_effect_that_a_roll_has_ended(guild):
    await guild.start("Ana", enemies=["Ogre"])
    await guild.run("gm", "cue add", when="every round", then="Ogre gains Growth: health +2, stacks")
    await guild.run("gm", "preroll")
    await guild.run("gm", "effect add", target="Ogre", name="Growth")
    await guild.run("gm", "effect add", target="Ogre", name="Open", does="takes +1, until my next turn")
    await guild.run("gm", "preroll", force=True)
    await guild.run("gm", "party save", name="Den", side="enemies")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="Den")
    assert (await health(guild, "Ogre"), (await guild.combatant("Ogre"))["effects"]) == ((6, 6), ["Growth"])
