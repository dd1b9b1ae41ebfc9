"""A combatant's own abilities: writing, approving, keeping and using them."""

import pytest

from bot.forecast.trial import WinChance, sample
from bot.rules.core import limits
from tests.support.sample_rulebook import begin
from tests.support.screen import fields

STEP = "Shadowstep (1 a fight):|1-9: miss|10+: deal 3, inflict Dazed|Effect Dazed: -1 on rolls, 2 rounds"
STORED = STEP.replace("|", "\n")
AS_READ = "Shadowstep · one opponent · 1 a fight\n9 or less: nothing\n10+: deal 3, inflict Dazed\n🌀 Effect Dazed"
BOLT = "Bolt (costs 2 Mana):|any: deal 2"
MAGES = "Name: Mages\nPool Mana: 5\nAttack:\nany: deal 1"
OGRE = {"name": "Ogre", "health": 20, "attacks": 0}


def longest(seed):
    """Abilities of nearly the greatest length, which are much longer still as they are displayed."""
    rows = "|".join(f'{face}:miss "{"_" * 7}"' for face in range(1, 19))
    text = "|".join(f"{name} {seed}:|{rows}|19+:deal 1" for name in ("Aa", "Bb", "Cc"))
    assert 950 < len(text) <= limits.ABILITY_TEXT
    return text


async def stored(guild, name):
    return (await guild.combatant(name))["sheet"].get("abilities")


async def health(guild, name):
    return (await guild.combatant(name))["health"]


async def fight(guild, abilities=STEP, **settings):
    await guild.start("Ana", "Bo", enemies=[OGRE], **settings)
    await guild.run("gm", "combatant edit", name="Ana", abilities=abilities)
    return await guild.run("gm", "preroll", rolls="Ana=15, Bo=15")


# Writing and approving


async def test_saved_abilities_wait_for_the_gm_and_are_shown_as_read(guild):
    assert AS_READ in (await guild.run("ana", "character save", name="Wren", bonus=1, abilities=STEP)).private
    await guild.start()
    joined = await guild.press("ana", "Join")
    assert AS_READ in joined.public and joined.pinged == {"gm"} and await stored(guild, "Wren") is None
    await guild.restart()
    await guild.press("gm", "Accept sheet")
    assert await stored(guild, "Wren") == STORED
    assert (
        "Shadowstep · one opponent · 1 a fight (9 or less: nothing; 10+: deal 3"
        in (await guild.run("ana", "status")).private
    )
    await guild.run("gm", "undo")
    assert await stored(guild, "Wren") is None


async def test_a_change_at_the_end_of_a_long_text_is_proposed(guild):
    await guild.run("ana", "character save", name="Wren", abilities=longest("a"), bonus=1, stats="attack=2")
    await guild.start()
    await guild.press("ana", "Join")
    await guild.press("gm", "Accept sheet")
    await guild.run("ana", "character save", abilities=longest("a")[:-1] + "7")
    assert "19+: deal 7" in (await guild.press("ana", "Use in this fight")).public
    assert (await stored(guild, "Wren")).endswith("deal 1")


async def test_sheets_too_long_for_the_channel_are_accepted_from_a_file(guild):
    await guild.start()
    for place in range(40):
        await guild.run("gm", "combatant add", name=f"P{place}", side="players", abilities=longest(place))
    await guild.run("gm", "party save", name="Crowd")
    await guild.run("gm", "encounter end")
    started = await guild.run("admin", "encounter start", party="Crowd")
    assert "in this file" in started.public
    await guild.run("admin", "combatant add", **OGRE)
    rolled = await guild.run("admin", "preroll")
    assert not any(label.startswith("Accept") for post in rolled.posts for label in post.buttons)
    listing = (await guild.press("admin", "Read the sheets")).panel
    assert listing.files["sheets.txt"].count(b"19+: deal 1") == 120
    await guild.press("admin", "Accept 40 sheets")
    assert sum("abilities" in each["sheet"] for each in (await guild.export("admin"))["combatants"]) == 40


