"""/privacy."""

import re
import sqlite3
from contextlib import closing

import pytest

from bot.storage.member_data import OWN, SAVED
from bot.storage.tables import metadata
from bot.text.privacy import KINDS
from bot.views import privacy as privacy_views
from tests.support.stored_cells import as_text

BOOK = "Name: Marsh|Attack:|1-9: miss|10+: deal 1"
THEIRS = ("quill", "Ysolde", "Marigold", "xyzzy")  # a display name, two characters' names, and a word in all they type


def unpacked(folder):
    """Every table, as text."""
    with closing(sqlite3.connect(folder / "fight.db")) as database:
        cells = [
            cell for table in metadata.tables for row in database.execute(f"SELECT * FROM {table}") for cell in row
        ]
    return as_text(cells)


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
    await made(guild.run("quill", "join", name="Marigold"))
    await guild.run("gm", "combatant add", name="Bo", player="bo")
    await guild.run("gm", "combatant add", name="Wolf", health=30)
    await guild.run("gm", "cue add", when="Marigold falls", then="say She is down; Wolf attacks Marigold")
    await made(guild.run("gm", "encounter assistant", user="quill"))
    await made(guild.run("quill", "combatant edit", name="Marigold", rename="Ysolde 2"))
    await guild.run("quill", "party save", name="Heroes")
    await guild.run("quill", "combatant import", text="Name,Mood\nxyzzy,sour\n???")
    await guild.run("gm", "combatant import", text=f"Name,Player,HP\nPage,<@{guild.member('quill').id}>,many")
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
    rewritten, impersonal = {"steps", "step_parts"}, {"encounters", "servers"}
    assert {table.name for table in OWN + SAVED} == KINDS.keys() == metadata.tables.keys() - rewritten - impersonal
    packed = {str(column) for t in metadata.tables.values() for column in t.c if column.type.python_type is bytes}
    walked = {"steps.state", "steps.report", "step_parts.data", "parties.members", "imports.roster"}
    gone = {"drafts.plan", "characters.sheet", "followed_fights.state"}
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
    assert undone >= 11 and traces(guild, tmp_path) == []


async def test_what_they_saved_stays_for_the_managers(guild):
    await rich_fight(guild)
    await erase(guild)
    assert "former member" in (await guild.run("bo", "rulebook list")).panel.text
    await guild.run("gm", "encounter end")
    await guild.run("quill", "party delete", name="Heroes")
    await made(guild.run("admin", "encounter start", party="Heroes", rulebook="Marsh"))
    assert [each["side"] for each in (await guild.export("admin"))["combatants"]] == ["players", "players", "enemies"]
    await guild.press("admin", "Delete", (await guild.run("admin", "party delete", name="Heroes")).panel)
    assert "Heroes" not in (await guild.run("admin", "party list")).panel.text


async def test_d20_with_a_name_that_the_rules_use(guild, tmp_path):
    await guild.start("Bo", enemies=[{"name": "Ogre", "health": 50, "weak": "fire"}], rules="d20", order="free")
    for name in ("d20", "fire", "Ysolde"):
        await made(guild.run("quill", "join", name=name))
    await made(guild.run("gm", "preroll", rolls="players=18, enemies=2"))
    await made(guild.run("quill", "act", description="xyzzy", as_="Ysolde"))
    await guild.run("gm", "combatant edit", name="Ysolde", hidden=True)
    assert "was Ysolde" in (await guild.run("gm", "combatant edit", name="Ysolde", rename="Shade")).private
    await made(guild.run("gm", "combatant remove", name="fire"))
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
    assert names[4].startswith("Former player ")
    assert "Ana Lee throws Banana at Ana" in (await guild.run("gm", "cue list")).panel.text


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


async def test_a_stat_that_only_sounds_like_them_still_counts(guild):
    await guild.start("Bo")
    await guild.run("quill", "join", name="Al")
    await guild.run("quill", "join", name="Attack")
    await made(guild.run("gm", "effect add", target="Bo", name="Keen", does="+2 on stealth, +1 on attack"))
    await erase(guild)
    effect = (await guild.dispatcher.fights.latest(guild.channel.id)).fight.roster[1].effects[0].effect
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


