from itertools import product

import pytest

from bot.rules.parsing.dice import parse
from bot.rules.rulebooks.odds import chances
from bot.rules.rulebooks.reader import read

PLAIN = 'Attack:\nnatural 2-3: "a"\nnatural 3-4: "b"\n4 or less: "c"\n5-6: "d"\n7+: "e"'
OPPOSED = 'Attack (opposed):\nnatural 2 against 4: "a"\nagainst natural 3+: "b"\nwin: "c"\nwin by 3+: "d"\ntie: "e"'


def totals(die):
    dice = parse(die)
    for faces in product(*(range(1, pool.sides + 1) for pool in dice.pools for _ in range(pool.count))):
        given = list(faces)
        yield dice.roll(lambda sides, given=given: given.pop(0)).total


@pytest.mark.parametrize("die", ["d20", "2d6", "0-9", "3d4kh2", "d8-d4+1", "d6-2d3kl1"])
@pytest.mark.parametrize("text", [PLAIN, OPPOSED])
def test_chances_are_those_of_trying_every_roll(die, text):
    book = read(f"Name: Ours\nDie: {die}\n{text}")
    [table] = book.tables
    others = list(totals(book.die)) if table.opposed else [0]
    found = [table.row_for(own - other, own, other) for own in totals(book.die) for other in others]
    assert chances(book, table) == pytest.approx([found.count(row) / len(found) for row in table.naturals + table.rows])


@pytest.mark.parametrize(("die", "known"), [("1-999", True), ("100d100000", False), ("50d20kh3", False)])
def test_a_vast_die_has_no_chances(die, known):
    book = read(f"Name: Ours\nDie: {die}\n{OPPOSED}")
    assert (chances(book, book.tables[0]) is not None) == known
