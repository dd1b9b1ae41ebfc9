import asyncio
import json
import re
import threading
import time

import pytest

from bot.demo.demo_fights import DEMO_FIGHTS, GM
from bot.demo.server import open_demo
from bot.forecast import simulation
from tests.support.browser import PHONE_HEIGHT, PHONE_WIDTH

LONGEST_FORECAST = 10  # seconds
EMOTE = "*Cora snaps her fingers.* Next."


async def exported(preview):
    reply = (await preview.viewers[0].slash(preview.channel, "encounter export")).response
    [file] = [file for file in reply.attachments if file.filename.endswith(".json")]
    return json.loads(preview.env.backend.cdn.get(file.url))


def health(fight):
    return {combatant["name"]: combatant["health"] for combatant in fight["combatants"]}


async def shows(viewer, text):
    """Wait for a message with this text, and check that the page has scrolled to it."""
    message = await viewer.newest(text).element_handle()
    await viewer.page.wait_for_function("m => m.getBoundingClientRect().top < innerHeight", arg=message)


async def on_screen(control):
    box = await control.bounding_box()
    return 0 <= box["x"] <= PHONE_WIDTH - box["width"] and 0 <= box["y"] <= PHONE_HEIGHT - box["height"]


@pytest.fixture
def slow_forecast(monkeypatch):
    """The real forecast, drawn out to the longest that one may take. The event says that it has begun."""
    run, begun = simulation._run, threading.Event()

    def slowly(*arguments):
        begun.set()
        due = time.monotonic() + LONGEST_FORECAST
        findings = run(*arguments)
        time.sleep(max(0, due - time.monotonic()))
        return findings

    monkeypatch.setattr(simulation, "_run", slowly)
    return begun


async def test_one_press_plays_two_turns_and_the_newcomer_writes_the_third(demo):
    async with demo("preroll") as (preview, viewer):
        assert await on_screen(viewer.messages.get_by_role("button", name="Done"))
        assert await on_screen(viewer.newest("have written our turns ahead"))
        await viewer.press("Done")
        await shows(viewer, "@Cora You're up")
        assert await on_screen(viewer.messages.get_by_role("button", name="Write"))
        assert "Ash hits Vampire" in await viewer.newest("my good coat").inner_text()
        assert "= 8: misses" in await viewer.newest("half a prayer").inner_text()

        await viewer.become("Cora")
        await viewer.pick("Attack", "Ghoul 1")
        await viewer.press("Write")
        await viewer.fill_form(EMOTE)
        await viewer.submit()
        await shows(viewer, "Round 1 is over")
        assert await viewer.newest("Written by Cora").locator("em").inner_text() == "Cora snaps her fingers."
        await viewer.become(GM)
        await viewer.press("Next round")
        await shows(viewer, "Round 2")

        fight = await exported(preview)
        assert fight["round"] == 2
        assert (health(fight)["Vampire"], health(fight)["Ghoul 1"]) == (4, 0)
        board = viewer.messages.filter(has_text="standing").first
        assert "round 2" in (await board.inner_text()).lower()


async def test_a_countdown_is_right_however_long_the_page_has_stood(demo):
    async with demo("preroll") as (preview, viewer):
        preview.env.backend.advance_clock(120)
        await viewer.press("Done")
        await shows(viewer, "plays by itself")
        assert re.search(r"plays by itself in \d seconds?", await viewer.newest("plays by itself").inner_text())


async def test_a_plan_from_the_form_plays_by_itself(demo):
    async with demo("preroll") as (preview, viewer):
        await viewer.become("Cora")
        await viewer.press("Plan")
        await shows(viewer, "Plan Cora's turn")
        await viewer.press("Write plan")
        await viewer.fill_form(EMOTE, "Ghoul 2")
        await viewer.submit()
        assert "Planned." in await viewer.newest("Plan Cora's turn").inner_text()
        await viewer.become(GM)
        await viewer.press("Done")
        await shows(viewer, "Round 1 is over")
        assert "Cora hits Ghoul 2" in await viewer.newest("snaps her fingers").inner_text()
        assert health(await exported(preview))["Ghoul 2"] == 0


async def test_a_form_stays_filled_while_other_turns_play(demo):
    async with demo("preroll") as (preview, viewer):
        await viewer.become("Cora")
        await viewer.press("Plan")
        await viewer.press("Write plan")
        await viewer.fill_form(EMOTE, "Ghoul 2")
        await preview.viewers[0].slash(preview.channel, "next")
        await viewer.wait_for("You're up")
        await viewer.submit()
        assert "Cora hits Ghoul 2" in await viewer.newest("snaps her fingers").inner_text()


