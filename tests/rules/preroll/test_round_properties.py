"""Every way of reaching a round gives the same round, under random rulebooks, effects, readied points and cues."""

import copy
import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from bot.rules.core import engine, ledger
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import health_view_of
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import AttackResult, Side
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.rules.preroll import incoming
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.events import Guarded
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import FumbleCheck, GuardKind, Payment, TurnEnd, TurnStart
from bot.rules.rulebooks.reader import read
from bot.rules.scenes.cues import AddCue
from bot.rules.scenes.gm_effects import AddEffect
from tests.support.invariants import check_fold
from tests.support.random_moves import PARTS
from tests.support.random_preroll_moves import VENOMS
from tests.support.random_rulebooks import random_rulebook
from tests.support.scripted_fight import ScriptedFight

BATCHES = int(os.environ.get("PREROLL_TEST_SEEDS", "4"))
CASES = 60
PLAYERS, ENEMIES = ("Ana", "Bo", "Cy"), ("Wolf", "Bat")


def prepared(seed, **settings):
    """A fight that is ready for round 1, and the random source that made it."""
    chance = Random(seed)
    table = ScriptedFight(seed=seed, points=2, order=chance.choice(["roster", "free"]), **settings)
    if seed % 3:
        table.fight.book = read(random_rulebook(Random(seed)))
    for name in PLAYERS:
        table.players(name, health=chance.randint(2, 7))
    table.enemies("Wolf", attacks=3, health=9).enemies("Bat", attacks=2, health=3)
    for name in (*PLAYERS, *ENEMIES):
        extras = (
            AddEffect(name, "Hex", chance.choice(PARTS)),
            AddEffect(name, "Shield", "absorbs 1"),
            Edit(name, sheet={"inflicts": chance.choice([*VENOMS, "Weak: -4 on rolls, 2 rounds"])}),
            Protect(chance.choice(list(GuardKind)), Payment.READY, chance.choice(PLAYERS), actor=name),
            AddCue(f"{name} at half", f"{chance.choice(PLAYERS)} takes 1"),
        )
        for move in extras:
            with suppress(Refusal):
                table.do(move) if chance.random() < 0.25 else None
    return table, chance


def result(table):
    """All that the round has come to, without the order in which it came."""
    fight = table.fight
    attacks = [(each.result, each.taken_by, each.final, each.damage, set(each.guards)) for each in fight.attacks]
    fighters = [replace(fighter, reached=True) for fighter in fight.all_combatants()]
    return fighters, attacks, fight.readied, ledger.totals(fight, table.rules)


def fired(table):
    """The readied points and cues that have fired. A late guard changes neither, by a documented ruling."""
    points = {(attack.number, guard.by) for attack in table.fight.attacks for guard in attack.guards if guard.readied}
    return points, table.fight.cues


def compare_wards(seed):
    late, chance = prepared(seed, enemies="last")
    late.roll()
    while late.fight.turn not in (None, Side.ENEMIES):
        early = copy.copy(late)
        late.next()
    hits = [attack for attack in late.fight.attacks if attack.result is AttackResult.HIT]
    if late.fight.turn is None or not hits or early.fight.cues != late.fight.cues:
        return "no hit"
    attack = chance.choice(hits)
    ward = Protect(GuardKind.WARD, Payment.POINT, attack.taken_by, attack.number, chance.choice(PLAYERS))
    early.do(ward).next()
    late.do(ward)
    check_fold(late)
    if fired(early) != fired(late) or early.fight.turn != late.fight.turn or early.fight.readied != late.fight.readied:
        return "ruling"
    assert result(early) == result(late), seed
    return "equal"


def turns_of(table):
    return [type(each) for each in table.fight.log if isinstance(each, TurnStart | TurnEnd | FumbleCheck)]


def compare_amendments(seed):
    wrong, chance = prepared(seed, enemies=("first", "last", "mixed")[seed // 3 % 3])
    right, own = copy.copy(wrong), [chance.choice(PLAYERS) for _ in range(5)]

    def roll(table, targets):
        table.random = Random(seed)
        attackers = ("Wolf", "Wolf", "Wolf", "Bat", "Bat")
        table.do(RollRound(", ".join(f"{enemy}=>{target}" for enemy, target in zip(attackers, targets, strict=True))))

    index, corrected = chance.randrange(5), own.copy()
    corrected[index] = chance.choice([name for name in PLAYERS if name != own[index]])
    roll(wrong, own)
    roll(right, corrected)
    if len(wrong.fight.attacks) != 5:  # one with several targets picks the others as the round is rolled
        return "other attacks"
    for _ in range(chance.randint(0, 5)):
        wrong.do(EndTurn())
        right.do(EndTurn())
    cues = wrong.fight.cues
    wrong.do(Amend(index + 1, corrected[index]))
    check_fold(wrong)
    if turns_of(wrong) != turns_of(right) or not (wrong.fight.last_cue == len(cues) == len(right.fight.cues)):
        return "ruling"  # turns are not replayed, and a cue is not taken back
    assert result(wrong) == result(right), seed
    return "equal"


def compare_previews(seed):
    """A guard's preview, and each incoming attack's report, are what then happens."""
    table, chance = prepared(seed, enemies=("first", "last", "mixed")[seed // 3 % 3])
    table.roll()
    offers = list(table.view(gm=True).every_offer(table[chance.choice(PLAYERS)].id, Panel.REACT))
    if guards := [each.move for each in offers if isinstance(each.move, Protect) and each.move.attack]:
        preview, cues = engine.preview(table.fight, move := chance.choice(guards)), table.fight.cues
        table.do(move)
        if move.attack and table[move.attack].landed and cues == table.fight.cues:
            assert preview.outcome in [event for event in table.last.events if isinstance(event, Guarded)]
            assert all(each.health_view == health_view_of(table.fight.get(each.who)) for each in preview.after)
    waiting = [attack for attack in table.fight.attacks if attack.result is AttackResult.INCOMING]
    reports, cues = [incoming.reports(table.fight, [attack])[0] for attack in waiting], table.fight.cues
    while table.fight.turn is not None:
        table.next()
    if cues != table.fight.cues or not reports:
        return "nothing incoming"
    for report in reports:
        attack = table[report.number]
        if attack.landed:
            assert (report.taken_by, report.final, report.damage) == (
                attack.taken_by,
                attack.roll if attack.natural else attack.final,
                attack.damage,
            )
        assert report.doomed != attack.landed or cues, seed
    return "equal"


@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.parametrize("compare", [compare_wards, compare_amendments, compare_previews])
def test_every_way_to_a_round_gives_the_same_round(compare, batch):
    verdicts = Counter()
    for seed in range(batch * CASES, (batch + 1) * CASES):
        with suppress(Refusal):
            verdicts[compare(seed)] += 1
    assert verdicts["equal"] >= CASES / 10, verdicts
