"""/privacy."""

import sqlite3
import zlib
from contextlib import closing, suppress

import pytest

from bot.rules.parsing.stats import stat_key
from bot.storage.tables import metadata
from bot.storage.traces import OWN, SAVED
from bot.text.privacy import KINDS

BOOK = "Name: Marsh|Attack:|1-9: miss|10+: deal 1"
THEIRS = ("quill", "Ysolde", "Marigold", "xyzzy")  # a display name, two characters' names, and a word in all they type


def unpacked(folder):
    """Every table, as text."""
    with closing(sqlite3.connect(folder / "fight.db")) as database:
        cells = [
            cell for table in metadata.tables for row in database.execute(f"SELECT * FROM {table}") for cell in row
        ]
    for place, cell in enumerate(cells):
        with suppress(TypeError, zlib.error):
            cells[place] = zlib.decompress(cell).decode()
    return "\n".join(map(str, cells))


def traces(guild, folder, words=THEIRS, who="quill"):
    text = unpacked(folder).casefold()
    return [word for word in (str(guild.member(who).id), *words) if word.casefold() in text]


async def erase(guild, who="quill"):
    question = await guild.run(who, "privacy", erase=True)
    seen = await guild.press(who, "Erase for good", question.panel)
    assert "is erased" in seen.private
    return question.panel.text


async def made(action):
    seen = await action
    assert seen.posts, seen.panel.text


async def rich_fight(guild):
    await guild.run("quill", "rulebook save", text=BOOK)
    await guild.run("quill", "rulebook save", text="Name: xyzzy|Attack:|1: deel")
    await guild.run("gm", "encounter start", rulebook="Marsh")
    await guild.run("gm", "combatant add", name="Marigold", side="players")
    await guild.run("gm", "combatant add", name="Bo", player="bo")
    await guild.run("gm", "combatant add", name="Wolf", health=30)
    await guild.run("gm", "cue add", when="Marigold falls", then="say Marigold is down; Wolf attacks Marigold")
    await made(guild.run("quill", "join", name="Marigold"))
    await made(guild.run("gm", "combatant edit", name="Marigold", rename="Ysolde 2"))
    await made(guild.run("gm", "encounter assistant", user="quill"))
    await guild.run("quill", "party save", name="Heroes")
    await guild.run("quill", "combatant import", text="Name,Mood\nxyzzy,sour\n???")
    await guild.run("gm", "combatant import", text=f"Name,Player,HP\nYsolde 2,<@{guild.member('quill').id}>,many")
    await made(guild.run("gm", "preroll", rolls="Ysolde 2=15, Bo=12, Wolf=14>Bo"))
    await made(guild.run("gm", "emote", text="It leaps."))
    await made(guild.run("quill", "roll", dice="d20 xyzzy"))
    await made(guild.run("quill", "act", description="says xyzzy"))
    await made(guild.run("quill", "emote", text="Xyzzy, she says."))
    await made(guild.run("bo", "act", description="whistles"))
    await made(guild.run("bo", "emote", text="Bo whistles."))
    await made(guild.run("gm", "preroll", rolls="Ysolde 2=15, Bo=12, Wolf=3>Bo"))
    await guild.run("quill", "plan", action="attack", target="Wolf", emote="A planned xyzzy.")


def test_every_table_is_covered():
    """A new table needs a `member` or `saver` column and its words, or else code of its own in the service."""
    rewritten, impersonal = {"steps"}, {"encounters", "servers"}
    assert {table.name for table in OWN + SAVED} == KINDS.keys() == metadata.tables.keys() - rewritten - impersonal
    packed = {str(column) for t in metadata.tables.values() for column in t.c if column.type.python_type is bytes}
    walked = {"steps.state", "steps.report", "parties.members", "imports.roster"}
    gone = {"drafts.plan", "characters.sheet"}
    assert packed == walked | gone | {"encounters.controls", "servers.settings", "rulebooks.parsed"}


async def test_it_counts_privately_and_asks_before_it_erases(guild, tmp_path):
    await rich_fight(guild)
    before = unpacked(tmp_path)
    text = await guild.refused(guild.run("quill", "privacy"))
    for said in ("Fights: 1", "Emotes: 1", "unposted texts: 1", "Parties that you saved: 1", "your id: 2", "backups"):
        assert said in text
    assert "cannot be undone" in (await guild.press("quill", "Erase my data")).panel.text
    assert (await guild.press("quill", "Keep it")).panel.text == "Nothing was erased."
    assert "Nothing is stored" in await guild.refused(guild.run("stranger", "privacy", erase=True))
    assert unpacked(tmp_path) == before