async def test_a_click_counts_when_the_page_is_a_redraw_behind(demo):
    async with demo("preroll") as (preview, viewer):

        async def redraw_first(route):
            await preview.refresh()
            await route.continue_()

        await viewer.page.route("**/api/action", redraw_first, times=1)
        await viewer.press("Done")
        assert await viewer.newest("The next turn is planned").count() == 1


async def test_only_the_first_round_has_fixed_dice():
    async with open_demo("preroll", roller=lambda sides: sides) as preview:
        gm, channel = preview.viewers[0], preview.channel
        first = await exported(preview)
        await gm.slash(channel, "preroll", force=True)
        second = await exported(preview)
        assert not any("set by" in message.content for message in channel.history())
    assert [each["roll"] for each in first["combatants"][:3]] == list(DEMO_FIGHTS["preroll"].opening.dice[:3])
    assert [each["roll"] for each in second["combatants"][:3]] == [20, 20, 20]


async def test_the_gm_plays_a_d20_round_for_everyone(demo):
    async with demo("d20") as (preview, viewer):
        await viewer.press("Roll round 1")
        for _ in range(6):
            await viewer.pick("Attack")
            await viewer.press("Done")
        await shows(viewer, "Round 1 is over")

        fight = await exported(preview)
        assert len(fight["attacks"]) == len(fight["combatants"])
        assert {combatant["name"]: combatant["ac"] for combatant in fight["combatants"]}["Ash"] == 7


async def test_a_reminder_appears_without_a_click(demo):
    async with demo("preroll") as (preview, viewer):
        await preview.viewers[0].slash(preview.channel, "encounter set", remind=1)
        await preview.env.advance_time(61)
        await shows(viewer, "1 minute")


async def test_a_private_panel_is_shown_to_its_owner_alone(demo):
    async with demo("preroll") as (_, viewer):
        await viewer.become("Ash")
        await viewer.press("React")
        await shows(viewer, "React as Ash")
        await viewer.become("Bryn")
        assert await viewer.newest("React as Ash").count() == 0


@pytest.mark.parametrize("command", ["encounter forecast", "combatant import"])
async def test_a_typed_command_leaves_send_on_a_phones_screen(demo, command):
    async with demo("d20") as (_, viewer):
        await viewer.type_command(command)
        assert await on_screen(viewer.send_button)
        assert await on_screen(viewer.page.get_by_role("button", name="Exit command mode"))


async def test_the_page_waits_for_a_long_forecast(demo, slow_forecast):
    async with demo("preroll") as (_, viewer):
        await viewer.type_command("encounter forecast")
        await viewer.send()
        assert await viewer.page.locator("#action-status").inner_text() == "Action completed"
        await shows(viewer, "🔮")


async def test_a_reload_during_a_forecast_still_shows_it(demo, slow_forecast):
    async with demo("preroll") as (_, viewer):
        await viewer.type_command("encounter forecast")
        await viewer.send_button.click()
        assert await asyncio.to_thread(slow_forecast.wait, 60)
        await viewer.reload()
        await shows(viewer, "🔮")
        assert await on_screen(viewer.send_button)


async def test_a_click_does_not_wait_for_a_reminder(demo):
    async with demo("d20") as (preview, viewer):
        await preview.viewers[0].slash(preview.channel, "encounter set", remind=1)
        await viewer.reload()
        await viewer.press("Roll round 1")
        await shows(viewer, "Next:")
        assert await viewer.messages.last.filter(has_text="1 minute").count() == 0


async def test_a_reload_lands_on_the_newest_message_and_follows_from_there(demo):
    async with demo("preroll") as (preview, viewer):
        for number in range(1, 71):
            await preview.viewers[1].send(preview.channel, f"Chatter {number}.")
        await viewer.reload()
        assert await on_screen(viewer.page.locator("#channel-message-list").get_by_text("Chatter 70."))

        await viewer.type_command("status")
        await viewer.send()
        await shows(viewer, "Only you can see this")


async def test_commands_show_as_mentions_in_messages_and_embeds(demo):
    async with demo("d20") as (_, viewer):
        in_embed = set(await viewer.messages.locator(".command-mention").all_inner_texts())
        await viewer.become("GM")
        await viewer.type_command("party list")
        await viewer.send()
        await viewer.wait_for("/party save")
        in_both = set(await viewer.messages.locator(".command-mention").all_inner_texts())
    assert "/cue list" in in_embed and "/party save" in in_both
