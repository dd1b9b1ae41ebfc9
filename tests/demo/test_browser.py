import json

from bot.demo.scenes import GM, PLAYERS


async def exported(preview):
    reply = (await preview.viewers[0].slash(preview.channel, "encounter export")).response
    [file] = [file for file in reply.attachments if file.filename.endswith(".json")]
    return json.loads(preview.env.backend.cdn.get(file.url))


async def shows(viewer, text):
    """Wait for a message with this text, and check that the page has scrolled to it."""
    message = await viewer.newest(text).element_handle()
    await viewer.page.wait_for_function("m => m.getBoundingClientRect().top < innerHeight", arg=message)


async def test_a_whole_round_by_clicks(demo):
    async with demo("preroll") as (preview, viewer):
        await viewer.press("Roll round 1")
        await shows(viewer, "The enemies' turn")
        await viewer.press("Done")
        for player in PLAYERS:
            await viewer.become(player)
            await shows(viewer, f"@{player} You're up")
            await viewer.pick("Attack", "Vampire")
            await viewer.press("Done")
        await viewer.become(GM)
        await shows(viewer, "Round 1 is over")
        await viewer.press("Next round")
        await shows(viewer, "Round 2")

        fight = await exported(preview)
        [vampire] = [combatant for combatant in fight["combatants"] if combatant["name"] == "Vampire"]
        assert fight["round"] == 2
        assert vampire["health"] < vampire["max_health"]
        board = viewer.messages.filter(has_text="standing").first
        assert "round 2" in (await board.inner_text()).lower()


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
        await viewer.press("Roll round 1")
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
