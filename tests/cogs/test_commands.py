"""Each command reaches its rule with its options, and each failure gets an answer."""

import logging

import pytest

from bot.storage.errors import StorageError
from tests.support.sample_fights import anas_turn, health, skirmish, turn


async def test_every_option_of_add_and_edit_arrives(guild):
    await guild.start("Ana", "Bo")
    traits = {"attacks": 2, "type": "fire", "weak": "silver, sun", "resist": "ice", "immune": "poison"}
    await guild.run("gm", "combatant add", name="Imp", count=2, health=9, hidden=True, **traits)
    imp = await guild.combatant("Imp 2")
    assert [imp[key] for key in ("side", "health", "hidden", *traits)] == (
        ["enemies", 9, True, 2, "fire", ["silver", "sun"], ["ice"], ["poison"]]
    )
    seen = await guild.run("gm", "combatant edit", name="Imp", hidden=False, target="Bo", weak="none")
    assert (
        "Imp 1 appears!" in seen.public
        and "always attacks Bo" not in seen.public
        and "always attacks Bo" in seen.private
    )
    changes = {"health": 5, "max_health": 6, "points": 3, "away": True}
    await guild.run("gm", "combatant edit", name="bo", rename="Bob", player="cy", position=1, **changes)
    bob = (await guild.export())["combatants"][0]
    assert bob.items() >= (changes | {"name": "Bob", "owner": str(guild.member("cy").id)}).items()
    assert "Imp 1 and Imp 2 left" in (await guild.run("gm", "combatant remove", name="Imp")).public


async def test_the_actions_by_command(guild):
    await anas_turn(guild, rolls="Ana=14, Bo=6, Cy=12, Wolf=17>Ana")
    await guild.run("gm", "combatant edit", name="Wolf", weak="silver")
    assert "damage 2 (1 + 1 weak to silver)" in (await guild.run("ana", "attack", target="wo", type="silver")).public
    assert "− 3 Bo = 14" in (await guild.run("bo", "defend", target="Ana", how="action", attack=1)).public
    assert (await guild.run("gm", "next", to="Cy")).pinged == {"cy"}
    assert "Cy heals Bo" in (await guild.run("gm", "heal", target="Bo", how="action", as_="Cy")).public
    amended = await guild.run("gm", "amend", attack=1, target="Cy", roll=20, damage=3)
    assert "Bo gets their action back" in amended.public and await health(guild, "Cy") == 1
    assert "Bo: hides" in (await guild.run("bo", "act", description="hides")).public
    await guild.run("gm", "amend", attack=1, cancel=True)
    assert await health(guild, "Cy") == 4
    await guild.run("cy", "next")
    assert await turn(guild) is None
    assert "Round 1 is over" not in (await guild.run("gm", "undo")).public and await turn(guild) == "Cy"
    assert "Round 2" in (await guild.run("gm", "preroll", force=True)).public


async def test_refusals_are_private_and_say_what_to_do(guild):
    for command in ("status", "join", "preroll", "undo", "encounter export", "combatant import", "encounter set"):
        assert "Start one with /encounter start" in await guild.refused(guild.run("ana", command))
    await anas_turn(guild)
    for who, command, options, advice in [
        ("ana", "encounter start", {}, "has a fight already"),
        ("ana", "attack", {"target": "Wolv"}, "Pick from Wolf"),
        ("ana", "attack", {"target": "Wolf", "roll": "20"}, "Only the GM"),
        ("ana", "attack", {"target": "Wolf", "with": "flanking"}, "belongs to the d20 rules"),
        ("ana", "attack", {"target": "Wolf", "as": "Bo"}, "not your character"),
        ("ana", "roll", {"dice": "1001d6"}, "1,000"),
        ("dax", "join", {"name": "x" * 6000}, "up to 48 characters"),
        ("ana", "help", {"topic": "zzz"}, "Pick a topic from playing"),
        ("gm", "preroll", {}, "force:true"),
        ("gm", "combatant add", {"name": "Rat", "count": 497}, "up to 500"),
        ("gm", "combatant add", {"name": "Rat", "health": 100_001}, "from 1 to 100,000"),
        ("gm", "combatant add", {"name": "Rat", "attacks": 21}, "from 0 to 20"),
        ("gm", "combatant add", {"name": ","}, "at least one name"),
        ("gm", "encounter assistant", {"user": guild.env.create_user("Robot", bot=True)}, "Pick a person"),
        *(("ana", f"encounter {name}", {}, "Only the GM") for name in ("end", "export", "forecast")),
        ("ana", "combatant import", {}, "Only the GM"),
    ]:
        assert advice in await guild.refused(guild.run(who, command, **options)), command


@pytest.mark.parametrize(
    ("error", "answer"), [(KeyError("boom"), "Something went wrong"), (StorageError("boom"), "nothing changed")]
)
async def test_an_unexpected_error_is_logged_and_answered(guild, monkeypatch, error, answer):
    card = await anas_turn(guild)
    guild.tolerated = logging.ERROR

    async def broken(*arguments):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(guild.dispatcher.store, "append", broken)
        assert answer in await guild.refused(guild.run("ana", "next"))
        assert answer in await guild.refused(guild.press("ana", "Done", card))
        assert answer in await guild.refused(guild.pick("ana", "Attack", "Wolf"))
    assert ["boom" in text for _, text in guild.logged] == [True] * 3
    assert (await guild.press("ana", "Done", card)).pinged == {"bo", "cy"}


async def test_roll_needs_no_fight(guild):
    guild.dice(3, 5)
    assert (await guild.run("Ana", "roll", dice="2d6 + 3")).public == "🎲 Ana rolls 11. 2d6 (3, 5) + 3 = 11"


async def test_an_assistant_shares_the_gms_pings_and_powers(guild):
    await skirmish(guild)
    assert "Assistant GM: @di" in (await guild.run("admin", "encounter assistant", user="di")).public
    await guild.more("di", "Skip")
    assert (await guild.run("di", "undo")).pinged == {"gm", "di", "ana"}
    more = (await guild.press("di", "More")).panel
    await guild.run("gm", "encounter assistant", user="di", remove=True)
    assert "Only the GM" in await guild.refused(guild.press("di", "Skip", more))


async def test_a_thread_and_a_forum_post_each_hold_a_fight_of_their_own(guild):
    await skirmish(guild)
    arena, forum = guild.channel, guild.server.create_forum_channel("tales")
    for parent in (arena, forum):
        guild.env.backend.create_thread(parent.id, "side quest", guild.member("gm").id)
        [guild.channel] = parent.threads
        await anas_turn(guild, remind=1)
        await guild.restart()
        reminder = await guild.wait(61)
        assert (reminder.card.channel, reminder.pinged) == (guild.channel.id, {"ana"})
        assert [message.id for message in guild.channel.pinned_messages()] == [guild.board.id]
    guild.channel = arena
    assert await turn(guild) == "enemies"
    assert not [message for message in guild.log if "I lack" in message.text]
