"""What holds whatever anyone does. Set PREROLL_TEST_SEEDS to play more fights than the usual few."""

import json
import os
import random
from collections import Counter
from dataclasses import replace

import pytest

from bot.rules import engine, turns
from bot.rules.d20.model import Cost
from bot.rules.errors import Refusal
from bot.rules.model import Clock, Result, State
from bot.rules.picking import Pick
from bot.rules.preroll.healing import Heal
from bot.rules.preroll.model import How
from bot.rules.recruit import Recruit, Side
from bot.rules.roster import Edit
from bot.service import export
from bot.service.steps import step_from
from tests.service.chance_d20 import D20Chance
from tests.service.chance_preroll import PrerollChance
from tests.service.venue import CHANNEL, STRANGER, WOLF_FIGHT

SEEDS = int(os.environ.get("PREROLL_TEST_SEEDS", "4"))
TRIES = 400
PARTY = (*WOLF_FIGHT, Recruit("Cy", owner=STRANGER), Recruit("Zoë", Side.PLAYERS), Recruit("Rat", count=2, attacks=2))
CHANCES = {"preroll": PrerollChance, "d20": D20Chance}


def check_state(step):
    fight = step.fight
    for combatant in fight.roster.values():
        assert 0 <= combatant.health <= combatant.max_health
        assert (combatant.health == 0) == (combatant.state in (State.DOWN, State.DEAD))
        assert min(getattr(combatant.tally, name) for name in combatant.tally.__slots__) >= 0
    assert [attack.number for attack in fight.attacks] == list(range(1, len(fight.attacks) + 1))
    assert fight.gms
    assert fight.ended or fight.turn is None or any(c.present for c in fight.members(fight.turn))
    assert len(json.loads(export.as_json(step))["combatants"]) == len(fight.roster)


def staked(fight, results=tuple(Result)):
    """The Defense Points that each character has on this round's attacks."""
    attacks = [attack for attack in fight.attacks if attack.result in results]
    return Counter(guard.by for attack in attacks for guard in attack.guards if guard.how is How.POINT)


def check_points(before, after, move):
    """A point is in hand, on one attack, or gone on one heal. Only the GM's edit makes new ones."""
    assert all(sum(guard.how is How.POINT for guard in attack.guards) <= 1 for attack in after.attacks)
    assert all(fighter.points >= 0 for fighter in after.roster.values())
    if isinstance(move, Edit) and "points" in move.sheet:
        return
    # A new round gives back only the points on attacks that it cancels.
    old = staked(before) if after.round == before.round else staked(before, [Result.INCOMING])
    new, stayed = staked(after), before.roster.keys() & after.roster.keys()
    lost = [before.roster[id].points + old[id] - after.roster[id].points - new[id] for id in stayed]
    assert [each for each in lost if each] == [1] * (isinstance(move, Heal) and move.how is How.POINT)


def check_budgets(fight):
    """Nobody spends a Major action or a Reaction twice in a round, or outlives three failed rolls."""
    for creature in fight.roster.values():
        assert creature.budget.spent.count(Cost.REACTION) <= 1
        assert creature.budget.spent.count(Cost.MAJOR) <= 1
        assert 0 <= creature.successes <= 3
        assert 0 <= creature.failures < 3 or creature.state is State.DEAD


def undoable_part(fight):
    """All but what an undo never takes back: the turn's token and timers, a draft, and the ids given out."""
    return replace(fight, clock=Clock(fight.clock.began), draft=None, last_id=0)


class Session:
    """One random fight, beside a plain stack of the states that undo should return to."""

    def __init__(self, venue, step, seed):
        self.venue, self.step, self.random = venue, step, random.Random(seed)
        self.earlier, self.tokens, self.outcomes = [], {step.fight.clock.token}, Counter()

    async def try_something(self):
        venue, before = self.venue, self.step
        untouched = engine.copy_of(before.fight)
        chance, luck = CHANCES[before.fight.rules](self.random, before), self.random.random()
        try:
            if luck < (0.6 if before.fight.ended else 0.08):
                await self.undo(chance.member())
            elif luck > 0.97:
                await self.wait()
            else:
                await self.play(chance, chance.move(), chance.member())
        except Refusal as refusal:
            assert str(refusal).strip()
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
            self.note(step, undoable=not step.report.reminder)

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
    settings = {"advance": ("done", "action")[seed % 2], "remind": seed % 2, "skip": seed % 4}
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
    rows = await venue.store.steps(session.step.encounter.id, states=False)
    assert export.as_log(session.step, rows).count("\nStep ") == session.step.number
