"""Attack and Defence tables that hurt nobody they should, which usually means that "take" and "deal" are swapped."""

from collections.abc import Sequence

from bot.rules.core.effects import Effect
from bot.rules.core.rulebook import ATTACK, Kind, Outcome, Row, Rulebook, Table, Verb
from bot.rules.parsing.dice import parse


def harmless_tables(book: Rulebook) -> list[Table]:
    """Return the tables to ask about before the rulebook is saved. `Enemy attack: none` is harmless on purpose."""
    return [table for table in book.tables if table.rows and _is_harmless(table, book)]


def _is_harmless(table: Table, book: Rulebook) -> bool:
    """A `natural` row that hurts does not excuse ordinary rows that use the opposite verb."""
    if not (table.kind in (Kind.DEFENCE, Kind.ENEMY_ATTACK) or table.key == ATTACK) or hurts(table.rows, table, book):
        return False
    opposite = Verb.DEAL if table.kind is Kind.DEFENCE else Verb.TAKE
    return any(row.has([opposite]) for row in table.rows) or not hurts(table.naturals, table, book)


def hurts(rows: Sequence[Row], table: Table, book: Rulebook) -> bool:
    """Return whether any of these rows of the table hurts whoever is attacked."""
    if table.kind is Kind.DEFENCE:
        return any(_hurts_defender(outcome, book) for row in rows for outcome in row.outcomes)
    return any(map(_hurts_target, rows))


def _hurts_target(row: Row) -> bool:
    """A row such as "take 2, inflict Bleeding" does not count: with no "deal" elsewhere, it is the same mix-up."""
    if row.has([Verb.DEFEAT]) or any(_is_damage(outcome, Verb.DEAL) for outcome in row.outcomes):
        return True
    return row.has([Verb.INFLICT]) and not row.has([Verb.TAKE])


def _hurts_defender(outcome: Outcome, book: Rulebook) -> bool:
    if outcome.verb is Verb.GAIN and outcome.effect is not None:
        effect = book.effects[outcome.effect]
        is_label = effect == Effect(name=effect.name, rounds=effect.rounds, next_roll=effect.next_roll)
        return not (effect.is_boon or is_label)
    return _is_damage(outcome, Verb.TAKE)


def _is_damage(outcome: Outcome, verb: Verb) -> bool:
    """Whether it has this verb and an amount that can be more than 0."""
    amount = outcome.amount
    return outcome.verb is verb and amount is not None and bool(amount.base or parse(amount.dice).extremes[1] > 0)
