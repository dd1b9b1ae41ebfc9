import json
import re
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from bot.storage.emotes import Rewrite
from bot.views import story as view
from tests.support.guild import simulated

RELEASED = Path(__file__).parents[1] / "released"
WOLF = {"name": "Wolf", "health": 9}


async def story(guild, who="gm"):
    seen = await guild.run(who, "encounter story")
    assert not seen.posts and set(seen.panel.files) == {"story.md", "story.html"}
    return seen.panel.files["story.md"].decode(), seen.panel.files["story.html"].decode()


async def rounds(guild):
    """The Markdown's paragraphs, from the first chapter to the recap."""
    text, _ = await story(guild)
    return re.split(r"\n+(?:## Recap|\*The fight is still going)", text[text.index("## ") :])[0].split("\n\n")


async def duel(guild, **settings):
    await guild.start("Ana", "Bo", enemies=[WOLF], **settings)
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=12, Wolf=14>Ana")


async def test_emotes_come_in_order_each_over_its_result_and_then_the_recap(guild):
    await duel(guild)
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="Bo swings.")
    await guild.run("gm", "emote", text="It leaps.")
    await guild.run("ana", "attack", target="Wolf")
    await guild.run("ana", "emote", text="Ana *lunges*.")
    assert not any("swings" in file or "still going" not in file for file in await story(guild, "bo"))
    await guild.wait(11)
    await guild.run("gm", "encounter end")
    assert await rounds(guild) == [
        "## Round 1",
        *("**The GM** · written by gm", "It leaps.", "> Wolf hits Ana for 1."),
        *("**Ana** · written by ana", "Ana *lunges*.", "> Ana hits Wolf for 1."),
        *("**Bo** · written by bo", "Bo swings.", "> Bo hits Wolf for 1."),
    ]
    for file in await story(guild):
        assert "0 of 1 enemies defeated" in file and "♥♥♥♡ · dealt 1 · took 1" in file
        assert not re.search(r"still going|/undo|set by the GM|\d{15}", file)


async def test_it_has_the_mended_text_and_nothing_undone_or_taken_down(guild):
    await duel(guild)
    await guild.run("gm", "emote", text="It laeps.")
    await guild.run("ana", "attack", target="Wolf")
    await guild.run("ana", "emote", text="Rude.")
    await guild.run("bo", "attack", target="Wolf")
    await guild.run("bo", "emote", text="Regretted.")
    await guild.run("gm", "undo")
    await guild.run("gm", "undo")
    store = guild.dispatcher.store
    first, second, _ = await store.emotes.emotes((await store.latest(guild.channel.id))[0].id)
    await store.emotes.rewrite(Rewrite(reworded=replace(first, text="It leaps.")))
    await store.emotes.rewrite(Rewrite(reworded=replace(second, text="")))
    assert (await rounds(guild))[2:] == ["It leaps.", "> Wolf hits Ana for 1.", "> Ana hits Wolf for 1."]


async def test_a_late_guard_changes_the_blow_where_it_was_told(guild):
    await guild.start("Ana", "Bo", enemies=[WOLF], health=1)
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=12, Wolf=14>Ana")
    assert await rounds(guild) == ["## Round 1", "> Wolf hits Ana for 1. Ana is down."]
    await guild.run("bo", "ward", target="Ana", how="point")
    assert await rounds(guild) == ["## Round 1", "> Wolf misses Ana (warded by Bo). Bo wards Ana against Wolf."]


async def test_an_amended_deed_is_told_as_amended(guild):
    await guild.start("Ana", enemies=[{"name": "Rat", "health": 1, "attacks": 0}, WOLF | {"attacks": 0}])
    await guild.run("gm", "preroll", rolls="Ana=15")
    await guild.run("ana", "attack", target="Rat")
    await guild.run("gm", "amend", as_="Ana", target="Wolf")
    assert await rounds(guild) == ["## Round 1", "> Ana hits Wolf for 1."]


async def test_house_keeping_is_left_out(guild):
    await duel(guild, remind=1)
    await guild.run("gm", "encounter assistant", user="cy")
    await guild.run("gm", "encounter set", beat=5)
    await guild.run("ana", "roll", dice="d6")
    await guild.wait(61)
    await guild.press("gm", "Done")
    await guild.press("ana", "Done")
    assert await rounds(guild) == ["## Round 1", "> Wolf hits Ana for 1."]


async def test_the_hidden_are_named_only_from_their_appearance_for_the_gm_too(guild):
    await duel(guild)
    await guild.run("gm", "combatant add", name="Assassin", hidden=True)
    guild.dice(15)
    await guild.run("gm", "attack", target="Bo", as_="Assassin")
    assert not any("Assassin" in file for file in await story(guild))
    await guild.run("gm", "combatant edit", name="Assassin", hidden=False)
    assert (await rounds(guild))[1] == "> Wolf hits Ana for 1. Something unseen hits Bo for 1. Assassin appears!"


