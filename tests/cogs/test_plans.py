"""Writing ahead, as players and GMs meet it."""

import pytest

from tests.support.sample_fights import health, turn
from tests.support.screen import fields

WOLF = {"name": "Wolf", "health": 9, "attacks": 0}
ROLLS = "Ana=15, Bo=12, Cy=4"


async def rolled(guild, *enemies, rolls=ROLLS, **settings):
    """Ana is up, then Bo with a hit, then Cy with a miss."""
    await guild.start("Ana", "Bo", "Cy", enemies=enemies or [WOLF], **settings)
    return await guild.run("gm", "preroll", rolls=rolls)


async def test_a_turn_is_planned_in_two_taps_and_one_form_and_plays_as_one_message(guild):
    rolls = (await rolled(guild, rolls="Ana=4, Bo=12, Cy=4")).posts[0]
    panel = (await guild.press("bo", "Plan", rolls)).panel
    assert "You rolled 12" in panel.text
    assert (
        panel.menus["What each choice would do…"][0] == "Attack Wolf · ▰▰▰▰▰▰ 9/9: Your 12 hits for 1 · then ▰▰▰▰▰▱ 8/9"
    )
    await guild.press("bo", "Write", panel)
    sent = await guild.submit("bo", "Bo *swings*.\n\nIt connects.", "Attack Wolf")
    assert "Planned. Attack Wolf: it hits for 1, and the target stays up." in sent.private and not sent.public
    assert "Bo ♥♥♥♥ · 📝 ready" in guild.board.text

    done = await guild.press("ana", "Done")
    assert (done.posts, done.pinged) == ([], set()) and "plays by itself" in done.private
    assert "Bo is up · the plan plays <t:" in guild.board.text
    assert not (await guild.wait(9)).posts
    emote, card = (await guild.wait(1)).posts
    assert (emote.author, emote.buttons) == ("Bo", [])
    assert emote.markdown.startswith("-# ⚔️ **Bo hits Wolf.**") and emote.markdown.endswith(
        "Bo *swings*.\n\nIt connects."
    )
    assert card.pings == {"cy"} and await health(guild, "Wolf") == 8


async def test_a_pick_in_the_panel_sends_nothing_until_it_is_confirmed(guild):
    await rolled(guild)
    await guild.press("bo", "Plan")
    assert "Not sent yet" in (await guild.pick("bo", "What each", "Attack Wolf")).private
    assert "ready" not in guild.board.text
    assert "It has no emote" in (await guild.press("bo", "No emote")).private
    await guild.press("ana", "Done")
    assert "Bo hits Wolf" in (await guild.wait(10)).public


@pytest.mark.parametrize(("length", "minutes"), [(200, 7), (500, 12)])
@pytest.mark.parametrize("order", ["roster", "free"])
async def test_twenty_who_write_for_three_minutes_at_once_are_done_in_minutes(guild, length, minutes, order):
    names = [f"Hero{chr(97 + n)}" for n in range(20)]
    await guild.start(*names, enemies=[{"name": "Dragon", "health": 90}], order=order)
    await guild.run("gm", "preroll", rolls=", ".join(f"{name}=15" for name in names))
    await guild.wait(180)
    for name in reversed(names):
        await guild.run(name.lower(), "plan", action="attack", target="Dragon", emote=name.ljust(length, "o"))
    told = (await guild.press("gm", "Done")).posts
    for _ in range((minutes - 3) * 12):
        told += (await guild.wait(5)).posts
    *emotes, over = told
    assert [emote.author for emote in emotes] == (names if order == "roster" else names[::-1])
    assert "Round 1 is over" in over.text and await health(guild, "Dragon") == 70


async def test_a_long_emote_gets_its_reading_time(guild):
    await rolled(guild)
    await guild.run("bo", "plan", emote="Bo waits.")
    await guild.run("ana", "emote", text="a" * 600)
    assert not (await guild.wait(29)).posts and "Bo waits." in (await guild.wait(1)).public


async def test_a_preview_counts_the_plans_before_it(guild):
    await rolled(guild, WOLF | {"health": 2}, {"name": "Rat", "attacks": 0}, rolls="Ana=4, Bo=12, Cy=12")
    await guild.run("bo", "plan", action="attack", target="Wolf")
    assert "and the target falls" in (await guild.run("cy", "plan", action="attack", target="Wolf")).private
    await guild.press("ana", "Done")
    assert "Wolf is defeated" in (await guild.wait(20)).public


