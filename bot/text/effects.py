"""Describes an effect: what it does, and how long it lasts."""

from collections.abc import Iterator

from bot.rules.core.effects import Effect
from bot.rules.parsing.dice import parse
from bot.text.phrases import counted, modifier


def dice(notation: str) -> str:
    """Shorten a notation for display: "1d20" becomes "d20"."""
    return notation.removeprefix("1") if notation.startswith("1d") else notation


def as_die(notation: str) -> str:
    """Format a die for display. One that does not start at 1 is shown as a range, such as "0-999"."""
    parsed = parse(notation)
    if parsed.flat and [pool.count for pool in parsed.pools] == [1] and min(parsed.extremes) >= 0:
        return "{}-{}".format(*parsed.extremes)
    return dice(notation)


def parts(effect: Effect, shield: int | None = None) -> Iterator[str]:
    """Describe each part of an effect except its duration. `shield` is the amount that it can still absorb."""
    yield from (f"{modifier(bonus.amount)} on {bonus.named or bonus.stat or 'rolls'}" for bonus in effect.bonuses)
    if effect.deals:
        yield f"deals {modifier(effect.deals)}"
    if effect.takes:
        yield f"takes {modifier(effect.takes)}"
    if effect.harm:
        yield f"takes {dice(effect.harm)} a round"
    if effect.mend:
        yield f"heals {dice(effect.mend)} a round"
    if effect.absorbs:
        yield f"absorbs {effect.absorbs if shield is None else shield}"
    if effect.untouchable:
        yield "untouchable"
    for verb, kinds in (("weak to", effect.weak), ("resists", effect.resist), ("immune to", effect.immune)):
        yield from (f"{verb} {kind}" for kind in kinds)
    if effect.attacks:
        yield f"attacks {modifier(effect.attacks)}"
    yield from (f"no {action}" for action in effect.bars)
    if effect.no_action:
        yield "no action"


def duration(rounds: int | None, *, next_roll: bool) -> str:
    """Describe a duration. Return "" for an effect that lasts until it is removed."""
    if rounds is None:
        return "next roll" if next_roll else ""
    return counted(rounds, "round") + (" or next roll" if next_roll else "")


def describe(effect: Effect) -> str:
    """Describe an effect, as in "takes 1 a round, 2 rounds". Return "" if it is only a label."""
    return ", ".join(filter(None, (*parts(effect), duration(effect.rounds, next_roll=effect.next_roll))))


def named(effect: Effect) -> str:
    """Return its name, with what it does in brackets."""
    return f"{effect.name} ({describe(effect) or 'a label'})"
