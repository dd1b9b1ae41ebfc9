"""Follow my game, with a chat log that the test appends to and a fake clipboard."""

import logging
import sqlite3
from contextlib import closing

import pyperclip
import pytest

from bot.storage.tables import metadata
from bot.views.following import NOTICE
from tests.support.guild import simulated
from tests.support.screen import fields
from tests.support.stored_cells import as_text

SAY, WHISPER, PARTY, EMOTE, GUILD = 0, 2, 3, 6, 12
ROLLS = "Maren=14, Bo=15, Cy=16, Ghoul 1=17>Bo, Ghoul 2=2>Cy"


def line(name, text, channel=EMOTE):
    return f"2025-01-04T22:01:15.125-05:00 {channel},{name},{text}\r\n".encode()


class Game:
    """The GM's PC: the game's chat log and the clipboard."""

    def __init__(self, guild, path):
        self.guild, self.path, self.copied = guild, path, []

    async def append(self, *data):
        """Add to the log, and let the bot read it."""
        with self.path.open("ab") as file:
            file.writelines(data)
        return await self.guild.wait(6)

    async def emote(self, name, text, channel=EMOTE):
        return await self.append(line(name, text, channel))

    async def paste_all(self):
        """Send what is on the clipboard until nothing new comes, and return those lines."""
        start, count = len(self.copied) - 1, 0
        while count != len(self.copied):
            count = len(self.copied)
            await self.emote("@the_gm", self.copied[-1], PARTY)
        return self.copied[start:]

    async def begin(self, rolls=ROLLS, **settings):
        guild = self.guild
        await guild.run("gm", "encounter start", mode="eso")
        if settings:
            await guild.run("gm", "encounter set", **settings)
        for name in ("Maren Holt", "Bo", "Cy"):
            await guild.run("gm", "combatant add", name=name, side="players")
        for name in ("Ghoul 1", "Ghoul 2"):
            await guild.run("gm", "combatant add", name=name, health=2)
        await guild.more("gm", "Follow my game")
        await guild.run("gm", "preroll", rolls=rolls)

    async def health(self, name):
        return (await self.guild.combatant(name))["health"]

    async def form(self):
        return fields((await self.guild.run("gm", "round")).form)["text"].get("value") or ""

    def stored(self):
        with closing(sqlite3.connect(self.path.with_name("fight.db"))) as database:
            rows = [row for table in metadata.tables for row in database.execute(f"SELECT * FROM {table}")]
        cells = [cell for row in rows for cell in row]
        return as_text(cells)


def emotes(seen):
    return [(each.author, each.text.split("\n")[-1]) for each in seen.posts if each.author]


@pytest.fixture
async def game(tmp_path, monkeypatch):
    path = tmp_path / "ChatLog.log"
    path.write_bytes(line("Maren Holt", "did this yesterday. [Ghoul 1]"))
    async with simulated(tmp_path, chat_log=path) as guild:
        guild.env.bot.owner_id = guild.member("gm").id
        game = Game(guild, path)
        monkeypatch.setattr(pyperclip, "copy", game.copied.append)
        yield game


async def test_there_is_no_button_without_the_config_key(guild):
    guild.env.bot.owner_id = guild.member("gm").id
    assert "Follow" not in (await guild.run("gm", "encounter start", mode="eso")).private
    assert "Follow my game" not in (await guild.press("gm", "More")).panel.buttons


async def test_only_the_owner_is_offered_it_in_a_preroll_fight_that_they_run(game):
    guild = game.guild
    assert "Follow" not in (await guild.run("ana", "encounter start", mode="eso")).private
    for who in ("ana", "gm"):
        assert "Follow my game" not in (await guild.press(who, "More")).panel.buttons
    await guild.run("ana", "encounter end")
    assert "Follow" not in (await guild.run("gm", "encounter start", mode="eso", rules="d20")).private
    await guild.run("gm", "encounter end")
    seen = await guild.run("gm", "encounter start", mode="eso")
    assert not any("Follow my game" in post.buttons for post in seen.posts)
    guild.env.bot.owner_id = guild.member("ana").id
    assert "Only the bot's owner" in await guild.refused(guild.press("gm", "Follow my game"))
    guild.env.bot.owner_id = guild.member("gm").id
    assert NOTICE in (await guild.press("gm", "Follow my game")).private
    assert game.copied == [NOTICE]


