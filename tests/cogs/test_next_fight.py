"""Next fight, and wounds that carry over."""

BOOK = "Name: Ours|Based on: Terath|Health: 6|Smite (2 a fight):|any: deal 1|Role Tank: health 9"


async def fought(guild):
    """Ana ends it hurt, cursed and with one Smite spent; Bo is down, and his point is gone."""
    await guild.run("gm", "rulebook save", text=BOOK)
    await guild.run("gm", "encounter start", rulebook="Ours", enemies="last")
    await guild.run("gm", "encounter set", health=5, hit=12)
    await guild.run("gm", "encounter assistant", user="ivy")
    await guild.run("gm", "combatant add", name="Ana", player="ana", role="Tank", bonus=2)
    await guild.run("gm", "combatant add", name="Bo", player="bo")
    await guild.run("gm", "combatant add", name="Scribe", bystander=True)
    await guild.run("gm", "combatant add", name="Wolf", health=9, attacks=0)
    await guild.run("gm", "preroll")
    await guild.run("ana", "use", action="Smite", target="Wolf")
    await guild.run("gm", "damage", target="Ana", amount="5")
    await guild.run("bo", "heal", target="Ana", how="point")
    await guild.run("gm", "damage", target="Bo", amount="9")
    await guild.run("gm", "effect add", target="Ana", name="Cursed", does="-1 on rolls")
    await guild.run("gm", "effect add", target="Ana", name="Winded", does="-1 on rolls, 2 rounds")
    await guild.run("gm", "encounter end")


async def party(guild):
    found = (await guild.export())["combatants"]
    return [(each["name"], each["health"], each["max_health"], each["points"], each["effects"]) for each in found]


RESTED = [("Ana", 9, 9, 1, []), ("Bo", 5, 5, 1, [])]
WOUNDED = [("Ana", 6, 9, 1, ["Cursed"]), ("Bo", 0, 5, 1, [])]


async def test_two_taps_from_the_recap_bring_the_table_back_rested(guild):
    await fought(guild)
    await guild.run("gm", "rulebook delete", name="Ours")
    await guild.restart()
    assert "GM" in (await guild.press("ana", "Next fight")).private
    await guild.press("ivy", "Next fight")
    said = await guild.press("ivy", "Rested")
    state = await guild.export()
    assert await party(guild) == RESTED and "rested" in said.public
    assert (state["rulebook"], state["round"], state["settings"]["hit"], state["settings"]["health"]) == (
        "Ours",
        0,
        12,
        5,
    )
    assert state["combatants"][0]["sheet"] == {"bonus": "2", "role": "Tank"}
    assert state["combatants"][0]["owner"] == str(guild.member("ana").id)
    assert "Round 1" in (await guild.run("gm", "preroll")).public


async def test_as_they_are_keeps_wounds_lasting_effects_and_spent_uses(guild):
    await fought(guild)
    await guild.run("gm", "encounter next", title="Part two", wounds=True)
    assert await party(guild) == WOUNDED
    await guild.run("gm", "combatant add", name="Rat", attacks=0)
    await guild.run("gm", "preroll")
    assert "No use left" in (await guild.run("ana", "use", action="Smite", target="Rat")).public
    totals = (await guild.export())["combatants"][0]["totals"]
    assert (totals["start"], totals["taken"], totals["adjusted"]) == (6, 0, 0)


async def test_it_is_refused_while_a_fight_is_open_or_before_any(guild):
    assert "no fight" in (await guild.run("gm", "encounter next")).private
    await guild.start("Ana")
    assert "not over" in (await guild.run("gm", "encounter next")).private


async def test_a_second_tap_starts_no_third_fight(guild):
    await fought(guild)
    await guild.press("gm", "Next fight")
    await guild.press("ivy", "Next fight")
    await guild.press("gm", "Rested")
    assert "earlier fight" in (await guild.press("ivy", "As they are")).private
    assert await party(guild) == RESTED


async def test_the_last_party_brings_its_wounds_only_when_asked(guild):
    await fought(guild)
    assert "party" in (await guild.run("gm", "encounter start", wounds=True)).private
    await guild.run("gm", "encounter start", party="last", rulebook="Ours", wounds=True)
    assert await party(guild) == WOUNDED
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="last", rulebook="Ours")
    assert await party(guild) == RESTED


async def test_a_party_saved_with_wounds_brings_them_unless_it_is_told_not_to(guild):
    await fought(guild)
    assert "wounds" in (await guild.run("gm", "party save", name="Us", side="players", wounds=True)).private
    await guild.run("gm", "encounter start", party="Us", rulebook="Ours", wounds=False)
    assert await party(guild) == RESTED
    await guild.run("gm", "party load", name="Us")
    assert await party(guild) == WOUNDED


