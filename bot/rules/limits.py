"""The sizes past which a request is refused."""

from bot.rules.errors import Refusal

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


def within(what: str, value: int, lowest: int, highest: int) -> int:
    """Return the value, or refuse it with its range."""
    if not lowest <= value <= highest:
        raise Refusal(f"{what} must be from {lowest:,} to {highest:,}, not {value}.")
    return value
