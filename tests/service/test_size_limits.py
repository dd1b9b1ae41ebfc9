"""What one step stores, and what one member can keep."""

import random
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from bot.rosters import Roster
from bot.rules.core import fight_size
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.rules.d20.actions.areas import Area
from bot.rules.d20.actions.sheet import WriteSheet
from bot.rules.d20.model.state import Save
from bot.rules.moves.actions import Act, Strike
from bot.rules.moves.add_combatants import Add, JoinFight
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.encounter import ChangeSettings, End, NameAssistant
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.service import export, size_limits
from bot.service.imports import Imports
from bot.service.parties import MOST_OWN_PARTIES
from bot.views import game_chat, steps
from bot.views.status import status
from tests.support.service_harness import ANA, GM, opened, refused

ORDINARY = 2_150  # bytes of a step among 25 combatants


@pytest.fixture
async def venue(tmp_path):
    async with opened(f"sqlite:///{tmp_path / 'fight.db'}") as found:
        yield found


def noise(dice, length):
    return "".join(chr(dice.randrange(0x20000, 0x2A000)) for _ in range(length))


def ordinary_name(dice):
    words = ("".join(dice.choice("bdfghklmnprstvz") + dice.choice("aeiou") for _ in range(4)) for _ in range(2))
    return " ".join(words).title()


async def check_step_sizes(venue):
    """A step that rolls a round, or undoes a roll, also stores a header and an opening."""
    for row in (await venue.fights.history(await venue.latest())).stored:
        size = len(row.state) + len(row.report)
        assert size < 30 * ORDINARY and size + sum(map(len, row.new_parts.values())) < 40 * ORDINARY


@contextmanager
def as_version_1():
    with patch.object(size_limits, "require_room"), patch.object(fight_size, "require_capacity"):
        yield


@pytest.mark.parametrize("rules", ["preroll", "d20"])
async def test_500_with_ordinary_names_play_a_whole_round(venue, rules):
    dice = venue.random
    await venue.start(rules, **({"enemies": "mixed"} if rules == "preroll" else {}))
    owners = [dice.randrange(10**17, 10**18) for _ in range(250)] + [None] * 250
    await venue.play(
        Add([CombatantSpec(ordinary_name(dice), owner=owner, health=dice.randint(50, 90)) for owner in owners])
    )
    step = await venue.play(RollRound())
    while (who := step.fight.turn) is not None:
        if who <= 250 or rules == "d20":
            await venue.play(Strike(dice.randint(1, 250) + 250 * (who <= 250), who))
        step = await venue.play(EndTurn())
    for move in (Edit("enemies", health=9), RollRound(), End()):
        await venue.play(move)
    await check_step_sizes(venue)


@pytest.mark.parametrize("field", ["name", "type", "weak"])
@pytest.mark.parametrize("enemies", ["first", "last"])
async def test_no_texts_and_no_round_make_a_step_too_large(venue, field, enemies):
    dice = venue.random
    await venue.start(enemies=enemies, order="free")
    heroes = [
        CombatantSpec(f"H{n}", owner=dice.randrange(10**17, 10**18), health=dice.randint(9, 9999)) for n in range(350)
    ]
    await venue.play(Add([*heroes, CombatantSpec("Rat", count=30, attacks=20)]))
    with refused("too much text for one fight"):
        for who in range(380, 0, -1):
            await venue.play(Edit(who, **{field.replace("name", "rename"): noise(dice, 32)}))
    await venue.play(RollRound())
    with refused("its limit of changes"):
        for _ in range(50):
            await venue.play(Edit(tuple(dice.sample(range(1, 351), 300)), max_health=dice.randint(9, 99_999)))
    await venue.play(EndTurn())
    for move in (End(), Remove("players"), RollRound(force=True)):
        await venue.play(move)
        await venue.undo()
    await check_step_sizes(venue)


async def test_a_full_round_still_takes_actions_but_no_more_areas(venue):
    await venue.start("d20", order="free")
    await venue.play(Add([CombatantSpec("Hero", Side.PLAYERS, count=10), CombatantSpec("Rat", count=490, health=999)]))
    await venue.play(RollRound("players=20, enemies=1"))
    with refused("its limit of changes"):
        for who in range(1, 10):
            await venue.play(Area("Rat", "1d4", Save.BREATH, 10, actor=who))
    await venue.play(Act("waits", 10))
    await venue.play(RollRound(force=True))
    await venue.play(Area("Rat", "1d4", Save.BREATH, 10))


