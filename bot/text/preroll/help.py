"""The pre-roll rules in brief, for /help."""

from bot.rules.core.settings import Crit, Settings
from bot.rules.preroll.rulebook import MOST_WARDED, PASSIVE_WARD, lowest_heal
from bot.text.lines import Line


def pages(settings: Settings) -> dict[str, list[Line]]:
    crit = "double damage" if settings.crit is Crit.DOUBLE else "1 extra damage"
    heals = lowest_heal(settings)
    return {
        "rules": [
            Line("Rolls come first.", "The GM rolls for everyone, then you write your emote knowing the result."),
            Line("One action a round:", "attack, guard, heal or something else. It uses your roll."),
            Line(f"{settings.hit} or more hits", f"for 1 damage. A natural 20 deals {crit}."),
            Line("Your Defense Point", "halves an enemy's roll or heals 2, at any time. It is gone for the fight."),
            Line(detail="The pre-roll system is Terath's, co-developed with Zemathas."),
        ],
        "guarding": [
            Line("Defend or ward", "to lower the roll of one enemy attack, before or after it lands."),
            Line("Defending", "also makes you the one who takes it. Warding never does."),
            Line("With your action:", "takes off half your own roll. A 16 against your 5 leaves 14."),
            Line("With your point:", "halves the roll. A 16 becomes 8."),
            Line("Readied:", "your point is spent on the next attack that would hit them."),
            Line(
                "Passive ward,", f"before round 1, free: −{PASSIVE_WARD} on round 1's attacks at up to {MOST_WARDED}."
            ),
            Line("An enemy's natural 20", "cannot be blocked by anything."),
        ],
        "healing": [
            Line("With your action:", f"{heals} or more heals 1, and a natural 20 heals 2."),
            Line(detail="Someone who is down stays unconscious until their turn starts."),
            Line("With your point:", "heals 2, or has someone who is down up at once with 1."),
            Line("Nobody dies.", "At 0 health you are unconscious until healed."),
        ],
    }
