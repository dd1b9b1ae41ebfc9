"""The first page of /help, and its menu of topics."""

import pytest

from bot.rules.core.settings import Mode

MOST = 600
NAME = "a." * 15 + "a"
LONGEST_RULEBOOK = f"Name: {NAME}\nBased on: Terath\nSweep:\nany: deal 1"


@pytest.mark.parametrize(
    "options",
    [{}, {"rules": "d20"}, {"duel": "on"}, {"rulebook": NAME}],
    ids=["terath", "d20", "duel", "rulebook"],
)
async def test_the_first_page_is_short_for_everyone_in_every_mode(guild, options):
    assert "⚠️" not in (saved := await guild.run("gm", "rulebook save", text=LONGEST_RULEBOOK)).private[:3], (
        saved.private
    )
    assert len((await guild.run("ana", "help")).panel.markdown) <= MOST
    assert (await guild.run("gm", "encounter start", **options)).posts
    for mode in (Mode.POST, Mode.ESO, Mode.DISCORD):
        await guild.run("gm", "encounter set", mode=mode.value)
        for who in ("gm", "ana"):
            assert len((await guild.run(who, "help")).panel.markdown) <= MOST


async def test_the_first_page_is_about_the_asker_and_the_mode(guild):
    async def told(who):
        return (await guild.run(who, "help")).panel.text

    assert "No fight is running" in await told("ana")
    await guild.start("Ana", hit=12)
    assert "Add enemies" in await told("gm") and "On your turn" not in await told("gm")
    player = await told("ana")
    assert "On your turn" in player and "12 or more hits" in player
    assert not any(word in player.lower() for word in ("enemies", "game", "post", "rulebook"))
    await guild.run("gm", "encounter set", mode="post")
    assert "deadline" in await told("ana")
    await guild.run("gm", "encounter set", mode="eso")
    assert "Enter round" in await told("gm") and "deadline" not in await told("ana")


@pytest.mark.parametrize("rules", ["preroll", "d20"])
async def test_the_menu_opens_every_topic_of_this_fight(guild, rules):
    await guild.start("Ana", rules=rules)
    topics = [each for each in await guild.complete("gm", "help", "topic") if not each.startswith(("d20", "preroll"))]
    await guild.run("gm", "help")
    for topic in topics:
        label = "GM" if topic == "gm" else topic.title()
        assert (await guild.pick("gm", "More help", label)).messages[0].text.startswith(label)
