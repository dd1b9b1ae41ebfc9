"""Playing one move: what every move goes through, before and after its own rule."""

from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

from bot.rules import turns, wounds
from bot.rules.errors import Refusal
from bot.rules.model import Fight
from bot.rules.play import Move, Play
from bot.rules.recruit import Side
from bot.rules.settings import Advance

F = TypeVar("F", bound=Fight)

_PLAIN = frozenset({bool, int, float, str, type(None)})


def copy_of(fight: F) -> F:
    """A deep copy. Every step starts with one, and `deepcopy` takes eight times as long."""
    copied: F = _copy(fight)
    return copied


def _copy(value: Any) -> Any:
    kind = value.__class__
    if kind is list:
        return [_copy(item) for item in value] if value else []
    if kind is dict:
        return {key: _copy(item) for key, item in value.items()}
    if kind.__hash__ is not None:  # it cannot change, so the copy may share it
        return value
    copied = object.__new__(kind)
    for name in _field_names(kind):
        part = getattr(value, name)
        setattr(copied, name, part if type(part) in _PLAIN else _copy(part))
    return copied


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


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
