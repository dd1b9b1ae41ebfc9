"""Taunt and cover. Each is an effect that lasts until its giver's next turn, and sends attacks to that giver."""

from bot.rules.core.effects import ActiveEffect, Covered, Effect, Redirect, Taunted
from bot.rules.core.rulebook import Verb
from bot.rules.core.turns import slot_of
from bot.rules.preroll.state import Fighter, PrerollFight

EFFECTS = {
    Verb.TAUNT: Effect(name="Taunted", parts=(Taunted(),), until_next_turn=True),
    Verb.COVER: Effect(name="Covered", parts=(Covered(),), until_next_turn=True),
}


def victim_of(
    fight: PrerollFight, attacker: Fighter, target: Fighter, *, single: bool, on_its_turn: bool = False
) -> Fighter:
    """Return whom an attack lands on: now, or else once the attacker's turn has come.

    A taunt draws only an attack on a `single` target, and cover applies after it.
    """
    waiting = attacker if on_its_turn else None
    if single and attacker.effects:
        target = _giver(fight, attacker, Taunted, waiting) or target
    return (target.effects and _giver(fight, target, Covered, waiting)) or target


def _giver(fight: PrerollFight, bearer: Fighter, kind: type[Redirect], waiting: Fighter | None) -> Fighter | None:
    for active in bearer.effects:
        if isinstance(active.effect.redirect, kind) and active.by is not None:
            giver = fight.find(active.by)
            if (
                giver
                and giver.up
                and not giver.removed
                and not (waiting and _ends_before(fight, active, giver, waiting))
            ):
                return giver
    return None


def _ends_before(fight: PrerollFight, active: ActiveEffect, giver: Fighter, attacker: Fighter) -> bool:
    """Whether the giver's turn is going to end the effect before the attacker's turn."""
    first, second = slot_of(fight, giver), slot_of(fight, attacker)
    if first is None or second is None or not active.ends_with_turn_of(giver.id, fight.round):
        return False
    return fight.order.index(first) < fight.order.index(second)