async def test_numbers_that_are_secret_now_are_secret_throughout(guild):
    await duel(guild)
    await guild.press("gm", "Done")
    assert (await guild.run("ana", "attack", target="Wolf")).posts
    await guild.run("gm", "encounter set", enemy_health="words")
    await guild.run("gm", "encounter end")
    for file in await story(guild):
        assert "Ana hits Wolf." in file and "8/9" not in file


async def test_it_is_for_those_who_took_part(guild):
    assert "no fight" in await guild.refused(guild.run("gm", "encounter story"))
    await duel(guild)
    await guild.run("gm", "combatant edit", name="Bo", player="cy")
    await guild.run("di", "roll", dice="d6")
    for who in ("di", "admin"):
        assert "those who took part" in await guild.refused(guild.run(who, "encounter story"))
    assert await story(guild, "bo") == await story(guild, "cy") == await story(guild, "ana")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("*a* **b**\nc\n\nd", "<p><em>a</em> <strong>b</strong><br>c</p><p>d</p>"),
        ("*a\n\nb*", "<p><em>a</em></p><p><em>b</em></p>"),
        (r"\*a\* \o/ &amp;", r"<p>*a* \o/ &amp;amp;</p>"),
        ("<script>x</script> <@1>", "<p>&lt;script&gt;x&lt;/script&gt; &lt;@1&gt;</p>"),
        ("![a](https://x.org) `b` ~c~ www.x.org", "<p>![a](https://x.org) `b` ~c~ www.x.org</p>"),
        ("~~a *b*~~ \\~~c~~", "<p><s>a <em>b</em></s> ~~c~~</p>"),
        ("# a\n- b\n1. c\n> d\n===\n\n    e", "<p># a<br>- b<br>1. c<br>&gt; d<br>===</p><p>e</p>"),
    ],
)
async def test_an_emote_keeps_its_emphasis_and_breaks_and_nothing_else(guild, typed, shown):
    await guild.run("gm", "encounter start", title="<b>*T*")
    await guild.run("gm", "emote", text=typed)
    text, page = await story(guild)
    forum = MarkdownIt("gfm-like", {"xhtmlOut": False}).render(text)
    for html in (page, forum):
        assert shown in html.replace("\n", "").replace(' dir="auto"', "")
        assert "&lt;b&gt;*T*</h1>" in html and "\u200b" not in html


async def test_a_d20_fight_tells_a_dodged_blow_once(guild):
    await guild.start("Ana", enemies=[{"name": "Ogre", "health": 30}], rules="d20")
    await guild.run("gm", "preroll", rolls="players=2, enemies=15")
    guild.dice(12, 3)
    await guild.run("gm", "attack", target="Ana", as_="Ogre")
    assert (await rounds(guild))[1] == "> The enemies go first. Ogre hits Ana for 3."
    guild.dice(19)
    await guild.run("ana", "d20 react", how="dodge")
    assert (await rounds(guild))[1] == "> The enemies go first. Ogre attacks, and Ana dodges."
    await guild.run("gm", "d20 condition", target="Ogre", name="prone")
    assert (await rounds(guild))[1].endswith("dodges. Ogre is prone.")


async def test_fights_stored_by_the_first_release(tmp_path):
    shutil.copyfile(RELEASED / "format1-buttons.db", tmp_path / "fight.db")
    ids = json.loads((RELEASED / "format1-buttons.json").read_text(encoding="utf-8"))["ids"]
    async with simulated(tmp_path, ids=ids) as guild:
        await guild.wait(3600)
        assert (await rounds(guild))[1] == (
            "> Lord hits Ana for 1. Lord misses Cy. Lord hits Bo for 1. Bo wards Cy. "
            "Ana hits Rat 2 for 1. Rat 2 is defeated. Ana heals Bo."
        )
        guild.channel = guild.add_channel("crypt")
        assert (await rounds(guild))[1] == "> Ogre hits Bo for 4. Ogre: poisoned. Ana hits Ogre for 3."


async def test_it_is_made_on_a_thread_and_stops_early_if_too_large(guild, monkeypatch):
    await guild.start("Ana")
    for number in range(6):
        await guild.run("gm", "emote", text=f"Part {number}. " + "word " * 700)
    threads, outline = [], view.outline
    monkeypatch.setattr(view, "outline", lambda found: threads.append(threading.current_thread()) or outline(found))
    monkeypatch.setattr(view, "LARGEST_FILE", 15_000)
    for file in await story(guild):
        assert len(file.encode()) <= 15_000 and "Part 0." in file and "Part 5." not in file and "Cut short" in file
    assert threads != [threading.main_thread()]


