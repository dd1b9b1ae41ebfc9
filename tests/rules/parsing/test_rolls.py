"""/roll, as other chats and languages write it."""

import pytest

from bot.rules.core.errors import Refusal
from bot.rules.parsing.rolls import read_roll

STATS = {"str", "attack", "sleight", "sleightofhand"}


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
        ("d20 str", "1d20", "str"),
        ("d20 - climbing", "1d20", "climbing"),
        ("d20 - attack the ogre", "1d20", "attack the ogre"),
        ("Stealth - d20", "1d20", "Stealth"),
        ("d20 lock-picking, 15+ to open", "1d20", "lock-picking, 15+ to open"),
        ("d20 + advantage", "2d20kh1", "advantage"),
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
    roll = read_roll(typed, STATS)
    assert (roll.dice.notation, roll.stats, roll.label) == (dice, (), label)


@pytest.mark.parametrize(
    ("typed", "dice", "stats", "label"),
    [
        ("d20+str", "1d20", [(1, "str")], ""),
        ("d20 + Strength", "1d20", [(1, "Strength")], ""),
        ("d20 plus str", "1d20", [(1, "str")], ""),
        ("d20-str", "1d20", [(-1, "str")], ""),
        ("d20 - str", "1d20", [(-1, "str")], ""),
        ("d20 − luck", "1d20", [(-1, "luck")], ""),
        ("d20 - dex", "1d20", [(-1, "dex")], ""),
        ("20+str", "1d20", [(1, "str")], ""),
        ("20+1+str", "1d20+1", [(1, "str")], ""),
        ("d20+2+dex-str+d4-1", "1d20+1d4+1", [(1, "dex"), (-1, "str")], ""),
        ("d20+str climbing", "1d20", [(1, "str")], "climbing"),
        ("d20+str - climbing", "1d20", [(1, "str")], "climbing"),
        ("d20+sleight of hand on the guard", "1d20", [(1, "sleight of hand")], "on the guard"),
        ("d20+str with advantage", "2d20kh1", [(1, "str")], "with advantage"),
        ("str+d20", "1d20", [(1, "str")], ""),
        ("Climbing: str + d20", "1d20", [(1, "str")], "Climbing"),
    ],
)
def test_stats_are_part_of_the_sum(typed, dice, stats, label):
    roll = read_roll(typed, STATS)
    assert (roll.dice.notation, list(roll.stats), roll.label) == (dice, stats, label)


@pytest.mark.parametrize(
    "typed", ["d20 climbing +str", "d20 climbing + str", "d20 climbing -str", "d20+(str)", "d20+str*2", "d20+2str"]
)
def test_a_label_never_hides_a_stat(typed):
    with pytest.raises(Refusal, match="not_one_roll"):
        read_roll(typed, STATS)


@pytest.mark.parametrize(
    "typed", ["", "climbing", "2d6 x 2", "1d8 and 1d6", "d20 for luck +3", "d20 drop lowest", "10-5"]
)
def test_words_never_hide_a_part_of_the_sum(typed):
    with pytest.raises(Refusal):
        read_roll(typed)
