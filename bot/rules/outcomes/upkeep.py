"""What effects do as their bearer's turn starts and ends. A rule set starts each turn so once a round."""

from msgspec.structs import replace

from bot.rules.core.effects import Effect
from bot.rules.core.events import Recourse
from bot.rules.core.facts import gauge_of
from bot.rules.core.play import Play
from bot.rules.core.state import Combatant, Fight, Healing, Side
from bot.rules.outcomes import effects, luck, wounds
from bot.rules.outcomes.facts import Damage, EffectsEnded, Ticked, Upshot


def start(play: Play, bearer: Combatant) -> None:
    fight = play.fight
    if not bearer.borne:
        return
    start_clocks(fight, bearer)
    for borne in bearer.borne:
        effect, by = borne.effect, borne.by if borne.by in fight.roster or borne.by in fight.departed else None
        key, upshots = (bearer.id, effect.name), list[Upshot]()
        if effect.harm and bearer.up:
            amount = max(0, luck.rolled(fight, (*key, "harm"), effect.harm))
            upshots += wounds.hurt(play, bearer, wounds.shielded(Damage(amount=amount, base=amount), bearer), by)
        if effect.mend and bearer.up and bearer.health < bearer.max_health:
            amount = max(0, luck.rolled(fight, (*key, "mend"), effect.mend))
            upshots += wounds.heal(play, Healing(bearer.id, amount, if_unconscious=0, wakes=False, by=by))
        if upshots:
            play.tell(Ticked(effect.name, tuple(upshots), gauge_of(bearer)))


def end(play: Play, bearer: Combatant) -> None:
    """A character may still act after their turn, and must not shed a penalty by waiting for that."""
    if not bearer.borne:
        return
    ended = count_down(play.fight, bearer)
    if bearer.side is Side.PLAYERS:
        bearer.worn_off += tuple(effect for effect in ended if effect.hampers)
    if ended and bearer.health:
        due = bearer.worn_off and play.live and play.rules.mechanics.recourses(play.fight, [bearer]) == [Recourse.ACT]
        play.tell(EffectsEnded(bearer.id, tuple(effect.name for effect in ended), lingers=bool(due)))


def start_clocks(fight: Fight, bearer: Combatant) -> None:
    timed = (
        replace(borne, counting=True) if borne.left and borne.from_round <= fight.round else borne
        for borne in bearer.borne
    )
    effects.bear(fight, bearer, tuple(timed))


def count_down(fight: Fight, bearer: Combatant) -> tuple[Effect, ...]:
    """Returns those that have run out."""
    counted = [
        replace(borne, left=borne.left - 1, counting=False) if borne.counting and borne.left else borne
        for borne in bearer.borne
    ]
    effects.bear(fight, bearer, tuple(borne for borne in counted if borne.left != 0))
    return tuple(borne.effect for borne in counted if borne.left == 0)