async def test_a_whole_round_plays_without_discord(game):
    await game.begin()
    assert "Up: the enemies" in " ".join(await game.paste_all())
    assert not (await game.emote("Bo", "staggers, and swings. [Ghoul 2]")).posts
    assert not (await game.emote("Maren Holt", "raises her shield, and >")).posts
    assert await game.health("Ghoul 2") == 2
    seen = await game.emote("MAREN HOLT", "drives the ghoul back. [Ghoul 2] ((sorry, slow))")
    assert emotes(seen) == [
        ("Maren Holt", "raises her shield, and drives the ghoul back."),
        ("Bo", "staggers, and swings."),
    ]
    assert not seen.private
    assert [await game.health(name) for name in ("Ghoul 1", "Ghoul 2")] == [2, 0]
    pasted = " ".join(await game.paste_all())
    assert "Up: Cy" in pasted and "Up: Bo" not in pasted and "Maren Holt" in pasted
    assert "Round 1 is over" in (await game.emote("Cy", "Hold still. [heals Bo]", SAY)).public
    assert await game.health("Bo") == 4
    story = b"".join((await game.guild.run("gm", "encounter story")).panel.files.values()).decode()
    assert "drives the ghoul back." in story and "yesterday" not in story and "slow" not in story


async def test_sending_the_last_line_of_a_round_rolls_the_next_once(game):
    await game.begin()
    for name in ("Maren Holt", "Bo", "Cy"):
        await game.emote(name, "waits.")
    await game.emote("Bo", "Rolling round 2 (000000)", SAY)
    while not game.copied[-1].startswith("Rolling round 2"):
        assert (await game.guild.export())["round"] == 1
        await game.emote("@the_gm", game.copied[-1], PARTY)
    await game.guild.restart()
    await game.guild.wait(6)
    roll = game.copied[-1]
    assert "Round 2" in (await game.emote("@the_gm", roll, PARTY)).public and game.copied[-1].startswith("Round 2")
    await game.guild.run("gm", "undo")
    await game.guild.wait(6)
    await game.emote("Bo", roll, SAY)
    assert (await game.guild.export())["round"] == 1


async def test_without_a_tag_the_action_stays_open_and_the_form_suggests_the_enemy_named(game):
    await game.begin()
    await game.emote("Maren Holt", "cuts at ghoul 2’s arm.")
    assert "Cy is up" in (await game.emote("Bo", "hits a ghoul.")).public
    assert (await game.form()).splitlines() == ["Maren Holt (14) > Ghoul 2", "Bo (15) > ", "Cy (16) > "]
    assert await game.health("Ghoul 2") == 2


@pytest.mark.parametrize("tag", ["Ghoul", "Dragon", "Cy", "heals Cy", "uses Nothing", ">"])
async def test_a_bad_tag_leaves_the_action_open_and_the_gm_is_told(game, tag):
    await game.begin()
    await game.guild.run("gm", "combatant add", name="Dragon", health=5, hidden=True)
    seen = await game.emote("Maren Holt", f"lunges. [{tag}]")
    assert emotes(seen) == [("Maren Holt", "lunges.")] and "Dragon" not in seen.public
    assert f"Maren Holt's tag “{tag}” was not played" in seen.private
    assert "Maren Holt (14)" in await game.form()
    assert not emotes(await game.emote("Maren Holt", "[Maren > Ghoul 1]", SAY))
    assert await game.health("Ghoul 1") == 1


async def test_an_early_emote_plays_whatever_has_changed_since(game):
    await game.begin()
    await game.append(line("Cy", "aims. [Ghoul 2]"), line("Cy", "And fires."), line("Bo", "stabs. [Ghoul 1]"))
    seen = await game.append(line("Bo", "[Ghoul 2]"), line("Maren Holt", "hacks. [Ghoul 2]"))
    assert emotes(seen) == [("Maren Holt", "hacks."), ("Bo", "stabs."), ("Cy", "aims. And fires.")]
    assert "Cy's tag" in seen.private and "Round 1 is over" in seen.public
    assert await game.health("Ghoul 1") == 2


async def test_a_point_is_spent_at_once_and_the_emote_waits(game):
    await game.begin()
    assert not emotes(await game.emote("Cy", "mends him. [heals Bo with point]"))
    assert await game.health("Bo") == 4


async def test_an_emote_whose_turn_has_passed_is_posted_once(game):
    await game.begin()
    await game.emote("Cy", "is early. [Ghoul 1]")
    await game.guild.run("gm", "round", text="Maren > Ghoul 2 | Bo > Ghoul 2 | Cy heals Bo with point")
    await game.guild.run("gm", "next")
    await game.guild.wait(12)
    assert await game.health("Ghoul 1") == 1
    assert emotes(await game.emote("Bo", "is late.")) == [("Bo", "is late.")]
    assert emotes(await game.emote("Bo", "adds a word.")) == [("Bo", "adds a word.")]


async def test_the_form_leaves_out_someone_whose_tag_is_waiting(game):
    await game.begin()
    await game.append(line("Cy", "binds the wound. [heals Bo]"), line("Bo", "groans."))
    assert (await game.form()).splitlines() == ["Maren Holt (14) > ", "Bo (15) > "]


