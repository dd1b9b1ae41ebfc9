"""What holds whatever anyone does. Set PREROLL_TEST_SEEDS to play more fights than the usual few."""

import os
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side
from tests.support.emote_oracle import markers
from tests.support.random_moves import SCENE
from tests.support.random_rulebooks import EFFECTS, ROLES, random_rulebook
from tests.support.random_session import CHANCES, Session
from tests.support.random_writing_session import PATHS, WritingSession
from tests.support.service_harness import ANA, BO, STRANGER, WOLF_FIGHT, opened

SEEDS = int(os.environ.get("PREROLL_TEST_SEEDS", "4"))
TRIES, WRITING_TRIES = 400, 150
PARTY = (
    *WOLF_FIGHT,
    CombatantSpec("Cy", owner=STRANGER),
    CombatantSpec("Zoë", Side.PLAYERS),
    CombatantSpec("Rat", count=2, attacks=2),
)
WRITERS = (
    *(CombatantSpec(name, owner=owner, health=6) for name, owner in (("Ana", ANA), ("Bo", BO), ("Cy", STRANGER))),
    CombatantSpec("Zoë", Side.PLAYERS, health=6),
    CombatantSpec("Wolf", health=9),
    CombatantSpec("Rat", count=2, health=2),
    CombatantSpec("Lord", hidden=True),
)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("rules", CHANCES)
async def test_random_moves_by_random_members_keep_every_promise(venue, unsynced, rules, seed):
    venue.random.seed(seed)
    settings = {"advance": ("done", "action")[seed % 2], "remind": seed % 2, "skip": (0, 2, 2, 3)[seed % 4]}
    if rules == "preroll":
        settings |= {"order": ("roster", "free", "roll")[seed % 3], "points": 2}
        settings |= {"enemies": ("first", "last", "mixed")[(seed + seed // 3) % 3]}
    else:
        settings |= {"order": ("roster", "free")[seed // 2 % 2]}
    session = Session(venue, await venue.start(rules, party=PARTY, **settings), seed)
    for _ in range(TRIES):
        await session.try_something()
    assert min(session.outcomes[kind] for kind in ("played", "refused")) > TRIES / 10
    assert session.outcomes["undone"]
    assert (await venue.log()).count("\nStep ") == session.step.number


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("rules", CHANCES)
async def test_random_scenes_keep_every_promise(venue, unsynced, rules, seed):
    """Every other pre-roll fight has a random rulebook too."""
    venue.random.seed(seed)
    settings = {"order": ("roster", "free")[seed // 2 % 2], "enemy_health": ("shown", "words")[seed % 3 // 2]}
    if rules == "preroll":
        settings |= {"enemies": ("first", "last", "mixed")[seed % 3]}
        settings |= {"book": random_rulebook(Random(2000 + seed))} if seed % 2 else {}
    print(settings.get("book"))
    session = Session(venue, await venue.start(rules, party=(*PARTY, WRITERS[-1]), title=SCENE, **settings), seed)
    for _ in range(TRIES):
        await session.try_something()
    for _ in range(TRIES):  # most cues are refused, and an undo may take back the rest
        if not session.step.fight.last_cue:
            await session.try_something()
    assert session.outcomes["played"] > TRIES / 10 and session.step.fight.last_cue


def with_sheets(party, chance):
    """Health is left to the rulebook and its roles."""
    sheets = (
        {},
        {},
        {"role": chance.choice(ROLES)},
        {"inflicts": chance.choice(EFFECTS)},
        {"stats": "attack=2, defence=1"},
    )
    return [replace(recruit, sheet=chance.choice(sheets)) for recruit in party]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("first", range(0, 2 * SEEDS, 8))
async def test_random_rulebooks_keep_every_promise(database_url, unsynced, first):
    outcomes = Counter()
    for seed in range(first, first + 8):
        print("seed", seed, book := random_rulebook(chance := Random(seed)))
        async with opened(database_url.replace(".db", f"-{seed}.db"), seed) as venue:
            settings = {"advance": ("done", "action")[seed % 2], "enemy_health": ("shown", "words")[seed % 3 // 2]}
            session = Session(venue, await venue.start(party=with_sheets(PARTY, chance), book=book, **settings), seed)
            for _ in range(WRITING_TRIES):
                await session.try_something()
            outcomes += session.outcomes
    assert all(outcomes[kind] for kind in ("previewed", "played again", "undone"))


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("seed", range(SEEDS))
async def test_plans_keep_their_promises_under_random_rulebooks(venue, unsynced, seed):
    venue.random.seed(seed)
    print(book := random_rulebook(Random(1000 + seed)))
    assert (await write_a_fight(venue, seed, book, SCENE if seed % 2 else None))["played"]


async def write_a_fight(venue, seed, book=None, title=None):
    """Any three seeds in a row have every order and every place for the enemies, and any nine every pair."""
    settings = {"order": ("roster", "free", "roll")[seed % 3], "skip": (0, 0, 3)[seed // 2 % 3]}
    settings |= {"enemies": ("first", "last", "mixed")[(seed + seed // 3) % 3]}
    settings |= {"advance": ("done", "action")[seed % 2]} | ({"enemy_health": "words"} if seed % 4 == 2 else {})
    settings |= {"emotes": "off"} if seed % 6 == 3 else {}
    session = WritingSession(venue, await venue.start(party=WRITERS, book=book, title=title, **settings), seed)
    for _ in range(WRITING_TRIES):
        await session.try_something()
    assert markers(await venue.log()) <= session.ever_posted
    return session.outcomes


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("first", range(0, SEEDS, 6))
async def test_no_plan_is_played_twice_lost_or_leaked(database_url, unsynced, first):
    outcomes = Counter()
    for seed in range(first, first + 6):
        print("seed", seed)
        async with opened(database_url.replace(".db", f"-{seed}.db"), seed) as venue:
            outcomes += await write_a_fight(venue, seed)
    print(outcomes)
    assert first or [path for path in PATHS if not outcomes[path]] == []
