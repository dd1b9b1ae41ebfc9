"""Saved characters: keeping one, bringing it to a fight, who allows its sheet, and its portrait."""

import logging
from types import SimpleNamespace

import discord
import pytest

from bot.delivery import api
from bot.service.characters import MOST_CHARACTERS
from tests.support.sample_rulebook import begin

LINK = "https://example.org/maren.png"


async def save(guild, who="ana", **options):
    return (await guild.run(who, "character save", **options)).panel


async def shown(guild, who="ana", **options):
    return (await guild.run(who, "character show", **options)).panel


async def sheet(guild, name="Maren"):
    return (await guild.combatant(name))["sheet"]


def icon(guild, message):
    return guild.env.backend.get_message(message.channel, message.id).embeds[0]["author"].get("icon_url")


async def test_saving_again_changes_only_what_is_given(guild):
    await save(guild, name="Maren", type="Silver", bonus=2, damage="d6", stats="attack=1", role="Scout", portrait=LINK)
    await guild.restart()
    panel = await save(guild, stats="stealth=3", damage="none")
    assert "Damage type: silver\nPre-roll sheet: bonus 2 · stats attack=1, stealth=3 · role Scout" in panel.text
    assert (panel.author, icon(guild, panel)) == ("Maren", LINK)
    panel = await save(guild, name="maren", type="none", bonus=0, stats="none", role="none", portrait="none")
    assert (panel.author, icon(guild, panel), panel.text.endswith("No sheet yet.")) == ("Maren", None, True)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"portrait": "http://example.org/a.png"}, "starts with https://"),
        ({"portrait": "https://example.org/a b.png"}, "has a space"),
        ({"portrait": "https://foo"}, "incomplete"),
        ({"portrait": LINK + "a" * 500}, "up to 500"),
        ({"portrait": "https://cdn.discordapp.com/ephemeral-attachments/1/2/a.png"}, "is temporary"),
        ({"portrait": "https://discord.com/channels/1/2/3"}, "leads to a message"),
        ({"damage": "lots"}, "lots"),
        ({"stats": "very strong"}, "is not a stat"),
        ({"role": "x" * 1001}, "up to 1,000"),
        ({"role": "Scout", "rules": "d20"}, "have no role"),
        ({"type": "fire, ice"}, "one damage type"),
    ],
)
async def test_a_refused_save_says_why_and_leaves_the_old_character(guild, options, reason):
    await save(guild, name="Maren", bonus=2, portrait=LINK)
    assert reason in await guild.refused(guild.run("ana", "character save", bonus=5, **options))
    panel = await shown(guild)
    assert (panel.text, icon(guild, panel)) == ("Pre-roll sheet: bonus 2", LINK)


async def test_a_link_to_an_attachment_loses_the_part_that_expires(guild):
    link = "https://cdn.discordapp.com/attachments/1/2/a.png"
    assert icon(guild, await save(guild, portrait=f"<{link}?ex=1&hm=2&>")) == link


async def test_they_are_a_members_own_and_limited(guild):
    assert (await save(guild)).author == "ana"
    for number in range(1, MOST_CHARACTERS):
        await save(guild, name=f"{'狼' * 45} {number}")
    assert "25 characters" in await guild.refused(guild.run("ana", "character save", name="More"))
    assert "Saved" in (await save(guild, name="ana", bonus=1)).text
    assert await guild.complete("ana", "character delete", "name", "an") == {"ana": "ana"}
    assert await guild.complete("bo", "character delete", "name") == {}
    assert "no saved character" in await guild.refused(guild.run("bo", "character delete", name="ana"))
    await guild.start()
    await guild.run("gm", "combatant add", name="熊" * 45, side="players", count=40)
    assert len((await guild.press("ana", "Join")).panel.menus["Your characters…"]) == MOST_CHARACTERS
    assert "not the name" in await guild.refused(guild.run("ana", "character delete", name="an"))
    assert "bonus 1" in (await guild.run("ana", "character delete", name="Ana")).private
    assert "Saved" in (await save(guild, name="More")).text


