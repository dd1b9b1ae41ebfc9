"""Playing one move: what every move goes through, before and after its own rule."""

import pickle
from typing import Any, TypeVar

from bot.rules import turns, wounds
from bot.rules.errors import Refusal
from bot.rules.model import Fight
from bot.rules.play import Move, Play
from bot.rules.recruit import Side
from bot.rules.settings import Advance

F = TypeVar("F", bound=Fight)


def copy_of(fight: F) -> F:
    """A deep copy. Pickling our own objects in memory is several times faster than `deepcopy`."""
    copied: F = pickle.loads(pickle.dumps(fight, pickle.HIGHEST_PROTOCOL))
    return copied


def run(play: Play, move: Move[Any]) -> None:
    """Apply a move to `play.fight`, which must be thrown away if this raises."""
    fight = play.fight
    if fight.ended:
        raise Refusal("This encounter is over. Start another with /encounter start, or the GM can /undo the ending.")
    if move.rules not in (None, fight.rules):
        raise Refusal(f"This fight uses the {play.rules.title} rules, which have no such command. {play.rules.pointer}")
    standing = [combatant for combatant in fight.visible() if combatant.health]
    move.apply(play)
    wounds.announce(play)
    for side, news in ((Side.ENEMIES, "No enemy is left standing."), (Side.PLAYERS, "The whole party is down.")):
        had_someone = any(c.side is side and not c.hidden for c in standing)
        if had_someone and not any(c.side is side and c.health for c in fight.visible()):
            play.say(news, "The GM can end the fight with /encounter end, or play on.", icon="🏁")
    acted = play.acted
    if acted and fight.settings.advance is Advance.ACTION and any(c is acted for c in turns.holders(fight, play.rules)):
        turns.end_part(play, [acted])
    turns.mend(play)
    wounds.announce(play)
