"""Parses a rulebook's settings and roles."""

from collections.abc import Collection, Mapping
from typing import Any

from bot.rules.core import limits
from bot.rules.core.effects import Part
from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import Role
from bot.rules.core.settings import EnemyOrder, Order
from bot.rules.parsing.effects import read_effect, read_part, split_parts
from bot.rules.parsing.names import checked_text, fold, nearest
from bot.rules.parsing.stats import read_damage, read_die
from bot.rules.parsing.syntax import COUNT, POINTS, count, pattern
from bot.rules.parsing.values import whole_number
from bot.rules.rulebooks.lines import require_plain_numbers
from bot.rules.rulebooks.sections import SETTING_ALIASES, NameIndex

_AMOUNT = pattern(rf"(.*?){POINTS}")
_TERATH = pattern(r"terath(?:['’]?s)?(?: system| rules)?")
_GAIN = pattern(r"^gains? ")
_DOWN = pattern(rf"(?:for )?({COUNT})(?: ?(?:round|turn)s?)?")
_ROLE_VALUE = pattern(r"(health|hp|die|dice|damage)(?: ?[:=] ?| |(?=[0-9]))([0-9]+.*|d[0-9%].*| ?d [0-9].*)")
_HEALTH_LAST = pattern(r"([0-9]+) ?(?:health|hp)")
_YES_NO = {"yes": True, "no": False}
_YES_NO_ALIASES = {"on": "yes", "true": "yes", "off": "no", "false": "no", "none": "no"}
_MAX_VALUE_LENGTH = 200


def read_setting(key: str, typed: str, effects: NameIndex) -> tuple[str, object]:
    """Parse a setting, and return the `Rulebook` field's name and value."""
    if key == "name":
        return key, checked_text(typed, "rulebook_name")
    value = typed.rstrip(". ")
    if not value:
        raise Refusal("value_is_missing", meant=key)
    if len(value) > _MAX_VALUE_LENGTH:
        raise Refusal("not_a_value", typed=typed, meant=key)
    match key:
        case "basedon":
            if not _TERATH.fullmatch(value) and fold(value) not in ("no", "none", "nothing"):
                raise Refusal("not_a_value", typed=value, meant=key)
            return "on_terath", bool(_TERATH.fullmatch(value))
        case "enemies":
            return key, _choice(key, value, {each.value: each for each in EnemyOrder})
        case "order":
            return key, _choice(key, value, {each.value: each for each in Order})
        case "guards" | "waking":
            return key, _choice(key, _YES_NO_ALIASES.get(fold(value), value), _YES_NO)
        case "revived":
            return key, effects.index_of(value if effects.find(value) is not None else _GAIN.sub("", value))
        case "down":
            if not (found := _DOWN.fullmatch(value)):
                raise Refusal("not_a_value", typed=value, meant=key)
            return key, count("rounds", found[1], limits.ROUNDS)
    require_plain_numbers(value)
    return key, _read_role_value(key, value)


def _choice(key: str, typed: str, choices: Mapping[str, object]) -> object:
    if fold(typed) not in choices:
        raise Refusal("not_a_value", typed=typed, meant=key)
    return choices[fold(typed)]


def _read_role_value(key: str, typed: str) -> int | str:
    """Parse a health, die or damage value, which both a rulebook and a role can set."""
    if key == "die":
        return read_die(typed)
    amount = found[1] if (found := _AMOUNT.fullmatch(typed)) and found[1] else typed
    if key != "damage":
        return whole_number("health", amount, 1, limits.HEALTH)
    try:
        return read_damage(amount)
    except Refusal as refusal:
        raise Refusal("not_a_damage", typed=typed) if refusal.template == "not_dice" else refusal from None


def read_role(name: str, typed: str, names: Collection[str]) -> Role:
    require_plain_numbers(typed)
    fields: dict[str, Any] = {}
    lasting = []
    for part in split_parts(typed):
        if len(part) <= _MAX_VALUE_LENGTH and (found := _ROLE_VALUE.fullmatch(part) or _HEALTH_LAST.fullmatch(part)):
            word, value = (found[1].lower(), found[2]) if found.re is _ROLE_VALUE else ("health", found[1])
            key = SETTING_ALIASES.get(word, word)
            if key in fields:
                raise Refusal("part_twice", typed=part)
            fields[key] = _read_role_value(key, value)
        else:
            _require_role_effect(part, names)
            lasting.append(part)
    return Role(name=name, effect=read_effect(name, ",".join(lasting), names), **fields)


def _require_role_effect(part: str, names: Collection[str]) -> None:
    try:
        if all(isinstance(each, Part) and each.affects_rolls for each in read_part(part, names)):
            return
    except Refusal as refusal:
        if refusal.template != "not_a_part":
            raise
    words = part.split()[:3]
    meant = (each for word in words for each in nearest(word, ("health", "die", "damage", "deals", "takes"), 1, 0.7))
    raise Refusal("not_a_role_part", typed=part, meant=next(meant, ""))
