"""A card shows only what can be done, and makes the next step stand out."""

from bot.views.posts import Style
from tests.support.sample_fights import anas_turn, skirmish, turn
from tests.support.screen import BUTTON


def done_is_green(message):
    [done] = (each for each in message.controls(BUTTON) if each["label"] == "Done")
    return done["style"] == Style.success.value


async def test_done_turns_green_after_the_pick_and_the_card_says_that_the_turn_is_open(guild):
    card = await anas_turn(guild)
    assert card.buttons == ["Write", "Done", "Act", "Block", "More"] and len(card.rows) == 2
    assert not done_is_green(card)
    after = (await guild.pick("ana", "Attack", "Wolf")).card
    assert "Your turn is still open: press Write, or post your own emote and press Done." in after.text
    assert done_is_green(after) and "Act" not in after.buttons


async def test_without_write_done_is_not_first_while_a_hit_is_unused(guild):
    assert (await anas_turn(guild, emotes="off")).buttons == ["Act", "Done", "Block", "More"]
    assert (await guild.press("ana", "Done")).card.buttons == ["Done", "Act", "React", "More"]


async def test_react_is_nowhere_once_the_last_point_is_spent(guild):
    await guild.start("Ana", enemies=["Wolf"])
    await guild.run("gm", "preroll", rolls="Ana=14, Wolf=17>Ana")
    await guild.press("gm", "Done")
    assert (await guild.press("ana", "Block")).card.buttons == ["Write", "Done", "Act", "More"]
    assert "React" not in guild.board.buttons
    assert (await guild.press("ana", "Done")).card.buttons == ["Next round", "Act", "More"]
    assert (await guild.run("gm", "preroll")).posts[0].buttons == ["Plan", "Join"]


async def test_react_explains_its_words(guild):
    await skirmish(guild)
    lines = (await guild.press("bo", "React")).panel.text.splitlines()
    assert [line.partition(":")[0] for line in lines[-3:]] == ["Defend", "Ward", "Ready"]


async def test_the_plan_panel_has_no_button_that_reads_like_the_cards(guild):
    await skirmish(guild)
    assert (await guild.press("ana", "Plan")).panel.buttons == ["Write plan"]


async def test_done_in_a_shared_turn_asks_before_it_wastes_the_other_characters_hit(guild):
    await guild.start("Ana", enemies=["Wolf"], order="free")
    await guild.run("gm", "combatant add", name="Cub", player="ana")
    await guild.run("gm", "preroll", rolls="Ana=14, Cub=15, Wolf=2>Ana")
    await guild.press("gm", "Done")
    await guild.run("ana", "attack", target="Wolf", as_="Ana")
    assert "Cub can still attack" in await guild.refused(guild.press("ana", "Done"))
    await guild.press("ana", "End anyway")
    assert await turn(guild) is None


async def test_a_d20_card_says_that_the_turn_is_open_after_the_attack(guild):
    await guild.start("Ana", enemies=[{"name": "Wolf", "health": 50}], rules="d20")
    card = (await guild.run("gm", "preroll", rolls="players=15, enemies=7")).card
    assert card.buttons == ["Write", "Done", "Act", "React", "More"] and not done_is_green(card)
    after = (await guild.pick("ana", "Attack", "Wolf")).card
    assert "Your turn is still open" in after.text and done_is_green(after)
