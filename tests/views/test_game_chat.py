"""Lines for the GM to paste into a game. That every public event has one is a promise of every random fight."""

import random
import re

import pytest

from bot.rules.core.visibility import Reader
from bot.text.chat_names import with_chat_names
from tests.support.sample_fights import skirmish


def lines(seen):
    return re.findall("(?m)^`([^`]+)`$", seen.private)


def entries(seen):
    return [entry for line in lines(seen) for entry in line.split(". ")]


async def test_the_gm_gets_each_round_privately(guild):
    seen = await skirmish(guild, game_chat=350)
    assert lines(seen) == [
        "Enemies: Wolf 4/4. Round 1. Wolf hits Ana for 1 (17, #1). Rolls (hit): Ana 14, Cy 12."
        " Bo rolled 5: miss. Ana 3/4. Up: the enemies. Next: Ana"
    ]
    assert seen.panel.reader == "gm"
    assert "Only the GM" in await guild.refused(guild.press("ana", "Game chat"))


async def test_a_turn_says_who_is_up_and_a_rounds_end_says_the_health_that_changed(guild):
    await skirmish(guild, game_chat=350)
    assert entries(await guild.press("gm", "Done"))[-2:] == ["Up: Ana 3/4 (rolled 14: hit)", "Next: Bo"]
    await guild.run("gm", "next", to="Cy")
    assert entries(await guild.run("gm", "next")) == ["Round 1 is over", "Ana 3/4", "Unused hits: Ana and Cy"]


async def test_what_players_and_timers_did_comes_once_with_the_gms_next_lines(guild):
    await skirmish(guild, game_chat=350, skip=5)
    await guild.press("gm", "Done")
    assert not lines(await guild.run("bo", "heal", target="Ana", how="point"))
    await guild.wait(310)
    await guild.restart()
    pasted = ". ".join(entries(await guild.run("gm", "combatant add", name="Bat")))
    assert re.search("Bo heals Ana.*Moving on from Ana.*Up: Bo.*Bat", pasted)
    assert "heals" not in " ".join(entries(await guild.run("gm", "combatant add", name="Rat")))


async def test_the_button_gives_the_round_so_far_and_health_as_it_stands(guild):
    await skirmish(guild, game_chat=350)
    await guild.press("gm", "Done")
    await guild.run("bo", "defend", target="Ana", how="point")
    await guild.run("gm", "combatant edit", name="Cy", health=0)
    round_, standing = lines(await guild.press("gm", "Game chat"))
    assert round_.startswith("Round 1. Wolf misses Bo (8). Rolls (hit): Ana 14")
    assert "Bo defends Ana with a point (0 left)" in round_
    assert standing.startswith("As it stands: Ana 4/4, Bo 4/4 (0 points), Cy 0/4 down, Wolf 4/4")


async def test_the_button_ends_with_what_is_new_and_repeats_no_stale_advice(guild):
    await skirmish(guild, "Ana=14, Bo=15, Wolf=17>Ana", game_chat=350, health=1)
    await guild.run("gm", "combatant edit", name="Wolf", weak="silver")
    await guild.press("gm", "Done")
    await guild.run("bo", "heal", target="Ana", how="action")
    *whole, new = lines(await guild.press("gm", "Game chat"))
    assert new.startswith("Bo heals Ana") and "can still" not in " ".join(whole) and "weak to silver" in whole[-1]


async def test_an_assistant_at_their_own_character_leaves_the_lines_to_the_gm(guild):
    await skirmish(guild, game_chat=350)
    await guild.run("gm", "encounter assistant", user="ana")
    await guild.press("gm", "Done")
    assert not lines(await guild.pick("ana", "Attack", "Wolf")) and not lines(await guild.press("ana", "Done"))
    assert "Ana hits Wolf for 1" in entries(await guild.run("gm", "next"))


@pytest.mark.parametrize("enemies", ["first", "last", "mixed"])
async def test_every_roll_and_every_attack_has_its_entry(guild, enemies):
    await guild.start("Ana", "Bo", "Cy", "Di", enemies=[{"name": "Rat", "count": 3}], game_chat=255, health=9)
    await guild.run("gm", "encounter set", enemies=enemies)
    pasted = " ".join(lines(await guild.run("gm", "preroll")))
    assert sorted(re.findall(r"(Ana|Bo|Cy|Di) (?:rolled )?\d+[:,.]", pasted.partition("Up:")[0])) == [
        "Ana",
        "Bo",
        "Cy",
        "Di",
    ]
    assert len(re.findall(r"Rat \d (will )?(hit|miss)", pasted)) == 3
    pasted = entries(await guild.run("gm", "attack", as_="Rat 1", target="Ana, Bo, Cy", roll="5"))
    assert pasted[0] == "Rat 1 misses Ana (5), Bo (5), Cy (5)"


