"""/rulebook, and choosing one for a fight or a server."""

import json

import pytest

from bot.rules.core import limits
from bot.rules.core.visibility import Reader
from bot.text.rulebooks.starters import STARTERS
from bot.views.rulebook_marks import unmarked
from tests.support.screen import fields

MARSH = """\
Name: Marsh
Health: 7
Die: d10
Down: 2 rounds

Attack:
natural 1: take 1 "Stuck | sinking"
1-4: miss
5-9: deal damage + 1
10: deal d4, inflict Soaked

Poultice (only Witch, 2 a fight, 2 targets, adds herbs):
any: heal 2

Wrestle (opposed):
win by 5+: deal 2
win: deal 1

Defence:
1-5: take 1
6+: nothing

Role Witch: health 5, +1 on herbs
Effect Soaked: -1 on rolls, 2 rounds
"""
BROKEN = "Name: Marsh\nAttack:\n1-4: miss\n8+: deel 1"


def tiny(name, damage=1):
    return f"Name: {name}|Attack:|any: deal {damage}"


def filled(seen):
    return fields(seen.form)["text"].get("value")


async def save(guild, text=MARSH, who="gm"):
    return await guild.run(who, "rulebook save", file=("rules.txt", text.encode()))


async def book(guild):
    return (await guild.dispatcher.fights.latest(guild.channel.id)).view(Reader.EVERYONE).book


async def start(guild, **options):
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", **options)
    return await book(guild)


@pytest.mark.parametrize("way", ["file", "text", "form"])
async def test_saving_shows_the_tables_as_they_were_read(guild, way):
    if way == "form":
        assert filled(await guild.run("gm", "rulebook save")) is None
        await guild.restart()
        seen = await guild.submit("gm", MARSH)
    else:
        given = (
            ("marsh.txt", MARSH.replace("\n", "\r\n").encode("utf-16")) if way == "file" else MARSH.replace("\n", " | ")
        )
        seen = await guild.run("gm", "rulebook save", **{way: given})
    tables, advice = seen.messages
    assert not seen.posts
    assert tables.text.splitlines()[1:] == [
        "Guards: none",
        "Health: 7",
        "Die: d10",
        "Damage: 1, for whoever has none of their own",
        "Down: a downed character misses 2 turns, then is up at full health",
        "👹 Enemies roll nothing: their target rolls on Defence.",
        "",
        "⚔️ Attack · one opponent",
        "natural 1: take 1 “Stuck | sinking” · 10%",
        "4 or less: nothing · 30%",
        "5–9: deal damage + 1 · 50%",
        "10+: deal d4, inflict Soaked · 10%",
        "With “deal”, the target loses health. With “take”, whoever rolls loses health.",
        "",
        "💚 Poultice · up to 2 allies · 2 a fight · only Witch · adds herbs",
        "any: heal 2",
        "",
        "⚔️ Wrestle · one opponent · opposed",
        "lose or tie: nothing · 55%",
        "win by 1–4: deal 1 · 30%",
        "win by 5+: deal 2 · 15%",
        "With “deal”, the target loses health.",
        "",
        "🛡️ Defence",
        "5 or less: take 1 · 50%",
        "6+: nothing · 50%",
        "With “take”, the defending character loses health.",
        "",
        "🎭 Roles",
        "Witch: health 5, +1 on herbs",
        "",
        "🌀 Effects",
        "Soaked: −1 on rolls, 2 rounds",
    ]
    assert "/encounter start rulebook:Marsh" in advice.text


async def test_saving_warns_of_a_risk_that_nobody_has_to_run(guild):
    seen = await save(guild, f"{MARSH}\nGamble:\n1-5: take 2\n6+: deal 3")
    assert "Gamble" in seen.messages[-1].text


async def test_anyone_is_shown_it_and_can_save_only_a_copy(guild):
    await save(guild)
    shown = (await guild.run("ana", "rulebook show", name="mar")).panel
    assert shown.files == {"rulebook.txt": MARSH.encode()}
    assert filled(await guild.press("ana", "Edit")) == MARSH
    assert "For a copy" in await guild.refused(guild.submit("ana", MARSH + "# mine"))
    mine = filled(await guild.press("ana", "Edit"))
    assert mine == MARSH + "# mine"
    await guild.submit("ana", mine.replace("Marsh", "Fen"))
    assert (await guild.run("bo", "rulebook list")).private.splitlines() == [
        "Fen: Attack, Poultice and Wrestle · saved by @ana",
        "Marsh: Attack, Poultice and Wrestle · saved by @gm",
    ]
    assert await guild.complete("bo", "rulebook show", "name", "f") == {"Fen": "Fen"}
    await guild.run("gm", "rulebook delete", name="marsh")
    assert "replaced or deleted" in await guild.refused(guild.press("ana", "Edit", shown))


async def test_a_refused_text_is_kept_over_a_restart(guild):
    first = (await save(guild, BROKEN)).panel
    assert "Nothing was saved" in first.text and "line 4" in first.text.lower()
    await save(guild, "Name: Another")
    await guild.restart()
    assert unmarked(filled(await guild.press("gm", "Edit", first))) == BROKEN
    assert "No rulebook is saved" in (await guild.run("gm", "rulebook list")).private