async def test_a_target_that_earlier_plans_fell_is_refused_as_such(guild):
    await rolled(guild, WOLF | {"health": 1}, rolls="Ana=4, Bo=12, Cy=12")
    await guild.run("bo", "plan", action="attack", target="Wolf")
    refusal = await guild.refused(guild.run("cy", "plan", action="attack", target="Wolf", emote="Cy strikes."))
    assert "By the time your turn comes: Wolf is defeated" in refusal and "text is kept" in refusal


async def test_a_changed_outcome_waits_says_why_in_private_and_can_be_accepted(guild):
    await rolled(guild, WOLF | {"health": 2})
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="The wolf snarls on.")
    await guild.pick("ana", "Attack", "Wolf")
    early = (await guild.press("bo", "Plan")).panel
    assert (
        "Now it hits for 1, and the target falls. When you planned it: it hits for 1, and the target stays up."
        in early.text
    )
    card = (await guild.press("ana", "Done")).card
    assert "bo" in card.pings and "Your plan did not play." in card.text and "snarls" not in str(card)
    assert not (await guild.wait(60)).posts
    form = fields((await guild.press("bo", "Write")).form)
    assert form["text"]["value"] == "The wolf snarls on." and "the target falls" in form["action"]["note"]
    assert "Wolf is defeated" in (await guild.submit("bo", "The wolf dies.")).public
    assert await turn(guild) == "Cy"


async def test_an_outcome_that_changes_while_the_form_is_open_does_not_play(guild):
    await rolled(guild, WOLF | {"health": 2})
    await guild.press("bo", "Write")
    await guild.pick("ana", "Attack", "Wolf")
    await guild.press("ana", "Done")
    seen = await guild.submit("bo", "The wolf snarls on.", "Attack Wolf")
    assert not seen.public and "will not play as it is" in seen.private
    assert "snarls" in (await guild.press("bo", "Send as it is")).public


@pytest.mark.parametrize("during_the_beat", [False, True])
async def test_an_unannounced_hit_stops_a_plan(guild, during_the_beat):
    await rolled(guild)
    await guild.run("bo", "plan", emote="Bo stands untouched.")
    if during_the_beat:
        await guild.press("ana", "Done")
    await guild.run("gm", "attack", as_="Wolf", target="Bo", roll="15")
    assert "ready" not in guild.board.text and "plays" not in guild.board.text
    seen = await (guild.wait(10) if during_the_beat else guild.press("ana", "Done"))
    assert "bo" in seen.pinged and "Your plan did not play" in seen.public
    assert "not in the roll list" in fields((await guild.press("bo", "Write")).form)["action"]["note"]


@pytest.mark.parametrize(("left", "plays"), [(9, True), (1, False)])
async def test_with_health_in_words_a_plan_gives_nothing_away_and_waits_for_a_fall(guild, left, plays):
    await rolled(guild, WOLF | {"health": left}, enemy_health="words")
    sent = await guild.run("bo", "plan", action="attack", target="Wolf", emote="Bo strikes.")
    assert "Attack Wolf: it hits. It plays by itself" in sent.private
    await guild.press("ana", "Done")
    assert ("Bo strikes." in (await guild.wait(10)).public) == plays


async def test_nobody_else_reads_or_replaces_a_plan(guild):
    await rolled(guild)
    await guild.run("bo", "plan", emote="A secret intention.")
    assert "Only Bo's player" in await guild.refused(guild.run("gm", "plan", as_="Bo"))
    await guild.run("gm", "combatant edit", name="Bo", player="cy")
    await guild.run("cy", "plan", as_="Bo")
    await guild.press("ana", "Done")
    await guild.wait(30)
    assert "value" not in fields((await guild.press("gm", "Write")).form)["text"]
    await guild.export()
    others = [message for message in guild.log if message.reader != "bo"]
    assert "intention" not in str([(str(message), message.files) for message in others])


async def test_a_withdrawn_plan_brings_the_card_and_keeps_its_text(guild):
    await rolled(guild)
    await guild.run("bo", "plan", emote="Second thoughts.")
    await guild.press("ana", "Done")
    assert "bo" in (await guild.run("bo", "plan", cancel=True)).pinged
    assert not (await guild.wait(60)).posts
    assert fields((await guild.press("bo", "Write")).form)["text"]["value"] == "Second thoughts."