async def test_taps_and_forms_do_it_all_and_a_refused_form_is_kept(guild):
    await guild.start()
    await guild.press("ana", "My character", (await guild.run("ana", "status")).panel)
    await guild.press("ana", "New character")
    refusal = (await guild.fill("ana", name="Maren", type="silver", portrait="maren.png")).panel
    assert "https://" in refusal.text and "Portrait: maren.png" in refusal.text
    await guild.restart()
    assert await guild.complete("ana", "character show", "name") == {}
    await guild.press("ana", "Try again")
    await guild.fill("ana", portrait=LINK)
    await guild.press("ana", "Pre-roll sheet")
    await guild.fill("ana", bonus="+2", stats="attack=1, stealth=2")
    await guild.press("ana", "Pre-roll sheet")
    await guild.fill("ana", stats="attack=1")
    await guild.press("ana", "Name and portrait")
    panel = (await guild.fill("ana", name="Marin")).panel
    assert (panel.author, icon(guild, panel)) == ("Marin", LINK)
    assert panel.text.endswith("silver\nPre-roll sheet: bonus 2 · stats attack=1")
    await guild.press("ana", "New character")
    assert "called marin already" in (await guild.fill("ana", name="marin")).private
    assert "Marin joins" in (await guild.press("ana", "Play as Marin", panel)).public
    assert "for good?" in (await guild.press("ana", "Delete", await shown(guild))).private
    assert "Marin is deleted" in (await guild.press("ana", "Delete it")).private
    assert "deleted or renamed" in await guild.refused(guild.press("ana", "Name and portrait", panel))


async def test_join_asks_which_of_several(guild):
    for who in ("ana", "bo", "cy"):
        await save(guild, who, name=f"{who} one", type="fire")
        await save(guild, who, name=f"{who} two", type="ice")
    await guild.start()
    question = (await guild.press("ana", "Join")).panel
    await guild.pick("ana", "Your characters", "ana two")
    assert "as ana two" in (await guild.pick("ana", "Your characters", "ana one", on=question)).private
    await guild.run("bo", "join")
    await guild.press("bo", "Someone new")
    assert list(await guild.complete("cy", "join", "name")) == ["cy one", "cy two"]
    await guild.run("cy", "join", name="CY ONE")
    joined = {each["name"]: each["type"] for each in (await guild.export())["combatants"]}
    assert joined == {"ana two": "ice", "bo": None, "cy one": "fire"}


async def test_the_gm_accepts_just_the_sheet_that_was_shown(guild):
    await save(guild, name="Maren", type="silver", bonus=2, role="Warden")
    await begin(guild)
    [post] = (await guild.press("ana", "Join")).posts
    assert "needs the GM's approval: bonus 2 · role Warden" in post.text and post.pings == {"gm"}
    maren = await guild.combatant("Maren")
    assert (maren["sheet"], maren["type"], maren["max_health"]) == ({}, "silver", 10)
    await save(guild, bonus=9)
    await guild.restart()
    assert "Only the GM" in await guild.refused(guild.press("ana", "Accept sheet", post))
    assert "Only the GM" in await guild.refused(guild.run("ana", "combatant edit", name="Maren", bonus=2))
    await guild.press("gm", "Accept sheet", post)
    assert await sheet(guild) == {"bonus": "2", "role": "Warden"} and (await guild.combatant("Maren"))["health"] == 12
    assert "has been accepted" in await guild.refused(guild.press("gm", "Accept sheet", post))
    await guild.run("gm", "undo")
    assert await sheet(guild) == {}
    assert not (await guild.press("ana", "Use in this fight", await shown(guild))).pinged
    assert "waiting" in await guild.refused(guild.press("ana", "Use in this fight", await shown(guild)))
    assert "replaced" in await guild.refused(guild.press("gm", "Accept sheet", post))
    await guild.press("gm", "Accept sheet")
    assert (await sheet(guild))["bonus"] == "9"