async def test_the_dead_stay_dead_under_d20_if_wounds_carry_over(guild):
    await guild.start("Ana", "Bo", rules="d20")
    await guild.run("gm", "damage", target="Ana", amount="10")
    await guild.run("gm", "damage", target="Ana", amount="10")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter next", wounds=True)
    state = await guild.export()
    assert (state["rules"], [each["state"] for each in state["combatants"]]) == ("d20", ["dead", "up"])


async def sheets(guild):
    return [each["sheet"] for each in (await guild.export())["combatants"]]


async def test_sheets_from_a_players_own_fight_wait_for_the_gm(guild):
    await guild.start("Ana", "Bo")
    await guild.run("gm", "encounter end")
    await guild.run("ana", "encounter start", party="last")
    await guild.run("ana", "combatant edit", name="Ana", bonus=7)
    await guild.run("ana", "combatant edit", name="Bo", points=3)
    await guild.run("ana", "encounter end")
    said = await guild.run("gm", "encounter start", party="last")
    assert "bonus 7" in said.public and await sheets(guild) == [{}, {}]
    await guild.press("gm", "Accept 2 sheets")
    assert await sheets(guild) == [{"bonus": "7"}, {"points": "3"}]


async def test_sheets_that_players_set_wait_under_sheets_gm_with_their_roles_health(guild):
    await guild.run("gm", "rulebook save", text=BOOK)
    await guild.run("gm", "encounter start", rulebook="Ours")
    await guild.run("gm", "encounter set", sheets="players")
    await guild.run("ana", "character save", name="Ana", role="Tank")
    await guild.run("ana", "join")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter next")
    assert await sheets(guild) == [{"role": "Tank"}]
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="last", rulebook="Ours")
    assert (await sheets(guild), await party(guild)) == ([{}], [("Ana", 6, 6, 1, [])])
    await guild.press("gm", "Accept sheet")
    assert (await sheets(guild), await party(guild)) == ([{"role": "Tank"}], [("Ana", 9, 9, 1, [])])


async def test_a_sheet_that_waits_goes_on_waiting(guild):
    await guild.run("ana", "character save", name="Ana", bonus=2)
    await guild.run("gm", "encounter start")
    await guild.run("ana", "join")
    await guild.run("gm", "encounter end")
    assert "needs the GM's approval" in (await guild.run("gm", "encounter next")).public and await sheets(guild) == [{}]
    await guild.press("gm", "Accept sheet")
    assert await sheets(guild) == [{"bonus": "2"}]


async def test_a_mistaken_rest_can_be_chosen_again(guild):
    await fought(guild)
    await guild.run("gm", "encounter next")
    await guild.run("gm", "combatant add", name="Rat")
    await guild.run("gm", "undo")
    assert "choose again" in await guild.refused(guild.run("gm", "undo"))
    await guild.run("gm", "encounter end")
    await guild.press("gm", "Next fight")
    await guild.press("gm", "As they are")
    assert await party(guild) == WOUNDED
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter next")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="last", rulebook="Ours", wounds=True)
    assert await party(guild) == WOUNDED


async def test_a_strangers_fight_that_nobody_joined_does_not_block_the_old_recap(guild):
    await guild.start("Ana")
    await guild.run("gm", "combatant edit", name="Ana", health=1)
    recap = (await guild.run("gm", "encounter end")).posts[-1]
    await guild.run("bo", "encounter start")
    await guild.run("bo", "combatant add", name="Rat")
    await guild.run("bo", "encounter end")
    await guild.press("gm", "Next fight", recap)
    await guild.press("gm", "As they are")
    assert await party(guild) == [("Ana", 1, 4, 1, [])]


async def test_a_newer_rulebook_is_mentioned_privately(guild):
    await fought(guild)
    assert "newer" not in (await guild.press("gm", "Next fight")).private
    await guild.run("gm", "rulebook save", text=BOOK.replace("deal 1", "deal 2"))
    assert "newer" in (await guild.press("gm", "Next fight")).private
    said = await guild.run("gm", "encounter next")
    assert "party:last rulebook:Ours" in said.private and "newer" not in said.public


async def test_the_question_says_whom_a_rest_raises(guild):
    await guild.start("Ana", "Bo", rules="d20")
    for _ in range(2):
        await guild.run("gm", "damage", target="Ana", amount="10")
    await guild.run("gm", "encounter end")
    assert "revives the dead: Ana." in (await guild.press("gm", "Next fight")).private


async def test_the_list_marks_a_party_with_wounds(guild):
    await fought(guild)
    await guild.run("gm", "party save", name="Fresh")
    await guild.run("gm", "party save", name="Hurt", wounds=True)
    assert ["with wounds" in line for line in (await guild.run("gm", "party list")).private.splitlines()] == [
        False,
        True,
    ]
