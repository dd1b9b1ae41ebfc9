"""The question before a rulebook with a harmless table is saved."""

import pytest

from bot.storage.rulebooks import MAX_DRAFTS
from tests.cogs.test_rulebook import filled, save

BACKWARDS = "Name: Ours\nAttack:\n1-8: miss\n9+: take 1\n"
RIGHT = BACKWARDS.replace("take", "deal")


async def saved_text(guild):
    return (await guild.run("gm", "rulebook show", name="Ours")).panel.files["rulebook.txt"].decode()


@pytest.mark.parametrize("way", ["file", "text", "form"])
async def test_the_old_rulebook_stays_until_the_answer_which_may_come_after_a_restart(guild, way):
    await save(guild, RIGHT)
    if way == "form":
        await guild.run("gm", "rulebook save")
        asked = await guild.submit("gm", BACKWARDS)
    elif way == "text":
        asked = await guild.run("gm", "rulebook save", text=BACKWARDS.replace("\n", "|"))
    else:
        asked = await save(guild, BACKWARDS)
    assert "Attack never hurts its target" in asked.private and "stays as it is" in asked.private
    assert (asked.panel.buttons, asked.posts) == (["Edit", "Save anyway"], [])
    await guild.restart()
    assert await saved_text(guild) == RIGHT
    assert filled(await guild.press("gm", "Edit", asked.panel)) == BACKWARDS
    saved = await guild.press("gm", "Save anyway", asked.panel)
    assert saved.messages[-1].files == {"old-rulebook.txt": RIGHT.encode()}
    assert "Saved Ours" in (await guild.press("gm", "Save anyway", asked.panel)).private
    assert await saved_text(guild) == BACKWARDS


async def test_a_text_too_long_for_a_form_comes_as_a_file_and_can_be_saved(guild):
    text = BACKWARDS + "# a remark\n" * 1_000
    asked = (await save(guild, text)).panel
    assert (asked.files, asked.buttons) == ({"your-text.txt": text.encode()}, ["Save anyway"])
    await guild.restart()
    await guild.press("gm", "Save anyway", asked)
    assert await saved_text(guild) == text


async def test_an_old_question_asks_again_before_it_replaces_a_corrected_text(guild):
    asked = (await save(guild, BACKWARDS)).panel
    await guild.press("gm", "Edit", asked)
    assert "Saved Ours" in (await guild.submit("gm", RIGHT)).private
    assert "stays as it is" in (await guild.press("gm", "Save anyway", asked)).private
    assert await saved_text(guild) == RIGHT


async def test_the_answer_cannot_replace_what_someone_else_has_saved_since(guild):
    asked = (await save(guild, BACKWARDS)).panel
    await save(guild, RIGHT, who="ana")
    assert "Only whoever saved Ours" in await guild.refused(guild.press("gm", "Save anyway", asked))
    assert filled(await guild.press("gm", "Edit")) == BACKWARDS


async def test_a_text_that_newer_ones_have_pushed_out_is_still_in_its_file(guild):
    asked = (await save(guild, BACKWARDS)).panel
    for _ in range(MAX_DRAFTS):
        await save(guild, "Name: Unfinished")
    assert "send its file" in await guild.refused(guild.press("gm", "Save anyway", asked))
    assert asked.files == {"your-text.txt": BACKWARDS.encode()}