async def test_waiting_sheets_ping_once_and_come_up_again_with_round_1_and_in_status(guild):
    players, pings = [f"p{number}" for number in range(12)], []
    await guild.start(enemies=["Rat"])
    for who in players:
        await save(guild, who, bonus=1)
        pings += (await guild.press(who, "Join")).pinged
    assert pings == ["gm"] and "A sheet needs" in guild.board.text
    assert "p9's sheet needs" in (await guild.run("gm", "preroll")).public
    await guild.press("gm", "Accept 10 sheets")
    assert "Sheets to accept: 2" not in (await guild.run("p11", "status")).panel.buttons
    await guild.press("gm", "Sheets to accept: 2", (await guild.run("gm", "status")).panel)
    await guild.press("gm", "Accept 2 sheets")
    assert [await sheet(guild, who) for who in players] == [{"bonus": "1"}] * 12


async def test_with_sheets_for_players_it_brings_all_that_the_rules_have(guild):
    await save(guild, name="Maren", bonus=2, role="Scout, Bard")
    await begin(guild)
    await guild.run("gm", "encounter set", sheets="players")
    seen = await guild.press("ana", "Join")
    assert "bonus 2 · role Scout" in seen.public and "role Bard" in seen.private and not seen.pinged
    assert (await guild.combatant("Maren"))["max_health"] == 8
    await guild.run("bo", "join")
    assert "bonus: +3" in (await guild.run("ana", "combatant edit", name="Maren", bonus=3)).public
    for options in ({"name": "bo", "bonus": 1}, {"bonus": 1, "health": 8}, {"points": 5}, {"inflicts": "Mired"}):
        assert "Only the GM" in await guild.refused(guild.run("ana", "combatant edit", **{"name": "Maren"} | options))
    await guild.run("gm", "combatant edit", name="Maren", health=3)
    assert "wounded" in await guild.refused(guild.run("ana", "combatant edit", name="Maren", role="Boss"))


async def test_once_the_fight_has_begun_only_a_newcomer_brings_a_sheet_unasked(guild):
    await save(guild, name="Maren", bonus=2)
    await guild.start("Bo", enemies=["Rat"], sheets="players")
    await guild.run("gm", "preroll")
    await guild.press("ana", "Join")
    assert "has begun" in await guild.refused(guild.run("ana", "combatant edit", name="Maren", bonus=9))
    assert (await guild.press("ana", "Use in this fight", await save(guild, bonus=9))).pinged == {"gm"}
    assert await sheet(guild) == {"bonus": "2"}


async def test_a_claimed_character_keeps_the_sheet_that_the_gm_wrote(guild):
    await save(guild, name="Maren", bonus=5, type="fire")
    await save(guild, "bo", name="Tam", bonus=5)
    await guild.start(sheets="players")
    await guild.run("gm", "combatant add", name="Maren", side="players", bonus=1)
    await guild.run("gm", "combatant add", name="Tam", side="players")
    assert "is now played by @ana" in (await guild.press("ana", "Join")).public
    await guild.run("bo", "join", name="tam")
    assert (await sheet(guild), await sheet(guild, "Tam")) == ({"bonus": "1"}, {"bonus": "5"})
    assert (await guild.combatant("Maren"))["type"] == "fire"


async def test_a_d20_sheet_is_kept_whole_and_stays_out_of_a_preroll_fight_until_asked(guild):
    await guild.start("Ana", rules="d20")
    await guild.run("ana", "d20 sheet", name="Ana", ac=5, saves="breath=2", stats="str=3", **{"class": "fighter"})
    assert "bonus 4" in (await save(guild, bonus=4)).text
    await guild.run("gm", "encounter end")
    await guild.start(rules="d20")
    assert "saves breath=2 · ac 5 · bonus 4" in (await guild.press("ana", "Join")).public
    await guild.run("gm", "encounter end")
    await guild.start(sheets="players")
    assert "written for the d20 rules" in (await guild.press("ana", "Join")).private
    assert await sheet(guild, "Ana") == {}
    await guild.press("ana", "Use its numbers")
    assert await sheet(guild, "Ana") == {"bonus": "4", "stats": "str=3"}


