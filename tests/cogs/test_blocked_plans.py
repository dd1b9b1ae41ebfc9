"""A plan that stops being valid tells its writer at once."""

NOTICE = "Cy's plan no longer works"


async def cy_plans(guild, **settings):
    """Ana is up, and Cy, who comes after Bo, plans to hit the Wolf."""
    enemies = [{"name": "Wolf", "health": 3, "attacks": 0}, {"name": "Bat", "attacks": 0}]
    await guild.start("Ana", "Bo", "Cy", enemies=enemies, **settings)
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=15, Cy=15")
    await guild.run("cy", "plan", action="attack", target="Wolf", emote="A secret swing.")


def notices(guild):
    return [message for message in guild.messages() if NOTICE in message.text]


async def set_health(guild, health):
    return await guild.run("gm", "combatant edit", name="Wolf", health=health)


async def test_the_writer_is_pinged_once_and_only_they_learn_why(guild):
    await cy_plans(guild)
    await set_health(guild, 1)
    [notice] = notices(guild)
    assert notice.pings == {"cy"} and "Wolf" not in notice.text and "swing" not in notice.text
    assert "Attack Wolf" in (await guild.press("cy", "Check Cy's plan", notice)).panel.text
    assert "Wolf" not in await guild.refused(guild.press("bo", "Check Cy's plan", notice))
    await guild.restart()
    await guild.run("ana", "attack", target="Wolf")
    await guild.press("ana", "Done")
    assert len(notices(guild)) == 1


async def test_they_are_told_again_only_after_it_has_been_valid_again(guild):
    await cy_plans(guild)
    await set_health(guild, 1)
    await guild.run("gm", "undo")
    assert len(notices(guild)) == 1
    await set_health(guild, 1)
    assert len(notices(guild)) == 2


async def test_a_notice_that_could_not_be_posted_comes_once_after_a_restart(guild):
    await cy_plans(guild)
    await set_health(guild, 2)
    guild.fail("POST", f"/channels/{guild.channel.id}/messages", 403, 50013)
    await guild.run("bo", "plan", action="attack", target="Wolf")
    assert not notices(guild)
    guild.mend()
    await guild.restart()
    await guild.restart()
    assert len(notices(guild)) == 1


async def test_a_pick_on_a_card_still_pings(guild):
    await cy_plans(guild)
    await set_health(guild, 2)
    assert (await guild.pick("ana", "Attack", "Wolf")).pinged == {"cy"}


async def test_secret_health_is_not_given_away(guild):
    await cy_plans(guild, enemy_health="words")
    await set_health(guild, 1)
    assert not notices(guild)


async def test_nobody_is_told_who_withdraws_leaves_or_sees_the_round_end(guild):
    await cy_plans(guild)
    await guild.run("cy", "plan", cancel=True)
    await guild.run("cy", "plan", action="attack", target="Wolf")
    await guild.run("cy", "away")
    await guild.press("cy", "Back")
    await guild.run("gm", "preroll", force=True)
    assert not notices(guild)
