"""The bonuses that effects give to rolls and damage, and ending the effects that last for one roll."""

from collections.abc import Callable, Collection

from bot.rules.core.effects import Effect, Quantity
from bot.rules.core.rulebook import ATTACK, DEFENCE
from bot.rules.d20.model.results import Terms
from bot.rules.d20.model.state import Ability, D20Combatant, D20Fight, ReactionKind, Save, UsedUp
from bot.rules.outcomes.effects import lingering, remove
from bot.rules.parsing.stats import stat_key

Keys = Collection[str]
"""The stat keys under which an effect's bonus applies to one roll."""

KINDS = {name: kind for kind in (*Ability, *Save) for name in (kind.value, kind.name.lower())}


def kind_of(name: str) -> Ability | Save | None:
    return KINDS.get(stat_key(name))


def for_test(kind: Ability | Save | None) -> Keys:
    return () if kind is None else (kind.value, kind.name.lower())


def for_name(name: str) -> Keys:
    return for_test(kind_of(name)) or (stat_key(name),)


def for_attack(stat: Ability | None) -> Keys:
    return (ATTACK, *for_test(stat))


def for_reaction(how: ReactionKind, stat: Ability | None) -> Keys:
    return (DEFENCE, how.value, *for_test(stat))


def _terms(combatant: D20Combatant, amount: Callable[[Effect], int], *, action: bool = False) -> Terms:
    """Return a term for each effect. For an `action`, penalties that ended with this round's turn still count."""
    if not (combatant.effects or combatant.worn_off):
        return ()
    counted = [*(active.effect for active in combatant.effects), *(lingering(combatant) if action else ())]
    return tuple((value, effect.name) for effect in counted if (value := amount(effect)))


def on_roll(combatant: D20Combatant, keys: Keys, *, action: bool = False) -> Terms:
    return _terms(combatant, lambda effect: effect.on(*keys), action=action)


def deals(combatant: D20Combatant, *, action: bool) -> Terms:
    return _terms(combatant, lambda effect: effect.adds[Quantity.DAMAGE_DEALT], action=action)


def takes(combatant: D20Combatant) -> Terms:
    return _terms(combatant, lambda effect: effect.adds[Quantity.DAMAGE_TAKEN])


def use_roll(fight: D20Fight, roller: D20Combatant, keys: Keys) -> None:
    """End the "next roll" effects that applied to this roll, and those that modify no roll or damage."""
    _use_up(fight, roller, lambda effect: effect.on(*keys) or not effect.affects_rolls)


def use_deals(fight: D20Fight, dealer: D20Combatant) -> None:
    _use_up(fight, dealer, lambda effect: effect.adds[Quantity.DAMAGE_DEALT])


def use_takes(fight: D20Fight, victim: D20Combatant) -> None:
    _use_up(fight, victim, lambda effect: effect.adds[Quantity.DAMAGE_TAKEN])


def _use_up(fight: D20Fight, combatant: D20Combatant, counted: Callable[[Effect], int]) -> None:
    if names := tuple(each.effect.name for each in combatant.effects if each.effect.next_roll and counted(each.effect)):
        fight.ledger.append(UsedUp(combatant.id, names))
        end(fight, combatant, names)


def end(fight: D20Fight, combatant: D20Combatant, names: Collection[str]) -> None:
    remove(fight, combatant, lambda active: active.effect.name in names)