async def test_nothing_of_theirs_stays_and_the_fight_goes_on(guild, tmp_path):
    await rich_fight(guild)
    await guild.run("quill", "character save", name="Ysolde 2", portrait="https://example.org/xyzzy.png")
    assert len(traces(guild, tmp_path)) == 5
    assert "only GM" not in await erase(guild)
    assert traces(guild, tmp_path) == []
    assert not any(b"xyzzy" in file.read_bytes() for file in tmp_path.glob("fight.db*"))
    assert "Nothing is stored" in (await guild.run("quill", "privacy")).panel.text

    hers = (await guild.export())["combatants"][0]
    assert (hers["name"][:14], hers["owner"], hers["side"]) == ("Former player ", None, "players")
    assert hers["name"] in guild.board.text and hers["name"] in (await guild.run("gm", "cue list")).panel.text
    story = (await guild.run("bo", "encounter story")).panel.files["story.md"].decode()
    assert "Bo whistles." in story and "Bo: whistles" in story and f"{hers['name']}: (erased)" in story
    await made(guild.run("gm", "emote", text="It misses."))
    assert not (await guild.wait(60)).posts
    await made(guild.run("gm", "attack", target="Wolf", as_=hers["name"]))
    undone = 0
    while (await guild.run("gm", "undo")).posts:
        undone += 1
    assert undone >= 12 and traces(guild, tmp_path) == []


async def test_what_they_saved_stays_for_the_managers(guild):
    await rich_fight(guild)
    await erase(guild)
    assert "former member" in (await guild.run("bo", "rulebook list")).panel.text
    await guild.run("gm", "encounter end")
    await guild.run("quill", "party delete", name="Heroes")
    await made(guild.run("admin", "encounter start", party="Heroes", rulebook="Marsh"))
    assert [each["side"] for each in (await guild.export("admin"))["combatants"]] == ["players", "players", "enemies"]
    await guild.run("admin", "party delete", name="Heroes")
    assert "Heroes" not in (await guild.run("admin", "party list")).panel.text


async def test_d20_with_a_name_that_the_rules_use(guild, tmp_path):
    await guild.start("Bo", enemies=[{"name": "Ogre", "health": 50, "weak": "fire"}], rules="d20", order="free")
    for name in ("d20", "fire", "Ysolde"):
        await made(guild.run("quill", "join", name=name))
    await made(guild.run("gm", "preroll", rolls="players=18, enemies=2"))
    await made(guild.run("quill", "act", description="xyzzy", as_="Ysolde"))
    await guild.run("gm", "combatant edit", name="Ysolde", hidden=True)
    await made(guild.run("gm", "combatant edit", name="fire", rename="Marigold"))
    await made(guild.run("gm", "combatant remove", name="Marigold"))
    await made(guild.run("gm", "encounter end"))
    await erase(guild)
    assert traces(guild, tmp_path) == [] and (await guild.combatant("Ogre"))["weak"] == ["fire"]
    await made(guild.run("gm", "undo"))
    assert len({each["name"] for each in (await guild.export())["combatants"]}) == 4


async def test_other_peoples_names_stay(guild):
    await guild.start("Bo", enemies=["Ana Lee", "Banana"])
    await guild.run("gm", "combatant add", name="Cy", side="players")
    await guild.run("quill", "join", name="Cy")
    await guild.run("quill", "undo")
    await guild.run("cy", "join", name="Cy")
    await guild.run("quill", "join", name="Ana")
    await guild.run("gm", "cue add", when="round 2", then="say Ana Lee throws Banana at Ana")
    first, guild.channel = guild.channel, guild.add_channel("cellar")
    await guild.start("Ana", enemies=["quill"])
    elsewhere = await guild.export()
    await erase(guild)
    assert await guild.export() == elsewhere
    guild.channel = first
    names = [each["name"] for each in (await guild.export())["combatants"]]
    assert names[:4] == ["Bo", "Ana Lee", "Banana", "Cy"]
    assert f"Ana Lee throws Banana at {names[4]}" in (await guild.run("gm", "cue list")).panel.text


