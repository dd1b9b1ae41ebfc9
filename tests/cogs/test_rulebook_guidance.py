"""What someone who is new to rulebooks is told, and where."""

import pytest

from tests.support.sample_fights import health
from tests.support.sample_rulebook import BOOK, begin
from tests.support.screen import fields

DEFENCE = "Name: Dodgers\nAttack:\n1-9: miss\n10+: deal damage\nDefence:\n1-9: take 1\n10+: nothing\n"


async def rolled(guild, rolls="Ana=12, Bo=12, Cy=12", frail=False):
    """Ana is up, then Bo and Cy."""
    await begin(guild)
    for name in ("Ana", "Bo", "Cy"):
        await guild.run("gm", "combatant add", name=name, player=name.lower())
    if frail:
        await guild.run("gm", "combatant edit", name="Bo", health=1)
    await guild.run("gm", "combatant add", name="Rat", count=4, health=3, attacks=0)
    await guild.run("gm", "preroll", rolls=rolls)


async def written(guild, action, *more):
    """Ana writes on her turn, and ticks these further targets."""
    form = fields((await guild.press("ana", "Write")).form)
    also = [each["value"] for each in form["also"]["options"] if each["label"].startswith(more)]
    return await guild.submit("ana", "Arrows fall.", action, also=also)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("Crit! 2 damage", 'deal 2 damage "Crit!"'),
        ("Solid hit - d6 dmg", 'deal d6 dmg "Solid hit"'),
        ("Ouch! take 1", 'take 1 "Ouch!"'),
        ("deel 2 damage", "“deal 2 damage”"),
    ],
)
async def test_a_remark_before_an_outcome_is_shown_in_quotes(guild, row, said):
    reply = await guild.run("gm", "rulebook save", text=f"Name: Ours|Attack:|1-19: miss|20: {row}")
    assert said in reply.private


async def test_a_name_that_fits_nothing_and_one_that_fits_several(guild):
    await begin(guild, f"{BOOK}Role Warlock: health 5")
    assert "There is no role called" in await guild.refused(guild.run("gm", "combatant add", name="Al", role="Chef"))
    said = await guild.refused(guild.run("gm", "combatant add", name="Al", role="War"))
    assert "could be Warden or Warlock" in said


@pytest.mark.parametrize("action", ["Volley on Rat 1", None])
async def test_write_takes_several_targets(guild, action):
    await rolled(guild)
    sent = await written(guild, action, "Volley on Rat 1", "Volley on Rat 2", "Volley on Rat 4")
    assert "Arrows fall." in sent.public
    assert [await health(guild, f"Rat {n}") for n in "1234"] == [1, 1, 3, 1]


@pytest.mark.parametrize(("action", "said"), [("Attack Rat 1", "More targets"), ("Volley on Rat 1", "3")])
async def test_further_targets_that_do_not_fit_spend_nothing_and_keep_the_text(guild, action, said):
    await rolled(guild)
    refusal = await guild.refused(written(guild, action, "Volley on Rat 2", "Volley on Rat 3", "Volley on Rat 4"))
    assert said in refusal and "Your text is kept" in refusal


async def test_a_further_target_whose_outcome_has_changed_stops_the_emote(guild):
    await rolled(guild)
    options = fields((await guild.press("ana", "Write")).form)["also"]["options"]
    await guild.run("gm", "combatant edit", name="Rat 2", health=1)
    sent = await guild.submit("ana", "Arrows fall.", "Volley on Rat 1", also=[options[1]["value"]])
    assert "will not play" in sent.private and "Arrows fall." not in sent.public


async def test_menus_of_targets_say_what_for_and_what_next(guild):
    await rolled(guild)
    await guild.press("ana", "Act")
    assert "Volley: pick up to 3 targets…" in (await guild.pick("ana", "Another action", "Volley")).panel.menus
    await guild.run("bo", "plan", action="Volley", target="Rat 1", emote="Arrows fall.")
    picked = await guild.pick("bo", "Pick up to 3", "Rat 1", "Rat 2")
    assert "Press Keep my text" in picked.private and "Keep my text" in picked.panel.buttons


