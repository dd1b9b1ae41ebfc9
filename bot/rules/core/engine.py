"""Playing one move: what every move goes through, before and after its own rule. Previewing one."""

from contextlib import suppress

from bot.rules.core import health, limits, room, turns
from bot.rules.core.advice import look_up_offers
from bot.rules.core.choices import Foreseen, Preview
from bot.rules.core.errors import Refusal
from bot.rules.core.events import CanStill, SideFell, StateChanged
from bot.rules.core.facts import gauge_of
from bot.rules.core.lending import lent
from bot.rules.core.play import REHEARSAL, AnyMove, Play
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.settings import Advance
from bot.rules.core.state import Combatant, Fight, Side
from bot.rules.core.visibility import Secrets, seen


def run(play: Play, move: AnyMove) -> None:
    """Apply a move to `play.fight`, which must be thrown away if this raises."""
    try:
        _run(play, move)
    except Refusal as refusal:
        look_up_offers(refusal, play)
        as_seen(refusal, play.secrets)
        raise


def as_seen(refusal: Refusal, secrets: Secrets) -> Refusal:
    refusal.values = {name: seen(value, secrets) for name, value in refusal.values.items()}
    return refusal


def _run(play: Play, move: AnyMove) -> None:
    fight = play.fight
    if fight.ended:
        raise Refusal("over_unless_undone")
    if move.rules not in (None, fight.rules):
        raise Refusal("other_rules", rules=fight.rules)
    standing = [c for c in fight.roster.values() if c.health and not c.hidden]
    if play.actor.gm and move.undoable:
        fight.last_gm = play.actor.member

    borne = {c.id: c.borne for c in fight.roster.values() if c.borne}
    play.live = True
    _apply_within_limits(play, move)
    play.catch_up()
    health.announce(play)
    fallen = _tell_of_fallen_sides(play, standing, set())
    acted = play.acted
    if acted and fight.settings.advance is Advance.ACTION and turns.holds(fight, play.rules, acted):
        turns.end_part(play, [acted])
    turns.pass_if_empty(play)
    play.catch_up()
    health.announce(play)
    _tell_of_fallen_sides(play, standing, fallen)
    play.rules.mechanics.settle(fight, [w for w in fight.opening_effects if fight.get(w).borne != borne.get(w, ())])
    _tell_of_recourses(play)


def _apply_within_limits(play: Play, move: AnyMove) -> None:
    fight = play.fight
    before = room.bulk(fight, play.rules) if move.enlarges else None
    round_before, made = fight.round, len(fight.attacks)
    move.apply(play)
    if before is not None:
        room.require_room(before, room.bulk(fight, play.rules))
    if fight.round == round_before and len(fight.attacks) > max(made, limits.MADE_ATTACKS):
        raise Refusal("too_many_attacks_made", most=limits.MADE_ATTACKS)


def _tell_of_fallen_sides(play: Play, standing: list[Combatant], told: set[Side]) -> set[Side]:
    """A party that has merely been removed is not down."""
    fight, fallen = play.fight, set()
    for side in (Side.ENEMIES, Side.PLAYERS) if fight.round else ():
        if side in told or any(c.health and not c.bystander for c in fight.in_play(side)):
            continue
        had_someone = any(c.side is side and not (c.hidden or c.bystander) for c in standing)
        if had_someone and (side is Side.ENEMIES or fight.party()):
            play.tell(SideFell(side, tuple(c.id for c in fight.side(side) if c.health and c.hidden)))
            fallen.add(side)
    return fallen


def _tell_of_recourses(play: Play) -> None:
    """Whoever has just fallen or risen, and is not up, is told what they can still do."""
    fight = play.fight
    if not (shaken := dict.fromkeys(event.gauge.who for event in play.events if isinstance(event, StateChanged))):
        return
    due = {holder.id for holder in turns.holders(fight, play.rules)}
    waiting = [c for who in shaken if (c := fight.roster.get(who)) and c.side is Side.PLAYERS and who not in due]
    for combatant, recourse in zip(waiting, play.rules.mechanics.recourses(fight, waiting), strict=True):
        if recourse is not None:
            play.tell(CanStill(combatant.id, recourse))


class _DieNeeded(Exception):
    pass


def no_dice(sides: int) -> int:
    raise _DieNeeded


def preview(fight: Fight, rules: AnyRules, move: AnyMove) -> Preview:
    """How a move would turn out, or its Refusal: the move itself, played on a copy as far as its first die."""
    if (known := move.foresee(fight)) is not None:
        return known
    play = Play(lent(fight), rules, no_dice, REHEARSAL)
    with suppress(_DieNeeded):
        move.apply(play)
    rules.presentation.look_ahead(play)
    assert play.outcome is not None, move
    return Preview(play.outcome, tuple(Foreseen(who, gauge_of(play.fight.get(who))) for who in play.concerned))
