"""Displays a parsed rulebook, for its GM to check and its players to look up. Each line fits on a phone."""

from collections.abc import Iterator, Sequence

from bot.rules.core import rulebook
from bot.rules.core.effects import Effect
from bot.rules.core.rulebook import ATTACK, HEAL, Aim, Row, Rulebook, Span, Table, TableKind, Verb
from bot.rules.rulebooks.odds import die_of
from bot.rules.rulebooks.warnings import terath_tables
from bot.text import effects
from bot.text.effects import as_die, dice
from bot.text.lines import Line
from bot.text.phrases import counted, dotted, listed
from bot.text.rulebooks.errors import format_span

_ICONS = {Aim.OPPONENTS: "⚔️", Aim.ALLIES: "💚", Aim.NOBODY: "✨"}
_ENEMIES = "👹"
_TARGET_AND_ROLLER = {
    TableKind.ACTION: ("the target", "whoever rolls"),
    TableKind.ENEMY_ATTACK: ("the character", "the attacking enemy"),
    TableKind.DEFENCE: ("the attacking enemy", "the defending character"),
}


def basis(book: Rulebook) -> list[Line]:
    """Describe what the rulebook keeps of Terath's system."""
    if not book.on_terath:
        return [Line("Guards:", "defending, warding and Defense Points" if book.guards else "none")]
    kept = [key.capitalize() for key in (ATTACK, HEAL) if key in terath_tables(book)]
    stay = f"his {listed([*kept, *(('guards', 'Defense Points') if book.guards else ()), 'settings'])} stay"
    return [Line("Based on Terath:", stay), *([] if book.guards else [Line("Guards:", "none")])]


def numbers(book: Rulebook) -> list[Line]:
    """List the values that are not fight settings: the die, the damage, and the rules for being down."""
    lines = [Line("Die:", as_die(book.die)), Line("Damage:", f"{dice(book.damage)}, for whoever has none of their own")]
    return lines + down_rules(book)


def down_rules(book: Rulebook) -> list[Line]:
    lines = []
    if book.waking != book.on_terath:
        lines.append(Line("Waking:", f"whoever is healed from 0 is up {'on their turn' if book.waking else 'at once'}"))
    if book.revived is not None:
        lines.append(Line("Revived:", f"whoever is healed from 0 gains {book.effects[book.revived].name}"))
    if book.down is not None:
        turns = counted(book.down, "turn")
        lines.append(Line("Down:", f"a downed character misses {turns}, then is up at full health"))
    return lines


def settings(book: Rulebook) -> list[Line]:
    return [Line(f"{name.capitalize()}:", str(value)) for name, value in book.settings.items()]


def enemies(book: Rulebook) -> Line:
    """Describe which table enemies roll on."""
    theirs = [each for each in book.tables if each.kind is not TableKind.ACTION]
    general = next((each for each in theirs if each.kind is TableKind.ENEMY_ATTACK and not each.only), None)
    if general is not None:
        usual = f"roll on {general.name}" if general.rows or general.naturals else "never attack"
    elif defence := next((each for each in theirs if each.kind is TableKind.DEFENCE), None):
        usual = f"roll nothing: their target rolls on {defence.name}"
    else:
        usual = "attack as in Terath's system" if ATTACK in terath_tables(book) else "roll on Attack"
    special = any(each.kind is TableKind.ENEMY_ATTACK and each.only for each in theirs)
    return Line("Enemies", f"{usual}{', unless their role has a table of its own' if special else ''}.", _ENEMIES)


def table(book: Rulebook, table: Table, chances: Sequence[float] | None = None) -> list[Line]:
    """Display a table. `chances` are for its natural rows first, then the others."""
    rows = (*table.naturals, *table.rows)
    icon = {TableKind.ACTION: _ICONS[table.aim], TableKind.ENEMY_ATTACK: _ENEMIES, TableKind.DEFENCE: "🛡️"}[table.kind]
    odds = map(_percent, chances) if chances and len(rows) > 1 else [""] * len(rows)
    lines = [Line(table.name, " ".join(f"· {option}" for option in _options(book, table)), icon)]
    for row, chance in zip(rows, odds, strict=True):
        lines.append(Line(f"{_condition(table, row)}:", dotted(_result(book, row), chance)))
    return lines


