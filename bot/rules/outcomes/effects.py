"""Putting effects on and taking them off. Like health, they are worked out afresh from where the round found them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.effects import Borne, Effect
from bot.rules.core.facts import Fact
from bot.rules.core.play import Play
from bot.rules.core.state import Combatant, Fight
from bot.rules.outcomes.facts import Did, EffectsEnded, Upshot, WornOff, bearing
from bot.rules.parsing.names import fold


def bear(fight: Fight, bearer: Combatant, borne: tuple[Borne, ...]) -> None:
    if borne != bearer.borne:
        fight.opening_effects.setdefault(bearer.id, bearer.borne)
        bearer.borne = borne


def fresh(effect: Effect, by: int | None = None, from_round: int = 0) -> Borne:
    return Borne(effect=effect, left=effect.rounds, shield=effect.absorbs, by=by, from_round=from_round)


def put(
    fight: Fight, bearer: Combatant, effect: Effect, by: Combatant | None = None, *, granted: bool = False
) -> Upshot:
    """The same effect again starts afresh. One that an ally has `granted` counts its rounds from the next."""
    others = tuple(borne for borne in bearer.borne if fold(borne.effect.name) != fold(effect.name))
    new = fresh(effect, by.id if by else None, fight.round + 1 if granted else 0)
    if len(others) >= limits.EFFECTS:
        return Upshot(who=bearer.id, did=Did.NO_ROOM, effect=bearing(bearer.id, new))
    bear(fight, bearer, (*others, new))
    return Upshot(who=bearer.id, did=Did.GAIN, effect=bearing(bearer.id, new))


def take_off(fight: Fight, bearer: Combatant, ends: Callable[[Borne], bool]) -> list[Upshot]:
    ended = [borne for borne in bearer.borne if ends(borne)]
    if ended:
        bear(fight, bearer, tuple(borne for borne in bearer.borne if borne not in ended))
    return [Upshot(who=bearer.id, did=Did.LOSE, effect=bearing(bearer.id, borne)) for borne in ended]


def lift(fight: Fight, bearer: Combatant, name: str) -> list[Upshot]:
    """The effect of this name, even if it has worn off and only lingers."""
    over = [effect for effect in bearer.worn_off if fold(effect.name) == fold(name)]
    bearer.worn_off = tuple(effect for effect in bearer.worn_off if effect not in over)
    lost = [Upshot(who=bearer.id, did=Did.LOSE, effect=bearing(bearer.id, fresh(effect))) for effect in over]
    return take_off(fight, bearer, lambda borne: fold(borne.effect.name) == fold(name)) or lost


def use_roll(fight: Fight, roller: Combatant, stat: str, *, deals: bool = False) -> list[Upshot]:
    """End the `next roll` effects that this roll has used. One that changes no roll or damage ends with any."""

    def used(borne: Borne) -> bool:
        effect = borne.effect
        idle = not (effect.bonuses or effect.deals or effect.takes)
        return effect.next_roll and bool(effect.on(stat) or (deals and effect.deals) or idle)

    return take_off(fight, roller, used) if roller.borne else []


def use_blow(fight: Fight, victim: Combatant) -> list[Upshot]:
    """Likewise, those that have changed the damage that a roll did to their bearer."""
    return take_off(fight, victim, lambda borne: borne.effect.next_roll and bool(borne.effect.takes))


def absorb(fight: Fight, bearer: Combatant, amount: int) -> list[Upshot]:
    """The oldest shield first."""
    worn = []
    for borne in bearer.borne:
        taken = min(amount, borne.shield)
        amount -= taken
        worn.append(replace(borne, shield=borne.shield - taken))
    bear(fight, bearer, tuple(worn))
    return take_off(fight, bearer, lambda borne: borne.effect.absorbs > 0 and not borne.shield)


def lingering(bearer: Combatant) -> list[Effect]:
    """Those that have worn off but still count for its actions. One that it bears again counts only once."""
    if not bearer.worn_off:
        return []
    borne = {fold(each.effect.name) for each in bearer.borne}
    return [effect for effect in bearer.worn_off if fold(effect.name) not in borne]


def barring(bearer: Combatant, action: str | None = None, *, reacting: bool = False) -> Effect | None:
    """The effect that allows no action at all, or not the one with this key. A reaction is no part of a turn."""
    for borne in bearer.borne:
        if borne.effect.no_action or any(fold(each) == action for each in borne.effect.bars):
            return borne.effect
    if bearer.worn_off and not reacting:
        return next((effect for effect in lingering(bearer) if any(fold(each) == action for each in effect.bars)), None)
    return None


def rewind(fight: Fight) -> None:
    for who, borne in fight.opening_effects.items():
        fight.get(who).borne = borne


def worn_off(bearer: Combatant) -> list[Fact]:
    return [WornOff(bearer.id, tuple(effect.name for effect in ended))] if (ended := lingering(bearer)) else []


@contextmanager
def telling_of_use(play: Play, rollers: Iterable[Combatant]) -> Iterator[None]:
    """For a roll whose own event has no room for the `next roll` effects that it uses up."""
    before = [(each, [b.effect.name for b in each.borne if b.effect.next_roll]) for each in rollers if each.borne]
    yield
    for roller, names in before:
        if gone := tuple(name for name in names if all(borne.effect.name != name for borne in roller.borne)):
            play.tell(EffectsEnded(roller.id, gone))