def shown(found):
    """Names, with "?" for each placeholder."""
    return ["?" if name.startswith("Former player ") else name for name in found]


async def cues(guild):
    return (await guild.run("gm", "cue list")).panel.text


@pytest.mark.parametrize("rules", ["preroll", "d20"])
async def test_other_peoples_texts_keep_every_word(guild, rules):
    await guild.run("gm", "encounter start", title="Hold the gate for Hope", rules=rules)
    await guild.run("bo", "join", name="Bo the Bold")
    await guild.run("gm", "combatant add", name="Wolf")
    await made(guild.run("the", "join", name="Hope"))
    await made(guild.run("gm", "goal add", name="Rescue Hope", needs=3))
    await made(guild.run("gm", "effect add", target="Bo", name="Hope", does="+2 on Rescue Hope"))
    await guild.run("gm", "cue add", when="Rescue Hope done", then="say Hope leaves the gate; Bo loses Hope")
    await made(guild.run("gm", "preroll"))
    await made(guild.run("gm", "check", what="Hope-spotting"))
    await made(guild.run("bo", "roll", dice="d20 for the sake of Hope"))
    before, listed = await guild.export(), await cues(guild)
    await erase(guild, "the")
    after = await guild.export()
    assert shown(await names(guild)) == ["Bo the Bold", "Wolf", "?"] and await cues(guild) == listed
    assert [after[key] for key in ("title", "goals", "rolls")] == [before[key] for key in ("title", "goals", "rolls")]
    assert after["combatants"][0] == before["combatants"][0]
    assert b"Hope-spotting" in (await guild.run("gm", "encounter export")).panel.files["log.txt"]


@pytest.mark.parametrize("who", ["Lich", "Bo", "Captain", "Rat", "everyone"])
async def test_a_passer_by_changes_nothing_by_taking_a_name(guild, who):
    await guild.start("Bo", enemies=["Lich", {"name": "Rat", "count": 2}, {"name": "Captain", "side": "players"}])
    await guild.run("gm", "cue add", when="Rat falls", then="Lich attacks Bo, Captain; everyone takes 1")
    await guild.run("gm", "party save", name="Crypt")
    store, server = guild.dispatcher.store, guild.server.id
    before = await names(guild), await cues(guild), await store.parties(server)
    await made(guild.run(who, "roll", dice="d20"))
    await guild.run(who, "character save", name=who)
    await erase(guild, who)
    assert (await names(guild), await cues(guild), await store.parties(server)) == before


@pytest.mark.parametrize("name", ["rat", "everyone"])
async def test_joining_as_a_groups_name_leaves_the_groups_cues_and_numbers(guild, name):
    await guild.start("Bo", enemies=[{"name": "Rat", "count": 2}])
    await guild.run("gm", "cue add", when="Rat falls", then="Rat takes 1; everyone takes 1")
    await guild.run("gm", "combatant remove", name="Rat 2")
    before = await cues(guild)
    await made(guild.run("quill", "join", name=name))
    await erase(guild)
    await guild.run("gm", "combatant add", name="Rat", count=1)
    assert await cues(guild) == before and shown(await names(guild)) == ["Bo", "Rat 1", "?", "Rat 3"]


async def next_fight(guild):
    await guild.run("gm", "preroll")
    await guild.run("gm", "encounter end")
    await made(guild.run("gm", "encounter next"))


async def last_party(guild):
    await guild.run("gm", "encounter end")
    await made(guild.run("gm", "encounter start", party="last"))


async def saved_party(guild):
    await guild.run("gm", "party save", name="Heroes")
    await guild.run("gm", "encounter end")
    await made(guild.run("quill", "encounter start", party="Heroes"))
    await made(guild.run("quill", "encounter assistant", user="gm"))


async def party_in_an_older_fight(guild):
    await guild.run("gm", "party save", name="Heroes")
    guild.channel = guild.prepared
    await made(guild.run("gm", "party load", name="Heroes"))


