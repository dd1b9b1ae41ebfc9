"""A cue is a new message that pings the GM, however a player sets it off."""

import pytest

from bot.rules.catalog import RULE_SETS

both = pytest.mark.parametrize("rules", RULE_SETS)
SAID = "She takes wing."


async def tower(guild, rules, when="Lich at 19", then=f"say {SAID}", **settings):
    """It is Ana's turn, and her next attack hits."""
    enemies = [{"name": "Lich", "health": 20, "attacks": 0}, {"name": "Bat", "hidden": True}]
    await guild.start("Ana", "Bo", enemies=enemies, rules=rules, **settings)
    await guild.run("gm", "cue add", when=when, then=then)
    card = (await guild.run("gm", "preroll", rolls="players=20, enemies=1" if rules == "d20" else "Ana=15, Bo=12")).card
    guild.dice(*([19, 2] if rules == "d20" else []))
    return card


def assert_pings_the_gm(seen):
    [message] = [post for post in seen.posts if SAID in post.text]
    assert "gm" in message.pings and f"-# 📜 {SAID}" not in message.text


@both
@pytest.mark.parametrize("advance", ["done", "action"])
async def test_a_pick_goes_into_the_card_and_its_cue_is_a_new_message(guild, rules, advance):
    card = await tower(guild, rules, advance=advance)
    seen = await guild.pick("ana", "Attack", "Lich")
    assert_pings_the_gm(seen)
    [added] = [message.added for message in seen.messages if message.id == card.id and message.added]
    assert "Ana hits Lich" in added and SAID not in added
    if advance == "done":
        [card] = [message for message in guild.messages() if message.id == card.id]
        assert "bo" in (await guild.press("ana", "Done", on=card)).pinged


@both
async def test_undo_takes_such_a_pick_out_of_the_card(guild, rules):
    card = await tower(guild, rules)
    await guild.pick("ana", "Attack", "Lich")
    await guild.run("gm", "undo")
    assert [message.text for message in guild.messages() if message.id == card.id] == [card.text]


@both
async def test_a_command(guild, rules):
    await tower(guild, rules)
    assert_pings_the_gm(await guild.run("ana", "attack", target="Lich"))


@both
async def test_a_pick_from_a_panel(guild, rules):
    await tower(guild, rules)
    panel = (await guild.press("ana", "Act")).panel
    assert_pings_the_gm(await guild.pick("ana", "Attack", "Lich", on=panel))


@both
@pytest.mark.parametrize("by_timer", [False, True])
async def test_the_end_of_a_turn(guild, rules, by_timer):
    await tower(guild, rules, when="Bo at half", health=4, skip=5)
    await guild.run("gm", "effect add", target="Bo", name="Rot", does="take 2 a round")
    assert_pings_the_gm(await (guild.wait(301) if by_timer else guild.press("ana", "Done")))


@pytest.mark.parametrize("emote", [{}, {"emote": "Bo swings."}])
async def test_a_plan_that_plays_by_itself(guild, emote):
    await tower(guild, "preroll")
    await guild.run("bo", "plan", action="attack", target="Lich", **emote)
    await guild.press("ana", "Done")
    assert_pings_the_gm(await guild.wait(60))


@both
async def test_the_gm_who_sets_it_off_is_not_pinged_but_the_others_are(guild, rules):
    await tower(guild, rules)
    seen = await guild.run("gm", "damage", target="Lich", amount="1")
    assert SAID in seen.public and "was triggered" not in seen.public and not seen.pinged
    await guild.run("gm", "undo")
    await guild.run("gm", "encounter assistant", user="cy")
    assert (await guild.run("cy", "damage", target="Lich", amount="1")).pinged == {"gm"}


@both
async def test_a_cue_that_touches_only_the_hidden_stays_secret(guild, rules):
    await tower(guild, rules, then="Bat gains Rage")
    seen = await guild.pick("ana", "Attack", "Lich")
    assert "Ana hits Lich" in seen.public and not seen.posts
    assert "No cue is waiting" in (await guild.run("gm", "cue list")).private