async def test_when_a_player_starts_the_enemies_turn_the_gm_gets_a_direct_message(guild):
    await guild.run("gm", "encounter start", enemies="last")
    await guild.run("gm", "encounter set", game_chat=350)
    await guild.run("ana", "join", name="Ana")
    await guild.run("gm", "combatant add", name="Wolf")
    await guild.run("gm", "preroll", rolls="Ana=3, Wolf=17")
    seen = await guild.press("ana", "Done")
    assert lines(seen) == ["Wolf hits Ana for 1 (17, #1). Ana 3/4. Up: the enemies. Next: the end of the round"]
    assert seen.panel.reader == "gm" and seen.panel.channel != guild.channel.id


@pytest.mark.parametrize(("actor", "readers"), [("gm", ["gm"]), ("ivy", ["gm", "ivy"]), ("ana", ["gm"])])
async def test_the_gm_gets_a_cues_lines_whoever_set_it_off(guild, actor, readers):
    await skirmish(guild, game_chat=350)
    for assistant in ("ivy", "ana"):
        await guild.run("gm", "encounter assistant", user=assistant)
    await guild.run("gm", "cue add", when="Wolf at half", then="say It howls")
    await guild.run("gm", "damage", target="Wolf", amount="1")
    await guild.press("gm", "Done")
    seen = await guild.run(actor, "attack", target="Wolf")
    assert sorted(each.reader for each in seen.messages if each.reader and "It howls" in each.text) == readers


async def test_no_line_is_too_long_and_no_roll_is_cut_or_lost(guild):
    knights = {"name": "Ser Aldric of the `Western` Reach", "side": "players", "count": 12}
    await guild.start(enemies=[knights, {"name": "Bloodfiend of the Hollow Crypts", "count": 12}], game_chat=60)
    seen = await guild.run("gm", "preroll")
    assert max(map(len, lines(seen))) <= 60
    pasted = "\n".join(lines(seen))
    assert len(set(re.findall(r"Aldric (\d+)(?::| rolled) \d+(?![\d/])", pasted))) == 12
    assert len(set(re.findall(r"Bloodfiend (\d+) (?:hits|misses) Aldric \d+ (?:for \d )?\(\d+", pasted))) == 12


async def test_a_d20_fight_has_its_lines_too(guild):
    await guild.start("Ana", enemies=[{"name": "Orc", "damage": "3d1"}], rules="d20", game_chat=350)
    await guild.run("gm", "preroll", rolls="players=2, enemies=9")
    pasted = entries(await guild.run("gm", "attack", target="Ana", roll="12"))
    assert pasted == ["Orc hits Ana for 3 (rolled 12)", "Ana 7/10", "Ana can still dodge or parry"]


async def test_an_unowned_character_pings_the_gm_who_acted_last_unless_they_brought_it_up(guild):
    await guild.start("Ana", enemies=[{"name": "Bo, Cy", "side": "players"}, {"name": "Wolf", "attacks": 0}])
    await guild.run("gm", "encounter assistant", user="ivy")
    await guild.run("ivy", "preroll", rolls="Ana=3, Bo=3, Cy=3")
    assert (await guild.press("ana", "Done")).pinged == {"ivy"}
    assert not (await guild.press("gm", "Done")).pinged
    assert (await guild.press("gm", "Done")).pinged == {"gm", "ivy"}


async def test_nothing_is_sent_unless_it_is_set(guild):
    seen = await skirmish(guild)
    assert not seen.private and "Game chat" not in seen.card.buttons


PARTY = [
    *("Maren Holt", "Oskel Varrow", "Tavi Brightwater", "Seraphine Duskwood", "Yusuf al-Rihad", "Brynja Stormborn"),
    *("Caelum Ashgrove", "Dralsi Indoril", "Eldrin Moonshadow", "Faelwen Thornvale", "Gorrak gro-Shub"),
    *("Hrolfdir Snowmane", "Isolde Montclair", "Jorunn Ironhand"),
]
FOES = [{"name": "Blood Matron", "health": 40, "attacks": 2}, {"name": "Crypt Ghoul", "count": 3, "health": 3}]


