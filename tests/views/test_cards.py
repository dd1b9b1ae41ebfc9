"""What the channel reads, and the buttons under it."""

from tests.support.sample_fights import anas_turn, health, skirmish, turn


async def test_the_roll_list_has_every_die_and_the_enemies_card_only_what_to_narrate(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Wolf", "attacks": 3}])
    await guild.run("bo", "ward", target="Bo", how="ready")
    seen = await guild.run("gm", "preroll", rolls="Ana=14, Bo=5, Wolf=20>Ana, Wolf=3>Ana, Wolf=16>Bo")
    rolls, card = seen.posts
    assert rolls.text.replace(" (set by the GM)", "").splitlines() == [
        "🎲 Round 1 · 10 or more hits",
        "💥 1. Wolf → Ana natural 20: will hit for 2 (1 + 1 natural 20)",
        "💨 2. Wolf → Ana 3: will miss",
        "💨 3. Wolf → Bo 16, halved by Bo = 8: will miss",
        "",
        "✅ Ana 14: hit",
        "❌ Bo 5: miss",
        "-# No need to wait: press Plan, and your turn and its emote play by themselves.",
    ]
    assert (rolls.buttons, rolls.pings) == (["Plan", "Join", "React"], set())
    assert card.text.splitlines() == [
        "@gm The enemies' turn. Press Write to narrate it, or post it yourself and press Done.",
        "🩸 Ana is hit by Wolf for 2 (1 + 1 natural 20). ♥♥♡♡",
        "💨 Missed: Wolf → Ana; Wolf → Bo, on 16 (set by the GM), halved by Bo = 8",
        "🛡️ Bo's readied Defense Point is used on attack 3: no Defense Point left. @bo",
        "Next: Ana @ana, then Bo.",
    ]
    assert card.pings == {"gm", "ana", "bo"}


async def test_a_card_tells_its_player_all_they_need_to_write(guild):
    card = await anas_turn(guild)
    assert card.text.splitlines() == [
        "@ana You're up, Ana.",
        "🎲 You rolled 14 (set by the GM): a hit. Pick a target.",
        "♥♥♥♡ · 🛡️ 1 Defense Point",
        "🩸 Wolf hits you for 1 (attack 1, rolled 17 (set by the GM)).",
        "🛡️ Block makes Wolf's hit miss, for your only Defense Point.",
        "Next: Bo @bo, then Cy.",
    ]
    assert card.pings == {"ana", "bo"}
    assert card.menus == {"Attack…": ["Wolf · ♥♥♥♥: Your 14 hits for 1 · then ♥♥♥♡"]}
    assert card.buttons == ["Write", "Done", "Act", "Block", "More"]


async def test_a_defended_attack_is_on_both_cards(guild):
    await skirmish(guild)
    assert (await guild.run("bo", "defend", target="Ana", how="action")).pinged == {"ana"}
    assert "Wolf hits Bo in your place for 1" in (await guild.press("gm", "Done")).public
    assert "Wolf hits you in Ana's place for 1" in (await guild.press("ana", "Done")).public


async def test_whoever_is_dropped_or_saved_is_pinged(guild):
    await skirmish(guild)
    dropped = await guild.run("gm", "attack", as_="Wolf", target="Cy", roll="15", damage="4")
    assert "Cy is down" in dropped.public and dropped.pinged == {"cy"} and dropped.card.buttons[-1] == "Block"
    await guild.press("bo", "React")
    await guild.pick("bo", "Defend or ward", "Wolf → Cy")
    saved = await guild.pick("bo", "Defend or ward", "Ward Cy")
    assert "Cy is back up. ♥♥♥♥" in saved.public and saved.pinged == {"cy"}


async def test_done_belongs_to_one_turn_even_over_a_restart(guild):
    card = await anas_turn(guild)
    assert "It is not your turn. Now up: Ana." in await guild.refused(guild.press("bo", "Done", card))
    more = (await guild.press("gm", "More")).panel
    await guild.restart()
    await guild.press("ana", "Done", card)
    for who, label, on in [("ana", "Done", card), ("gm", "Done", card), ("gm", "Skip", more), ("gm", "Away", more)]:
        assert "earlier turn, so nothing changed. Now up: Bo." in await guild.refused(guild.press(who, label, on))


async def test_simultaneous_presses_apply_once(guild):
    card = await anas_turn(guild)
    await guild.together(*(guild.pick(who, "Attack", "Wolf", on=card) for who in ("ana", "ana", "gm")))
    assert await health(guild, "Wolf") == 3
    seen = await guild.together(*(guild.press(who, "Done", card) for who in ("ana", "gm", "ana")))
    assert len(seen.posts) == 1 and await turn(guild) == "Bo"
    await guild.press("bo", "Done")
    over = (await guild.press("cy", "Done")).card
    assert over.pings == {"gm"}
    await guild.together(guild.press("gm", "Next round", over), guild.press("gm", "Next round", over))
    assert (await guild.export())["round"] == 2


async def test_of_two_who_block_at_once_the_second_keeps_the_point(guild):
    await skirmish(guild)
    await guild.press("bo", "React")
    await guild.press("cy", "React")
    await guild.together(*(guild.pick(who, "Defend or ward", "Ward Ana") for who in ("bo", "cy")))
    assert [(c["health"], c["points"]) for c in (await guild.export())["combatants"][:3]] == [(4, 1), (4, 0), (4, 1)]


async def test_a_cards_menu_serves_its_player_for_the_rest_of_the_round_only(guild):
    await anas_turn(guild)
    await guild.press("ana", "Done")
    await guild.press("bo", "Done")
    card = guild.messages()[-1]
    assert "Cy is not your character" in await guild.refused(guild.pick("bo", "Attack", "Wolf", on=card))
    await guild.more("gm", "Skip")
    late = await guild.pick("cy", "Attack", "Wolf", on=card)
    assert "Cy hits Wolf" in late.public and late.card.buttons == []
    await guild.run("gm", "preroll", rolls="Cy=12")
    await guild.run("gm", "next", to="Cy")
    assert "out of date" in await guild.refused(guild.pick("cy", "Attack", "Wolf", on=card))


async def test_a_button_of_an_earlier_fight_does_nothing(guild):
    card = await anas_turn(guild)
    await guild.run("gm", "encounter end")
    for label in ("Done", "Act", "Block", "More"):
        assert "This fight is over" in await guild.refused(guild.press("gm", label, card))
    await guild.run("gm", "encounter start", party="last")
    for label in card.buttons:
        assert "earlier fight" in await guild.refused(guild.press("gm", label, card))


async def test_joining_late_rolls_at_once_and_pings_no_turn_again(guild):
    rolls = (await skirmish(guild)).posts[0]
    guild.dice(11)
    seen = await guild.press("Di", "Join", rolls)
    assert (seen.public, seen.pinged) == ("🙋 Di joins the players: ♥♥♥♥ @Di\n✅ Di 11: hit", set())
    assert "You are already in this fight as Di" in await guild.refused(guild.press("Di", "Join", rolls))
    for options in ({"name": "Cy", "position": 1}, {"name": "Wolf", "health": 2}, {"name": "Ana", "rename": "Anna"}):
        assert (await guild.run("gm", "combatant edit", **options)).pinged == set()


async def test_the_gm_runs_a_round_for_players_who_are_in_the_game_at_a_tap_each(guild):
    await guild.start(enemies=[{"name": "Ana, Bo, Cy", "side": "players"}, "Wolf"], advance="action")
    await guild.run("gm", "preroll", rolls="Ana=14, Bo=5, Cy=12, Wolf=2")
    card = (await guild.press("gm", "Done")).card
    assert card.text.startswith("Ana is up.") and not card.pings
    await guild.pick("gm", "Attack", "Wolf")
    await guild.press("gm", "Done")
    assert "Round 1 is over" in (await guild.pick("gm", "Attack", "Wolf")).card.text
    assert await health(guild, "Wolf") == 2


async def test_only_the_gm_skips_and_undo_asks_first(guild):
    card = await anas_turn(guild)
    assert (await guild.press("ana", "More")).panel.buttons == ["Status", "React", "Plan", "I'm away"]
    await guild.more("gm", "Skip")
    assert "Undo" not in (await guild.press("ana", "More")).panel.buttons
    assert "not yours" in await guild.refused(guild.run("ana", "undo"))
    question = (await guild.more("gm", "Undo")).panel
    assert question.text == "↩️ Take this back? Skipped Ana."
    seen = await guild.press("gm", "Undo it", question)
    assert seen.public.startswith("↩️ gm undid the last change. Undone: Skipped Ana.\n@ana You're up")
    assert seen.pinged == {"ana", "bo"}
    assert "Something else has happened since" in await guild.refused(guild.press("gm", "Undo it", question))
    assert "earlier turn" in await guild.refused(guild.press("ana", "Done", card))
    assert (await guild.press("ana", "Done", seen.card)).pinged == {"bo", "cy"}


async def test_a_decided_fight_is_ended_by_a_tap_and_can_be_reopened(guild):
    await skirmish(guild)
    await guild.run("gm", "combatant edit", name="Wolf", health=1)
    await guild.press("gm", "Done")
    assert "No enemy is left standing" in (await guild.pick("ana", "Attack", "Wolf")).public
    card = (await guild.press("ana", "Done")).card
    assert "Only the GM" in await guild.refused(guild.press("bo", "End fight", card))
    assert "1 of 1 enemies defeated" in (await guild.press("gm", "End fight", card)).public
    assert (await guild.run("gm", "status")).panel.buttons == [
        "Next fight",
        "Undo",
        "My character",
    ]
    await guild.press("gm", "Undo")
    assert (await guild.press("gm", "Undo it")).pinged == {"bo", "cy"}
    assert "earlier turn" in await guild.refused(guild.press("gm", "End fight", card))


async def test_status_has_fresh_buttons_and_the_gms_controls(guild):
    await anas_turn(guild)
    assert (await guild.run("bo", "status")).panel.buttons == [
        "Write",
        "Act",
        "React",
        "More",
        "Plan",
        "I'm away",
        "My character",
        "Status",
    ]
    status = (await guild.run("gm", "status")).panel
    assert status.buttons == ["Write", "Done", "Act", "React", "More", "My character", "Status"]
    assert (await guild.press("gm", "Done", status)).pinged == {"bo", "cy"}
    refreshed = (await guild.press("gm", "Status", status)).panel
    assert refreshed.id == status.id and "Round 1: Bo is up" in refreshed.text
    acting = (await guild.press("gm", "Act", refreshed)).panel
    assert acting.text.startswith("Act as Bo") and not acting.is_embed