async def test_a_refused_text_too_long_for_a_form_comes_back_as_a_file(guild):
    text = BROKEN + "\n# a remark" * 400
    refusal = (await guild.run("gm", "rulebook save", text=text.replace("\n", "|"))).panel
    assert (refusal.files, refusal.buttons) == ({"your-text.txt": text.encode()}, [])


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (("rules.docx", b"PK\x03\x04" * 50_000), "plain text file"),
        (("rules.txt", b"%PDF-1.7"), "plain text file"),
        (("rules", bytes(range(256)) * 4), "plain text file"),
        (("table.PNG", b"\x89PNG"), "picture"),
        (("rules.txt", b"#" * 70_000), "16,000 characters"),
        (("rules.txt", b""), "Nothing was saved"),
    ],
)
async def test_a_file_that_is_no_rulebook_is_refused_plainly(guild, file, cause):
    assert cause in await guild.refused(guild.run("gm", "rulebook save", file=file))


@pytest.mark.parametrize("key", STARTERS)
async def test_a_starter_opens_filled_in_and_saves_as_it_is(guild, key):
    assert len((await guild.run("gm", "rulebook new")).panel.buttons) == 5
    text = filled(await guild.press("gm", STARTERS[key].title))
    assert text == STARTERS[key].text
    assert "Saved" in (await guild.submit("gm", text)).private


async def test_only_its_saver_or_a_manager_replaces_or_deletes_it(guild):
    await save(guild)
    assert "Only whoever saved Marsh" in await guild.refused(guild.run("zed", "rulebook delete", name="Marsh"))
    assert "Pick from Marsh" in await guild.refused(guild.run("gm", "rulebook delete", name="Mar"))
    replaced = await guild.run("admin", "rulebook save", text=tiny("MÁRSH"))
    assert replaced.messages[-1].files == {"old-rulebook.txt": MARSH.encode()}
    deleted = await guild.run("gm", "rulebook delete", name="marsh")
    assert deleted.panel.files == {"rulebook.txt": tiny("MÁRSH").replace("|", "\n").encode()}
    assert "/rulebook new" in await guild.refused(guild.run("gm", "rulebook show", name="Marsh"))


async def test_saving_is_for_those_who_may_start_a_fight(guild):
    await guild.run("ana", "rulebook save")
    await guild.run("admin", "settings", gm_role=guild.server.create_role("Tellers"))
    for action in (guild.submit("ana", MARSH), save(guild, who="ana"), guild.run("ana", "rulebook new")):
        assert "GM role" in await guild.refused(action)
    assert filled(await guild.press("ana", "Edit")) == MARSH


async def test_a_server_keeps_only_so_many_and_none_is_no_name(guild):
    assert "none" in (await guild.refused(guild.run("gm", "rulebook save", text=tiny("None")))).lower()
    for number in range(limits.RULEBOOKS):
        await guild.run("admin" if number > 3 else "gm", "rulebook save", text=tiny(f"Book {number}"))
    assert "up to 25" in await guild.refused(guild.run("gm", "rulebook save", text=tiny("One more")))
    assert "Saved" in (await guild.run("gm", "rulebook save", text=tiny("Book 3", 2))).private


async def test_only_a_manager_takes_more_than_ten_places(guild):
    for number in range(10):
        await guild.run("gm", "rulebook save", text=tiny(f"Book {number}"))
    assert "up to 10" in await guild.refused(guild.run("gm", "rulebook save", text=tiny("One more")))
    assert filled(await guild.press("gm", "Edit")).startswith("Name: One more")
    assert "Saved" in (await guild.run("ana", "rulebook save", text=tiny("Hers"))).private
    await guild.run("gm", "rulebook delete", name="Book 0")
    assert "Saved" in (await guild.run("gm", "rulebook save", text=tiny("One more"))).private


async def test_a_member_who_has_more_than_their_share_keeps_and_replaces_them(guild, monkeypatch):
    for number in range(3):
        await guild.run("gm", "rulebook save", text=tiny(f"Book {number}"))
    monkeypatch.setattr("bot.service.rulebooks.MOST_OWN_RULEBOOKS", 2)
    assert "Saved" in (await guild.run("gm", "rulebook save", text=tiny("Book 2", 2))).private
    assert len((await guild.run("gm", "rulebook list")).private.splitlines()) == 3


