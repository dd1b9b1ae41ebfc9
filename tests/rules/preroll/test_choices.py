"""Whatever a menu offers can be done, and comes out as the menu said."""

import copy
import re

import pytest

from bot.rules.core import engine
from bot.rules.core.facts import health_view_of
from bot.rules.core.interfaces import Panel
from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Edit
from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import Payment
from tests.support.preroll_moves import wolf_fight


def offers(table, name, panel, key=None):
    return [each for menu, found in table.choices(name, panel).items() if key in (None, menu) for each in found]


def test_a_guard_is_offered_with_its_sum():
    table = wolf_fight(3).roll("Bo=5, Wolf=16>Ana, Wolf=20>Cy, Wolf=4>Cy")
    assert [(label.name, label.outcome) for _, label in offers(table, "Bo", Panel.ACT, "guard")] == [
        ("Defend Ana (attack 1, Wolf)", "16 → 14, still hits for 1"),
        ("Ward Ana (attack 1, Wolf)", "16 → 14, still hits for 1"),
        ("Attack 2 is a natural 20, and cannot be blocked", "Wolf → Cy"),
    ]


def test_a_heal_that_would_fail_is_not_offered():
    table = wolf_fight().roll("Ana=7, Wolf=12>Bo").next()
    assert not offers(table, "Ana", Panel.ACT, "heal") and offers(table, "Ana", Panel.REACT, "heal")


def test_an_attack_offer_keeps_the_enemies_secrets():
    table = wolf_fight(0, enemy_health="words").do(Edit("Wolf", health=1)).enemies("Spy", hidden=True).roll("Ana=12")
    [(_, label)] = offers(table, "Ana", Panel.CARD)
    assert f"{label.name}: {label.outcome}" == "Wolf · barely standing: Your 12 hits"


def check(before, after, move, outcome):
    numbers = [int(number) for number in re.findall(r"\d+", outcome)]
    if isinstance(move, Strike):
        old, new = before.fight.get(move.target), after.fight.get(move.target)
        assert old.health - new.health == (min(numbers[1], old.health) if "hits" in outcome else 0)
    elif isinstance(move, Heal):
        old, new = before.fight.get(move.target), after.fight.get(move.target)
        assert [old.health, new.health] == numbers
        assert new.up == (old.up or "up at once" in outcome)
    elif isinstance(move, Protect) and move.how in (Payment.ACTION, Payment.POINT):
        old, new = before[move.attack], after[move.attack]
        if "readied" in outcome:  # which has yet to fire
            return
        assert [old.final, new.final] == numbers[:2]
        assert ("misses" in outcome) == (new.final < 10)
        assert new.result != "hit" or new.damage == numbers[2]


def check_foreseen(before, after, move):
    """The health that a preview ends with, unless it looks ahead to a blow that has yet to land."""
    if isinstance(move, Protect) and (move.attack is None or not after[move.attack].landed):
        return
    foreseen = engine.preview(before.fight, move).after
    assert foreseen and all(each.health_view == health_view_of(after.fight.get(each.who)) for each in foreseen)


@pytest.mark.parametrize("enemies", ["first", "last", "mixed"])
@pytest.mark.parametrize("seed", range(3))
def test_every_offer_of_a_random_fight_comes_true(seed, enemies):
    table = wolf_fight(4, seed=seed, enemies=enemies, points=2).do(Edit("Wolf, Ana", type="fire"))
    table.do(Edit("Bo, Wolf", weak="fire")).enemies("Imp", resist="fire").roll()
    for _ in range(25):
        name = table.random.choice(["Ana", "Bo", "Cy"])
        outcomes = []
        for offer, label in offers(table, name, Panel.ACT) + offers(table, name, Panel.REACT):
            if not (offer.shown or offer.asks):
                outcomes.append(copy.copy(table).do(offer.move, name))
                check(table, outcomes[-1], offer.move, label.outcome)
                check_foreseen(table, outcomes[-1], offer.move)
        table = table.random.choice(outcomes or [table])
        table = table.next() if table.turn else table.roll()
