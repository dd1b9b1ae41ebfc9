"""A combatant's name, its health as a picture, and its traits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.rules.core.facts import CombatantView, HealthLevel, HealthView
from bot.rules.core.state import Side, Slot, State, Traits
from bot.rules.parsing.names import LABEL_BREAK
from bot.rules.view import FightView
from bot.text import sheet_fields
from bot.text.phrases import dotted, listed, progress_bar
from bot.text.registry import ChatEntry, Topic

UNSEEN = "Something unseen"

_HEARTS = 8
_CELLS = 6
_FEW_VICTIMS = 5
_HURT = {
    HealthLevel.UNHURT: "unhurt",
    HealthLevel.HURT: "hurt",
    HealthLevel.BADLY: "badly hurt",
    HealthLevel.NEARLY_SPENT: "barely standing",
}


def name_of(combatant: CombatantView) -> str:
    return combatant.name or UNSEEN


def name(view: FightView, who: int) -> str:
    return view[who].name or UNSEEN


def names(view: FightView, who: Iterable[int], most: int = 12) -> str:
    return listed((name(view, each) for each in who), most)


def name_or_self(view: FightView, who: int, doer: int) -> str:
    return "themself" if who == doer else name(view, who)


def turn_name(view: FightView, slot: Slot) -> str:
    return f"the {slot}" if isinstance(slot, Side) else name(view, slot)


def players_of(view: FightView, *who: int) -> tuple[int, ...]:
    """Return the members to ping for these combatants."""
    return tuple(owner for each in who if (owner := view[each].owner) is not None)


def gauge(health: HealthView | None) -> str:
    """Return health as hearts, as a bar with numbers, or in words if the numbers are secret."""
    if health is None:
        return ""
    now, most, up = health.health, health.max_health, health.state is State.UP
    if now is None or most is None:
        return _HURT[health.hurt] if up else state_word(health)
    picture = "♥" * now + "♡" * (most - now) if most <= _HEARTS else progress_bar(now, most, _CELLS)
    return picture if up else f"{picture} {state_word(health)}"


def health_list(view: FightView, health_views: Iterable[HealthView]) -> str:
    return dotted(*(f"{name(view, each.who)}: {gauge(each)}" for each in health_views))


def name_before_number(view: FightView, who: int) -> str:
    """Return the name, with a colon if it ends in a digit: "Wolf 1: 1/2"."""
    text = name(view, who)
    return f"{text}:" if text[-1].isdigit() else text


def health_entry(view: FightView, who: int) -> ChatEntry:
    """Return a combatant's health at the end of the step, for a game's chat."""
    text = f"{name_before_number(view, who)} {gauge(view[who].health_view)}"
    return ChatEntry(text, topic=Topic.HEALTH, heading="Health:", item=text, health_of=who)


def health_chat(view: FightView, health_views: Iterable[HealthView]) -> list[ChatEntry]:
    return [health_entry(view, each.who) for each in health_views]


def victims_chat(view: FightView, health_views: Sequence[HealthView]) -> list[ChatEntry]:
    """Return the health of those who were hit. Many are listed by their health, as in "At 3/4: Ana, Bo"."""
    if len(health_views) <= _FEW_VICTIMS:
        return health_chat(view, health_views)
    return [
        replace(health_entry(view, who), heading=f"At {gauge(view[who].health_view)}:", item=name(view, who))
        for who in (each.who for each in health_views)
    ]


def labelled(view: FightView, who: int) -> str:
    """Return a combatant's name and health, for a menu."""
    combatant = view[who]
    return f"{name_of(combatant)}{LABEL_BREAK}{gauge(combatant.health_view)}"


def state_word(health: HealthView) -> str:
    return "defeated" if health.state is State.DOWN and health.side is Side.ENEMIES else health.state.value


def traits(combatant: CombatantView) -> list[str]:
    """List a combatant's damage type, weaknesses, resistances and immunities."""
    found = [*(["bystander"] if combatant.bystander else []), *([f"deals {combatant.type}"] if combatant.type else [])]
    return found if combatant.traits is None else [*found, *trait_lists(combatant.traits)]


def trait_lists(known: Traits) -> list[str]:
    lists = (("weak to", known.weak), ("resists", known.resist), ("immune to", known.immune))
    return [f"{verb} {', '.join(kinds)}" for verb, kinds in lists if kinds]


def sheet(view: FightView, who: int) -> list[str]:
    """List a sheet's fields. Points are omitted: a sheet has only the starting value."""
    return sheet_fields.inline(
        ((field, text) for field, text in view.sheet(who).items() if field != "points"), view.book
    )


def you(view: FightView, who: int, word: str = "you") -> str:
    """Address a character's player with "you", "your" or "yourself". A GM reads for one who is only in a game."""
    if not view.is_played_in_game(who):
        return word
    return {"you": name(view, who), "your": f"{name(view, who)}'s", "yourself": "themself"}[word.lower()]
