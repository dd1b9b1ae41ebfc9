"""Plans for a rulebook's own actions."""

import pytest

from tests.support.sample_fights import health
from tests.support.sample_rulebook import BOOK, begin
from tests.support.screen import MENU, fields


async def rolled(guild, book=BOOK, rats=3, roll=12):
    """Ana is up, and Bo, who is hurt, comes next."""
    await begin(guild, book)
    for name in ("Ana", "Bo"):
        await guild.run("gm", "combatant add", name=name, player=name.lower())
    await guild.run("gm", "combatant edit", name="Bo", health=5)
    await guild.run("gm", "combatant add", name="Rat", count=rats, health=3, attacks=0)
    await guild.run("gm", "preroll", rolls=f"Ana=5, Bo={roll}")


async def played(guild):
    started = await guild.press("ana", "Done")
    return f"{started.public}\n{(await guild.wait(10)).public}"


@pytest.mark.parametrize("emote", ["Arrows fall.", ""])
async def test_several_targets_are_planned_by_taps(guild, emote):
    await rolled(guild)
    await guild.press("bo", "Plan")
    await guild.pick("bo", "What each", "Volley Rat 2")
    picked = await guild.pick("bo", "Pick up to 3", "Rat 3", "Rat 1")
    assert "Not sent yet. Volley on Rat 1 and Rat 3: it deals 4 in all." in picked.private
    await guild.restart()
    sent = await guild.press("bo", "Write" if emote else "No emote")
    sent = await guild.submit("bo", emote) if emote else sent
    assert "Planned. Volley on Rat 1 and Rat 3" in sent.private
    assert emote in await played(guild)
    assert [await health(guild, f"Rat {n}") for n in "123"] == [1, 3, 1]


async def test_a_pick_of_several_keeps_the_outcome_that_it_was_shown_with(guild):
    await rolled(guild)
    await guild.press("bo", "Plan")
    menu = (await guild.pick("bo", "What each", "Volley Rat 1")).panel
    await guild.pick("bo", "Pick up to", "Rat 1", "Rat 3")
    await guild.run("gm", "combatant edit", name="Rat 3", health=1)
    assert "Your plan will not play" in (await guild.press("bo", "No emote")).private
    assert "Planned. Volley on Rat 1 and Rat 3" in (await guild.press("bo", "Send as it is")).private
    await guild.run("gm", "combatant edit", name="Rat 2", hidden=True)
    stale = await guild.pick("bo", "Pick up to", "Rat 1", "Rat 2", on=menu)
    assert "Pick again" in stale.private and "Rat 2" not in str(stale.panel)


async def test_more_targets_than_a_button_holds_outlast_a_change_and_a_rewrite(guild):
    await rolled(guild, BOOK.replace("3 targets", "25 targets"), rats=25)
    panel = (await guild.run("bo", "plan", action="Volley", target="Rat")).panel
    assert [menu["max_values"] for menu in panel.controls(MENU)] == [1, 9]
    await guild.run("gm", "combatant edit", name="Rat 25", health=1)
    waiting = (await guild.press("bo", "Plan")).panel
    assert "Planned." in (await guild.press("bo", "Send as it is")).private
    await guild.press("bo", "Write")
    assert "it deals 50 in all" in (await guild.submit("bo", "Arrows fall.")).private
    assert "Arrows fall." in await played(guild)
    assert [await health(guild, f"Rat {n}") for n in (1, 24, 25)] == [1, 1, 0]
    await guild.run("gm", "undo")
    assert "changed that plan since" in await guild.refused(guild.press("bo", "Send as it is", waiting))


@pytest.mark.parametrize(
    ("action", "roll", "said", "told"),
    [
        ("Quake", 12, "Quake on every enemy: it deals 3 in all.", "each take 1"),
        ("Chant", 12, "Chant on the whole party: it heals 1 in all.", "Bo regains 1"),
        ("Gamble", 12, "Gamble: you regain 2.", "Bo regains 2"),
        ("Gamble", 4, "Gamble: you take 3.", "Bo takes 3"),
        ("Brace", 12, "a plan is one action and ends your turn", "Bo gains Braced"),
        ("No action", 1, "you fumble, which spends your action", "Bo fumbles!"),
    ],
)
async def test_a_plan_says_what_then_happens(guild, action, roll, said, told):
    await rolled(guild, roll=roll)
    await guild.press("bo", "Plan")
    await guild.pick("bo", "What each", action)
    await guild.press("bo", "Write")
    assert said in (await guild.submit("bo", "Here goes.")).private
    public = await played(guild)
    assert told in public and "Here goes." in public and "Round 1 is over" in public


async def test_a_plan_for_everyone_is_still_preset_when_the_first_of_them_has_gone(guild):
    await rolled(guild)
    await guild.run("bo", "plan", action="Quake", emote="Boom.")
    await guild.run("gm", "combatant remove", name="Rat 1")
    assert "Now it deals 2 in all" in (await guild.press("bo", "Plan")).private
    options = fields((await guild.press("bo", "Write")).form)["action"]["options"]
    assert [each.get("default") for each in options if "Quake" in each["label"]] == [True]
    await guild.submit("bo", "Boom.")
    assert "Boom." in await played(guild)


async def test_the_last_of_25_tables_is_reached(guild):
    names = [f"Long and winding incantation {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]
    tables = "".join(f"{name} (2 targets):\nany: deal 1\n" for name in names)
    await rolled(guild, f"Name: Tome\nHealth: 10\nAttack:\nany: deal 1\n{tables}")
    panel = (await guild.press("bo", "Plan")).panel
    while names[-1] not in "".join(panel.menus["What each choice would do…"]):
        panel = (await guild.press("bo", "More choices", panel)).panel
    await guild.pick("bo", "What each", names[-1])
    await guild.pick("bo", "Pick up to 2", "Rat 2", "Rat 3")
    await guild.press("bo", "Write")
    await guild.submit("bo", "At last.")
    assert f"{names[-1]} on Rat 2 and Rat 3" in await played(guild)


@pytest.mark.parametrize(("label", "planned"), [("Something else", "the GM judges"), ("No action", "goes unused")])
async def test_an_action_can_be_typed_as_the_panel_labels_it(guild, label, planned):
    await rolled(guild, roll=18)
    said = (await guild.run("bo", "plan", action=label)).private
    assert f"Planned. {label}" in said and planned in said


async def test_the_roll_of_someone_who_has_acted_is_not_called_unused(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Wolf", "attacks": 0, "health": 9}])
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=6")
    await guild.run("ana", "attack", target="Wolf")
    assert "a miss. To end your turn" in (await guild.run("gm", "next")).public
    said = (await guild.run("ana", "plan", action="none")).private
    assert "unused" not in said and "would hit" not in said


async def test_with_no_enemy_standing_no_action_against_enemies_is_foretold(guild):
    await rolled(guild, "Name: Ours\nBased on: Terath\nBolt (2 targets):\n1-5: miss\n6+: deal 1")
    assert "Bolt 12" in (await guild.run("bo", "plan")).private
    await guild.run("gm", "damage", target="Rat", amount="9")
    assert "Bolt 12" not in (await guild.run("bo", "plan")).private
