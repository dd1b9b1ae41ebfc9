"""Playing one move: what every move goes through, before and after its own rule. Previewing one."""

from contextlib import suppress

from bot.rules.core import health, turns
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.events import SideFell
from bot.rules.core.facts import Fact
from bot.rules.core.play import REHEARSAL, AnyMove, Play
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.settings import Advance
from bot.rules.core.state import Fight, Side
from bot.rules.core.visibility import seen


def run(play: Play, move: AnyMove) -> None:
    """Apply a move to `play.fight`, which must be thrown away if this raises."""
    try:
        _run(play, move)
    except Refusal as refusal:
        secrets = play.secrets
        refusal.values = {name: seen(value, secrets) for name, value in refusal.values.items()}
        raise


def _run(play: Play, move: AnyMove) -> None:
    fight = play.fight
    if fight.ended:
        raise Refusal("over_unless_undone")
    if move.rules not in (None, fight.rules):
        raise Refusal("other_rules", rules=fight.rules)
    standing = [combatant for combatant in fight.in_play() if combatant.health]

    move.apply(play)
    health.announce(play)
    for side in (Side.ENEMIES, Side.PLAYERS):
        had_someone = any(c.side is side and not c.hidden for c in standing)
        if had_someone and not any(c.health for c in fight.in_play(side)):
            play.tell(SideFell(side, tuple(c.id for c in fight.side(side) if c.health)))

    acted = play.acted
    if acted and fight.settings.advance is Advance.ACTION and any(c is acted for c in turns.holders(fight, play.rules)):
        turns.end_part(play, [acted])
    turns.pass_if_empty(play)
    health.announce(play)


class _DieNeeded(Exception):
    pass


def _no_dice(sides: int) -> int:
    raise _DieNeeded


def preview(fight: Fight, rules: AnyRules, move: AnyMove) -> Fact:
    """How a move would turn out, or its Refusal: the move itself, played on a copy as far as its first die."""
    play = Play(copy_of(fight), rules, _no_dice, REHEARSAL)
    with suppress(_DieNeeded):
        move.apply(play)
    assert play.outcome is not None, move
    return play.outcome