@pytest.mark.parametrize("excess", ["attacks", "text"])
async def test_a_fight_past_the_limits_does_all_but_grow(venue, excess):
    dice = venue.random
    await venue.start(enemies="last")
    rats = [CombatantSpec("Rat", count=60, attacks=20)]
    if excess == "text":
        rats = [CombatantSpec(f"Rat {n}", weak=",".join(noise(dice, 32) for _ in range(10))) for n in range(1, 61)]
    with as_version_1():
        await venue.play(Add([CombatantSpec("Ana", owner=ANA, health=9999), *rats]))
    await venue.restart()
    with refused("A fight can have up to 600" if excess == "attacks" else "too much text"):
        await venue.play(Add([CombatantSpec("Wolf")]))
    for move in (RollRound(), Strike("Rat 1", "Ana"), EndTurn(), EndTurn(), RollRound(), Edit("Ana", health=5)):
        await venue.play(move)
    await venue.play(Edit("Rat 2", attacks=0, weak="none"))
    await venue.play(Remove("Rat 3"))
    step = await venue.undo()
    assert status(step.view(Reader.GM), GM).embed and export.as_json(step)
    assert (await venue.play(End())).ended


async def test_a_step_has_only_so_many_messages_and_keeps_its_card(venue):
    await venue.start()
    await venue.play(ChangeSettings({"game_chat": 40, "enemy_health": "words"}))
    with as_version_1():
        await venue.play(
            Add([CombatantSpec("Hero", Side.PLAYERS, count=100), CombatantSpec("Rat", count=100, attacks=20)])
        )
    step = await venue.play(RollRound())
    public = step.seen_by(Reader.EVERYONE)
    posts, chat = steps.public(public), game_chat.of_step(public, [])
    assert len(posts) <= 25 and len(steps.for_gm(step.seen_by(Reader.GM), public)) <= 10 and len(chat) <= 15
    assert any("Lines left out" in post.content for post in posts)
    assert posts[-1].rows[0][1].label == "Done" and "Up: the enemies" in chat[-1].content


async def test_a_d20_sheet_is_checked_against_the_text_limit(venue, monkeypatch):
    await venue.start("d20", party=[CombatantSpec("Ana", owner=ANA)])
    monkeypatch.setattr(size_limits, "MEMBER_TEXT_BYTES", 0)
    with refused("one player's characters"):
        await venue.play(WriteSheet("Ana", {"damage": "2d6+1d4+3", "ac": "4"}), ANA)


async def test_one_member_cannot_take_all_of_a_servers_parties(venue):
    await venue.wolf_fight()
    for number in range(MOST_OWN_PARTIES):
        await venue.parties.save(venue.caller(), f"Pack {number}", None)
    with refused("One member keeps up to 50"):
        await venue.parties.save(venue.caller(), "Another", None)
    await venue.parties.save(venue.caller(), "Pack 0", None)
    await venue.play(NameAssistant(ANA))
    await venue.parties.save(venue.caller(ANA), "Another", None)


async def test_a_party_and_a_draft_have_a_size(venue):
    dice = random.Random(0)
    recruits = tuple(CombatantSpec(noise(dice, 48)) for _ in range(500))
    imports, step = Imports(venue.fights), await venue.start()
    assert (await imports.rehearse(venue.caller(), step, Roster(recruits))).refusals[0].template == "too_much_text"
    with refused("too long to keep"):
        await imports.keep(venue.caller(), Roster(recruits))
    with as_version_1():
        await venue.play(Add(recruits))
    with refused("too much for one party"):
        await venue.parties.save(venue.caller(), "Noise", None)


async def test_one_member_cannot_take_all_of_a_fights_text(venue):
    dice = venue.random
    await venue.start(sheets="players")
    for number in range(10):
        await venue.play(JoinFight(f"Hero {number}", "ana"), ANA)
    stats = "attack=2, defence=-1, magic=d12, stealth=3, athletics=1, persuasion=2"
    for who in range(1, 11):
        await venue.play(Edit(who, sheet={"stats": stats, "bonus": "2", "damage": "2d6+1"}), ANA)
    with refused("one player's characters"):
        for who in range(1, 11):
            long = ", ".join(f"{noise(dice, 32)}=1" for _ in range(20))
            await venue.play(Edit(who, sheet={"stats": long}), ANA)
    await venue.play(Add([CombatantSpec(ordinary_name(dice)) for _ in range(200)]))
