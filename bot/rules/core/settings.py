"""House rules, and the values that each may take."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.structs import Value


class Crit(StrEnum):
    EXTRA = "extra"
    DOUBLE = "double"


class Order(StrEnum):
    ROSTER = "roster"
    ROLL = "roll"
    FREE = "free"
    ONCE = "once"  # by the rolls of round 1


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


class EmoteMode(StrEnum):
    ON = "on"
    OFF = "off"


class DuelMode(StrEnum):
    OFF = "off"
    ON = "on"


class SheetMode(StrEnum):
    GM = "gm"
    PLAYERS = "players"


class Mode(StrEnum):
    """Where the table plays."""

    DISCORD = "discord"
    ESO = "eso"
    WOW = "wow"
    FFXIV = "ffxiv"
    SWTOR = "swtor"
    GW2 = "gw2"
    POST = "post"  # on Discord, over days


GAME_LINES = {Mode.ESO: 350, Mode.WOW: 255, Mode.FFXIV: 500, Mode.SWTOR: 255, Mode.GW2: 199}
"""The longest chat line of each mode that is a game."""


class Settings(Value):
    """The settings of all rule sets together, since a server has one set of defaults."""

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
    beat: int = 10
    emotes: EmoteMode = EmoteMode.ON
    sheets: SheetMode = SheetMode.GM
    mode: Mode = Mode.DISCORD
    duel: DuelMode = DuelMode.OFF


@dataclass(frozen=True, slots=True)
class Setting:
    """The allowed values of one setting: a range of numbers or a choice."""

    span: tuple[int, int] = (0, 0)
    choices: type[StrEnum] | None = None
    optional: bool = False  # 0 turns it off
    early: bool = False  # fixed once round 1 is rolled
    rules: str | None = None  # the rule set that uses it; None for all


_DAY = 24 * 60  # timers are in minutes
_WEEK = 7 * _DAY

SETTINGS: Mapping[str, Setting] = {
    "mode": Setting(choices=Mode),
    "health": Setting((1, limits.HEALTH)),
    "points": Setting((0, limits.POINTS), rules="preroll"),
    "hit": Setting((1, 20), early=True, rules="preroll"),
    "heal_min": Setting((1, 20), early=True, rules="preroll"),
    "crit": Setting(choices=Crit, early=True, rules="preroll"),
    "order": Setting(choices=Order, early=True),
    "enemies": Setting(choices=EnemyOrder, early=True, rules="preroll"),
    "advance": Setting(choices=Advance),
    "enemy_health": Setting(choices=EnemyHealth),
    "remind": Setting((1, _WEEK), optional=True),
    "skip": Setting((1, _WEEK), optional=True),
    "game_chat": Setting((40, 1900), optional=True),
    "beat": Setting((2, 120), rules="preroll"),
    "emotes": Setting(choices=EmoteMode),
    "sheets": Setting(choices=SheetMode, rules="preroll"),
    "duel": Setting(choices=DuelMode, rules="preroll"),
}

Changes = Mapping[str, int | str]


def used_by(rules: str) -> list[str]:
    return [name for name, setting in SETTINGS.items() if setting.rules in (None, rules)]


_PRESETS: Mapping[Mode, Changes] = {
    Mode.DISCORD: {"game_chat": 0, "advance": Advance.DONE},
    Mode.POST: {"order": Order.FREE, "remind": _DAY // 2, "skip": _DAY},
    **{game: {"game_chat": line, "advance": Advance.ACTION} for game, line in GAME_LINES.items()},
}


def with_preset(changes: Changes, present: Mode, usual: Changes | None = None) -> Changes:
    """Add the settings that a newly chosen mode stands for, except those that are given too.

    The settings of the `present` mode go back to their `usual` values, such as a rulebook's, or to their defaults.
    """
    if "mode" not in changes:
        return changes
    mode = Mode(str(_checked("mode", changes["mode"])))
    left = () if present is Mode.DISCORD else _PRESETS[present]
    restored = {name: (usual or {}).get(name, getattr(Settings(), name)) for name in left}
    return {"mode": mode, **restored, **_PRESETS[mode], **_other_timer(mode, changes), **changes}


def _other_timer(mode: Mode, changes: Changes) -> Changes:
    """Keep the preset's reminder at half of the skip if a given timer would otherwise put it after the skip."""
    timers = {**_PRESETS[mode], **changes}
    remind, skip = timers.get("remind"), timers.get("skip")
    if not (isinstance(remind, int) and isinstance(skip, int) and 0 < skip <= remind):
        return {}
    return {"remind": skip // 2} if "skip" in changes else {"skip": 2 * remind if 2 * remind <= _WEEK else 0}


def changed(settings: Settings, changes: Changes) -> Settings:
    """Return the settings with these changes, validating each one."""
    new = replace(settings, **{name: _checked(name, value) for name, value in changes.items()})
    if ("remind" in changes or "skip" in changes) and 0 < new.skip <= new.remind:
        raise Refusal("reminder_too_late", remind=new.remind, skip=new.skip)
    return new


def _checked(name: str, value: int | str) -> int | StrEnum:
    setting = SETTINGS[name]
    if setting.choices is not None:
        if value not in list(setting.choices):
            raise Refusal("setting_choice", name=name, choices=list(setting.choices))
        return setting.choices(str(value))
    lowest, highest = setting.span
    if isinstance(value, int) and (lowest <= value <= highest or (setting.optional and value == 0)):
        return value
    if name in ("remind", "skip"):
        raise Refusal("timer_range", name=name, lowest=lowest, highest=highest, value=value)
    if setting.optional:
        raise Refusal("setting_range_or_off", name=name, lowest=lowest, highest=highest, value=value)
    raise Refusal("setting_range", name=name, lowest=lowest, highest=highest, value=value)
