"""/roll, as other chats and languages write it."""

import pytest

from bot.rules.core.errors import Refusal
from bot.rules.parsing.rolls import read_roll


@pytest.mark.parametrize(
    ("typed", "dice", "label"),
    [
        ("20", "1d20", ""),
        ("20 + 3", "1d20+3", ""),
        ("/roll 100", "1d100", ""),
        ("1-20", "1d20", ""),
        ("5-10", "1d6+4", ""),
        ("1d20+-5", "1d20-5", ""),
        ("1d20+2 climbing", "1d20+2", "climbing"),
        ("Stealth: d20 + 4", "1d20+4", "Stealth"),
        ("[[2d6]] # fire", "2d6", "fire"),
        ("2W6+1", "2d6+1", ""),
        ("d20 plus 3", "1d20+3", ""),
        ("d20+1 with advantage", "2d20kh1+1", "with advantage"),
        ("2d20 disadvantage", "2d20kl1", "disadvantage"),
        ("2d20 keep highest", "2d20kh1", "keep highest"),
        ("4d6 drop lowest", "4d6kh3", "drop lowest"),
        ("5d6 keep the 2 lowest", "5d6kl2", "keep the 2 lowest"),
    ],
)
def test_a_roll_is_understood(typed, dice, label):
    found, said = read_roll(typed)
    assert (found.notation, said) == (dice, label)


@pytest.mark.parametrize(
    "typed", ["", "climbing", "2d6 x 2", "1d8 and 1d6", "d20 for luck +3", "d20 drop lowest", "10-5"]
)
def test_words_never_hide_a_part_of_the_sum(typed):
    with pytest.raises(Refusal):
        read_roll(typed)
