"""A move that costs a player nothing takes no more room for being repeated."""

from unittest.mock import patch

import pytest
from msgspec import json

from bot.rules.core import limits
from bot.rules.d20.actions.checks import Check, Talk
from bot.rules.d20.actions.maneuvers import Maneuver
from bot.rules.d20.actions.situations import SetSituation
from bot.rules.d20.actions.turns import HandOver
from bot.rules.d20.model.state import Ability
from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.turns import MarkAway
from bot.rules.preroll.amendments import Amend
from tests.support.d20_fight import D20TestFight
from tests.support.preroll_moves import defend, ward, wolf_fight
from tests.support.scripted_fight import ScriptedFight

ROLES = "Attack:\nany: deal 1\nRole Knight: health 8\nRole Mage: health 3"
READYING = [(ward("Ana", "ready"), "Bo"), (defend("Bo", "ready"), "Cy"), (defend("Cy", "ready"), "Bo")]
AWAY = [(MarkAway(), "Bo"), (MarkAway(away=False), "Bo")]


def with_roles():
    return ScriptedFight(book=ROLES, sheets="players").players("Ana", "Bo")


@pytest.mark.parametrize(
    ("start", "moves"),
    [
        (wolf_fight, [*READYING, (ward("Ana", "passive"), "Bo"), (defend("Ana", "passive"), "Bo"), *AWAY]),
        (lambda: wolf_fight().roll("Wolf=4"), [*READYING, *AWAY]),
        (lambda: wolf_fight(order="free").roll("Wolf=4").next(), [*READYING, *AWAY]),
        (with_roles, [(Edit(who, sheet={"role": role}), who) for role in ("Knight", "Mage") for who in ("Ana", "Bo")]),
        (D20TestFight, [(Maneuver("defense-wall", "Bo"), "Ana"), (SetSituation("defense-wall", remove=True), "Ana")]),
        (D20TestFight, [(Check(Ability.WISDOM), "Ana"), (Talk(), "Ana"), *AWAY]),
        (D20TestFight, [(HandOver(2, 1), "Ana"), (HandOver(1, 2), "Bo")]),
    ],
)
def test_the_state_does_not_grow(start, moves):
    table, sizes = start(), []
    table.step = 100  # so that its digits stay as many
    for _ in range(20):
        for move, by in moves:
            table.do(move, by)
        sizes.append(len(json.encode(table.fight)))
    assert sizes[-1] == sizes[1]


def test_changing_roles_leaves_the_last_ones_health():
    table = with_roles()
    for role in ("Knight", "Mage", "Knight"):
        table.do(Edit("Ana", sheet={"role": role}), "Ana")
    assert table.health("Ana") == (8,) and table.roll().totals("Ana").start == 8


def test_a_point_that_was_readied_when_an_attack_came_still_fires_after_an_amendment():
    table = wolf_fight().do(ward("Cy", "ready"), "Bo").roll("Wolf=4>Cy").do(ward("Ana", "ready"), "Bo")
    table.do(Strike("Ana", "Wolf", roll="4")).do(ward("Cy", "ready"), "Bo").do(ward("Bo", "ready"), "Bo")
    table.do(Amend(2, roll=15))
    assert table[2].final == 7 and table["Bo"].points == 0


def test_one_member_has_only_a_share_of_a_rounds_readyings():
    table = wolf_fight().roll("Wolf=4")
    with patch.object(limits, "READYINGS", 3):
        for _ in range(3):
            table.do(ward("Ana", "ready"), "Bo").do(Strike("Ana", "Wolf", roll="4"))
        table.refuses(ward("Cy", "ready"), "3 times in a round", "Bo").do(ward("Cy", "ready"), "Ana")
    assert [(each.by, each.target) for each in table.fight.readied] == [(2, 1), (1, 3)]