@pytest.mark.parametrize("cause", ["planned fumble", "felling fumble", "poison"])
async def test_only_its_own_result_stands_above_an_emote(guild, cause):
    await rolled(guild, f"Ana=12, Bo={12 if cause == 'poison' else 1}, Cy=12", frail=cause == "felling fumble")
    await guild.run("gm", "combatant edit", name="Rat 1", health=1)
    if cause == "poison":
        await guild.run("gm", "effect add", target="Bo", name="Poison", does="take 1 a round")
    if cause != "felling fumble":
        await guild.run("bo", "plan", action="none")
    await guild.press("ana", "Write")
    emote, later, *_ = (await guild.submit("ana", "A clean cut.", "Attack Rat 1")).posts
    assert emote.author == "Ana" and "defeated" in emote.text and "Bo" not in emote.text
    assert ("Poison" if cause == "poison" else "Bo fumbles") in later.text and "Rat 1 is" not in later.text


async def test_an_ordinary_turn_before_a_planned_one_is_one_message(guild):
    await rolled(guild)
    await guild.run("gm", "combatant edit", name="Rat 1", health=1)
    await guild.run("bo", "plan", action="none")
    await guild.press("ana", "Write")
    assert len((await guild.submit("ana", "A clean cut.", "Attack Rat 1")).posts) == 1


@pytest.mark.parametrize(
    ("does", "said"), [("no action", "lose their turn to Curse"), ("take 1 a round", "down as their turn starts")]
)
async def test_plan_says_why_there_is_no_turn(guild, does, said):
    await rolled(guild, frail=True)
    await guild.run("gm", "effect add", target="Bo", name="Curse", does=does)
    assert said in await guild.refused(guild.run("bo", "plan"))


async def test_whoever_is_felled_by_their_fumble_can_tell_it(guild):
    await rolled(guild, "Ana=12, Bo=1, Cy=12", frail=True)
    assert "Bo fumbles as their turn starts" in await guild.refused(guild.run("bo", "plan", emote="Down I go."))
    fumble = (await guild.press("ana", "Done")).posts[0]
    await guild.press("cy", "Done")
    [still] = (message for message in guild.messages() if message.id == fumble.id)
    form = (await guild.press("bo", "Write", still)).form
    assert fields(form)["text"]["value"] == "Down I go."
    assert (await guild.submit("bo", "Down I go.")).posts[0].author == "Bo"


@pytest.mark.parametrize(
    ("sheet", "said"),
    [({"bonus": 3}, "bonus will do nothing"), ({"stats": "attack=2"}, "attack stat"), ({"damage": "3"}, "take damage")],
)
async def test_the_gm_is_warned_of_what_an_enemy_never_rolls(guild, sheet, said):
    await begin(guild, DEFENCE)
    added = await guild.run("gm", "combatant add", name="Bear", **sheet)
    await guild.run("gm", "combatant add", name="Wolf")
    edited = await guild.run("gm", "combatant edit", name="Wolf", **sheet)
    assert all(said in seen.private and said not in seen.public for seen in (added, edited))
    assert "⚠️" not in (await guild.run("gm", "combatant add", name="Ana", player="ana", **sheet)).private


@pytest.mark.parametrize("table", ["Name,Side,Attack,Defense\nEve,player,2,3", "Name,Attack,Defense\nOgre,2,3"])
async def test_columns_named_like_stats_are_pointed_to_stats(guild, table):
    await begin(guild, DEFENCE)
    reply = await guild.run("gm", "combatant import", file=("roster.csv", table.encode()))
    assert "Put them under Stats, as attack=2." in reply.private


async def test_help_explains_what_the_rulebook_has_and_no_more(guild):
    words = ("A fumble", "Free: Brace", "“Damage”")
    await begin(guild)
    told = (await guild.run("ana", "help", topic="rules")).private
    assert all(word in told for word in words)
    await guild.run("gm", "encounter end")
    await begin(guild, "Name: Plain\nDown: 2 rounds\nAttack:\nany: deal 1")
    told = (await guild.run("ana", "help", topic="rules")).private
    assert not any(word in told for word in words)
    assert "until you get up by yourself" in (await guild.run("ana", "help", topic="healing")).private


async def test_help_leads_to_every_part_of_the_manual(guild):
    leads = {"plan": "Plans", "emote": "Plans", "import": "Rosters", "goal": "Scenes"}
    leads |= {topic: topic.title() for topic in ("privacy", "rosters", "sheets", "characters", "forecast")}
    for topic, heading in leads.items():
        assert (await guild.run("ana", "help", topic=topic)).private.startswith(heading)