async def test_players_write_their_own_only_with_sheets_players_and_before_round_1(guild):
    await guild.start("Ana", "Bo", enemies=[OGRE])
    assert "GM" in await guild.refused(guild.run("ana", "combatant edit", name="Ana", abilities=STEP))
    await guild.run("gm", "encounter set", sheets="players")
    assert "10+: deal 3" in (await guild.run("ana", "combatant edit", name="Ana", abilities=STEP)).public
    await guild.refused(guild.run("ana", "combatant edit", name="Bo", abilities=STEP))
    await guild.run("cy", "character save", name="Cy", abilities=STEP)
    assert "10+: deal 3" in (await guild.run("cy", "join")).public and await stored(guild, "Cy") == STORED
    await guild.run("gm", "preroll")
    await guild.refused(guild.run("ana", "combatant edit", name="Ana", abilities="none"))
    await guild.run("gm", "combatant edit", name="Ana", abilities="None")
    assert await stored(guild, "Ana") is None


async def test_the_sheet_form_has_a_box_and_keeps_a_mistake(guild):
    await guild.run("ana", "character save", name="Wren")
    await guild.press("ana", "Pre-roll sheet")
    wrong = STORED.replace("deal 3", "dael 3")
    assert "line 3" in (await guild.fill("ana", abilities=wrong)).private.lower()
    assert fields((await guild.press("ana", "Try again")).form)["abilities"]["value"] == wrong
    assert AS_READ in (await guild.fill("ana", abilities=STORED)).private
    assert fields((await guild.press("ana", "Pre-roll sheet")).form)["abilities"]["value"] == STORED
    assert "No sheet yet" in (await guild.fill("ana", abilities="")).private


async def test_a_mistake_in_the_option_of_a_new_character_opens_in_a_form(guild):
    await guild.run("ana", "character save", name="Wren", abilities="Step:|any: dael 3")
    boxes = fields((await guild.press("ana", "Edit")).form)
    assert (boxes["name"]["value"], boxes["abilities"]["value"]) == ("Wren", "Step:\nany: dael 3")
    panel = (await guild.fill("ana", abilities=STORED)).panel
    assert panel.author == "Wren" and AS_READ in panel.text
    await guild.run("ana", "character delete", name="Wren")
    assert guild.messages("ana")[-1].files["abilities.txt"].decode() == STORED


async def test_the_gm_writes_abilities_by_taps_and_keeps_a_mistake(guild):
    await guild.start(enemies=[{"name": "Rat", "count": 2}])
    assert "Abilities" not in (await guild.run("gm", "status")).panel.buttons
    await guild.refused(guild.run("gm", "combatant edit", name="Rat 1"))
    await guild.press("gm", "Abilities")
    await guild.pick("gm", "Abilities of", "Rat 1")
    await guild.press("gm", "Write abilities")
    assert not (await guild.fill("gm", name="Rat", abilities="Bite:\nany: dael 1")).posts
    await guild.restart()
    assert fields((await guild.press("gm", "Edit")).form)["abilities"]["value"] == "Bite:\nany: dael 1"
    await guild.fill("gm", abilities=STORED)
    assert [await stored(guild, name) for name in ("Rat 1", "Rat 2")] == [STORED] * 2
    await guild.press("gm", "Abilities", (await guild.run("gm", "status")).panel)
    assert AS_READ in (await guild.pick("gm", "Abilities of", "Rat 2")).private


async def test_a_mistake_in_the_option_of_combatant_add_keeps_its_text(guild):
    await guild.start()
    assert not (await guild.run("gm", "combatant add", name="Imp", abilities=BOLT)).posts
    await guild.run("gm", "combatant add", name="Imp")
    assert fields((await guild.press("gm", "Edit")).form)["abilities"]["value"] == BOLT.replace("|", "\n")
    await guild.fill("gm", abilities=STORED)
    assert await stored(guild, "Imp") == STORED


@pytest.mark.parametrize(
    ("text", "reason"),
    [("|".join(f"T{n}:|any: deal 1" for n in "abcd"), "up to 3"), (f"{STEP}|#{'x' * 5000}", "up to 1,000")],
)
async def test_limits_of_one_sheet(guild, text, reason):
    assert reason in (await guild.run("ana", "character save", name="Wren", abilities=text)).private
    assert "Save a character" in (await guild.run("ana", "character show")).private