@pytest.mark.parametrize("carry", [None, next_fight, last_party, saved_party, party_in_an_older_fight])
async def test_only_names_that_they_gave_or_that_are_their_display_name_go(guild, tmp_path, carry):
    first, guild.channel = guild.channel, guild.add_channel("cellar")
    await guild.start()
    guild.prepared, guild.channel = guild.channel, first
    await guild.start("Quill")
    await guild.run("gm", "combatant add", name="Roland", side="players")
    await guild.run("gm", "combatant add", name="Squire", player="quill")
    await made(guild.run("quill", "join", name="Roland"))
    await guild.run("quill", "character save", name="Roland", portrait="https://example.org/xyzzy.png")
    await made(guild.run("quill", "join", name="Marigold"))
    await made(guild.run("gm", "combatant edit", name="Marigold", rename="Dame Grey"))
    await made(guild.run("gm", "combatant remove", name="Squire"))
    await made(guild.run("quill", "join", name="Ysolde"))
    if carry:
        await carry(guild)
    await erase(guild)
    assert shown(await names(guild)) == ["?", "Roland", "Dame Grey", "?"] and traces(guild, tmp_path) == []
    assert "Squire" in unpacked(tmp_path) and len(set(await names(guild))) == 4


async def test_a_name_that_the_gm_gave_stays_though_they_use_it_at_another_table(guild):
    await guild.start()
    await guild.run("gm", "combatant add", name="Roland", player="quill")
    await guild.run("gm", "party save", name="Knights")
    first, guild.channel = guild.channel, guild.add_channel("cellar")
    await guild.run("quill", "encounter start")
    await made(guild.run("quill", "join", name="Roland"))
    guild.channel = first
    await last_party(guild)
    await erase(guild)
    assert await names(guild) == ["Roland"] and "Roland" in (await guild.run("gm", "party list")).private


async def test_a_display_name_goes_without_any_step_of_theirs_and_after_a_change_of_sides(guild, tmp_path):
    await guild.start(enemies=["Quill", f"<@{guild.member('quill').id}>"])
    await made(guild.run("gm", "combatant edit", name="Quill", side="players"))
    await made(guild.run("gm", "combatant edit", name="Quill", player="quill"))
    await erase(guild)
    assert shown(await names(guild)) == ["?", "?"] and traces(guild, tmp_path) == []


async def test_a_display_name_leaves_a_character_that_has_passed_to_another(guild, tmp_path):
    await guild.start()
    await made(guild.press("quill", "Join"))
    await made(guild.run("gm", "combatant edit", name="quill", player="ana"))
    await erase(guild)
    [character] = (await guild.export())["combatants"]
    assert character["owner"] == str(guild.member("ana").id) and traces(guild, tmp_path) == []


async def test_a_join_that_was_undone_goes_and_erasing_twice_gives_two_names(guild, tmp_path):
    await guild.start()
    await made(guild.run("quill", "join", name="Marigold"))
    await made(guild.run("quill", "undo"))
    for _ in range(2):
        await made(guild.run("quill", "join", name="Ysolde"))
        await erase(guild)
    assert len(set(await names(guild))) == 2 and traces(guild, tmp_path) == []


async def test_an_import_draft_loses_their_names_and_can_still_be_added(guild):
    await guild.start()
    await guild.run("quill", "character save", name="Ysolde")
    mention = f"<@{guild.member('quill').id}>"
    text = f"Name,Player,Side\nYsolde,{mention},\nRoland,{mention},\nWolf,,\n???,,"
    draft = (await guild.run("gm", "combatant import", text=text)).panel
    await erase(guild)
    await made(guild.press("gm", "Add", draft))
    found = (await guild.export())["combatants"][:2]
    assert shown(each["name"] for each in found) == ["?", "Roland"]
    assert {(each["side"], each["owner"]) for each in found} == {("players", None)}


async def health(guild):
    return [each["health"] for each in (await guild.export())["combatants"] if each["side"] == "players"]


async def test_waiting_fired_and_saved_cues_still_act_on_their_characters(guild, tmp_path):
    await guild.start(enemies=[{"name": "Wolf", "attacks": 0}])
    for who, name in (("quill", "Ysolde"), ("quill", "Marigold 1"), ("quill", "Marigold 2"), ("bo", "Bo")):
        await made(guild.run(who, "join", name=name))
    await guild.run("gm", "cue add", when="round 1", then="Ysolde takes 1; Marigold takes 2")
    await guild.run("gm", "cue add", when="Marigold at 2", then="Bo takes 3")
    await guild.run("gm", "party save", name="All")
    await made(guild.run("gm", "preroll"))
    assert await health(guild) == [3, 2, 2, 1]
    await erase(guild)
    assert traces(guild, tmp_path) == []
    while (await guild.export())["round"]:
        await made(guild.run("gm", "undo"))
    for _ in range(2):
        assert await health(guild) == [4, 4, 4, 4]
        await made(guild.run("gm", "preroll"))
        assert await health(guild) == [3, 2, 2, 1]
        await guild.run("gm", "encounter end")
        await guild.run("gm", "encounter start", party="All")