async def test_hold_stops_plans_and_timers_and_the_gm_narrates_meanwhile(guild):
    await rolled(guild, skip=1)
    await guild.run("bo", "plan", emote="Bo moves.")
    assert "Only the GM" in await guild.refused(guild.press("ana", "Hold", guild.board))
    await guild.more("gm", "Hold")
    assert not (await guild.wait(120)).posts
    held = (await guild.press("ana", "Done")).card
    assert (held.pings, held.buttons) == ({"gm"}, ["Resume", "Narrate"])
    await guild.press("gm", "Narrate", held)
    assert (await guild.submit("gm", "Thunder.")).card.author == "The GM" and await turn(guild) == "Bo"
    await guild.press("gm", "Resume", held)
    assert "Bo moves." in (await guild.wait(10)).public


async def test_its_writer_can_undo_a_planned_turn_which_holds_the_rest_and_keeps_the_text(guild):
    await rolled(guild)
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="Too hasty.")
    await guild.run("cy", "plan", emote="Cy trips.")
    await guild.press("ana", "Done")
    [played] = (await guild.wait(10)).posts
    card = (await guild.run("bo", "undo")).card
    assert [message.text for message in guild.messages() if message.id == played.id] == ["*This emote was undone.*"]
    assert not any("Too hasty" in message.text for message in guild.messages())
    assert "Resume" in card.buttons and await health(guild, "Wolf") == 9
    assert fields((await guild.press("bo", "Write")).form)["text"]["value"] == "Too hasty."
    await guild.submit("bo", "Measured.")
    assert not (await guild.wait(60)).posts
    await guild.press("gm", "Resume")
    assert "Cy trips." in (await guild.wait(10)).public


async def test_write_on_an_ordinary_turn_offers_the_unused_hit(guild):
    await rolled(guild)
    assert not fields((await guild.press("ana", "Write")).form)["action"]["required"]
    emote = (await guild.submit("ana", "She lunges.", "Attack Wolf")).posts[0]
    assert "Ana hits Wolf" in emote.text and await turn(guild) == "Bo"


async def test_a_waiting_plan_whose_action_was_picked_by_hand_leaves_just_its_text(guild):
    await rolled(guild, WOLF | {"health": 2})
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="It stands.")
    await guild.run("ana", "plan", action="attack", target="Wolf")
    await guild.pick("bo", "Attack", "Wolf")
    form = fields((await guild.press("bo", "Write")).form)
    assert list(form) == ["text"] and form["text"]["value"] == "It stands."


async def test_a_plan_that_is_going_to_wait_is_not_ready_and_its_writer_is_told_when_next(guild):
    await rolled(guild, WOLF | {"health": 2}, rolls="Ana=15, Bo=4, Cy=12")
    await guild.run("cy", "plan", action="attack", target="Wolf")
    await guild.pick("ana", "Attack", "Wolf")
    assert "ready" not in guild.board.text and (await guild.press("ana", "Done")).pinged == {"bo", "cy"}


async def test_a_panel_shows_nothing_of_another_players_guard(guild):
    await rolled(guild, {"name": "Wolf"}, rolls="Ana=15, Bo=12, Cy=4, Wolf=12>Cy")
    await guild.run("bo", "plan", action="ward", target="Cy")
    panel = (await guild.press("cy", "Plan")).panel
    assert "Wolf hits you for 1" in panel.text and "Bo" not in panel.text


async def test_whoever_the_gm_moves_on_from_in_their_beat_is_told(guild):
    await rolled(guild)
    await guild.run("bo", "plan", emote="Unheard.")
    await guild.press("ana", "Done")
    assert "bo" in (await guild.run("gm", "next")).pinged


async def test_a_miss_that_was_written_at_an_enemy_waits_once_none_stands(guild):
    await rolled(guild, WOLF | {"health": 1}, rolls="Ana=15, Bo=4, Cy=4")
    await guild.run("bo", "plan", emote="Bo swings at the snarling wolf.")
    await guild.pick("ana", "Attack", "Wolf")
    assert "Your plan did not play" in (await guild.press("ana", "Done")).public
    assert "Now no enemy is left" in (await guild.press("bo", "Plan")).private


async def test_a_plan_that_an_emote_has_replaced_does_not_come_back_with_an_undo(guild):
    await rolled(guild)
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="Discarded.")
    await guild.press("ana", "Done")
    await guild.run("bo", "emote", text="Instead.")
    assert "bo" in (await guild.run("gm", "undo")).pinged and not (await guild.wait(60)).posts


