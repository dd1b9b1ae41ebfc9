"""Nobody is led to waste something, and whoever is hurt, skipped or acted for is told."""

import pickle
from functools import partial
from itertools import count

import pytest

from bot.forecast import simulation
from tests.support.sample_fights import anas_turn, health, skirmish, turn


async def test_a_card_does_not_urge_a_point_that_would_gain_nothing(guild):
    await guild.start("Ana", enemies=[{"name": "Wolf", "type": "fire"}])
    await guild.run("gm", "combatant edit", name="Ana", immune="fire")
    await guild.run("ana", "ward", target="Ana", how="ready")
    await guild.run("gm", "preroll", rolls="Ana=14, Wolf=15")
    assert "React can" not in (await guild.press("gm", "Done")).card.text
    assert (await guild.combatant("Ana"))["points"] == 1


async def test_a_preview_says_that_the_defender_falls_and_offers_one_way_to_guard_oneself(guild):
    await skirmish(guild, "Ana=14, Bo=2, Wolf=19>Ana")
    await guild.run("gm", "combatant edit", name="Bo", health=1)
    [offers] = (await guild.press("bo", "Act")).panel.menus.values()
    assert offers[0].startswith("Defend Ana") and offers[0].endswith("you ♡♡♡♡ down")
    [own] = (await guild.press("ana", "Act")).panel.menus.values()
    assert [offer.partition(" (")[0] for offer in own] == ["Ward yourself"]


async def test_a_preview_counts_a_readied_point(guild):
    await guild.start("Ana", "Bo", "Cy", enemies=["Wolf"])
    await guild.run("gm", "encounter set", enemies="last")
    await guild.run("gm", "preroll", rolls="Ana=14, Bo=2, Wolf=19>Ana")
    await guild.run("cy", "ward", target="Ana", how="ready")
    [offers] = (await guild.press("bo", "Act")).panel.menus.values()
    assert "with a readied point, misses" in offers[-1]


async def test_an_assistant_is_a_player_first_and_acting_for_another_tells_them(guild):
    await anas_turn(guild)
    await guild.run("gm", "encounter assistant", user="bo")
    assert (await guild.press("bo", "Act")).panel.text.startswith("Act as Bo")
    await guild.press("bo", "Someone else")
    await guild.pick("bo", "Act as", "Ana")
    seen = await guild.pick("bo", "Attack", "Wolf")
    assert "The GM acts for Ana" in seen.public and "ana" in seen.pinged


async def test_a_panel_is_redrawn_after_a_pick(guild):
    await anas_turn(guild)
    panel = (await guild.press("ana", "React")).panel
    await guild.pick("ana", "Heal", "Heal Ana", on=panel)
    [now] = [message for message in guild.messages("ana") if message.id == panel.id]
    assert "♥♥♥♥" in now.text and not now.menus


async def test_a_boss_is_not_crowded_off_the_card(guild):
    await guild.start("Ana", enemies=[{"name": "Skeleton", "count": 30, "attacks": 0}, {"name": "Lich", "attacks": 0}])
    card = (await guild.run("gm", "preroll", rolls="Ana=14")).card
    assert card.menus["Attack…"][3].startswith("Lich")
    panel = (await guild.pick("ana", "Attack", "More…")).panel
    assert panel.menus["Attack…"][0] not in card.menus["Attack…"]


async def test_rolling_without_players_asks_first(guild):
    await guild.start(enemies=["Wolf"])
    assert "Roll without them?" in await guild.refused(guild.press("gm", "Roll round 1"))
    assert "Round 1" in (await guild.press("gm", "Roll anyway")).public


async def test_an_unused_hit_is_offered_in_private_and_listed_at_the_rounds_end(guild):
    await anas_turn(guild)
    seen = await guild.press("ana", "Done")
    assert await turn(guild) == "Bo" and "Ana can still attack" in seen.private and not seen.card.menus
    await guild.pick("ana", "Attack", "Wolf", on=seen.panel)
    await guild.press("bo", "Done")
    assert "Unused hits: Cy." in (await guild.press("cy", "Done")).card.text


async def test_whoever_is_jumped_over_is_pinged_with_an_act_button(guild):
    await skirmish(guild)
    seen = await guild.run("gm", "next", to="Cy")
    assert {"ana", "bo", "cy"} <= seen.pinged and "Act" in seen.card.buttons


async def test_whoever_falls_is_told_that_react_can_block_the_blow(guild):
    seen = await skirmish(guild, health=1)
    assert "Ana can still block" in seen.public and "ana" in seen.pinged


async def test_the_new_victim_of_an_attack_is_pinged(guild):
    await skirmish(guild)
    assert "bo" in (await guild.run("gm", "amend", attack=1, target="Bo")).pinged
    assert "cy" in (await guild.run("gm", "attack", as_="Wolf", target="Cy", roll="15")).pinged


async def test_whoever_is_downed_in_their_own_turn_loses_it(guild):
    await anas_turn(guild)
    await guild.run("gm", "attack", as_="Wolf", target="Ana", roll="15", damage="9")
    assert await turn(guild) == "Bo"


async def test_the_buttons_that_are_wanted_next_follow_the_news(guild):
    await guild.start(enemies=[{"name": "Wolf", "health": 1, "attacks": 0}])
    assert "Roll round 1" in (await guild.run("ana", "join", name="Ana")).card.buttons
    await guild.run("gm", "preroll", rolls="Ana=14")
    assert "End fight" in (await guild.pick("ana", "Attack", "Wolf")).card.buttons


