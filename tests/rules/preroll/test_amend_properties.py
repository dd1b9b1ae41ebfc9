"""An amended attack leaves what the right attack would have left, wherever the later steps are still legal.

Each case plays one random round twice: with a slip that is amended at the end, and without it.
"""

import copy
import os
import random
from collections import Counter
from contextlib import suppress

import pytest
from msgspec.structs import replace

from bot.rules.core import ledger
from bot.rules.core.errors import Refusal
from bot.rules.core.state import Side
from bot.rules.moves.actions import Act, Strike
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import GuardKind, Payment
from tests.support.scripted_fight import ScriptedFight

SEEDS = int(os.environ.get("PREROLL_TEST_SEEDS", "4"))
CASES = 120
PLAYERS, ENEMIES = ("Ana", "Bo", "Cy"), ("Wolf", "Bat")
# A guard or heal that is refused so was not needed. The amendment drops it, as if it had never been made.
UNNEEDED = {"misses_already", "full_health", "falls_on_another", "guard_natural_20", "guard_cancelled", "guard_doomed"}


def stage(chance):
    settings = {"enemies": chance.choice(["first", "last", "mixed"]), "order": chance.choice(["roster", "free"])}
    table = ScriptedFight(points=chance.choice([1, 2]), **settings)
    for name in PLAYERS:
        table.players(name, health=chance.randint(1, 4), **{chance.choice(["weak", "resist"]): chance.choice("xyz")})
    table.enemies("Wolf", attacks=3, health=chance.randint(1, 4), type="x").enemies("Bat", health=chance.randint(1, 2))
    for name in PLAYERS:
        how = chance.choice([Payment.READY, Payment.PASSIVE, None, None])
        if how:
            table.do(Protect(chance.choice(list(GuardKind)), how, chance.choice(PLAYERS), actor=name))
    return table


def face(chance):
    return chance.choice([20, *range(4, 20)])


def any_step(chance, table):
    who, ally, attacks = chance.choice(PLAYERS), chance.choice(PLAYERS), table.fight.attacks
    attack, cost, manner = (
        chance.choice(attacks),
        chance.choice([Payment.ACTION, Payment.POINT]),
        chance.choice(list(GuardKind)),
    )
    edit = chance.choice(
        [{"health": chance.randint(0, 1)}, {"max_health": 2}, {"immune": "x"}, {"sheet": {"points": "1"}}]
    )
    moves = [
        (6, EndTurn()),
        (8, Protect(manner, cost, attack.taken_by, attack.number, who)),
        (6, Heal(cost, ally, who)),
        (6, Strike(chance.choice(ENEMIES), who)),
        (2, Strike(ally, chance.choice(ENEMIES), roll=str(face(chance)))),
        (1, Protect(manner, Payment.READY, ally, actor=who)),
        (1, Act("waits", who)),
        (1, Edit(ally, **edit)),
        (0.2, Remove(chance.choice(PLAYERS + ENEMIES))),
    ]
    return chance.choices([move for _, move in moves], [weight for weight, _ in moves])[0]


def play_on(chance, table, tries):
    """The steps that were accepted, each with whose turn it left."""
    played = []
    for _ in range(tries):
        with suppress(Refusal):
            table.do(move := any_step(chance, table))
            played.append((move, table.fight.turn, list(table.fight.done)))
    return played


def slip(chance, table):
    """A wrong step, the right one (None for no step at all), and the amendment that leads from one to the other."""
    dice = [[enemy, face(chance), chance.choice(PLAYERS)] for enemy in ("Wolf", "Wolf", "Wolf", "Bat")]
    own = [f"{name}={face(chance)}" for name in PLAYERS]

    def rolled():
        return RollRound(", ".join([*own, *(f"{enemy}={roll}>{target}" for enemy, roll, target in dice)]))

    kind, wrong = chance.choice(["rolled", "rolled", "added", "attack", "heal"]), rolled()
    roll, target, other = face(chance), chance.choice(PLAYERS), chance.choice(PLAYERS)
    if kind == "rolled":
        number, change = chance.randint(1, 4), chance.choice([{"roll": roll}, {"target": target}])
        dice[number - 1][1 if "roll" in change else 2] = change.get("roll", target)
        return wrong, rolled(), Amend(number, **change)
    table.do(wrong)
    play_on(chance, table, 6)
    who, number, cancel = chance.choice(PLAYERS), len(table.fight.attacks) + 1, chance.random() < 0.3
    if kind == "added":
        damage = chance.randint(0, 4)
        right = Strike(target, "Wolf", roll="19", damage=str(damage))
        return Strike(other, "Wolf", roll=str(roll)), right, Amend(number, target, 19, damage)
    if table.fight.turn is Side.ENEMIES:
        table.next()
    if table[who].acted:
        raise Refusal("action_used")
    if kind == "attack":
        target, other = chance.sample(ENEMIES, 2)
    deed = (lambda on: Strike(on, who)) if kind == "attack" else (lambda on: Heal(Payment.ACTION, on, who))
    return (
        deed(other),
        None if cancel else deed(target),
        Amend(actor=who, target=None if cancel else target, cancel=cancel),
    )


def outcome(table):
    fight = table.fight
    attacks = [replace(attack, given=True, landed_at=0) for attack in fight.attacks]
    return list(fight.all_combatants()), attacks, fight.readied, ledger.totals(fight, table.rules)


def compare(seed):
    chance = random.Random(seed)
    wrong = stage(chance)
    try:
        wrong_step, right_step, amendment = slip(chance, wrong)
        right = copy.copy(wrong)
        wrong.do(wrong_step)
        right = right.do(right_step) if right_step else right
    except (Refusal, StopIteration):
        return "no slip"
    same_turn = wrong.fight.turn == right.fight.turn
    verdict = "legal"
    for move, turn, done in play_on(chance, wrong, chance.randint(0, 25)):
        try:
            right.do(move)
        except Refusal as refusal:
            if refusal.template not in UNNEEDED:
                return "illegal"
            verdict = "unneeded"
        same_turn &= (right.fight.turn, right.fight.done) == (turn, done)
    if not same_turn:  # a Done would have ended someone else's turn
        return "illegal"
    try:
        wrong.do(amendment)
    except Refusal as refusal:
        harmless = (
            "amend_no_change",
            "amend_same_target",
            "amend_cancelled",
            "damage_on_miss",
            "unknown_name_repeated",
        )
        assert refusal.template in harmless, seed
        return "no slip"
    assert outcome(wrong) == outcome(right), seed
    return verdict


@pytest.mark.parametrize("batch", range(SEEDS))
def test_an_amended_attack_leaves_what_the_right_one_would_have(batch):
    verdicts = Counter(compare(batch * CASES + case) for case in range(CASES))
    assert verdicts["legal"] > CASES / 5 and verdicts["unneeded"]
