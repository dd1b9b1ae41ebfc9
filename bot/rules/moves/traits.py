"""Checking a combatant's attacks and damage types, as it is added or edited, for what could never have an effect."""

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.events import OddTrait
from bot.rules.core.play import Play
from bot.rules.core.state import Combatant, Side
from bot.rules.parsing.damage_types import doubt


def checked_attacks(play: Play, side: Side, attacks: int) -> int:
    if attacks != 1 and side not in play.rules.sides_with_attacks:
        raise Refusal("one_action", rules=play.rules.key)
    return limits.within("attacks", attacks, 0, limits.ATTACKS)


def tell_of_odd_traits(play: Play, combatants: list[Combatant]) -> None:
    """Once for each weakness, resistance or immunity that no attack is likely to match."""
    dealt = {combatant.type for combatant in play.fight.roster.values() if combatant.type}
    bearers = {kind: c for c in combatants for kind in (*c.traits.weak, *c.traits.resist, *c.traits.immune)}
    for kind, bearer in list(bearers.items())[: limits.TRAITS]:
        if (meant := doubt(kind, [*dealt, *play.rules.damage_families])) is not None:
            play.tell(OddTrait(bearer.id, kind, meant))