async def test_the_party_is_down_when_it_falls_and_not_when_it_is_removed(guild):
    await guild.start("Ana", enemies=[{"name": "Wolf", "health": 4}], health=1, advance="action")
    await guild.run("gm", "encounter set", enemies="last")
    await guild.run("gm", "preroll", rolls="Ana=14, Wolf=15")
    assert "whole party is down" in (await guild.run("ana", "attack", target="Wolf")).public
    await guild.run("gm", "encounter end")
    await guild.start("Ana")
    assert "party is down" not in (await guild.run("gm", "combatant remove", name="Ana")).public


async def test_join_offers_the_unclaimed_before_it_makes_a_new_character(guild):
    await guild.start(enemies=[{"name": "Cora Brightblade, Ash Vale", "side": "players"}])
    assert "Cora Brightblade" in str((await guild.press("cora", "Join")).panel)
    await guild.pick("cora", "", "Cora Brightblade")
    await guild.press("di", "Join")
    await guild.press("di", "New character")
    state = await guild.export()
    assert [c["name"] for c in state["combatants"]] == ["Cora Brightblade", "Ash Vale", "di"]
    assert "as Cora Brightblade" in await guild.refused(guild.press("cora", "Join"))


async def test_the_gms_done_asks_before_it_ends_a_shared_turn_for_all(guild):
    await anas_turn(guild, order="free")
    assert "End it for all of them?" in await guild.refused(guild.press("gm", "Done"))
    assert {"ana", "bo", "cy"} <= (await guild.press("gm", "End it for all")).pinged


async def test_undo_after_a_retarget_takes_back_the_retarget(guild):
    await guild.start("Ana", "Bo", enemies=["Wolf"])
    await guild.run("gm", "preroll", review=True, rolls="Wolf=17>Ana")
    await guild.pick("gm", "Retarget", "1.")
    await guild.pick("gm", "Aim it at", "Bo")
    seen = await guild.run("gm", "undo")
    assert "Wolf → Ana 17" in seen.private and not seen.posts and await health(guild, "Wolf") == 4


async def test_a_timed_skip_offers_the_gm_to_mark_them_away(guild):
    await anas_turn(guild, skip=5)
    await guild.wait(310)
    assert "Only the GM" in await guild.refused(guild.press("bo", "GM: mark Ana away"))
    await guild.press("gm", "GM: mark Ana away")
    assert (await guild.combatant("Ana"))["away"]


async def test_a_done_and_a_next_in_flight_together_skip_nobody(guild):
    card = await anas_turn(guild)
    await guild.together(guild.press("ana", "Done", card), guild.run("gm", "next"))
    assert await turn(guild) == "Bo"


async def test_one_tap_applies_the_forecasts_advice_and_reveals_no_reinforcement(guild):
    await guild.start("Ana", "Bo", "Cy", enemies=[{"name": "Lord", "health": 1}, {"name": "Bat", "hidden": True}])
    guild.env.settle_timeout = 60
    advice = (await guild.run("gm", "encounter forecast", rounds=6, hidden=True)).panel
    assert "Bat" in advice.text
    assert "Bat" not in (await guild.press("gm", "Apply", advice)).public
    assert await health(guild, "Lord") > 1 and await health(guild, "Bat") > 4
    await guild.refused(guild.press("gm", "Apply", advice))
    again = (await guild.run("gm", "encounter forecast", rounds=6, hidden=True)).panel
    assert "keep the enemies' health as it is" in again.text and not again.buttons


async def test_an_old_forecast_is_not_applied_once_the_players_have_changed(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Lord", "health": 1, "attacks": 0}])
    guild.env.settle_timeout = 60
    advice = (await guild.run("gm", "encounter forecast", rounds=6)).panel
    for command, options in [
        ("combatant add", {"name": "Cy", "player": "cy"}),
        ("combatant edit", {"name": "Bo", "away": True}),
        ("combatant edit", {"name": "Bo", "bonus": 5}),
        ("damage", {"target": "Bo", "amount": "3"}),
    ]:
        await guild.run("gm", command, **options)
        assert "have changed since" in await guild.refused(guild.press("gm", "Apply", advice))
        await guild.run("gm", "undo")
    await guild.run("gm", "combatant edit", name="Bo", rename="Bob")
    await guild.press("gm", "Apply", advice)
    assert await health(guild, "Lord") > 1


async def test_applying_a_forecast_keeps_the_damage_already_dealt(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Lord", "health": 5, "attacks": 0}])
    await guild.run("gm", "preroll")
    await guild.run("gm", "damage", target="Lord", amount="3")
    guild.env.settle_timeout = 60
    await guild.press("gm", "Apply", (await guild.run("gm", "encounter forecast", rounds=8)).panel)
    lord = await guild.combatant("Lord")
    assert lord["health"] > 2 and lord["max_health"] - lord["health"] == 3


@pytest.mark.parametrize(("who", "refusals"), [("gm", 1), ("admin", 0)])
async def test_only_a_server_manager_gets_two_forecasts_at_once(guild, who, refusals, monkeypatch):
    def run(job, timeout):
        """Simulate by a clock that counts its readings, so that a busy machine still gets a result."""
        return simulation.simulate(*pickle.loads(job), partial(next, count(step=0.001)))

    monkeypatch.setattr(simulation, "_run", run)
    await guild.start("Ana", enemies=["Rat"])
    await guild.run("gm", "encounter assistant", user="admin")
    guild.env.settle_timeout = 60
    seen = await guild.together(guild.run(who, "encounter forecast"), guild.run(who, "encounter forecast"))
    assert (seen.private.count("still running"), seen.private.count("The players win")) == (refusals, 2 - refusals)
    assert "The players win" in (await guild.run(who, "encounter forecast")).private
