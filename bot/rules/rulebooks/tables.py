"""Parses one table: its heading, options and rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as changed

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import (
    ATTACK,
    DEFENCE,
    ON_ALLY,
    ON_OPPONENT,
    Aim,
    AmountBase,
    Row,
    Rulebook,
    Table,
    TableKind,
    Verb,
)
from bot.rules.parsing.dice import parse
from bot.rules.parsing.syntax import masked, pattern
from bot.rules.rulebooks.errors import ErrorCollector
from bot.rules.rulebooks.lines import SourceLine
from bot.rules.rulebooks.name_index import Index
from bot.rules.rulebooks.odds import die_of
from bot.rules.rulebooks.row_outcomes import read_outcomes
from bot.rules.rulebooks.row_ranges import RangeKind, RowRange, WrittenRow, by_margin, by_total, end_beyond, read_head
from bot.rules.rulebooks.sections import ENEMY_ATTACK, SPECIAL, Sections, TableSection, label
from bot.rules.rulebooks.table_options import read_options

_KINDS = {ENEMY_ATTACK: TableKind.ENEMY_ATTACK, DEFENCE: TableKind.DEFENCE}
_NEXT_ROW = pattern(r"[,;.] ([^,;.:]+):")
_RESERVED = ("act", "none", "defend", "ward")
_BARRED = {
    TableKind.ACTION: (),
    TableKind.ENEMY_ATTACK: ("uses", "every", "free"),
    TableKind.DEFENCE: ("uses", "every", "free", "opposed", "targets", "everyone"),
}


def read_table(draft: TableSection, outline: Sections, book: Rulebook, tally: ErrorCollector) -> Table | None:
    """Parse a table, or return None if its heading is invalid. `book` must already have its settings and roles."""
    table = None
    with tally.at(draft.line):
        table = _heading(draft, outline.roles)
    written = list(_rows(_unbulleted(draft.rows, parse(book.die).extremes[0]), outline.effects, tally))
    whole = draft.whole and len(written) == len(draft.rows)
    if table is None and whole:
        by_total(written, (), tally)
    if table is None or not written:
        return table
    naturals = tuple(
        replace(each.row, natural=each.head.span, against=each.head.against)
        for each in written
        if each.head.reads is RangeKind.NATURAL
    )
    rows: tuple[Row, ...] = ()
    if not table.opposed and (contest := [each for each in written if each.head.needs_opponent]):
        tally.add(contest[0].line, Refusal("row_needs_opposed", typed=contest[0].typed, table=table.name))
    elif whole:
        dice = [] if "die" in outline.excused else _dice(book, table)
        rows = by_margin(written, tally) if table.opposed else by_total(written, dice, tally)
        table = replace(table, ends_at=end_beyond(written, max([high for _, high in dice])) if dice else None)
    verbs = tuple(verb for verb in Verb if any(each.row.has([verb]) for each in written))
    return replace(table, naturals=naturals, rows=rows, verbs=verbs, aim=_aim(table, written, tally))


def _heading(draft: TableSection, roles: Index) -> Table:
    name, key = label(draft.name, "table_name"), draft.key
    if key in _RESERVED:
        raise Refusal("table_name_taken", typed=name)
    if key in SPECIAL:
        name = (DEFENCE if key == DEFENCE else name).capitalize()
    kind = _KINDS.get(key, TableKind.ACTION)
    options = {"stat": ATTACK if kind is TableKind.ENEMY_ATTACK else key, **read_options(draft.options, roles)}
    if barred := [option for option in _BARRED[kind] if option in options]:
        raise Refusal("option_not_here", option=barred[0], table=name)
    if draft.none and (kind is not TableKind.ENEMY_ATTACK or draft.rows):
        raise Refusal("none_is_for_enemies")
    if draft.whole and not draft.none and not draft.rows:
        raise Refusal("table_is_empty", typed=name)
    return Table(name=name, key=key, kind=kind, **options)


def _unbulleted(lines: Sequence[SourceLine], lowest_face: int) -> Sequence[SourceLine]:
    """Strip leading dashes as bullets, unless the rows make sense as negative numbers."""
    spans = [head.span for line in lines if line.head[0] == "-" and (head := read_head(line.head)) and head.span]
    reaching = [span for span in spans if span.high is None or span.high >= lowest_face]
    if lowest_face < 0 or len(reaching) == 1 or any(line.head[0].isdigit() for line in lines):
        return lines
    return [changed(line, head=line.head.removeprefix("-")) for line in lines]


def _rows(lines: Sequence[SourceLine], effects: Index, tally: ErrorCollector) -> Iterator[WrittenRow]:
    """Parse the rows. A row with invalid outcomes keeps its range, so that no false gap is reported."""
    for line in lines:
        if heads := [head for head in _NEXT_ROW.findall(masked(line.body or "")) if read_head(head)]:
            tally.add(line.number, Refusal("rows_on_one_line", typed=heads[0]))
            continue
        row = Row()
        with tally.at(line.number):
            outcomes, note = read_outcomes(line.body or "", effects)
            row = Row(outcomes=outcomes, note=note)
        with tally.at(line.number):
            yield WrittenRow(line.number, line.head, _head(line.head), row)


def _head(typed: str) -> RowRange:
    head = read_head(typed)
    if head is None or (head.reads in (RangeKind.WIN, RangeKind.LOSE) and head.span and (head.span.low or 0) < 1):
        raise Refusal("not_a_row", typed=typed)
    for span in filter(None, (head.span, head.against)):
        if span.low is not None and span.high is not None and span.low > span.high:
            raise Refusal("row_backwards", typed=typed, span=(span.high, span.low))
    return head


def _dice(book: Rulebook, table: Table) -> list[tuple[int, int]]:
    """Return the extremes of the table's die and the rulebook's, or nothing if one of its roles failed to parse."""
    return [] if min(table.only, default=0) < 0 else [parse(die).extremes for die in (die_of(book, table), book.die)]


def _aim(table: Table, written: Sequence[WrittenRow], tally: ErrorCollector) -> Aim:
    helping = [each for each in written if each.row.has(ON_ALLY)]
    harming = [each for each in written if each.row.has(ON_OPPONENT)]
    answered = [each for each in written if _takes_damage(each.row)]
    if not helping:
        return Aim.OPPONENTS if harming or answered or table.opposed else Aim.NOBODY
    if table.key == ATTACK or table.kind is not TableKind.ACTION:
        tally.add(helping[0].line, Refusal("table_has_no_ally", table=table.name))
    elif harming:
        tally.add(max(helping[0].line, harming[0].line), Refusal("table_aims_both_ways", table=table.name))
    elif answered:
        tally.add(answered[0].line, Refusal("table_has_no_opponent", table=table.name))
    return Aim.ALLIES


def _takes_damage(row: Row) -> bool:
    return any(
        each.verb is Verb.TAKE and each.amount and each.amount.base is AmountBase.DAMAGE for each in row.outcomes
    )
