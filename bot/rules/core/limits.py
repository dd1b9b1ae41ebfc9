"""The sizes past which a request is refused."""

from bot.rules.core.errors import Refusal

COMBATANTS = 500
ATTACKS = 20
NAME = 48
HEALTH = 100_000
POINTS = 20
MODIFIER = 99
DICE_TEXT = 200
DICE = 1_000
SIDES = 100_000
TRAITS = 20
TRAIT = 32
TITLE = 100
DESCRIPTION = 500
GMS = 20  # a turn card pings them all


def within(what: str, value: int, lowest: int, highest: int) -> int:
    """Return the value, or refuse it with its range."""
    if not lowest <= value <= highest:
        raise Refusal("out_of_range", what=what, lowest=lowest, highest=highest, value=value)
    return value