async def test_abilities_count_towards_a_fights_text(guild):
    await guild.start()
    adding = guild.run("gm", "combatant add", name="Rat", count=500, abilities=longest("a"))
    assert "too much text for one fight" in await guild.refused(adding)
    assert (await guild.run("gm", "combatant add", name="Rat", count=500, attacks=0, abilities=STEP)).posts


async def test_a_roster_is_refused_at_the_line_that_passes_the_limit(guild):
    await guild.start()
    cell = longest("a").replace('"', '""')
    rows = "".join(f'Rat {number},"{cell}"\n' for number in range(1, 101))
    importing = guild.run("gm", "combatant import", file=("a.csv", f"Name,Abilities\n{rows}".encode()))
    assert "Line 62: That is too much text for one fight" in await guild.refused(importing)


async def test_abilities_never_ping_link_or_format(guild):
    text = f'@everyone:|any: deal 1 "<@{guild.member("bo").id}> [a](https://x.org) ||b|| `c`"'
    await guild.run("ana", "character save", name="Wren", abilities=text)
    await guild.start(enemies=[OGRE])
    await guild.press("ana", "Join")
    await guild.press("gm", "Accept sheet")
    await guild.run("gm", "preroll")
    assert (
        "someone [a](https://x.org) ||b||" in (await guild.run("ana", "use", action="@everyone", target="Ogre")).public
    )
    assert not any(mark in each.markdown for each in guild.log for mark in ("@everyone", "https://", "||", " `c"))
    assert not any("bo" in each.pings for each in guild.log)


# Fitting a fight


@pytest.mark.parametrize(
    ("text", "reason"), [(BOLT, "No pool is called “Mana”"), ("Jab:|1-3: miss|4-6: deal 1", "no row is for 7 to 20")]
)
async def test_a_character_joins_without_abilities_that_do_not_fit(guild, text, reason):
    await guild.run("ana", "character save", name="Wren", bonus=1, abilities=text)
    await guild.start()
    joined = await guild.press("ana", "Join")
    assert "The abilities of Wren were left out" in joined.public and reason in joined.public
    await guild.press("gm", "Accept sheet")
    assert (await guild.combatant("Wren"))["sheet"] == {"bonus": "1"}
    await guild.run("ana", "character save")
    assert reason in await guild.refused(guild.press("ana", "Use in this fight"))


async def test_a_party_says_why_abilities_were_left_out(guild):
    await begin(guild, MAGES)
    await guild.run("gm", "combatant add", name="Ana", player="ana", abilities=BOLT)
    await guild.run("gm", "combatant add", name="Lich", abilities=BOLT.replace("Bolt", "Doom"))
    await guild.run("gm", "party save", name="Crypt")
    await guild.run("gm", "encounter end")
    started = await guild.run("gm", "encounter start", party="Crypt", rulebook="none")
    assert "abilities of Ana" in started.public and "abilities of Lich" not in started.public
    assert "abilities of Lich" in started.private and "No pool is called" in started.private
    assert await stored(guild, "Ana") is await stored(guild, "Lich") is None


async def test_d20_has_no_abilities(guild):
    await guild.start(rules="d20")
    assert "d20 rules have no abilities" in await guild.refused(
        guild.run("gm", "combatant add", name="X", abilities=STEP)
    )
    assert "d20 rules have no" in await guild.refused(guild.run("ana", "character save", rules="d20", abilities=STEP))
    assert "Pre-roll sheet" in (await guild.run("ana", "character save", name="Wren", abilities=STEP)).private
    joined = await guild.press("ana", "Join")
    assert "Wren joins" in joined.public and "written for the pre-roll rules" in joined.private


async def test_an_ability_and_a_goal_cannot_share_a_name(guild):
    await fight(guild)
    assert "already" in await guild.refused(guild.run("gm", "goal add", name="shadowstep", needs=2))
    await guild.run("gm", "goal add", name="Ritual", needs=2)
    ritual = "Ritual:|any: deal 1"
    assert "goal called Ritual" in await guild.refused(guild.run("gm", "combatant edit", name="Bo", abilities=ritual))
    await guild.run("cy", "character save", name="Cy", abilities=ritual)
    assert "goal called Ritual" in (await guild.run("cy", "join")).public
    await guild.run("ana", "use", action="shadow", target="Ogre")
    assert await health(guild, "Ogre") == 17