async def test_a_fight_that_loses_its_only_gm_waits_for_a_manager(guild, tmp_path):
    await guild.start("Bo", enemies=["Wolf"])
    await guild.run("gm", "encounter set", game_chat=255)
    await guild.run("gm", "preroll", rolls="Bo=12, Wolf=3>Bo")
    await guild.press("gm", "Done")
    assert "only GM" in await erase(guild, "gm")
    assert traces(guild, tmp_path, (), "gm") == []
    over = await guild.press("bo", "Done")
    assert over.public.startswith("Round 1 is over.") and "/encounter assistant" in over.public
    refusal = await guild.refused(guild.run("gm", "preroll"))
    assert "server manager" in refusal and "Ask them" not in refusal
    await made(guild.run("admin", "encounter assistant", user="bo"))
    await made(guild.run("bo", "preroll"))
    assert (await guild.dispatcher.fights.latest(guild.channel.id)).gms == (guild.member("bo").id,)


async def test_two_presses_at_once_do_no_harm(guild, tmp_path):
    await guild.start("Quill", "Bo", enemies=["Wolf"])
    panels = [(await guild.run("quill", "privacy", erase=True)).panel for _ in range(2)]
    await guild.together(
        *(guild.press("quill", "Erase for good", panel) for panel in panels), guild.run("gm", "preroll")
    )
    assert traces(guild, tmp_path) == [] and (await guild.export())["round"] == 1


async def test_a_sheet_that_waits_for_the_gm_goes_with_its_saved_character(guild, tmp_path):
    await guild.run("quill", "rulebook save", text=BOOK.replace("deal 1", "deal damage"))
    await guild.run("gm", "encounter start", rulebook="Marsh")
    await guild.run("quill", "character save", name="Ysolde", damage="3d12+7")
    await guild.run("quill", "character save", name="Marigold", bonus=2)
    await made(guild.run("quill", "join", name="Ysolde"))
    assert (await guild.dispatcher.fights.latest(guild.channel.id)).fight.proposals
    assert "Saved characters: 2" in (await guild.run("quill", "privacy")).panel.text
    await erase(guild)
    assert traces(guild, tmp_path, (*THEIRS, "3d12")) == []
    await guild.refused(guild.press("gm", "Accept"))
    assert (await guild.export())["combatants"][0]["owner"] is None


async def test_a_character_may_be_named_after_a_setting(guild):
    await guild.start("Bo", enemies=["Wolf"], hit=12)
    await guild.run("quill", "join", name="hit")
    await erase(guild)
    assert b"hit" in (await guild.run("gm", "encounter export")).panel.files["log.txt"]


async def names(guild):
    return [each["name"] for each in (await guild.export())["combatants"]]


async def test_a_character_that_has_passed_to_another_keeps_its_name(guild, tmp_path):
    await guild.start("Bo")
    await guild.run("quill", "join", name="Aria")
    await made(guild.run("gm", "combatant edit", name="Aria", player="ana"))
    await erase(guild)
    assert await names(guild) == ["Bo", "Aria"] and traces(guild, tmp_path) == []


async def test_a_name_that_they_only_saved_or_claimed_by_mistake_is_not_theirs(guild):
    await guild.start("Bo")
    await guild.run("gm", "combatant add", name="Captain, Mate", side="players")
    await guild.run("gm", "party save", name="Crew")
    await made(guild.run("quill", "join", name="Mate"))
    await made(guild.run("quill", "undo"))
    await guild.run("quill", "character save", name="Captain")
    await erase(guild)
    assert await names(guild) == ["Bo", "Captain", "Mate"]
    assert "Captain" in (await guild.run("gm", "party list")).private


async def test_fights_and_parties_that_they_had_no_part_in_stay_untouched(guild):
    await guild.start("Bo")
    await guild.run("quill", "join", name="Will")
    first, guild.channel = guild.channel, guild.add_channel("cellar")
    await guild.run("gm", "encounter start", title="Last Will")
    await guild.run("gm", "combatant add", name="Will", side="players")
    await guild.run("gm", "cue add", when="Will falls", then="say Will the Wolf win?")
    await guild.run("gm", "party save", name="Heirs")
    store = guild.dispatcher.store
    step = await guild.dispatcher.fights.latest(guild.channel.id)
    before = await store.steps(step.encounter.id), await store.parties(step.encounter.guild)
    await erase(guild)
    assert (await store.steps(step.encounter.id), await store.parties(step.encounter.guild)) == before
    guild.channel = first
    assert "Will" not in await names(guild)


