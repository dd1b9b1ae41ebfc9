"""Whatever a menu offers can be done, and comes out as the menu said."""

import copy
import re

import pytest

from bot.rules.actions import Strike
from bot.rules.preroll.guarding import Protect
from bot.rules.preroll.healing import Heal
from bot.rules.preroll.model import How
from bot.rules.roster import Edit
from bot.rules.ruleset import Panel
from bot.rules.wording import reveal
from tests.rules.preroll.moves import wolf_fight


def offers(table, name, panel, key=None):
    menus = table.rules.menus(table.fight, table[name], panel)
    return [offer for menu in menus if key in (None, menu.key) for offer in menu.offers]


def test_a_guard_is_offered_with_its_sum():
    table = wolf_fight(3).roll("Bo=5, Wolf=16>Ana, Wolf=20>Cy, Wolf=4>Cy")
    assert [(offer.label, offer.outcome) for offer in offers(table, "Bo", Panel.ACT, "guard")] == [
        ("Defend Ana (attack 1, Wolf)", "16 → 14, still hits, you take 1"),
        ("Ward Ana (attack 1, Wolf)", "16 → 14, still hits, Ana takes 1"),
        ("Attack 2: natural 20, cannot be blocked", "Wolf → Cy"),
    ]


def test_a_heal_that_would_fail_says_so():
    table = wolf_fight().roll("Ana=7, Wolf=12>Bo").next()
    assert [offer.outcome for offer in offers(table, "Ana", Panel.ACT, "heal")] == ["Your 7 would fail"]


def test_an_attack_offer_keeps_the_enemies_secrets():
    table = wolf_fight(0, enemy_health="words").do(Edit("Wolf", health=1)).enemies("Spy", hidden=True).roll("Ana=12")
    [offer] = offers(table, "Ana", Panel.CARD)
    assert reveal(f"{offer.label}: {offer.outcome}", gm=False) == "Wolf · nearly spent: Your 12 hits"


def check(before, after, offer):
    move, numbers = offer.move, [int(number) for number in re.findall(r"\d+", offer.outcome)]
    if isinstance(move, Strike):
        old, new = before.fight.get(move.target), after.fight.get(move.target)
        assert new.tally.taken - old.tally.taken == (numbers[1] if "hits" in offer.outcome else 0)
        assert new.up != ("defeats" in offer.outcome)
    elif isinstance(move, Heal):
        old, new = before.fight.get(move.target), after.fight.get(move.target)
        assert [old.health, new.health] == ([old.health] * 2 if "fail" in offer.outcome else numbers)
        assert new.up == (old.up or "up at once" in offer.outcome)
    elif isinstance(move, Protect) and move.how in (How.ACTION, How.POINT):
        old, new = before[move.attack], after[move.attack]
        assert [old.final, new.final] == numbers[:2]
        assert ("it misses" in offer.outcome) == (new.final < 10)
        assert ("you take" in offer.outcome) == (new.final >= 10 and new.taken_by == move.actor)
        assert new.result != "hit" or new.damage == numbers[2]


@pytest.mark.parametrize("enemies", ["first", "last", "mixed"])
@pytest.mark.parametrize("seed", range(3))
def test_every_offer_of_a_random_fight_comes_true(seed, enemies):
    table = wolf_fight(4, seed=seed, enemies=enemies, points=2).do(Edit("Wolf, Ana", type="fire"))
    table.do(Edit("Bo, Wolf", weak="fire")).enemies("Imp", resist="fire").roll()
    for _ in range(25):
        name = table.random.choice(["Ana", "Bo", "Cy"])
        outcomes = []
        for offer in offers(table, name, Panel.ACT) + offers(table, name, Panel.REACT):
            if offer.move and not offer.ask:
                outcomes.append(copy.copy(table).do(offer.move, name))
                check(table, outcomes[-1], offer)
        table = table.random.choice(outcomes or [table])
        table = table.next() if table.turn else table.roll()
