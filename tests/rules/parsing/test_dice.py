from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.core.errors import Refusal
from bot.rules.parsing.dice import parse
from bot.text.dice import worked_out
from bot.text.refusals import explain

PIECES = ["d", "D", "k", "kh", "kl", "+", "-", "−", " ", "%", "0", "1", "2", "6", "20", "999", "9" * 30, "²", "٣"]
TEXTS = st.text(max_size=210) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("typed", "faces", "shown"),
    [
        ("2d6+3", [3, 5], "2d6 (3, 5) + 3 = 11"),
        ("D20", [17], "1d20 (17) = 17"),
        ("4d6kh3", [1, 6, 2, 5], "4d6kh3 (1, 6, 2, 5) = 13"),
        ("2d20kl1", [18, 4], "2d20kl1 (18, 4) = 4"),
        (" 2 d1 − 9", [1, 1], "2d1 (1, 1) − 9 = -7"),
        ("d8-d4+1+1", [5, 2], "1d8 (5) − 1d4 (2) + 2 = 5"),
        ("d%", [73], "1d100 (73) = 73"),
        ("7", [], "7"),
    ],
)
def test_dice_show_their_faces_and_sum(typed, faces, shown):
    assert worked_out(parse(typed).roll(lambda _: faces.pop(0))) == shown


def test_the_limits_themselves_are_allowed():
    assert parse("1000d1").roll(lambda _: 1).total == 1000
    assert parse("1+" * 99 + "11").flat == 110


@pytest.mark.parametrize(
    "typed", ["", "banana", "d", "1d0", "0d6", "2d6+", "1d6 2", "2d6kh3", "1001d6", "600d6+401d6", "1+" * 100 + "1"]
)
def test_what_is_not_dice_or_is_too_much_is_refused(typed):
    with pytest.raises(Refusal):
        parse(typed)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(TEXTS)
def test_any_text_gives_a_bounded_result_or_a_short_refusal(typed):
    try:
        dice = parse(typed)
    except Refusal as refusal:
        assert 0 < len(explain(refusal)) < 400
        return
    source = Random(0)
    rolled = dice.roll(lambda sides: source.randint(1, sides))
    assert sum(map(len, rolled.faces)) <= 1000 and worked_out(rolled).endswith(str(rolled.total))
    assert parse(dice.notation) == dice
