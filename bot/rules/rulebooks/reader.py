"""Parses a rulebook's text into a `Rulebook`.

The parser is handwritten and works line by line. A generated parser would stop at the first unexpected token, but a GM
needs all the errors at once, each with a suggestion, and none that only follows from another.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.effects import Effect
from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import ATTACK, DEFENCE, Role, Rulebook, Table
from bot.rules.parsing.effects import read_effect
from bot.rules.parsing.names import nearest
from bot.rules.parsing.stats import stat_key
from bot.rules.parsing.syntax import pattern
from bot.rules.rulebooks.lines import ErrorCollector, RulebookErrors
from bot.rules.rulebooks.sections import ENEMY_ATTACK, Sections
from bot.rules.rulebooks.settings import read_role, read_setting
from bot.rules.rulebooks.tables import read_table

__all__ = ["RulebookErrors", "read"]

_ADDS = pattern(r"\badds? ([^,;()]+)")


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
            fields.update([read_setting(key, line.body or "", sections.effects)])
            sections.failed.remove(key)
    fields.setdefault("guards", fields.get("on_terath", False) and "guards" not in sections.failed)
    fields.setdefault("waking", fields.get("on_terath", False))
    return Rulebook(**fields)


def _read_roles(sections: Sections, names: set[str], errors: ErrorCollector) -> tuple[Role, ...]:
    roles = []
    for line in sections.definitions["role"]:
        role = None
        with errors.at(line.number):
            role = read_role(line.head, line.body or "", names)
        if role is None and "die" in line.text.lower():
            sections.failed.add("die")
        roles.append(role or Role(name=line.head, effect=Effect(name=line.head)))
    return tuple(roles)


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
