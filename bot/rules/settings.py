"""House rules: what each one means, and the values it may take."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from bot.rules import limits
from bot.rules.errors import Refusal
from bot.rules.wording import Line, listed


class Crit(StrEnum):
    EXTRA = "extra"
    DOUBLE = "double"


class Order(StrEnum):
    ROSTER = "roster"
    ROLL = "roll"
    FREE = "free"


class EnemyOrder(StrEnum):
    FIRST = "first"
    LAST = "last"
    MIXED = "mixed"


class Advance(StrEnum):
    DONE = "done"
    ACTION = "action"


class EnemyHealth(StrEnum):
    SHOWN = "shown"
    WORDS = "words"


@dataclass(frozen=True, slots=True)
class Settings:
    health: int = 4
    points: int = 1
    hit: int = 10
    heal_min: int = 10
    crit: Crit = Crit.EXTRA
    order: Order = Order.ROSTER
    enemies: EnemyOrder = EnemyOrder.FIRST
    advance: Advance = Advance.DONE
    enemy_health: EnemyHealth = EnemyHealth.SHOWN
    remind: int = 0
    skip: int = 0
    game_chat: int = 0


@dataclass(frozen=True, slots=True)
class Setting:
    """One setting: either a range of numbers or a choice."""

    meaning: str
    span: tuple[int, int] = (0, 0)
    choices: type[StrEnum] | None = None
    zero: str = ""  # what 0 means, where it turns the setting off
    early: bool = False  # fixed once round 1 is rolled


_WEEK = 7 * 24 * 60
SETTINGS: Mapping[str, Setting] = {
    "health": Setting("Health of newly added combatants", (1, limits.HEALTH)),
    "points": Setting("Defense Points of newly added characters", (0, limits.POINTS)),
    "hit": Setting("Lowest roll that hits", (1, 20), early=True),
    "heal_min": Setting("Lowest roll that heals; a 1 always fails", (1, 20), early=True),
    "crit": Setting("A natural 20 deals 1 extra damage, or double", choices=Crit, early=True),
    "order": Setting("Players go in roster order, highest roll first, or freely", choices=Order, early=True),
    "enemies": Setting("Enemies go first, last, or mixed into the roster", choices=EnemyOrder, early=True),
    "advance": Setting("A turn ends on Done, or as soon as its action is used", choices=Advance),
    "enemy_health": Setting("Enemies' numbers and traits are shown, or put in words", choices=EnemyHealth),
    "remind": Setting("Minutes until one reminder", (1, _WEEK), zero="never"),
    "skip": Setting("Minutes until a turn passes by itself", (1, _WEEK), zero="never"),
    "game_chat": Setting("Longest line to paste into a game's chat", (40, 1900), zero="off"),
}

Changes = Mapping[str, int | str]


def changed(settings: Settings, changes: Changes) -> Settings:
    """The settings with these changes, each checked against its range."""
    return replace(settings, **{name: _checked(name, value) for name, value in changes.items()})


def _checked(name: str, value: int | str) -> Any:
    setting = SETTINGS[name]
    if setting.choices is not None:
        if value not in list(setting.choices):
            raise Refusal(f"{name} must be {listed(setting.choices, last='or')}.")
        return setting.choices(str(value))
    lowest, highest = setting.span
    if isinstance(value, int) and (lowest <= value <= highest or (setting.zero and value == 0)):
        return value
    off = f", or 0 for {setting.zero}" if setting.zero else ""
    raise Refusal(f"{name} must be from {lowest:,} to {highest:,}{off}, not {value}.")


def describe(settings: Settings, name: str) -> Line:
    setting, value = SETTINGS[name], getattr(settings, name)
    return Line(f"{name}: {setting.zero if setting.zero and not value else value}", f"· {setting.meaning}")