def who_loses_health(table: Table) -> list[Line]:
    """Explain the table's damage verbs, which are easy to mix up."""
    target, roller = _TARGET_AND_ROLLER[table.kind]
    meanings = {
        Verb.DEAL: f"{target} loses health",
        Verb.DEFEAT: f"{target} loses all health",
        Verb.TAKE: f"{roller} loses health",
    }
    result = " ".join(f"With “{verb}”, {meaning}." for verb, meaning in meanings.items() if verb in table.verbs)
    return [Line(detail=result)] if result else []


def roles(book: Rulebook) -> list[Line]:
    return [Line(f"{role.name}:", ", ".join(_role_parts(role)) or "only a name") for role in book.roles]


def effect(effect: Effect) -> Line:
    lasting = "" if effect.rounds is not None or effect.next_roll else ", until it is removed"
    return Line(f"{effect.name}:", f"{effects.describe(effect) or 'only a label'}{lasting}")


def _role_parts(role: rulebook.Role) -> Iterator[str]:
    if role.health is not None:
        yield f"health {role.health}"
    if role.die:
        yield f"die {as_die(role.die)}"
    if role.damage:
        yield f"damage {dice(role.damage)}"
    yield from effects.parts(role.effect)


def _options(book: Rulebook, table: Table) -> Iterator[str]:
    if not (table.rows or table.naturals):
        yield "none"
    if table.kind is TableKind.ACTION or table.everyone or table.targets > 1:
        yield _targets_text(table)
    if (die := die_of(book, table)) != book.die:
        yield as_die(die)
    if table.opposed:
        yield "opposed"
    if table.uses is not None:
        yield f"{table.uses} a fight"
    if table.every is not None:
        yield f"every {counted(table.every, 'round')}"
    if table.only:
        yield f"only {listed((book.roles[index].name for index in table.only), len(table.only), 'or')}"
    if table.free:
        yield "free"
    if table.stat != (ATTACK if table.kind is TableKind.ENEMY_ATTACK else table.key):
        yield f"adds {table.stat}"


def _targets_text(table: Table) -> str:
    if table.aim is Aim.NOBODY:
        return "no target"
    one = "opponent" if table.aim is Aim.OPPONENTS else "ally"
    if table.everyone:
        return f"every {one}"
    return f"one {one}" if table.targets == 1 else f"up to {table.targets} {table.aim}"


def _condition(table: Table, row: Row) -> str:
    if row.natural is not None:
        return f"natural {_span(row.natural)}" + (f" against {_span(row.against)}" if row.against else "")
    if row.against is not None:
        return f"against natural {_span(row.against)}"
    return _margin(row.total) if table.opposed and row.total != Span() else _span(row.total)


def _span(span: Span) -> str:
    return "any" if span == Span() else format_span((span.low, span.high), between="–").replace("-", "−")


def _margin(span: Span) -> str:
    """Describe an opposed row, whose span is the difference between the totals."""
    mirrored = Span(*(None if end is None else -end for end in (span.high, span.low)))
    cases = (_margin_text("lose", mirrored), "tie" if span.holds(0) else "", _margin_text("win", span))
    return " or ".join(filter(None, cases))


def _margin_text(verb: str, span: Span) -> str:
    if span.high is not None and span.high < 1:
        return ""
    margin = Span(max(1, span.low or 1), span.high)
    return verb if margin == Span(1) else f"{verb} by {_span(margin)}"


def _result(book: Rulebook, row: Row) -> str:
    outcomes = ", ".join(_outcome(book, each) for each in row.outcomes) or "nothing"
    return f"{outcomes} “{row.note}”" if row.note else outcomes


def _outcome(book: Rulebook, outcome: rulebook.RowOutcome) -> str:
    if outcome.effect is not None:
        return f"{outcome.verb} {book.effects[outcome.effect].name}"
    verb = f"{outcome.verb} critical" if outcome.critical else outcome.verb
    return f"{verb} {_amount(outcome.amount)}" if outcome.amount else outcome.verb


def _amount(amount: rulebook.Amount) -> str:
    if amount.base is None:
        return dice(amount.dice)
    base = "the roll" if amount.base is rulebook.AmountBase.ROLL else "damage"
    base += f" ×{amount.times}" if amount.times != 1 else ""
    if amount.dice == "0":
        return base
    return f"{base} {'−' if amount.dice.startswith('-') else '+'} {dice(amount.dice.removeprefix('-'))}"


def _percent(chance: float) -> str:
    """Format a probability, never rounding it to 0% or 100%."""
    if chance <= 0:
        return "0%"
    if chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < chance < 1 else f"{round(100 * chance, 1):g}%"
