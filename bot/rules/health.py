"""Health as a picture, and the numbers that only the GM may see."""

from bot.rules.model import Combatant, Fight, State
from bot.rules.names import LABEL_BREAK
from bot.rules.recruit import Side
from bot.rules.settings import EnemyHealth
from bot.rules.wording import secret

_HEARTS = 8
_CELLS = 6


def veiled(fight: Fight, combatant: Combatant) -> bool:
    """Whether its numbers and traits are for the GM alone."""
    return combatant.hidden or (combatant.side is Side.ENEMIES and fight.settings.enemy_health is EnemyHealth.WORDS)


def veil(fight: Fight, combatant: Combatant, text: str, instead: str = "") -> str:
    """Text about a combatant's numbers or traits."""
    return secret(text, instead) if veiled(fight, combatant) else text


def gauge(fight: Fight, combatant: Combatant) -> str:
    """Hearts, a bar with numbers, or words."""
    health, most = combatant.health, combatant.max_health
    if most <= _HEARTS:
        picture = "♥" * health + "♡" * (most - health)
    else:
        # Only full health fills the bar, and only 0 empties it.
        cells = _CELLS if health == most else min(_CELLS - 1, -(-health * _CELLS // most))
        picture = f"{'▰' * cells}{'▱' * (_CELLS - cells)} {health}/{most}"
    if not combatant.up:
        picture += f" {state_word(combatant)}"
    return secret(picture, "" if combatant.hidden else _in_words(combatant)) if veiled(fight, combatant) else picture


def labelled(fight: Fight, combatant: Combatant) -> str:
    """Its name and health, for a menu."""
    return f"{combatant}{LABEL_BREAK}{gauge(fight, combatant)}"


def state_word(combatant: Combatant) -> str:
    return "defeated" if combatant.state is State.DOWN and combatant.side is Side.ENEMIES else combatant.state.value


def traits(fight: Fight, combatant: Combatant) -> list[str]:
    """Its damage type, weaknesses, resistances and immunities."""
    lists = (("weak to", combatant.weak), ("resists", combatant.resist), ("immune to", combatant.immune))
    found = [f"deals {combatant.type}"] if combatant.type else []
    return [veil(fight, combatant, text) for text in found + [f"{verb} {', '.join(k)}" for verb, k in lists if k]]


def _in_words(combatant: Combatant) -> str:
    if not combatant.up:
        return state_word(combatant)
    if combatant.health == combatant.max_health:
        return "unhurt"
    share = combatant.health / combatant.max_health
    return "hurt" if share > 1 / 2 else "badly hurt" if share > 1 / 4 else "nearly spent"