async def test_a_fight_keeps_the_text_that_it_began_with(guild):
    await save(guild)
    assert "pre-roll rules · Marsh" in (await guild.run("gm", "encounter start", rulebook="mar")).public
    began = await book(guild)
    await guild.run("gm", "combatant add", name="Toad")
    assert "keeps the old version" in (await guild.run("gm", "rulebook save", text=tiny("Marsh"))).private
    assert "keeps its rules" in (await guild.run("gm", "rulebook delete", name="Marsh")).private
    await guild.restart()
    await guild.run("gm", "undo")
    assert await book(guild) == began and began.die == "1d10"
    assert "5–9: deal damage + 1" in (await guild.run("ana", "help", topic="rules")).private
    await guild.run("gm", "combatant add", name="Ana", player="ana")
    await guild.run("gm", "combatant add", name="Toad")
    await guild.run("gm", "preroll", rolls="Ana=5")
    await guild.run("gm", "next")
    await guild.run("ana", "attack", target="Toad")
    await start(guild)
    await guild.restart()
    earlier = json.loads((await guild.run("gm", "encounter export", previous=True)).panel.files["encounter.json"])
    assert (earlier["rulebook"], earlier["combatants"][1]["health"]) == ("Marsh", 5)


async def test_a_servers_default_follows_its_text_and_leaves_d20_alone(guild):
    await save(guild)
    await guild.refused(guild.run("admin", "settings", rulebook="Moor", health=9))
    await guild.refused(guild.run("admin", "settings", rulebook="Marsh", health=0))
    assert {"rulebook: none", "health: 4"} <= {
        line.partition(" ·")[0] for line in (await guild.run("admin", "settings")).private.splitlines()
    }
    assert "It sets health 7" in (await guild.run("admin", "settings", rulebook="marsh")).private
    assert "health: 7" in (await guild.run("ana", "help", topic="rules")).private
    assert (await start(guild)).name == "Marsh"
    assert (await start(guild, rules="d20")).name == ""
    label, _ = await guild.complete("gm", "encounter start", "rulebook")
    assert (await start(guild, rulebook=label)).name == ""
    await guild.run("gm", "rulebook save", text=tiny("Marsh"))
    assert len((await start(guild)).tables) == 1
    assert "Terath's rules again" in (await guild.run("gm", "rulebook delete", name="Marsh")).private
    await save(guild)
    assert (await start(guild)).name == ""
    await guild.run("gm", "encounter end")
    assert "pre-roll" in await guild.refused(guild.run("gm", "encounter start", rules="d20", rulebook="Marsh"))


async def test_nothing_in_a_rulebook_pings_links_or_formats(guild):
    note = "@everyone [a](https://x.org) ||b|| <#1>"
    seen = await save(guild, f'Name: @here x.org\nAttack:\nany: deal 1 "{note}"')
    await start(guild, rulebook="@here")
    for message in (seen.messages[0], (await guild.run("gm", "help", topic="rules")).panel):
        assert note in message.text
        assert not any(raw in message.markdown for raw in ("@everyone", "@here", "x.org", "||", "<#1>"))


async def test_a_full_sized_rulebook_is_shown_whole_a_page_at_a_time(guild):
    rows = "".join(f"{n}:deal {n % 9}\n" for n in range(1, limits.ROWS + 1))
    names = ["Attack", *(f"Art {n}" for n in range(1, limits.TABLES))]
    page = (await save(guild, "Name: Tome\nDie: d50\n" + "".join(f"{name}:\n{rows}" for name in names))).messages[0]
    pages = [page.text]
    while any(label.endswith("▶") for label in page.buttons):
        page = (await guild.press("gm", "Page", page)).panel
        pages.append(page.text)
    assert "Edit" not in page.buttons
    assert "".join(pages).count("· 2%") == limits.TABLES * limits.ROWS
    await start(guild, rulebook="Tome")
    assert "topic:tables" in (await guild.run("gm", "help", topic="rules")).panel.text
    assert (await guild.run("gm", "help", topic="tables")).private.count(": deal") == limits.TABLES * limits.ROWS


async def every_page(guild):
    topics = [topic for topic in await guild.complete("ana", "help", "topic") if not topic.startswith("d20")]
    pages = [await guild.run("ana", "help"), *[await guild.run("ana", "help", topic=topic) for topic in topics]]
    return "\n".join(page.private for page in pages)


async def test_help_tells_none_of_teraths_rules_that_do_not_apply(guild):
    await save(guild)
    await start(guild, rulebook="Marsh")
    told = await every_page(guild)
    assert all(own in told for own in ("Witch: health 5", "Soaked: −1", "misses 2 turns", "/rulebook new"))
    assert [
        his for his in ("Point", "point", "ward", "React", "hit:", "heal_min", "crit", "or more") if his in told
    ] == []


async def test_help_keeps_what_a_rulebook_keeps_of_teraths(guild):
    await save(guild, "Name: Plus\nBased on: Terath\nHeal:\nany: heal 3")
    await start(guild, rulebook="Plus")
    told = await every_page(guild)
    assert all(each in told for each in ("10 or more hits", "Defense Point", "React", "any: heal 3"))
    assert "heals 1" not in told


async def test_forms_with_different_contents_have_different_ids(guild):
    starters = (await guild.run("gm", "rulebook new")).panel
    forms = [(await guild.press("gm", label, starters)).form for label in starters.buttons]
    forms.append((await guild.run("gm", "rulebook save")).form)
    assert len({form["custom_id"] for form in forms}) == len(forms) > 2