async def test_brackets_within_a_sentence_stay_and_only_a_readable_one_plays(game):
    await game.begin()
    assert not (await game.emote("Bo", "brb [afk]", SAY)).messages
    seen = await game.emote("Maren Holt", text := "swings [Sword of Dawn] at [Ghoul 1] twice.")
    assert emotes(seen) == [("Maren Holt", text)] and not seen.private and await game.health("Ghoul 1") == 1
    await game.emote("Bo", "Take that! [Ghoul 1] >", SAY)
    assert await game.health("Ghoul 1") == 0


async def test_the_end_of_last_rounds_emote_does_not_take_this_rounds_turn(game):
    await game.begin()
    await game.emote("Maren Holt", "begins >")
    await game.guild.run("gm", "preroll", force=True, rolls=ROLLS)
    seen = await game.emote("Maren Holt", "and it falls. [Ghoul 1]")
    assert not seen.posts and "last round" in seen.private
    assert emotes(await game.emote("Maren Holt", "starts anew.")) == [("Maren Holt", "starts anew.")]


async def test_resume_ends_the_enemies_turn_for_an_emote_that_came_while_it_was_held(game):
    await game.begin()
    await game.guild.more("gm", "Hold")
    await game.emote("Maren Holt", "waits.")
    await game.guild.press("gm", "Resume")
    assert emotes(await game.guild.wait(6)) == [("Maren Holt", "waits.")]


async def test_a_waiting_emote_plays_when_the_gm_enters_the_round_past_it(game):
    await game.begin()
    await game.emote("Bo", "is early. [Ghoul 1]")
    await game.guild.run("gm", "round", text="Maren > Ghoul 2 | Cy > Ghoul 2")
    assert emotes(await game.guild.wait(6)) == [("Bo", "is early.")]
    assert await game.health("Ghoul 1") == 1


async def test_in_a_shared_turn_emotes_play_in_any_order(game):
    await game.begin(order="free")
    assert emotes(await game.emote("Cy", "goes first. [Ghoul 1]")) == [("Cy", "goes first.")]


async def test_nothing_plays_while_the_fight_is_held(game):
    await game.begin()
    await game.guild.run("gm", "next")
    await game.guild.more("gm", "Hold")
    assert not (await game.emote("Maren Holt", "waits. [Ghoul 1]")).posts
    await game.guild.press("gm", "Resume")
    assert emotes(await game.guild.wait(6)) == [("Maren Holt", "waits.")]


async def test_the_gm_can_undo_an_emote_or_take_it_down(game):
    guild = game.guild
    await game.begin()
    await game.append(line("Maren Holt", "is rude. [Ghoul 1]"), line("Bo", "errs. [Ghoul 2]"))
    await guild.run("gm", "undo")
    assert not (await guild.wait(30)).posts
    assert [await game.health(name) for name in ("Ghoul 1", "Ghoul 2")] == [1, 2]
    await guild.more("gm", "Emotes")
    await guild.pick("gm", "Pick an emote", "Maren")
    await guild.press("gm", "Delete")
    assert "rude" not in game.stored() and not any("rude" in each.text for each in guild.messages())


async def test_other_chat_is_never_stored_shown_or_logged(game, caplog):
    caplog.set_level(logging.DEBUG)
    await game.begin()
    await game.guild.run("gm", "combatant add", name="Di", player="di")
    others = [line("Maren Holt", "xyzzy [Ghoul 1]", channel) for channel in (WHISPER, PARTY, GUILD, 4, 31, 60)]
    others += [line("Maren Holt", text, SAY) for text in ("xyzzy", "xyzzy >", "xyzzy [brb]", "(([Ghoul 1] xyzzy))")]
    others += [line(name, "xyzzy [Ghoul 1]") for name in ("Maren", "Maren Xyzzy", "Bob Xyzzy", "Di", "Ghoul 1", "@bo")]
    assert not (await game.append(*others, line("Maren Holt", "((xyzzy))"), b"xyzzy\r\n")).posts
    assert emotes(await game.emote("Maren Holt", "nods. ((xyzzy))")) == [("Maren Holt", "nods.")]
    everything = [game.stored(), caplog.text, *game.copied, *(each.text for each in game.guild.log)]
    assert "xyzzy" not in "".join(everything).lower()


async def test_a_stranger_with_a_characters_first_name_is_not_recorded(game):
    await game.begin(order="free")
    seen = await game.emote("Bo Brandt", "walks by. [Ghoul 1]")
    assert not seen.posts and "whole name" in seen.private and "Brandt" not in seen.private
    assert not (await game.emote("Bo Brandt", "walks on.")).private
    await game.guild.run("gm", "combatant edit", name="Bo", rename="Bo Brandt")
    assert emotes(await game.emote("Bo Brandt", "is back.")) == [("Bo Brandt", "is back.")]


