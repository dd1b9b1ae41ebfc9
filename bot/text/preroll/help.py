"""The /help pages of the pre-roll rules, built from the fight's rulebook."""

from bot.rules.core.rulebook import ATTACK, D20, HEAL, Rulebook, TableKind, Verb
from bot.rules.core.settings import Crit, Settings
from bot.rules.preroll.table_lookup import MOST_WARDED, PASSIVE_WARD, lowest_heal
from bot.rules.rulebooks.warnings import can_fumble, reads_damage, terath_tables
from bot.text.effects import as_die, dice
from bot.text.lines import Line
from bot.text.phrases import listed, shortened
from bot.text.rulebooks import display

_MOST_TABLE_LINES = 24  # lines of tables on the rules page
_LONGEST_NAME = 24


def pages(settings: Settings, book: Rulebook) -> dict[str, list[Line]]:
    tables = [line for table in book.tables for line in (Line(), *display.table(book, table))]
    found = {
        "rules": _rules(settings, book, tables),
        "tables": tables and [Line(detail="A row reads your roll plus your bonuses; a natural row, the die."), *tables],
        "roles": display.roles(book),
        "effects": [display.effect(effect) for effect in book.effects],
        "guarding": _guarding(book) if book.guards else [],
        "healing": _healing(settings, book),
    }
    return {topic: lines for topic, lines in found.items() if lines}


def summary(settings: Settings, book: Rulebook) -> list[Line]:
    lines = [Line("Rolls come first.", "Everyone sees their roll, then takes one action.")]
    if ATTACK in terath_tables(book):
        lines.append(Line(f"{settings.hit} or more hits."))
    if book.name:
        lines.append(Line("Rulebook:", f"{shortened(book.name, _LONGEST_NAME)}. See Rules, below."))
    if book.guards and settings.points:
        lines.append(Line("A Defense Point", "halves an attack's roll or heals 2."))
    return lines


def _rules(settings: Settings, book: Rulebook, tables: list[Line]) -> list[Line]:
    lines = [Line("Rulebook:", book.name, "📖")] if book.name else []
    lines += [
        Line("Rolls come first.", "The GM rolls for everyone, then you write your emote knowing the result."),
        Line("One action a round:", f"{listed([*_actions(book), 'something else'], 30, 'or')}. It uses your roll."),
    ]
    if book.die != D20 or not book.on_terath:
        lines.append(Line("The die", f"is {as_die(book.die)}."))
    if ATTACK in terath_tables(book):
        crit = "double damage" if settings.crit is Crit.DOUBLE else "1 extra damage"
        detail = f"for {dice(book.damage)} damage. A natural 20 deals {crit}."
        lines.append(Line(f"{settings.hit} or more hits", detail))
    if any(map(reads_damage, book.tables)):
        detail = f"in a row is the attacker's own: {dice(book.damage)}, unless their sheet or role says otherwise."
        lines.append(Line("“Damage”", detail))
    if can_fumble(book):
        lines.append(Line("A fumble", "is an attack that only hurts you. It happens by itself, and uses your action."))
    if free := dict.fromkeys(table.name for table in book.tables if table.free):
        lines.append(Line("Free:", f"{listed(free, 6)}. That leaves your action unspent, once a round."))
    lines += [*display.pools(book), *display.special_outcomes(book.tables)]
    if book.guards:
        point = "halves an attack's roll or heals 2, at any time. Once spent, it is gone for this fight."
        lines.append(Line("Your Defense Point", point))
    if tables:
        lines.append(display.enemies(book))
        elsewhere = [Line("The tables", hint="are under /help topic:tables.")]
        lines += [*tables, Line()] if len(tables) <= _MOST_TABLE_LINES else elsewhere
    return [*lines, Line(detail="The pre-roll system is Terath's, co-developed with Zemathas.")]


def _actions(book: Rulebook) -> list[str]:
    kept = terath_tables(book)
    usual = {"attack": ATTACK in kept, "guard": book.guards, "heal": HEAL in kept}
    own = {table.key: table.name for table in book.tables if table.kind is TableKind.ACTION and not table.free}
    return [*(name for name, present in usual.items() if present), *own.values()]


def _guarding(book: Rulebook) -> list[Line]:
    has_enemy_table = any(table.kind is TableKind.ENEMY_ATTACK for table in book.tables)
    usual = ATTACK in terath_tables(book) and not has_enemy_table
    weakened = f"In round 1, attacks on them roll {PASSIVE_WARD} lower."
    return [
        Line("Block", "is on your card when your Defense Point would turn a hit on you into a miss."),
        Line("A guard", "lowers the roll of one attack, before or after it lands. There are two kinds:"),
        Line("Defend:", "you step in, and take the hit if it still lands."),
        Line("Ward:", "you protect them from where you are, and never take the hit."),
        Line("With your action:", "takes off half your own roll. A 16 against your 5 leaves 14."),
        Line("With your point:", "halves the roll. A 16 becomes 8."),
        Line("Ready a point,", "and it is spent by itself on the next attack that would hit the one you chose."),
        Line(
            "Passive ward,",
            f"free before round 1: pick up to {MOST_WARDED} characters. {weakened}",
        ),
        Line("An attack's natural 20" if usual else "An attack on a natural row", "cannot be blocked by anything."),
    ]


def _healing(settings: Settings, book: Rulebook) -> list[Line]:
    lines = []
    if HEAL in terath_tables(book):
        lines.append(Line("With your action:", f"{lowest_heal(settings)} or more heals 1, and a natural 20 heals 2."))
    if own := dict.fromkeys(table.name for table in book.tables if Verb.HEAL in table.verbs):
        lines.append(Line(f"With {listed(own, last='or')}:", hint="see /help topic:tables."))
    if book.waking:
        lines.append(Line(detail="Someone who is down stays unconscious until their turn starts."))
    elif own:
        lines.append(Line(detail="Someone who is healed from 0 is up at once."))
    if book.guards:
        lines.append(Line("With your point:", "heals 2, or gets someone who is down back up at once, with 1 health."))
    healable = book.guards or own or HEAL in terath_tables(book)
    if book.down is None:
        until = "until healed" if healable else "until the GM brings you back"
    else:
        until = "until you are healed or get up by yourself" if healable else "until you get up by yourself"
    return [*lines, Line("Nobody dies.", f"At 0 health you are unconscious {until}."), *display.down_rules(book)]
