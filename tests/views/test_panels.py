"""Act and React."""

from tests.support.sample_fights import anas_turn, health, skirmish


async def test_act_shows_each_outcome_and_the_result_agrees(guild):
    await anas_turn(guild, rolls="Ana=14, Bo=5, Cy=12, Wolf=16>Ana")
    early = (await guild.press("bo", "Act")).panel
    assert "Until your turn, your action can only defend or ward." in early.text
    assert list(early.menus) == ["Defend or ward with your action…"]
    await guild.press("ana", "Done")
    assert (await guild.press("bo", "Act")).panel.menus == {
        "Defend or ward with your action…": [
            "Defend Ana (attack 1, Wolf): 16 → 14, still hits for 1 · then Ana ♥♥♥♥, you ♥♥♥♡",
            "Ward Ana (attack 1, Wolf): 16 → 14, still hits for 1 · then Ana ♥♥♥♡",
        ],
    }
    seen = await guild.pick("bo", "Defend or ward", "Defend Ana")
    assert "− 2 Bo = 14: hits for 1" in seen.public and seen.card.buttons == ["Write", "Done", "React"]
    assert (await health(guild, "Ana"), await health(guild, "Bo")) == (4, 3)


async def test_react_names_its_cost_and_has_no_menu_for_a_natural_20(guild):
    await skirmish(guild, "Wolf=20>Ana")
    panel = (await guild.press("bo", "React")).panel
    assert "Reacting costs your Defense Point" in panel.text
    assert "Attack 1 is a natural 20, and cannot be blocked (Wolf → Ana)." in panel.text
    assert "Defend or ward with your point…" not in panel.menus
    assert "2 + 2 = 4" in (await guild.pick("bo", "Heal", "Heal Ana")).public
    spent = (await guild.press("bo", "React")).panel
    assert "you have none" in spent.text and not spent.menus


async def test_a_stale_panel_changes_nothing_and_shows_the_present(guild):
    await skirmish(guild)
    panel = (await guild.press("bo", "Act")).panel
    await guild.run("cy", "ward", target="Ana", how="action")
    assert "out of date, so nothing changed" in await guild.refused(guild.pick("bo", "Defend", "Ward Ana", on=panel))
    now = guild.messages("bo")[-2]
    assert now.id == panel.id
    assert "Ward Ana (attack 1, Wolf): 11 → 9, misses · then Ana ♥♥♥♥" in now.menus["Defend or ward with your action…"]
    await guild.restart()
    assert "= 9: misses" in (await guild.pick("bo", "Defend", "Ward Ana", on=now)).public


async def test_passive_and_readied_guards_before_round_1(guild):
    await guild.start("Ana", "Bo", "Cy", enemies=[{"name": "Wolf", "attacks": 2}])
    await guild.press("bo", "React")
    assert "Bo wards Ana and Bo." in (await guild.pick("bo", "Passive ward", "Ana", "Bo")).public
    assert "Bo stands guard over Cy." in (await guild.pick("bo", "Passive defence", "Cy")).public
    assert "Bo is ready to defend Cy." in (await guild.pick("bo", "Ready your point to defend", "Cy")).public
    assert "Bo ♥♥♥♥ · 🛡️1 · ready to defend Cy · wards Ana and Bo · guards Cy" in guild.board.text
    await guild.run("gm", "preroll", rolls="Wolf=14>Ana, Wolf=18>Cy")
    assert [(a["taken_by"], a["final"]) for a in (await guild.export())["attacks"]] == [("Ana", 9), ("Bo", 9)]
    assert "out of date" in await guild.refused(guild.pick("bo", "Passive ward", "Cy"))


async def test_something_else_asks_in_a_form_that_outlives_a_restart(guild):
    await anas_turn(guild)
    await guild.press("ana", "Act")
    assert (await guild.press("ana", "Something else")).form["title"] == "Something else"
    assert "cannot be blank" in await guild.refused(guild.submit("ana", "\u200b"))
    await guild.press("ana", "Something else")
    await guild.restart()
    seen = await guild.submit("ana", "pulls the lever")
    assert "Ana: pulls the lever · Rolled 14" in seen.public and seen.card.buttons == ["Write", "Done"]