async def test_a_sheets_warnings_count_its_abilities(guild):
    await begin(guild, MAGES)
    added = await guild.run(
        "gm", "combatant add", name="X", damage="3", stats="attach=1", abilities="Attach:|any: deal damage"
    )
    assert added.posts and "⚠️" not in added.private


# Keeping


@pytest.mark.parametrize(("label", "left"), [("Rested", True), ("As they are", False)])
async def test_the_next_fight_keeps_abilities_and_perhaps_spent_uses(guild, label, left):
    await fight(guild)
    await guild.run("ana", "use", action="Shadowstep", target="Ogre")
    await guild.run("gm", "encounter end")
    await guild.press("gm", "Next fight")
    await guild.press("gm", label)
    await guild.run("gm", "combatant add", **OGRE)
    await guild.run("gm", "preroll", rolls="Ana=15")
    await guild.run("ana", "use", action="Shadowstep", target="Ogre")
    assert (await stored(guild, "Ana"), await health(guild, "Ogre")) == (STORED, 17 if left else 20)


async def test_a_party_goes_through_its_csv_file(guild):
    text = '- Hidden blade (1 a fight):|any: deal 1 "=a; -b, c|d"'
    await guild.start(enemies=[{"name": "Imp", "abilities": text}, {"name": "Hag", "abilities": longest("a")}])
    before = [await stored(guild, name) for name in ("Imp", "Hag")]
    await guild.run("gm", "party save", name="Two")
    [(name, data)] = (await guild.run("gm", "party export", name="Two")).panel.files.items()
    await guild.run("gm", "combatant remove", name="Imp, Hag")
    await guild.run("gm", "combatant import", file=(name, data))
    assert [await stored(guild, name) for name in ("Imp", "Hag")] == before


async def test_a_roster_column_holds_tables_or_stats_and_survives_a_draft(guild):
    await guild.start()
    await guild.run("gm", "combatant import", file=("a.csv", f'Name,Abilities\n2d4 Imps,"{STORED}"\n'.encode()))
    await guild.press("gm", "Edit")
    await guild.fill("gm")
    assert await stored(guild, "Imps") == STORED
    await guild.run("gm", "combatant import", file=("a.csv", b"Name,Abilities\nHag,attack=2\n"))
    await guild.press("gm", "Apply columns")
    assert (await guild.combatant("Hag"))["sheet"] == {"stats": "attack=2"}
    refused = await guild.run("gm", "combatant import", file=("a.csv", b"Name,Abilities\nRat,Bite:|any: dael 1\n"))
    assert "Line 2" in refused.private and not refused.posts


async def test_a_members_download_has_them_and_erasure_leaves_them_usable(guild):
    bo = guild.member("bo").id
    await guild.run("bo", "character save", name="Vex", abilities='Hex (costs 1 Mana):|any: deal 1 "xyzzy"')
    await guild.start("Ana", enemies=[OGRE])
    await guild.run("bo", "join")
    await guild.run("gm", "combatant edit", name="Ana", abilities=f"<@{bo}>:|any: inflict {bo}|Effect {bo}: takes +1")
    await guild.run("gm", "preroll")
    await guild.run("ana", "use", action="someone", target="Ogre")
    await guild.run("bo", "privacy")
    assert b"xyzzy" in b"".join((await guild.press("bo", "Download")).panel.files.values())
    await guild.dispatcher.privacy.erase(guild.server.id, bo)
    await guild.restart()
    log = b"".join((await guild.run("gm", "encounter export")).panel.files.values()).decode()
    assert "were left out" in log and "No pool" not in log and str(bo) not in log
    assert (await guild.run("gm", "amend", as_="Ana", cancel=True)).posts
    assert (await guild.combatant("Ogre"))["effects"] == []


# Secrets


