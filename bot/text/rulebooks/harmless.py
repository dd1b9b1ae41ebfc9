"""Why a harmless table is asked about before its rulebook is saved."""

from bot.rules.core.rulebook import Kind, Rulebook, Table, Verb
from bot.rules.rulebooks.harmless import hurts
from bot.text.lines import Line
from bot.text.phrases import listed


def harmless_line(book: Rulebook, table: Table) -> Line:
    """Say what the table never does, and how "take" and "deal" differ on it."""
    roles = listed((book.roles[place].name for place in table.only), 3, "or")
    name = f"{table.name} (only {roles})" if roles else table.name
    exception = ", except on a “natural” row" if hurts(table.naturals, table, book) else ""
    if table.kind is Kind.DEFENCE:
        return Line(
            f"{name} never hurts the defender{exception}.",
            "Are “take” and “deal” mixed up? The character who is attacked rolls here: "
            "with “take 1” they lose health, and with “deal 1” the enemy does.",
            "⚠️",
        )
    fault = "never deals damage" if Verb.INFLICT in table.verbs else "never hurts its target"
    target, roller = ("character", "enemy") if table.kind is Kind.ENEMY_ATTACK else ("target", "attacker")
    fumbles = " A row with only “take” is a fumble." if table.kind is Kind.ACTION and Verb.TAKE in table.verbs else ""
    return Line(
        f"{name} {fault}{exception}.",
        f"Are “take” and “deal” mixed up? With “deal 1” the {target} loses health, "
        f"and with “take 1” the {roller} does.{fumbles}",
        "⚠️",
    )