async def test_a_cue_for_a_mixed_group_still_acts_on_all_of_it(guild):
    await guild.start()
    await guild.run("bo", "join", name="Guard 1")
    await guild.run("quill", "join", name="Guard 2")
    await guild.run("gm", "cue add", when="round 1", then="Guard takes 1")
    await erase(guild)
    await made(guild.run("gm", "preroll"))
    assert shown(await names(guild)) == ["Guard 1", "?"] and await health(guild) == [3, 3]


@pytest.mark.parametrize("prepared", [False, True])
async def test_a_cue_in_a_pack_of_enemies_finds_the_character_in_its_party(guild, tmp_path, prepared):
    await guild.start("Bo", enemies=[{"name": "Wolf", "attacks": 0}])
    await guild.run("quill", "join", name="Ysolde")
    await guild.run("gm", "cue add", when="round 1", then="Ysolde takes 1")
    await guild.run("gm", "party save", name="Pack", side="enemies")
    await guild.run("gm", "party save", name="Heroes", side="players")
    await guild.run("gm", "encounter end")
    if not prepared:
        await erase(guild)
    await made(guild.run("gm", "encounter start", party="Pack"))
    if prepared:
        await erase(guild)
    await made(guild.run("gm", "party load", name="Heroes"))
    await made(guild.run("gm", "preroll"))
    assert await health(guild) == [4, 3] and traces(guild, tmp_path) == []


async def test_a_saved_cue_for_someone_else_is_safe_from_a_namesake(guild):
    await guild.start("Bo", enemies=["Wolf"])
    await guild.run("gm", "cue add", when="round 1", then="Bo takes 1")
    await guild.run("gm", "party save", name="Pack", side="enemies")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="Pack")
    await made(guild.run("quill", "join", name="Bo"))
    await made(guild.run("quill", "undo"))
    before = await guild.dispatcher.store.parties(guild.server.id)
    await erase(guild)
    assert await guild.dispatcher.store.parties(guild.server.id) == before and "Bo takes 1" in await cues(guild)


async def test_a_gm_loses_their_narration_and_own_character_but_the_scene_stays(guild, tmp_path):
    await guild.start("Bo", enemies=["Wolf"])
    await made(guild.run("gm", "encounter assistant", user="quill"))
    await made(guild.run("quill", "combatant add", name="Ysolde", player="quill"))
    await made(guild.run("quill", "combatant add", name="Captain", side="players"))
    await made(guild.run("quill", "goal add", name="Bar the door", needs=3))
    await guild.run("quill", "cue add", when="round 2", then="say The roof falls")
    await made(guild.run("quill", "preroll"))
    await made(guild.run("quill", "emote", text="Xyzzy, howls the wolf."))
    await erase(guild)
    assert shown(await names(guild)) == ["Bo", "Wolf", "?", "Captain"] and traces(guild, tmp_path) == []
    assert "The roof falls" in await cues(guild) and "Bar the door" in guild.board.text


async def own_file(guild, who):
    seen = await guild.run(who, "privacy", file=True)
    assert not seen.posts
    return seen.panel.files["my-data.txt"].decode()