async def test_under_d20_a_late_sheet_waits_and_a_preroll_sheet_stays_out(guild):
    await guild.run("admin", "settings", sheets="players")
    await save(guild, name="Maren", stats="str=3")
    await save(guild, "cy", bonus=2)
    await guild.start("Bo", enemies=["Rat"], rules="d20")
    seen = await guild.press("cy", "Join")
    assert "bonus" not in seen.public and "written for the pre-roll rules" in seen.private
    await guild.run("gm", "preroll")
    assert "needs the GM's approval: stats str=3" in (await guild.run("ana", "join")).public
    assert "Accepted the sheet of Maren" in (await guild.press("gm", "Accept sheet")).public


async def marens_turn(guild):
    await save(guild, name="Maren", portrait=LINK)
    await guild.start(enemies=[{"name": "Rat", "attacks": 0}])
    await guild.press("ana", "Join")
    await guild.run("bo", "join")
    await guild.run("gm", "encounter set", enemies="last")
    await guild.run("gm", "preroll", rolls="Maren=2, bo=2")


async def test_an_emote_shows_the_portrait_also_once_it_is_mended(guild):
    await marens_turn(guild)
    emote = (await guild.run("ana", "emote", text="She waits.")).posts[0]
    assert icon(guild, emote) == LINK
    await guild.restart()
    await guild.on_message("ana", "Mend or take down", emote)
    await guild.press("ana", "Edit")
    await guild.submit("ana", "She listens.")
    assert icon(guild, emote) == LINK
    assert icon(guild, (await guild.run("bo", "emote", text="He runs.")).posts[0]) is None
    story = (await guild.run("gm", "encounter story")).panel.files["story.html"]
    assert b"She listens." in story and b"example.org" not in story


async def test_a_planned_emote_shows_it_after_a_restart(guild):
    await marens_turn(guild)
    await save(guild, "bo", portrait=LINK)
    await guild.run("bo", "plan", action="none", emote="He runs.")
    await guild.press("ana", "Done")
    await guild.restart()
    [emote] = (post for post in (await guild.wait(15)).posts if post.author)
    assert icon(guild, emote) == LINK


async def test_an_emote_that_could_not_be_posted_shows_it_after_a_restart(guild):
    await marens_turn(guild)
    guild.fail("POST", "*", 403, 50013)
    await guild.run("ana", "emote", text="She waits.")
    guild.mend()
    [emote] = (post for post in (await guild.restart()).posts if post.author)
    assert icon(guild, emote) == LINK


async def test_a_link_that_discord_rejects_loses_no_emote(guild, monkeypatch):
    await marens_turn(guild)
    guild.tolerated, parameters = logging.WARNING, api._parameters

    def rejecting(client, body, *files):
        if "icon_url" in str(body):
            raise discord.HTTPException(SimpleNamespace(status=400, reason="Bad Request"), {"code": 50035})
        return parameters(client, body, *files)

    monkeypatch.setattr(api, "_parameters", rejecting)
    emote = (await guild.run("ana", "emote", text="She waits.")).posts[0]
    assert (emote.text, icon(guild, emote)) == ("She waits.", None)
    await guild.on_message("ana", "Mend or take down", emote)
    await guild.press("ana", "Edit")
    assert "Edited" in (await guild.submit("ana", "She listens.")).private
    assert "would not show its portrait" in (await shown(guild)).text


async def test_erasing_a_member_takes_their_characters_and_what_a_refused_form_held(guild):
    await marens_turn(guild)
    await guild.press("ana", "Name and portrait", await shown(guild))
    await guild.fill("ana", portrait="maren.png")
    await guild.run("ana", "privacy", erase=True)
    await guild.press("ana", "Erase")
    cast, whose = guild.dispatcher.store.characters, (guild.server.id, guild.member("ana").id)
    assert (await cast.of(*whose), await cast.refused(*whose)) == ([], None)


async def test_a_change_with_no_name_asks_which_of_several(guild):
    for name in ("Yan", "Zed"):
        await guild.run("ana", "character save", name=name)
    assert "Yan" in (said := await guild.refused(guild.run("ana", "character save", bonus=3))) and "Pick one" in said
    assert "Saved characters: 2" in (await guild.run("ana", "privacy")).private