async def test_a_deed_stays_with_its_characters_emote_whatever_comes_between(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Wolf", "attacks": 0}], order="free")
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=4")
    await guild.run("ana", "attack", target="Wolf")
    await guild.run("bo", "emote", text="Bo waits.")
    await guild.run("ana", "emote", text="Ana lunges.")
    story = (await guild.run("ana", "encounter story")).panel.files["story.md"].decode()
    assert story.index("Bo waits") < story.index("Ana lunges") < story.index("Ana hits Wolf")


async def test_a_late_defend_is_told_once_under_its_makers_emote(guild):
    await duel(guild, order="free")
    await guild.press("gm", "Done")
    await guild.run("ana", "emote", text="Ana flinches.")
    await guild.run("gm", "amend", attack=1, roll=19)
    await guild.run("bo", "defend", target="Ana", how="action")
    await guild.run("bo", "emote", text="Bo leaps.")
    assert (await rounds(guild))[1:] == [
        *("**Ana** · written by ana", "Ana flinches."),
        *("**Bo** · written by bo", "Bo leaps.", "> Bo steps in for Ana, and is hit for 1 by Wolf."),
    ]


async def test_falls_and_a_fallen_party_follow_the_final_result(guild):
    await guild.start("Ana", enemies=[WOLF], health=1)
    await guild.run("gm", "preroll", rolls="Ana=15, Wolf=4>Ana")
    await guild.press("gm", "Done")
    await guild.run("ana", "emote", text="Ana ducks.")
    await guild.run("gm", "amend", attack=1, roll=15)
    assert (await rounds(guild))[1] == "> Wolf hits Ana for 1. Ana is down. The whole party is down."
    await guild.run("gm", "amend", attack=1, roll=5)
    assert (await rounds(guild))[1:] == ["> Wolf misses Ana.", "**Ana** · written by ana", "Ana ducks."]


async def test_a_cancelled_action_or_goal_attempt_is_left_out(guild):
    await duel(guild, order="free")
    await guild.run("gm", "goal add", name="Gate", needs=1, dc=2)
    await guild.press("gm", "Done")
    await guild.run("ana", "act", description="Climbs")
    await guild.run("bo", "use", action="Gate")
    assert (await rounds(guild))[1].count("Gate") == 3
    await guild.run("gm", "amend", as_="Ana", cancel=True)
    await guild.run("gm", "amend", as_="Bo", cancel=True)
    await guild.run("ana", "act", description="Hides")
    assert (await rounds(guild))[1] == "> Wolf hits Ana for 1. A goal: Gate. Ana: Hides (rolled 15)."


async def test_someone_whom_a_cue_raises_at_once_is_never_called_defeated(guild):
    await guild.start("Ana", enemies=[{"name": "Lich", "health": 1, "attacks": 0}])
    await guild.run("gm", "cue add", when="Lich falls", then="say It rises!; Lich regains 1")
    await guild.run("gm", "preroll", rolls="Ana=15")
    await guild.run("ana", "attack", target="Lich")
    assert (await rounds(guild))[1] == "> Ana hits Lich for 1. It rises! Lich regains 1."


async def test_a_dodged_hit_leaves_no_fall(guild):
    await guild.start("Ana", enemies=[{"name": "Ogre", "health": 30}], rules="d20")
    await guild.run("gm", "combatant edit", name="Ana", health=2)
    await guild.run("gm", "preroll", rolls="players=2, enemies=15")
    guild.dice(12, 3)
    await guild.run("gm", "attack", target="Ana", as_="Ogre")
    assert (await rounds(guild))[1].endswith("Ana is down. The whole party is down.")
    guild.dice(19)
    await guild.run("ana", "d20 react", how="dodge")
    assert (await rounds(guild))[1] == "> The enemies go first. Ogre attacks, and Ana dodges."


async def test_the_fall_of_someone_who_is_then_removed_is_told(guild):
    await guild.start("Ana", enemies=[{"name": "Rat", "health": 1, "attacks": 0}])
    await guild.run("gm", "preroll", rolls="Ana=15")
    await guild.run("ana", "attack", target="Rat")
    await guild.run("gm", "combatant remove", name="Rat")
    assert (await rounds(guild))[1] == "> Ana hits Rat for 1. Rat is defeated. No enemy is left standing."


async def test_the_gms_healing_is_told_as_it_turned_out(guild):
    await guild.start("Ana", enemies=[WOLF | {"attacks": 2}])
    await guild.run("gm", "preroll", rolls="Ana=15, Wolf=15>Ana, Wolf=15>Ana")
    await guild.run("gm", "restore", target="Ana", amount="2")
    await guild.run("gm", "amend", attack=1, roll=5)
    assert (await rounds(guild))[1] == "> Wolf misses Ana. Wolf hits Ana for 1. Ana regains 1."
