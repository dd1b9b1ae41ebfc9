"""How much work a request takes, counted rather than timed."""

import random
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from bot.rules.core import ledger
from bot.rules.core.choices import Panel
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.lending import lent
from bot.rules.core.recruit import Recruit
from bot.rules.core.state import Blow, Healing
from bot.rules.d20.areas import Area
from bot.rules.d20.sheet import WriteSheet
from bot.rules.d20.situations import SetSituation
from bot.rules.d20.state import Save
from bot.rules.moves.actions import Strike
from bot.rules.moves.combatants import Edit, Remove
from bot.rules.moves.joining import AddListed
from bot.rules.moves.turns import GiveTurn
from bot.rules.parsing import names
from tests.rules.table import Table

STRANGER = 99


@pytest.mark.parametrize(
    "move",
    [
        Edit("Rat", away=True),
        Remove("Rat"),
        AddListed(Recruit("Imp, Bat")),
        Strike("Rat", "Ana"),
        GiveTurn("Ana"),
        WriteSheet("Rat", {"ac": "5"}),
        SetSituation("defense-wall", "Rat", remove=True),
        Area("Rat", "1d6", Save.BREATH, 10, actor="Ana"),
    ],
)
@pytest.mark.parametrize("begun", [False, True])
def test_nothing_is_looked_up_for_a_stranger(move, begun):
    table = Table("d20").players("Ana").enemies("Rat", count=3)
    if begun:
        table.roll()
    with (
        patch("bot.rules.parsing.lookup.known", side_effect=AssertionError),
        patch("bot.rules.moves.joining.split_list", side_effect=AssertionError),
        pytest.raises(Refusal),
    ):
        table.do(move, by=STRANGER)


@pytest.mark.parametrize("health", [3, 100_000])
def test_the_guards_on_offer_take_work_in_proportion_to_the_attacks(health):
    table = Table().players("Ana", health=health).enemies("Rat", count=30, attacks=20).roll()
    with patch.object(ledger, "after", wraps=ledger.after) as after:
        [list(menu.offers) for menu in table.sight().menus(table["Ana"].id, Panel.REACT)]
    assert 0 < after.call_count < 10 * 600


def test_a_near_miss_is_compared_closely_with_few_names():
    known = [f"Bloodfiend of the Hollow Crypts {number}" for number in range(499)]
    with patch.object(names, "get_close_matches", wraps=names.get_close_matches) as compare:
        assert names.nearest("Aldirc", [*known, "Aldric"]) == ["Aldric"]
    assert len(compare.call_args.args[1]) < 40


@pytest.mark.parametrize("seed", range(20))
def test_hindsight_agrees_with_working_the_ledger_out_afresh(seed):
    dice, table = random.Random(seed), Table().players("Ana", "Bo", health=12)
    fight = table.fight
    fight.opening = {who: each.vitals for who, each in fight.roster.items()}
    for number in range(1, 40):
        who, amount = dice.choice([1, 2]), dice.randint(0, 13)
        blow = Blow(who, amount, attack=number, deadly=seed % 2 == 0)
        fight.ledger.append(blow if dice.random() < 0.6 else Healing(who, amount, 1, wakes=dice.random() < 0.5))
    past = Hindsight(fight)
    for place, entry in enumerate(fight.ledger):
        for damage in (0, 1, 12) if isinstance(entry, Blow) else ():
            other, victim = copy_of(fight), fight.roster[entry.who]
            other.ledger[place] = replace(entry, damage=damage)
            assert past.had(victim, entry.attack, damage) == ledger.worked_out(other, victim)


def test_whatever_is_done_to_a_lent_fight_leaves_the_original_alone():
    fight = Table().players("Ana", "Bo").enemies("Rat", "Imp").roll().do(Remove("Imp")).fight
    before, copy = copy_of(fight), lent(fight)
    for combatant in (copy.roster[1], copy.roster.get(2), *copy.roster.values(), *copy.of_the_round()):
        combatant.health += 1
    copy.attacks[0].damage = 99
    for container in (copy.roster, copy.attacks, copy.ledger, copy.order, copy.opening):
        assert copy.get(4).health == before.get(4).health + 1
        container.clear()
    assert fight == before