@pytest.mark.parametrize("rules", ["preroll", "d20"])
async def test_their_name_leaves_goals_checks_and_bonuses(guild, tmp_path, rules):
    await guild.start("Bo", enemies=["Wolf"], rules=rules)
    await guild.run("quill", "join", name="Ysolde")
    await made(guild.run("gm", "goal add", name="Rescue Ysolde", needs=3))
    await made(guild.run("gm", "effect add", target="Bo", name="Keen", does="+2 on Rescue Ysolde"))
    await made(guild.run("gm", "effect add", target="Wolf", name="Shy", does="no Rescue Ysolde"))
    await guild.run("gm", "party save", name="Scene")
    await made(guild.run("gm", "preroll"))
    await made(guild.run("gm", "check", what="Ysolde-spotting"))
    await guild.run("bo", "use", action="Rescue Ysolde")
    await erase(guild)
    assert traces(guild, tmp_path) == [] and "Rescue Former player" in guild.board.text
    fight = (await guild.dispatcher.fights.latest(guild.channel.id)).fight
    assert fight.goals[0].stat == fight.goals[0].name
    assert fight.roster[1].borne[0].effect.on(stat_key(fight.goals[0].stat)) == 2


async def test_a_stat_that_only_sounds_like_them_still_counts(guild):
    await guild.start("Bo")
    await guild.run("quill", "join", name="Al")
    await guild.run("quill", "join", name="Attack")
    await made(guild.run("gm", "effect add", target="Bo", name="Keen", does="+2 on stealth, +1 on attack"))
    await erase(guild)
    effect = (await guild.dispatcher.fights.latest(guild.channel.id)).fight.roster[1].borne[0].effect
    assert (effect.on("stealth"), effect.on("attack")) == (2, 1)


async def test_their_turn_goes_to_the_gm_with_a_new_card(guild):
    await guild.start("Quill", "Bo", enemies=[{"name": "Wolf", "attacks": 0}])
    await guild.run("gm", "preroll", rolls="Quill=15, Bo=15")
    await guild.run("quill", "privacy", erase=True)
    seen = await guild.press("quill", "Erase for good")
    assert "Former player" in seen.public and "gm" in seen.posts[-1].pings
    assert "no character" in await guild.refused(guild.press("quill", "Done"))
    assert "Bo" in (await guild.press("gm", "Done")).public


async def test_their_plan_is_no_longer_ready(guild):
    await guild.start("Bo", "Quill", enemies=[{"name": "Wolf", "attacks": 0}])
    await guild.run("gm", "preroll", rolls="Quill=15, Bo=15")
    await guild.run("quill", "plan", action="attack", target="Wolf", emote="A planned xyzzy.")
    assert (await guild.dispatcher.fights.latest(guild.channel.id)).fight.ready
    await erase(guild)
    assert not (await guild.dispatcher.fights.latest(guild.channel.id)).fight.ready
    assert (await guild.run("gm", "encounter export")).panel.files["log.txt"]
    assert (await guild.run("gm", "encounter story")).panel.files["story.md"]
    assert (await guild.press("bo", "Done")).posts[-1].pings == {"gm"}


async def test_a_name_that_is_also_the_rulebooks_changes_no_rule(guild):
    book = "Name: Fen|Attack:|any: deal 1, inflict Frost|Blaze:|any: deal 2|Effect Frost: take 1 a round"
    await guild.run("gm", "rulebook save", text=book)
    await guild.run("gm", "encounter start", rulebook="Fen")
    await guild.run("bo", "join", name="Bo")
    await guild.run("gm", "combatant add", name="Imp", attacks=0, health=20)
    for name in ("Blaze", "Frost"):
        await made(guild.run("quill", "join", name=name))
    await made(guild.run("gm", "effect add", target="Bo", name="Hex", does="no Blaze"))
    await made(guild.run("gm", "effect add", target="Imp", name="Frost"))
    await erase(guild)
    await guild.run("gm", "preroll")
    assert "Hex" in await guild.refused(guild.run("bo", "use", action="Blaze", target="Imp"))
    await guild.run("bo", "attack", target="Imp")
    assert (await guild.combatant("Imp"))["effects"] == ["Frost"]


async def test_their_name_leaves_an_effect_that_has_ended(guild, tmp_path):
    await guild.start("Bo", enemies=["Wolf"])
    await guild.run("quill", "join", name="Ysolde")
    await made(guild.run("gm", "effect add", target="Bo", name="Curse of Ysolde", does="-1 on rolls, 1 round"))
    await guild.run("gm", "preroll")
    await guild.press("bo", "Done")
    await erase(guild)
    assert traces(guild, tmp_path) == []
