"""What effects do as their bearer's turn starts and ends. A rule set calls `start` once a round for each."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.rules.core.effects import ActiveEffect, Effect
from bot.rules.core.events import RemainingOption
from bot.rules.core.facts import NOBODY, health_view_of
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.state import Combatant, Fight, Healing
from bot.rules.outcomes import effects, seeded_dice, wounds
from bot.rules.outcomes.events import Damage, EffectsEnded, EffectTicked, Outcome


def start(ctx: MoveContext, bearer: Combatant) -> None:
    fight = ctx.fight
    if not bearer.effects:
        return
    start_clocks(fight, bearer)
    for active in bearer.effects:
        if not (effect := active.effect).one_stack.each_round:
            continue
        by = active.by if active.by in fight.roster or active.by in fight.departed else None
        outcomes: list[Outcome] = []
        for part in effect.one_stack.each_round:
            if not bearer.up or (part.heals and bearer.unhurt):
                continue
            key = (bearer.id, effect.name, part.die_key)
            keys = (key, *((*key, stack) for stack in range(1, effect.stacks)))
            amount = sum(max(0, seeded_dice.roll(fight, each, part.dice)) for each in keys)
            if part.heals:
                outcomes += wounds.heal(ctx, Healing(bearer.id, amount, if_unconscious=0, wakes=False, by=by))
            else:
                outcomes += wounds.hurt(ctx, bearer, wounds.shielded(Damage(amount=amount, base=amount), bearer), by)
        if outcomes:
            ctx.emit(EffectTicked(effect.name, tuple(outcomes), health_view_of(bearer)))


def end(ctx: MoveContext, bearer: Combatant) -> None:
    """Count down durations. A character can act after their turn, so their expired penalties last the round."""
    if not bearer.effects:
        return
    maximum, ended = bearer.max_health, count_down(ctx.fight, bearer)
    if not bearer.is_gm_enemy:
        bearer.worn_off += tuple(effect for effect in ended if effect.hampers)
    if ended and bearer.health:
        may_act = bearer.worn_off and ctx.live
        can_still_act = may_act and ctx.rules.mechanics.remaining_options(ctx.fight, [bearer]) == [RemainingOption.ACT]
        ctx.emit(EffectsEnded(bearer.id, tuple(effect.name for effect in ended), lingers=bool(can_still_act)))
        effects.show_new_maximums(ctx, {bearer.id: maximum})


def start_givers_turn(ctx: MoveContext, giver: Combatant) -> None:
    """End the effects that last until this turn."""
    end_given(ctx, giver, lambda active: active.ends_with_turn_of(giver.id, ctx.fight.round))


def end_given(ctx: MoveContext, giver: Combatant, ends: Callable[[ActiveEffect], bool]) -> None:
    """End some of the effects that would last until a combatant's next turn."""
    bearers = [c for who in giver.marked if (c := ctx.fight.find(who))]
    for bearer in bearers:
        _end(ctx, bearer, lambda active: active.by == giver.id and ends(active))
    if not any(active.by == giver.id and active.effect.until_next_turn for c in bearers for active in c.effects):
        giver.marked = ()


def _ends_at_roll(fight: Fight, active: ActiveEffect) -> bool:
    """Return whether it would last until the next turn of someone who has none, such as the GM."""
    giver = fight.roster.get(active.by or NOBODY)
    return active.effect.until_next_turn and (giver is None or giver.never_seen)


def wait_for_roll(fight: Fight) -> bool:
    """Return whether the next roll ends any effect."""
    return any(_ends_at_roll(fight, active) for combatant in fight.roster.values() for active in combatant.effects)


def start_round(ctx: MoveContext) -> None:
    """End the effects that last until the next roll. Call it before the round's cues and dice."""
    for combatant in ctx.fight.roster.values():
        if combatant.effects:
            _end(ctx, combatant, lambda active: _ends_at_roll(ctx.fight, active))


def _end(ctx: MoveContext, bearer: Combatant, ends: Callable[[ActiveEffect], bool]) -> None:
    maximum = bearer.max_health
    if (ended := effects.remove(ctx.fight, bearer, ends)) and bearer.health:
        ctx.emit(EffectsEnded(bearer.id, tuple(each.effect.name for each in ended if each.effect)))
        effects.show_new_maximums(ctx, {bearer.id: maximum})


def start_clocks(fight: Fight, bearer: Combatant) -> None:
    timed = [
        replace(active, counting=True) if active.left and active.from_round <= fight.round else active
        for active in bearer.effects
    ]
    effects.set_effects(fight, bearer, tuple(timed))


def count_down(fight: Fight, bearer: Combatant) -> tuple[Effect, ...]:
    """Count the turn against each duration, and return the effects that have expired."""
    counted = [
        replace(active, left=active.left - 1, counting=False) if active.counting and active.left else active
        for active in bearer.effects
    ]
    effects.set_effects(fight, bearer, tuple([active for active in counted if active.left != 0]))
    return tuple([active.effect for active in counted if active.left == 0])
