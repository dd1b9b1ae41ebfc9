"""Describes an effect: what it does, and how long it lasts."""

from collections.abc import Iterator
from typing import assert_never

from bot.rules.core import effects
from bot.rules.core.effects import AnyPart, Effect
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
    return (_describe_part(part, shield) for part in effect.parts)


def _describe_part(part: AnyPart, shield: int | None) -> str:
    match part:
        case effects.Bonus():
            return f"{modifier(part.amount)} on {part.named or part.stat or 'rolls'}"
        case effects.Deals():
            return f"deals {modifier(part.amount)}"
        case effects.Takes():
            return f"takes {modifier(part.amount)}"
        case effects.DamageEachRound():
            return f"takes {dice(part.dice)} a round"
        case effects.HealingEachRound():
            return f"heals {dice(part.dice)} a round"
        case effects.Absorbs():
            return f"absorbs {part.amount if shield is None else shield}"
        case effects.Untouchable():
            return "untouchable"
        case effects.Weak():
            return f"weak to {part.damage_type}"
        case effects.Resists():
            return f"resists {part.damage_type}"
        case effects.Immune():
            return f"immune to {part.damage_type}"
        case effects.Attacks():
            return f"attacks {modifier(part.amount)}"
        case effects.Bar():
            return f"no {part.action}"
        case effects.NoAction():
            return "no action"
    assert_never(part)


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
