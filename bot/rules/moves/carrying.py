"""What a combatant takes from one fight into the next, if the GM asks: its wounds, lasting effects and spent uses."""

from msgspec.structs import replace

from bot.rules.core import health
from bot.rules.core.effects import Borne, Effect
from bot.rules.core.play import Play
from bot.rules.core.recruit import Carried, Recruit
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.state import Combatant, Fight, HealthSet, State
from bot.rules.outcomes import effects


def _lasting(borne: Borne) -> Effect | None:
    """A shield is as worn as it was left."""
    effect = borne.effect
    return replace(effect, absorbs=borne.shield) if effect.rounds is None and not effect.next_roll else None


def with_wounds(recruit: Recruit, rules: AnyRules, fight: Fight, combatant: Combatant) -> Recruit:
    lasting = tuple(filter(None, map(_lasting, combatant.borne)))
    uses = rules.mechanics.spent_uses(fight, combatant)
    return replace(recruit, carried=Carried(combatant.health, combatant.state is State.DEAD, lasting, uses))


def bring(play: Play, combatant: Combatant, carried: Carried) -> None:
    """Its recap starts from these wounds, whenever it arrives."""
    fight, now = play.fight, min(carried.health, combatant.max_health)
    dead = carried.dead and play.rules.has_death
    if combatant.id in fight.opening:
        health.change(play, HealthSet(combatant.id, now, dead=dead))
    else:
        combatant.tally = replace(combatant.tally, start=combatant.tally.start + now - combatant.health)
        combatant.health, combatant.state = now, State.UP if now else State.DEAD if dead else State.DOWN
    names = {effect.name for effect in carried.effects}
    others = (borne for borne in combatant.borne if borne.effect.name not in names)
    combatant.borne = (*others, *map(effects.fresh, carried.effects))
    play.rules.mechanics.carry_uses(combatant, carried.uses)