@pytest.mark.parametrize(("settings", "hidden"), [({"enemy_health": "words"}, False), ({}, True)])
async def test_a_secret_enemys_abilities_stay_secret(guild, settings, hidden):
    await guild.start("Ana", enemies=[OGRE | {"hidden": hidden, "abilities": STEP}], **settings)
    await guild.run("gm", "combatant edit", name="Ogre", abilities=STEP.replace("3", "4"))
    await guild.run("gm", "preroll")
    await guild.run("ana", "status")
    await guild.refused(guild.run("ana", "use", action="Shadowstop"))
    for command in ("use", "plan"):
        assert not await guild.complete("ana", command, "action", "shad", as_="Ogre")
    assert await guild.complete("gm", "use", "action", "shad", as_="Ogre") == {"Shadowstep": "Shadowstep"}
    assert not any("Shadowstep" in str(each) for each in guild.log if each.reader != "gm")
    assert not any("abilities" in options for _, _, options in guild.readable)


# Playing under Terath's rules


async def test_autocomplete_offers_only_ones_own(guild):
    await fight(guild)
    for command in ("use", "plan"):
        assert len(await guild.complete("ana", command, "action", "shad")) == 1
        assert not await guild.complete("bo", command, "action", "shad")
        assert list((await guild.complete("ana", command, "target", action="Shadowstep")).values()) == ["Ogre"]


async def test_act_amend_and_undo(guild):
    assert "Shadowstep" in (await fight(guild)).card.text
    await guild.press("ana", "Act")
    await guild.pick("ana", "Another action", "Shadowstep")
    await guild.pick("ana", "Shadowstep", "Ogre")
    ogre = await guild.combatant("Ogre")
    assert (ogre["health"], ogre["effects"]) == (17, ["Dazed"])
    await guild.run("gm", "combatant edit", name="Ana", abilities="none")
    await guild.run("gm", "amend", as_="Ana", cancel=True)
    ogre = await guild.combatant("Ogre")
    assert (ogre["health"], ogre["effects"]) == (20, [])
    await guild.run("gm", "undo")
    assert await health(guild, "Ogre") == 17


async def test_the_card_offers_an_ability_when_the_attack_would_miss(guild):
    await guild.start("Ana", enemies=[OGRE])
    await guild.run("gm", "combatant edit", name="Ana", abilities="Jab:|any: deal 2")
    await guild.run("gm", "preroll", rolls="Ana=2")
    await guild.pick("ana", "Another action", "Jab")
    await guild.pick("ana", "Jab", "Ogre")
    assert await health(guild, "Ogre") == 18


async def test_a_plan_names_and_plays_an_ability(guild):
    await guild.start("Bo", "Ana", enemies=[OGRE | {"name": "Rat", "count": 2}])
    await guild.run("gm", "combatant edit", name="Ana", abilities=f"Quake (everyone):|any: deal 2|{STEP}")
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=15")
    assert "Shadowstep Rat 1" in str((await guild.run("ana", "plan")).panel)
    assert "Quake on every enemy" in (await guild.run("ana", "plan", action="quake", emote="She stamps.")).private
    await guild.run("bo", "next")
    await guild.wait(120)
    assert [await health(guild, name) for name in ("Rat 1", "Rat 2")] == [18, 18]


async def test_enter_round_reads_an_ability(guild):
    await guild.start(enemies=[OGRE, {"name": "Ana", "side": "players", "abilities": STEP}])
    await guild.run("gm", "preroll", rolls="Ana=15")
    await guild.run("gm", "round", text="Ana uses Shadowstep on Ogre")
    assert await health(guild, "Ogre") == 17


@pytest.mark.parametrize("name", ["Attack", "Smash"])
async def test_an_enemy_uses_its_own(guild, name):
    await guild.start("Ana", enemies=[OGRE | {"abilities": f"{name}:|any: deal 2, inflict Sore|Effect Sore: 3 rounds"}])
    await guild.run("gm", "preroll")
    await guild.run("gm", "use", action=name, target="Ana", as_="Ogre")
    ana = await guild.combatant("Ana")
    assert (ana["health"], ana["effects"]) == (2, ["Sore"])


async def test_the_forecast_uses_abilities(guild):
    await guild.start("Ana", enemies=[OGRE | {"health": 50, "attacks": 1}])

    async def chance():
        step = await guild.dispatcher.fights.latest(guild.channel.id)
        return WinChance.of(sample(step.fight, lambda: 0.0, 1, 1)).percent

    assert await chance() == 0
    await guild.run("gm", "combatant edit", name="Ana", abilities="Smite (1 a fight):|any: deal 50")
    assert await chance() == 100
