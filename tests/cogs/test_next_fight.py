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
    assert "earlier encounter" in (await guild.press("ivy", "As they are")).private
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
