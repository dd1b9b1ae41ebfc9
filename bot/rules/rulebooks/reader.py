"""Parses a rulebook's text into a `Rulebook`.

The parser is handwritten and works line by line. A generated parser would stop at the first unexpected token, but a GM
needs all the errors at once, each with a suggestion, and none that only follows from another.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.effects import Effect, Part
from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import ATTACK, DEFENCE, Role, Rulebook, Table
from bot.rules.core.settings import EnemyOrder, Order
from bot.rules.parsing.effects import read_effect, read_part, split_parts
from bot.rules.parsing.names import checked_text, fold, nearest
from bot.rules.parsing.stats import read_damage, read_die, stat_key
from bot.rules.parsing.syntax import COUNT, POINTS, count, pattern
from bot.rules.parsing.values import whole_number
from bot.rules.rulebooks.lines import ErrorCollector, RulebookErrors, require_plain_numbers
from bot.rules.rulebooks.sections import ENEMY_ATTACK, SETTING_ALIASES, NameIndex, Sections
from bot.rules.rulebooks.tables import read_table

__all__ = ["RulebookErrors", "read"]

_ADDS = pattern(r"\badds? ([^,;()]+)")
_AMOUNT = pattern(rf"(.*?){POINTS}")
_TERATH = pattern(r"terath(?:['’]?s)?(?: system| rules)?")
_GAIN = pattern(r"^gains? ")
_DOWN = pattern(rf"(?:for )?({COUNT})(?: ?(?:round|turn)s?)?")
_ROLE_VALUE = pattern(r"(health|hp|die|dice|damage)(?: ?[:=] ?| |(?=[0-9]))([0-9]+.*|d[0-9%].*| ?d [0-9].*)")
_HEALTH_LAST = pattern(r"([0-9]+) ?(?:health|hp)")
_YES_NO = {"yes": True, "no": False}
_YES_NO_ALIASES = {"on": "yes", "true": "yes", "off": "no", "false": "no", "none": "no"}
_MAX_VALUE_LENGTH = 200


def read(text: str) -> Rulebook:
    """Parse a rulebook, or raise `RulebookErrors`."""
    length = len(text.strip("\ufeff\r\n")) - text.strip("\r\n").count("\r\n")
    if length > limits.RULEBOOK:
        raise RulebookErrors([Refusal("text_too_long", most=limits.RULEBOOK, length=length)])
    errors = ErrorCollector()
    sections = Sections(text, errors)
    names = {section.key for section in sections.tables}
    names |= {stat_key(stat) for section in sections.tables for stat in _ADDS.findall(section.options)}
    book = replace(_read_settings(sections, errors), roles=_read_roles(sections, names, errors))
    tables = [(each.line, table) for each in sections.tables if (table := read_table(each, sections, book, errors))]
    effects = _read_effects(sections, names, errors)
    _check_table_conflicts(tables, book, errors)
    _check_required(sections, book, errors)
    errors.close()
    return replace(book, tables=tuple(table for _, table in tables), effects=effects)


def _read_settings(sections: Sections, errors: ErrorCollector) -> Rulebook:
    fields: dict[str, Any] = {"name": ""}
    for key, line in sections.settings.items():
        sections.failed.add(key)
        with errors.at(line.number):
            fields.update([_read_setting(key, line.body or "", sections.effects)])
            sections.failed.remove(key)
    fields.setdefault("guards", fields.get("on_terath", False) and "guards" not in sections.failed)
    fields.setdefault("waking", fields.get("on_terath", False))
    return Rulebook(**fields)


def _read_setting(key: str, typed: str, effects: NameIndex) -> tuple[str, object]:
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


def _read_roles(sections: Sections, names: set[str], errors: ErrorCollector) -> tuple[Role, ...]:
    roles = []
    for line in sections.definitions["role"]:
        role = None
        with errors.at(line.number):
            role = _read_role(line.head, line.body or "", names)
        if role is None and "die" in line.text.lower():
            sections.failed.add("die")
        roles.append(role or Role(name=line.head, effect=Effect(name=line.head)))
    return tuple(roles)


def _read_role(name: str, typed: str, names: Collection[str]) -> Role:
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


def _read_effects(sections: Sections, names: set[str], errors: ErrorCollector) -> tuple[Effect, ...]:
    effects = []
    for line in sections.definitions["effect"]:
        with errors.at(line.number):
            effects.append(read_effect(line.head, line.body or "", names))
    return tuple(effects)


def _check_table_conflicts(tables: Sequence[tuple[int, Table]], book: Rulebook, errors: ErrorCollector) -> None:
    for index, (line, table) in enumerate(tables):
        for earlier, other in tables[:index]:
            plain = not table.only and not other.only
            if table.key == other.key and (plain or set(table.only) & set(other.only)):
                errors.add(line, Refusal("table_twice", table=table.name, first=earlier))
                break
            if plain and {table.key, other.key} == {ENEMY_ATTACK, DEFENCE}:
                errors.add(line, Refusal("defence_or_enemy_attack"))
                break
    if book.guards and (lines := [line for line, table in tables if table.key == DEFENCE]):
        errors.add(lines[0], Refusal("defence_or_guards"))


def _check_required(sections: Sections, book: Rulebook, errors: ErrorCollector) -> None:
    if not book.name and "name" not in sections.failed:
        errors.add(1, Refusal("name_is_missing"))
    lines = {section.key: section.line for section in sections.tables}
    if book.on_terath or ATTACK in lines or sections.failed & {ATTACK, "basedon"}:
        return
    names = {section.name: section.line for section in sections.tables if section.key != ENEMY_ATTACK}
    if meant := nearest(ATTACK, names, most=1, cutoff=0.65):
        errors.add(names[meant[0]], Refusal("attack_misspelt", typed=meant[0]))
    else:
        errors.add(min(lines.values(), default=1), Refusal("attack_is_missing"))
