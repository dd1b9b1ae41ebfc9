"""/roll and /check with `secret`."""

import json

import pytest

from bot.rules.moves.secret_rolls import KEPT_IN_STATUS

LOCK = "1d1+776 to pick the lock"


@pytest.fixture
async def fight(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Wolf", "attacks": 0}], game_chat=200)
    await guild.run("gm", "encounter assistant", user="cy")
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=4")
    return guild


def readers(seen, text):
    """Who was shown this text. None stands for the channel."""
    return {message.reader for message in seen.messages if text in message.text}


def files(seen):
    return "\n".join(data.decode() for message in seen.messages for data in message.files.values())


async def test_a_secret_roll_reaches_only_its_roller_and_the_gms(fight):
    seen = await fight.run("ana", "roll", dice=LOCK, secret=True)
    assert readers(seen, "777") == readers(seen, "") == {"ana", "gm", "cy"}
    assert not [each for each in fight.readable if each[1] == "roll"]
    assert "ana rolls 777" in (await fight.run("cy", "status")).private
    assert "777" not in (await fight.run("bo", "status")).private
    [roll] = (await fight.export())["rolls"]
    assert (roll["total"], roll["label"], roll["secret"]) == (777, "to pick the lock", True)


async def test_a_gm_who_rolls_is_told_once(fight):
    seen = await fight.run("gm", "roll", dice=LOCK, secret=True)
    assert sorted(message.reader for message in seen.messages) == ["cy", "gm"]


async def test_nothing_later_gives_a_secret_roll_away(fight):
    await fight.run("ana", "attack", target="Wolf")
    await fight.run("ana", "roll", dice=LOCK, secret=True)
    await fight.run("gm", "check", what="Insight", dc=12, secret=True)
    start = len(fight.log)
    await fight.restart()
    undo = await fight.run("gm", "undo")
    assert "Wolf" in undo.public and (await fight.combatant("Wolf"))["health"] == 4
    story = files(await fight.run("gm", "encounter story"))
    await fight.run("gm", "next")
    later = "\n".join(message.text for message in fight.log[start:]) + story
    assert not [word for word in ("rolls 777", "pick the lock", "Insight", "in secret") if word in later]
    status = (await fight.run("gm", "status")).private
    assert status.index("Insight") < status.index("777")


async def test_a_secret_roll_does_not_take_a_gms_waiting_game_lines(fight):
    await fight.run("ana", "attack", target="Wolf")
    await fight.run("gm", "roll", dice=LOCK, secret=True)
    assert "Meanwhile" in (await fight.run("gm", "next")).private


async def test_a_gm_with_closed_direct_messages_finds_it_in_status(fight):
    fight.fail("POST", "/users/@me/channels", 403, 50007)
    assert readers(await fight.run("ana", "roll", dice=LOCK, secret=True), "") == {"ana"}
    assert "777" in (await fight.press("gm", "Status", fight.board)).private


async def test_status_keeps_the_latest_and_the_export_keeps_all(fight):
    for number in range(KEPT_IN_STATUS + 1):
        await fight.run("ana", "roll", dice=f"1d1+{100 + number}", secret=True)
    status = (await fight.run("gm", "status")).private
    assert status.count("ana rolls") == KEPT_IN_STATUS and "rolls 101" not in status
    assert len((await fight.export())["rolls"]) == KEPT_IN_STATUS + 1


@pytest.mark.parametrize("rules", ["preroll", "d20"])
async def test_a_secret_check_counts_an_effect_without_using_it_up(guild, rules):
    await guild.start("Ana", rules=rules)
    await guild.run("gm", "effect add", target="Ana", name="Luck", does="+2 on next roll")
    seen = await guild.run("gm", "check", what="Insight", dc=12, rolls="Ana=10", secret=True)
    assert readers(seen, "") == {"gm"} and "1 of 1 passes" in seen.private
    state = await guild.export()
    assert state["combatants"][0]["effects"] == ["Luck"]
    [check] = state["checks"]
    assert (check["what"], check["secret"], check["results"]) == ("Insight", True, [{"name": "Ana", "total": 12}])


async def test_only_a_gm_calls_a_secret_check(fight):
    assert "GM" in await fight.refused(fight.run("ana", "check", what="Insight", secret=True))


async def test_a_secret_roll_does_not_open_the_story_to_an_onlooker(fight):
    await fight.run("dee", "roll", dice="d20", secret=True)
    await fight.refused(fight.run("dee", "encounter story"))


async def test_without_a_fight_only_the_roller_sees_it_and_their_character_is_named(guild):
    await guild.run("ana", "character save", name="Maren", stats="lore=3")
    seen = await guild.run("ana", "roll", dice="1d1+lore", secret=True)
    assert readers(seen, "") == {"ana"} and "Maren rolls 4" in seen.private


async def test_a_member_downloads_only_their_own_secret_rolls(fight):
    await fight.run("ana", "roll", dice=LOCK, secret=True)
    await fight.run("bo", "roll", dice="d20", secret=True)
    assert "pick the lock" in files(await fight.run("ana", "privacy", file=True))
    assert "pick the lock" not in files(await fight.run("bo", "privacy", file=True))


async def test_erasing_a_member_erases_their_secret_rolls_words(fight):
    await fight.run("ana", "roll", dice=LOCK, secret=True)
    await fight.run("ana", "privacy", erase=True)
    await fight.press("ana", "Erase for good")
    status, exported = (await fight.run("gm", "status")).private, json.dumps(await fight.export())
    assert "777" in status and "ana rolls" not in status and "pick the lock" not in status + exported