async def test_the_file_has_all_that_is_theirs_and_nothing_that_is_anothers(guild, tmp_path):
    await rich_fight(guild)
    await guild.run("quill", "character save", name="Fern", bonus=3, portrait="https://example.org/fern.png")
    await guild.run("bo", "character save", name="Burdock")
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="A secret pounce.")
    before = unpacked(tmp_path)
    text = await own_file(guild, "quill")
    saved = (
        "Fern",
        "bonus: ",
        "fern.png",
        "Name: Marsh",
        "1: deel",
        "Heroes",
        "import\n    xyzzy",
        "???",
        "A planned xyzzy.",
    )
    played = ("as quill", "Marigold", "Your character: Ysolde 2", "says xyzzy", "Xyzzy, she says.")
    assert [each for each in (str(guild.member("quill").id), *saved, *played) if each not in text] == []
    others = (str(guild.member("bo").id), str(guild.member("gm").id), "Burdock", "pounce", "whistles", "It leaps")
    assert [each for each in others if each in text] == []
    panel = (await guild.run("quill", "privacy")).panel
    assert (await guild.press("quill", "Download my data", panel)).panel.files == {"my-data.txt": text.encode()}
    assert unpacked(tmp_path) == before
    assert "Nothing is stored" in await guild.refused(guild.run("stranger", "privacy", file=True))


async def test_the_file_keeps_a_gms_secrets_from_players_and_former_gms(guild):
    await guild.start("Bo", enemy_health="words")
    await guild.run("gm", "encounter assistant", user="quill")
    await guild.run("quill", "combatant add", name="Ogre", health=777)
    await guild.run("quill", "combatant add", name="Lurker", hidden=True)
    await guild.run("quill", "combatant add", name="Twin", player="bo", hidden=True)
    await guild.run("quill", "cue add", when="round 3", then="say The roof falls")
    await guild.run("gm", "party save", name="Ambush")
    await made(guild.run("gm", "preroll", rolls="Bo=15, Ogre=3>Bo"))
    await guild.press("gm", "Done")
    await made(guild.run("bo", "attack", target="Ogre"))
    secrets = ("777", "Lurker", "Twin", "roof")
    text = await own_file(guild, "quill")
    assert [each for each in secrets if each not in text] == []
    await made(guild.run("gm", "encounter assistant", user="quill", remove=True))
    for who in ("bo", "quill"):
        text = re.sub(r"\d{15,}", "", await own_file(guild, who))
        assert "Ogre" in text and [each for each in (*secrets, "776", "Ambush") if each in text] == []


async def test_the_file_does_not_give_the_title_of_a_fight_that_they_never_saw(guild):
    await guild.run("gm", "encounter start", title="The Baron is the traitor")
    await guild.run("gm", "combatant add", name="Bo", player="bo")
    text = await own_file(guild, "bo")
    assert "Your character: Bo" in text and "Baron" not in text


async def test_a_file_too_large_for_discord_comes_in_parts(guild, monkeypatch):
    await rich_fight(guild)
    whole = await own_file(guild, "quill")
    monkeypatch.setattr(privacy_views, "LARGEST_FILE", 500)
    parts = [data for each in (await guild.run("quill", "privacy", file=True)).messages for data in each.files.values()]
    assert max(map(len, parts)) <= 500 and b"".join(parts).decode() == whole


@pytest.mark.parametrize("removed", [False, True])
async def test_erasing_oneself_in_mid_fight_gives_no_new_character(guild, removed):
    await guild.start("Quill", "Bo", enemies=[{"name": "Wolf", "attacks": 0}])
    if removed:
        await guild.run("gm", "combatant remove", name="Quill")
    await guild.run("gm", "preroll")
    await erase(guild)
    assert "only a GM can add newcomers" in await guild.refused(guild.run("quill", "join", name="Again"))
    assert "Again" in (await guild.run("gm", "combatant add", name="Again", player="quill")).public


async def test_join_stays_open_if_the_erased_member_left_before_round_1_or_only_rolled_dice(guild):
    await guild.start("Quill", "Bo", enemies=[{"name": "Wolf", "attacks": 0}])
    await erase(guild)
    await guild.run("gm", "preroll")
    await guild.run("cy", "roll", dice="d20")
    await erase(guild, "cy")
    assert "Newcomer" in (await guild.run("cy", "join", name="Newcomer")).public


async def test_erasing_oneself_frees_no_places_for_rulebooks(guild, monkeypatch):
    monkeypatch.setattr("bot.service.rulebooks.MOST_OWN_RULEBOOKS", 1)
    await guild.run("quill", "rulebook save", text="Name: One|Based on: Terath")
    await erase(guild)
    refusal = await guild.refused(guild.run("quill", "rulebook save", text="Name: Two|Based on: Terath"))
    assert "(1 here). A server manager can delete" in refusal
