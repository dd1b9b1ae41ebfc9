"""Going on without a member who has erased their data."""

from collections.abc import Container
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import turns
from bot.rules.core.events import CardDue
from bot.rules.core.play import Move, Play


@dataclass(frozen=True)
class Vacate(Move):
    """A turn that waited for them goes to the GM, with a new card."""

    undoable = False

    played: Container[int]  # the combatants that they acted for

    def apply(self, play: Play) -> None:
        fight = play.fight
        held = (c.id for c in turns.holders(fight, play.rules) if c.id in self.played and c.owner is None)
        if who := tuple(each for each in held if each not in fight.clock.playing):
            fight.clock = replace(fight.clock, since=play.now)
            play.tell(CardDue(who))