async def test_a_restart_loses_and_repeats_nothing(game):
    await game.begin()
    half = line("Bo", "and finishes, «très» well. [Ghoul 2]")
    cut = half.index("è".encode()) + 1
    await game.append(line("Maren Holt", "hits. [Ghoul 1]"), line("Cy", "waits."), line("Bo", "starts +"), half[:cut])
    await game.guild.restart()
    assert not (await game.guild.wait(12)).posts
    await game.guild.restart()
    assert emotes(await game.append(half[cut:])) == [("Bo", "starts and finishes, «très» well."), ("Cy", "waits.")]
    assert [await game.health(name) for name in ("Ghoul 1", "Ghoul 2")] == [1, 1]


async def test_a_missing_file_is_reported_once_and_a_new_one_is_read_from_its_start(game):
    await game.begin()
    game.path.unlink()
    assert "There is no chat log" in (await game.guild.wait(6)).private
    assert not (await game.guild.wait(18)).messages
    assert "Maren Holt is up" in (await game.guild.run("gm", "next")).public
    assert emotes(await game.emote("Maren Holt", "is back. " * 20))


async def test_it_does_not_start_on_a_file_that_it_cannot_read(game):
    await game.guild.run("gm", "encounter start", mode="eso")
    game.path.unlink()
    assert "/chatlog" in await game.guild.refused(game.guild.press("gm", "Follow my game"))
    game.path.mkdir()
    assert "cannot read the chat log" in await game.guild.refused(game.guild.press("gm", "Follow my game"))


async def test_one_fight_follows_until_it_is_stopped(game):
    guild, arena = game.guild, game.guild.channel
    await game.begin(beat=10)
    await game.emote("Bo", "waits. [Ghoul 1]")
    guild.channel = guild.add_channel("other")
    await guild.run("gm", "encounter start", mode="eso")
    assert "another fight" in await guild.refused(guild.press("gm", "Follow my game"))
    guild.channel = arena
    await guild.more("gm", "Stop following")
    assert not (await game.emote("Maren Holt", "is not heard.")).posts
    await guild.run("gm", "next", to="Bo")
    assert emotes(await guild.wait(10)) == [("Bo", "waits.")]
    await guild.more("gm", "Follow my game")
    assert not (await guild.wait(6)).posts


async def test_the_end_of_the_fight_stops_it_for_good(game):
    await game.begin()
    await game.guild.run("gm", "encounter end")
    await game.guild.run("gm", "undo")
    assert not (await game.emote("Maren Holt", "is not heard.")).posts
    assert len(game.guild.dispatcher.following.tasks) == 0


async def test_erasing_the_gm_erases_what_was_recorded_and_stops_it(game):
    await game.begin()
    await game.append(line("Maren Holt", "plugh."), line("Cy", "plugh early."), line("Bo", "plugh unfinished >"))
    privacy, ids = game.guild.dispatcher.privacy, (game.guild.server.id, game.guild.member("gm").id)
    assert {each.text for each in (await privacy.download(*ids)).texts} == {"plugh early.", "plugh unfinished"}
    await privacy.erase(*ids)
    assert not (await game.emote("Bo", "plugh again.")).posts
    assert "plugh" not in game.stored()


async def test_the_clipboard_moves_on_only_when_its_line_was_sent(game):
    await game.begin(game_chat=80)
    await game.emote("@the_gm", "something else", SAY)
    assert game.copied == [NOTICE]
    await game.emote("@the_gm", f"(( {NOTICE} ))", WHISPER)
    assert len(game.copied) == 2
    assert not (await game.emote("Maren Holt", game.copied[-1])).posts  # the GM plays her
    assert len(game.copied) > 2


async def test_without_a_clipboard_the_lines_come_in_discord(game, monkeypatch):
    def fail(text):
        raise pyperclip.PyperclipException

    monkeypatch.setattr(pyperclip, "copy", fail)
    await game.begin()
    assert any("cannot use this PC's clipboard" in each.text and NOTICE in each.text for each in game.guild.log)
    told = (await game.emote("Maren Holt", "hits. [Ghoul 1]")).private
    assert "Ghoul 1" in told and told.count("Up: ") == 1 and "Up: Bo" in told


async def test_a_waiting_emote_shows_in_the_gms_plan_panel_and_can_be_withdrawn(game):
    await game.begin()
    await game.emote("Bo", "is rude. [Ghoul 1]")
    assert "Withdraw" in str((await game.guild.run("gm", "plan", as_="Bo")).panel)
    await game.guild.run("gm", "plan", as_="Bo", cancel=True)
    assert emotes(await game.emote("Maren Holt", "nods.")) == [("Maren Holt", "nods.")]
