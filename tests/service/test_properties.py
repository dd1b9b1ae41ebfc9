"""What holds whatever anyone does. Set PREROLL_TEST_SEEDS to play more fights than the usual few."""

import os
import random
from collections import Counter
from dataclasses import replace

import pytest
from msgspec import structs

from bot.rules.core import turns
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.recruit import Recruit
from bot.rules.core.state import Clock, Side
from bot.rules.moves.picks import Pick
from bot.service.steps import step_from
from bot.text.refusals import explain
from tests.service.chance_d20 import D20Chance
from tests.service.chance_preroll import PrerollChance
from tests.service.promises import check_budgets, check_points, check_state
from tests.service.venue import CHANNEL, STRANGER, WOLF_FIGHT, reminds

SEEDS = int(os.environ.get("PREROLL_TEST_SEEDS", "4"))
TRIES = 400
PARTY = (*WOLF_FIGHT, Recruit("Cy", owner=STRANGER), Recruit("Zoë", Side.PLAYERS), Recruit("Rat", count=2, attacks=2))
CHANCES = {"preroll": PrerollChance, "d20": D20Chance}


def undoable_part(fight):
    """All but what an undo never takes back: the turn's token and timers, a draft, and the ids given out."""
    return structs.replace(fight, clock=Clock(fight.clock.began), draft=None, last_id=0, last_gm=None)


class Session:
    """One random fight, beside a plain stack of the states that undo should return to."""

    def __init__(self, venue, step, seed):
        self.venue, self.step, self.random = venue, step, random.Random(seed)
        self.earlier, self.tokens, self.outcomes = [], {step.fight.clock.token}, Counter()

    async def try_something(self):
        venue, before = self.venue, self.step
        untouched = copy_of(before.fight)
        chance, luck = CHANCES[before.fight.rules](self.random, before), self.random.random()
        try:
            if luck < (0.6 if before.fight.ended else 0.08):
                await self.undo(chance.member())
            elif luck > 0.97:
                await self.wait()
            else:
                await self.play(chance, chance.move(), chance.member())
        except Refusal as refusal:
            assert explain(refusal).strip()
            self.outcomes["refused"] += 1
        assert before.fight == untouched
        for found in (await venue.latest(), step_from(*await venue.store.latest(CHANNEL))):
            assert replace(found, encounter=self.step.encounter) == self.step
            assert list(found.fight.roster) == list(self.step.fight.roster)
        assert len(venue.fights.timers) == (turns.due(self.step.fight) is not None)

    async def play(self, chance, move, member):
        print(member, move)  # shown when the test fails
        before = self.step.fight
        try:
            step = await self.venue.play(move, member, manager=self.random.random() < 0.1)
        except Refusal:
            assert not (chance.offered and member in before.gms and move.text is None and not before.ended), "on offer"
            raise
        if before.rules == "preroll":
            check_points(before, step.fight, chance.offered if isinstance(move, Pick) else move)
        else:
            check_budgets(step.fight)
        self.note(step, undoable=move.undoable)

    async def wait(self):
        print("wait")
        await self.venue.wait(self.random.choice([50, 70, 200]))
        while self.venue.timed:
            step = self.venue.timed.pop(0)
            self.note(step, undoable=not reminds(step))

    async def undo(self, member):
        print(member, "undo")
        gms, step = self.step.fight.gms, await self.venue.undo(member)
        fight, actor, dice = self.earlier.pop()
        assert member in gms or (member == actor and not dice)
        assert undoable_part(step.fight) == undoable_part(fight)
        assert list(step.fight.roster) == list(fight.roster)
        self.outcomes["undone"] += 1
        self.note(step, undoable=False)

    def note(self, step, *, undoable):
        if undoable:
            self.earlier.append((self.step.fight, step.actor, step.report.dice))
            self.outcomes["played"] += 1
        clock, old = step.fight.clock, self.step.fight.clock
        assert (clock.token == old.token) if clock.began == old.began else (clock.token not in self.tokens)
        self.tokens.add(clock.token)
        self.step = step
        check_state(step)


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