async def test_a_plan_that_is_changed_during_a_hold_says_that_it_waits_for_the_gm(guild):
    await rolled(guild)
    await guild.run("bo", "plan", emote="First.")
    await guild.press("ana", "Done")
    await guild.press("gm", "Hold", guild.board)
    await guild.run("bo", "plan")
    assert "paused the fight" in fields((await guild.press("bo", "Write")).form)["action"]["note"]
    assert "paused the fight" in (await guild.submit("bo", "Second.")).private


async def test_undoing_an_emote_in_a_shared_turn_calls_its_writer_back(guild):
    await rolled(guild, order="free")
    await guild.run("cy", "emote", text="Cy trips.")
    assert (await guild.run("gm", "undo")).pinged == {"cy"}


async def test_after_a_skip_a_plan_plays_at_once_and_only_one(guild):
    await rolled(guild)
    await guild.more("gm", "Skip")
    seen = await guild.run("ana", "plan", action="attack", target="Wolf", emote="Late, but true.")
    assert "Late, but true." in seen.public and (await turn(guild), await health(guild, "Wolf")) == ("Bo", 8)
    assert "turn is over" in await guild.refused(guild.run("ana", "emote", text="And again."))
    assert guild.readable[-1][1] != "plan"


async def test_without_emotes_a_plan_is_only_an_action(guild):
    card = (await rolled(guild, emotes="off")).card
    assert "Write" not in card.buttons
    assert "not posted" in (await guild.run("bo", "plan", action="attack", emote="Unheard.")).private
    await guild.press("ana", "Done")
    seen = await guild.wait(10)
    assert "Bo hits Wolf" in seen.public and "Unheard" not in seen.public


async def test_a_shared_turn_pings_only_those_without_a_plan(guild):
    await rolled(guild, {"name": "Wolf", "health": 9}, rolls=f"{ROLLS}, Wolf=2", order="free")
    await guild.run("bo", "plan", emote="Bo first.")
    await guild.run("cy", "plan", emote="Cy next.")
    assert (await guild.press("gm", "Done")).pinged == {"ana"}
    assert [(await guild.wait(10)).posts[0].author for _ in range(2)] == ["Bo", "Cy"]


async def test_the_lines_of_a_plan_reach_the_gms_next_paste(guild):
    await guild.start("Ana", enemies=[WOLF], game_chat=255)
    await guild.run("gm", "combatant add", name="Npc", side="players")
    await guild.run("gm", "preroll", rolls="Ana=4, Npc=15")
    await guild.run("gm", "plan", action="attack", target="Wolf")
    await guild.press("ana", "Done")
    await guild.wait(10)
    assert "Npc hits Wolf" in (await guild.press("gm", "Next round")).private


async def test_plans_are_refused_under_d20_and_before_the_roll(guild):
    await guild.start("Ana")
    assert "once the round is rolled" in await guild.refused(guild.run("ana", "plan"))
    await guild.run("gm", "encounter end")
    await guild.start("Ana", rules="d20")
    assert "under the pre-roll rules" in await guild.refused(guild.run("ana", "plan", emote="Kept."))


async def test_plan_offers_only_what_is_left_once_the_turn_is_over(guild):
    await guild.start("Ana", "Bo", "Cy", "Di", enemies=[{"name": "Wolf", "attacks": 0}])
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=15, Cy=15")
    await guild.run("ana", "attack", target="Wolf")
    await guild.run("ana", "emote", text="Ana strikes.")
    over = (await guild.run("ana", "plan")).panel
    assert "Your turn is over" in over.text and "at once" not in over.text and not over.rows
    assert "Plan" not in (await guild.press("ana", "More")).panel.buttons
    assert "Plan" in (await guild.press("cy", "More")).panel.buttons

    await guild.run("bo", "emote", text="Bo waits.")
    unused = (await guild.run("bo", "plan")).panel
    assert "Write" not in unused.buttons and "No action" not in str(unused)
    await guild.pick("bo", "What each", "Attack Wolf", on=unused)
    assert "Bo hits Wolf" in (await guild.press("bo", "Plan it")).public

    await guild.run("cy", "attack", target="Wolf")
    await guild.more("gm", "Skip")
    skipped = (await guild.run("cy", "plan")).panel
    assert "Press Write plan for your emote" in skipped.text and "Write plan" in skipped.buttons
