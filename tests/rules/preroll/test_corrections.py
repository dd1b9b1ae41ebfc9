"""Under random rulebooks, whatever Correct lists can be cancelled, and the round still replays."""

import copy
from contextlib import suppress

import pytest

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Panel
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.corrections import Correct, correctable
from tests.rules.preroll.test_round_properties import prepared
from tests.support.invariants import check_fold


@pytest.mark.parametrize("seed", range(60))
def test_each_listed_entry_can_be_cancelled(seed):
    table, chance = prepared(seed)
    table.roll()
    while table.fight.turn is not None:
        for fighter in list(table.fight.roster.values()):
            menus = table.rules.presentation.menus(table.fight, fighter, chance.choice([Panel.ACT, Panel.REACT]), "")
            if moves := [offer.move for menu in menus for offer in menu.offers if offer.move]:
                with suppress(Refusal):
                    table.do(chance.choice(moves))
        if table.fight.turn is not None:
            table.next()
    entries = correctable(table.fight)
    assert len({each.key for each in entries}) == len(entries)
    for entry in entries:
        corrected = copy.copy(table)
        corrected.do(Correct(entry.key, Amend(cancel=True)))
        check_fold(corrected)
        assert entry not in correctable(corrected.fight)
