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
from bot.rules.rulebooks.errors import ErrorCollector, RulebookErrors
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
    tally = ErrorCollector()
    outline = Sections(text, tally)
    names = {draft.key for draft in outline.tables}
    names |= {stat_key(stat) for draft in outline.tables for stat in _ADDS.findall(draft.options)}
    book = replace(_settings(outline, tally), roles=_roles(outline, names, tally))
    tables = [(draft.line, table) for draft in outline.tables if (table := read_table(draft, outline, book, tally))]
    effects = _effects(outline, names, tally)
    _check_together(tables, book, tally)
    _check_required(outline, book, tally)
    tally.close()
    return replace(book, tables=tuple(table for _, table in tables), effects=effects)


def _settings(outline: Sections, tally: ErrorCollector) -> Rulebook:
    fields: dict[str, Any] = {"name": ""}
    for key, line in outline.settings.items():
        outline.excused.add(key)
        with tally.at(line.number):
            fields.update([read_setting(key, line.body or "", outline.effects)])
            outline.excused.remove(key)
    fields.setdefault("guards", fields.get("on_terath", False) and "guards" not in outline.excused)
    return Rulebook(**fields)


def _roles(outline: Sections, names: set[str], tally: ErrorCollector) -> tuple[Role, ...]:
    roles = []
    for line in outline.definitions["role"]:
        role = None
        with tally.at(line.number):
            role = read_role(line.head, line.body or "", names)
        if role is None and "die" in line.text.lower():
            outline.excused.add("die")
        roles.append(role or Role(name=line.head, effect=Effect(name=line.head)))
    return tuple(roles)


def _effects(outline: Sections, names: set[str], tally: ErrorCollector) -> tuple[Effect, ...]:
    effects = []
    for line in outline.definitions["effect"]:
        with tally.at(line.number):
            effects.append(read_effect(line.head, line.body or "", names))
    return tuple(effects)


def _check_together(tables: Sequence[tuple[int, Table]], book: Rulebook, tally: ErrorCollector) -> None:
    for place, (line, table) in enumerate(tables):
        for earlier, other in tables[:place]:
            plain = not table.only and not other.only
            if table.key == other.key and (plain or set(table.only) & set(other.only)):
                tally.add(line, Refusal("table_twice", table=table.name, first=earlier))
                break
            if plain and {table.key, other.key} == {ENEMY_ATTACK, DEFENCE}:
                tally.add(line, Refusal("defence_or_enemy_attack"))
                break
    if book.guards and (lines := [line for line, table in tables if table.key == DEFENCE]):
        tally.add(lines[0], Refusal("defence_or_guards"))


def _check_required(outline: Sections, book: Rulebook, tally: ErrorCollector) -> None:
    if not book.name and "name" not in outline.excused:
        tally.add(1, Refusal("name_is_missing"))
    lines = {draft.key: draft.line for draft in outline.tables}
    if book.on_terath or ATTACK in lines or outline.excused & {ATTACK, "basedon"}:
        return
    names = {draft.name: draft.line for draft in outline.tables if draft.key != ENEMY_ATTACK}
    if meant := nearest(ATTACK, names, most=1, cutoff=0.65):
        tally.add(names[meant[0]], Refusal("attack_misspelt", typed=meant[0]))
    else:
        tally.add(min(lines.values(), default=1), Refusal("attack_is_missing"))