async def test_a_new_type_in_mid_fight_is_for_the_gm(guild):
    await guild.start("Ana", enemies=["Wolf"])
    await guild.run("gm", "preroll")
    await guild.run("ana", "character save", name="Ana", type="silver")
    assert "to use /combatant edit type:silver" in await guild.refused(guild.press("ana", "Use in this fight"))
    await guild.run("ana", "character save", bonus=1)
    assert "has not changed" in (await guild.press("ana", "Use in this fight")).private


async def test_a_newer_sheet_that_waits_shows_what_stays_in_force(guild):
    await save(guild, name="Maren", stats="attack=3")
    await begin(guild)
    assert "stay" not in (await guild.press("ana", "Join")).public
    await guild.press("gm", "Accept sheet")
    await save(guild, stats="none", bonus=3)
    said = (await guild.press("ana", "Use in this fight", await shown(guild))).public
    assert "bonus 3. Unchanged unless listed there: stats attack=3" in said


async def test_a_sheet_stops_waiting_once_it_has_been_typed_in(guild):
    await save(guild, name="Maren", bonus=2)
    await begin(guild)
    [post] = (await guild.press("ana", "Join")).posts
    await guild.run("gm", "combatant edit", name="Maren", bonus=2)
    assert "has been accepted" in await guild.refused(guild.press("gm", "Accept sheet", post))


async def test_a_role_that_a_player_chose_and_the_next_fight_lacks_leaves_its_health_behind(guild):
    await save(guild, name="Maren", role="Warden")
    await begin(guild)
    await guild.run("gm", "encounter set", sheets="players")
    await guild.press("ana", "Join")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="last", rulebook="none")
    assert (await guild.combatant("Maren"))["max_health"] == 4


async def portrait_of_emote(guild, who="ana"):
    await guild.run("gm", "preroll", force=True)
    await guild.run("gm", "next", to=(await guild.export())["combatants"][0]["name"])
    post = next(each for each in (await guild.run(who, "emote", text="A word.")).posts if each.author)
    return guild.env.backend.get_message(post.channel, post.id).embeds[0]["author"].get("icon_url")


async def test_a_character_that_the_gm_renames_keeps_its_portrait_in_the_next_fight_too(guild):
    await save(guild, name="Maren", portrait="https://example.org/m.png")
    await guild.start()
    await guild.press("ana", "Join")
    for old, new in (("Maren", "The Grey"), ("The Grey", "The White")):
        await guild.run("gm", "combatant edit", name=old, rename=new)
    assert await portrait_of_emote(guild) == "https://example.org/m.png"
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter next")
    assert await portrait_of_emote(guild) == "https://example.org/m.png"
    await save(guild, "bo", name="Maren", portrait="https://example.org/other.png")
    await guild.run("gm", "combatant edit", name="The White", player="bo")
    assert await portrait_of_emote(guild, "bo") is None


async def test_a_saved_character_that_its_player_renames_keeps_its_portrait_in_the_fight(guild):
    panel = await save(guild, name="Maren", portrait="https://example.org/m.png")
    await guild.start()
    await guild.press("ana", "Join")
    await guild.press("ana", "Name and portrait", panel)
    await guild.fill("ana", name="Wren")
    assert await portrait_of_emote(guild) == "https://example.org/m.png"


@pytest.mark.parametrize("saved", ["Maren", "Lady Maren Ashdown"])
async def test_a_claim_offers_the_sheet_and_portrait_of_a_saved_character_with_a_like_name(guild, saved):
    await save(guild, name=saved, bonus=2, portrait="https://example.org/m.png")
    await save(guild, name="Mare", bonus=9)
    await guild.start(enemies=[{"name": "Maren Ashdown", "side": "players"}])
    offer = (await guild.run("ana", "join", name="Maren Ashdown")).panel
    assert offer.buttons == [f"Use {saved}'s sheet and portrait"]
    assert "needs the GM's approval: bonus 2" in (await guild.press("ana", "Use", offer)).public
    await guild.press("gm", "Accept sheet")
    assert await sheet(guild, "Maren Ashdown") == {"bonus": "2"}
    assert await portrait_of_emote(guild) == "https://example.org/m.png"