async def test_a_member_with_two_characters_picks_which(guild):
    await anas_turn(guild)
    await guild.run("gm", "combatant add", name="Fang", player="ana")
    chooser = (await guild.press("ana", "React")).panel
    assert chooser.menus == {"React as…": ["Ana: ♥♥♥♡", "Fang: ♥♥♥♥"]}
    await guild.pick("ana", "React as", "Fang")
    assert "Fang wards Ana" in (await guild.pick("ana", "Defend or ward", "Ward Ana")).public
    assert (await guild.press("ana", "Act")).panel.text.startswith("Act as Ana")
    await guild.press("ana", "Someone else")
    assert (await guild.pick("ana", "Act as", "Fang")).panel.text.startswith("Act as Fang")


async def test_the_gm_reacts_for_whoever_was_hit_and_adds_an_attack(guild):
    await skirmish(guild, "Wolf=17>Cy")
    assert (await guild.press("gm", "React")).panel.menus["React as…"][0] == "Cy: ♥♥♥♡"
    panel = (await guild.press("gm", "Act")).panel
    assert panel.text.startswith("Act as Wolf")
    guild.dice(12)
    assert "2. Wolf → Bo 12: hits for 1" in (await guild.pick("gm", "Extra attack", "Bo")).public
    assert "out of date" in await guild.refused(guild.pick("gm", "Extra attack", "Bo", on=panel))


async def test_an_onlooker_is_told_to_join(guild):
    await skirmish(guild)
    for label in ("Act", "React"):
        assert "You have no character in this fight" in await guild.refused(guild.press("di", label))


async def test_past_25_choices_a_card_leads_to_a_panel_that_pages(guild):
    await guild.start("Ana", enemies=[{"name": "Rat", "count": 60, "attacks": 0}])
    card = (await guild.run("gm", "preroll", rolls="Ana=14")).card
    assert len(card.menus["Attack…"]) == 25
    panel = (await guild.pick("ana", "Attack", "More…")).panel
    offered = list(panel.menus["Attack…"])
    for label in ("Page 2 of 3", "Page 3 of 3"):
        panel = (await guild.press("ana", label)).panel
        offered += panel.menus["Attack…"]
    assert offered == [
        f"Rat {number} · ♥♥♥♥: Your 14 hits for 1 · then ♥♥♥♡" for number in [*range(25, 61), *range(1, 25)]
    ]
    assert panel.buttons == ["Something else", "◀ Page 2"]
    await guild.pick("ana", "Attack", "Rat 24")
    assert await health(guild, "Rat 24") == 3


async def test_on_a_shared_card_each_attacks_with_their_own_roll(guild):
    card = await anas_turn(guild, order="free")
    assert card.pings == {"ana", "bo", "cy"} and card.menus == {"Attack…": ["Wolf · ♥♥♥♥"]}
    assert "Bo rolled 5" in await guild.refused(guild.pick("bo", "Attack", "Wolf", on=card))
    assert "Waiting for Ana and Cy." in (await guild.press("bo", "Done")).public
    assert "Who attacks Wolf?" in await guild.refused(guild.pick("gm", "Attack", "Wolf", on=card))
    assert "Cy hits Wolf" in (await guild.pick("gm", "Attack as", "Cy")).public
    seen = await guild.together(guild.press("ana", "Done", card), guild.press("cy", "Done", card))
    assert "Round 1 is over" in seen.card.text


async def test_a_passive_ward_picks_from_25_on_one_page_and_says_what_it_replaces(guild):
    await guild.start("Ana")
    await guild.run("gm", "combatant add", name="Guardsman", side="players", count=24)
    panel = (await guild.press("ana", "React")).panel
    await guild.pick("ana", "Passive ward", "Ana", "Guardsman 24", on=panel)
    seen = await guild.pick("ana", "Passive ward", "Ana", on=panel)
    assert "replaces the ward on Guardsman 24" in seen.public
