import pytest
from msgspec import field

from bot.rules.core.copying import copy_of
from bot.rules.core.state import Attack, Combatant, Fight, HealthLoss
from bot.rules.core.structs import Value
from bot.rules.moves.actions import Strike
from tests.support.preroll_moves import wolf_fight


class Holder(Value):
    numbers: dict[str, int]


class Hoarder(Combatant, kw_only=True):
    loot: list[str]


class WithSet(Fight[Combatant, Attack, HealthLoss], kw_only=True):
    seen: set[int] = field(default_factory=set)


class WithFrozenDict(Fight[Combatant, Attack, HealthLoss], kw_only=True):
    holder: Holder | None = None


class WithListInPiece(Fight[Hoarder, Attack, HealthLoss], kw_only=True):
    pass


def test_nothing_done_to_a_copy_reaches_the_original():
    fight = wolf_fight().roll("Ana=12, Wolf=12>Ana").next().do(Strike("Wolf")).fight
    twin, copied = copy_of(fight), copy_of(fight)
    copied.roster[1].health = copied.attacks[0].roll = 1
    for container in (copied.ledger, copied.log, copied.ledger_start, copied.order, copied.roster, copied.attacks):
        container.clear()
    assert fight == twin != copied


@pytest.mark.parametrize("kind", [WithSet, WithFrozenDict, WithListInPiece])
def test_a_field_that_a_copy_would_share_is_an_error_even_while_it_is_empty(kind):
    with pytest.raises(TypeError, match="cannot be copied"):
        copy_of(kind(rules="preroll"))