async def in_game(guild, party, enemies, mode="eso", **settings):
    characters = {"name": ", ".join(party), "side": "players"}
    await guild.start(enemies=[characters, *enemies], mode=mode, **settings)


async def busy_round(guild, chance):
    """Return a round's text: two heals, a guard with the action and one with a point, and attacks by the rest."""
    everyone = (await guild.export())["combatants"]
    party = [each for each in everyone if each["side"] == "players"]
    standing = [each["name"] for each in everyone if each["side"] == "enemies" and each["health"]]
    hurt = [each["name"] for each in party if each["health"] < each["max_health"]] or [party[0]["name"]]
    deeds = [f"{deed} {chance.choice(hurt)}" for deed in ("heals", "heals", "wards")[: len(party) // 4]]
    deeds += [f"> {chance.choice(standing)}" for _ in party[len(deeds) :]]
    chance.shuffle(party)
    text = [f"{each['name']} {deed}" for each, deed in zip(party, deeds, strict=True)]
    return "|".join([*text, f"{party[-1]['name']} defends {hurt[0]} with point"])


@pytest.mark.parametrize(("party", "most"), [(PARTY, 2), (["Ana", "Bo", "Cy", "Di", "Ed"], 1)])
@pytest.mark.parametrize("seed", range(5))
async def test_the_roll_and_an_entered_round_take_few_lines(guild, party, most, seed):
    chance, told = random.Random(seed), ""
    guild.dispatcher.fights.entropy = lambda: chance.getrandbits(63)
    await in_game(
        guild, party, FOES if most == 2 else [{"name": "Ogre", "health": 30}, {"name": "Rat", "count": 3, "health": 1}]
    )
    for _ in range(4):
        rolls = ", ".join(f"{name}={chance.randint(1, 20)}" for name in party)
        rolled = lines(await guild.run("gm", "preroll", rolls=rolls))
        played = lines(await guild.run("gm", "round", text=await busy_round(guild, chance)))
        assert 1 <= len(rolled) <= most and 1 <= len(played) <= most, (rolled, played)
        assert max(map(len, rolled + played)) <= 350 and "is over" in " ".join(played)
        told += " ".join(played)
    assert all(word in told for word in ("heal", "with a point", "defeated"))


async def test_a_sweep_lists_its_hits_and_its_misses_once_each(guild):
    await in_game(guild, PARTY, ["Blood Matron", FOES[1]])
    await guild.run("gm", "combatant edit", name="Matron", target="everyone")
    pasted = lines(await guild.run("gm", "preroll"))
    assert len(pasted) <= 2 and all(line.count("Matron misses") <= 1 for line in pasted)
    assert "Matron hits for 1: " in pasted[0] and "At 3/4: " in pasted[1]


async def test_setting_up_gives_no_lines_and_round_1_introduces_the_fight(guild):
    for command, options in [
        ("encounter start", {"mode": "eso", "title": "The | Crypt"}),
        ("encounter set", {"crit": "double"}),
        ("encounter assistant", {"user": "ivy"}),
        ("combatant add", {"name": "Ana, Bo", "side": "players"}),
        ("combatant add", {"name": "Wolf", "count": 2, "health": 2, "attacks": 0}),
        ("combatant edit", {"name": "Bo", "health": 2, "points": 2}),
        ("combatant add", {"name": "Bat"}),
        ("undo", {}),
    ]:
        assert not lines(await guild.run("gm", command, **options)), command
    [line] = lines(await guild.run("gm", "preroll"))
    assert line.startswith("The Crypt. Enemies: Wolf 1: 2/2, Wolf 2: 2/2. Round 1") and "Bo 2/" in line
    assert not lines(await guild.run("gm", "encounter set", remind=5)) and not lines(await guild.run("gm", "undo"))


async def test_a_round_ends_with_the_changed_health_once_and_without_earlier_falls(guild):
    await in_game(guild, ["Ana", "Bo", "Cy"], [{"name": "Wolf", "count": 3, "health": 2, "attacks": 0}])
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=15, Cy=15")
    assert lines(await guild.run("gm", "round", text="Ana > Wolf 1|Bo > Wolf 2|Cy > Wolf 1")) == [
        "Wolf 1 is hit for 1 by Ana, Cy. Bo hits Wolf 2 for 1. Round 1 is over."
        " Health: Wolf 1: 0/2 defeated, Wolf 2: 1/2"
    ]
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=3, Cy=3")
    assert lines(await guild.run("gm", "round", text="Ana > Wolf 3")) == [
        "Ana hits Wolf 3 for 1. Round 2 is over. Wolf 3: 1/2"
    ]
    assert "Wolf 1" not in " ".join(lines(await guild.press("gm", "Game chat")))


async def test_names_are_shortened_only_where_that_is_unambiguous(guild):
    party = ["Maren Holt", "Maren Voss", "Ser Aldric the Bold", "Wolf Ironhand", "Tavi Brightwater"]
    await in_game(guild, party, [{"name": "Frost Wolf", "count": 2}, "Blood Matron"])
    view = with_chat_names((await guild.dispatcher.fights.latest(guild.channel.id)).view(Reader.EVERYONE), short=True)
    assert [view[each.id].name for each in view.roster()] == [
        *("Maren Holt", "Maren Voss", "Aldric", "Wolf Ironhand", "Tavi", "Frost Wolf 1", "Frost Wolf 2", "Matron")
    ]


@pytest.mark.parametrize("longest", [40, 255])
async def test_typed_text_brings_in_no_escape_and_no_command(guild, longest):
    await guild.run("gm", "encounter start", mode="wow", title="/camp |cff ♥")
    await guild.run("gm", "encounter set", game_chat=longest)
    await guild.run("ana", "join", name="/ /gquit ♥")
    await guild.run("gm", "combatant add", name="a|b`/leave", attacks=0)
    await guild.run("gm", "cue add", when="round 1", then=f"say 🙂 /dance || ♥ {'1' * 40}/2 {'long /yell ' * 9}")
    pasted = lines(await guild.run("gm", "preroll")) + lines(await guild.press("gm", "Game chat"))
    assert all(word in " ".join(pasted) for word in ("camp cff", "gquit", "leave", "dance"))
    assert not any(re.search(r"\||(?<!\d)/|/(?!\d)|1/1", line) for line in pasted)


@pytest.mark.parametrize(("mode", "count"), [("wow", 2), ("swtor", 1), ("ffxiv", 2), ("eso", 1)])
async def test_length_is_counted_in_bytes_where_the_game_does_so(guild, mode, count):
    await in_game(guild, ["Ana"], ["Ogre"], mode, game_chat=255)
    await guild.run("gm", "cue add", when="Ogre falls", then=f"say {'Жук ' * 50}")
    pasted = lines(await guild.run("gm", "damage", target="Ogre", amount="9"))
    assert len(pasted) == count and "".join(pasted).count("Жук") == 50
    assert count == 1 or all(len(line.encode()) <= 255 for line in pasted)


async def test_under_d20_the_button_and_meanwhile_work(guild):
    await guild.start("Ana", enemies=["Orc"], rules="d20", mode="eso")
    await guild.run("gm", "preroll", rolls="players=9, enemies=2")
    await guild.run("gm", "damage", target="Orc", amount="3")
    await guild.run("ana", "attack", target="Orc")
    so_far, standing, new = lines(await guild.press("gm", "Game chat"))
    assert "Orc takes 3" in so_far and standing.startswith("As it stands: Ana 10/10") and new.startswith("Ana ")
    seen = await guild.run("gm", "next")
    assert "Meanwhile" in seen.private and re.fullmatch(r"Round 1 is over\. Orc \d/10", lines(seen)[-1])


async def test_a_guard_is_followed_by_its_result_and_an_unharmed_defender_has_no_health(guild):
    await in_game(guild, ["Ana", "Bo", "Cy"], [{"name": "Ogre", "attacks": 2}])
    await guild.run("gm", "preroll", rolls="Ana=3, Bo=3, Cy=12, Ogre=12>Ana, Ogre=12>Bo")
    assert lines(await guild.run("gm", "round", text="Cy defends Ana with point|Cy wards Bo")) == [
        "Cy defends Ana with a point (0 left). Ogre misses Cy (6). Cy wards Bo (-6). Ogre misses Bo (6)."
        " Round 1 is over. Health: Ana 4/4, Bo 4/4"
    ]
