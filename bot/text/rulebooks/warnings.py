"""The warnings and the question that come with saving a rulebook."""

from bot.rules.core.facts import Fact
from bot.rules.core.rulebook import D20, DEFENCE, HEAL, Rulebook, Table, TableKind, Verb
from bot.rules.rulebooks import warnings, wording
from bot.rules.rulebooks.warnings import hurts
from bot.rules.view import FightView
from bot.text.effects import as_die
from bot.text.lines import Line, literal
from bot.text.phrases import listed
from bot.text.registry import lines
from bot.text.rulebooks.errors import format_span

_SPECIAL = {
    HEAL: "/heal uses only a table called “Heal”",
    DEFENCE: "Characters who are attacked roll only on a table called “Defence”",
}


@lines.register
def _(warning: warnings.RulebookWarning, view: FightView) -> list[Line]:
    return warning_lines(warning)


def warning_lines(warning: Fact) -> list[Line]:
    """Word a warning like `lines` does, but without a fight."""
    return [Line(detail=_message(warning), icon="⚠️", hint=_hint(warning))]


def _hint(warning: Fact) -> str:
    """Return the advice that may name a command, for the warnings that have some."""
    match warning:
        case warnings.AlmostSpecial(_, key):
            rule = _SPECIAL.get(key, "Enemies have their own table only if it is called “Enemy attack”")
            return f"{rule}: if this is that one, rename it."
        case warnings.UnknownStat(_, stat, similar):
            if similar:
                return f"Did you mean “{literal(similar)}”?"
            return f"Set it with /combatant edit stats:{literal(stat)}=2."
    return ""


def _message(warning: Fact) -> str:
    match warning:
        case warnings.RowsBeyondDie(table, start, die, sides):
            advice = "Add" if die == D20 else "Change its line to"
            problem = f"The rows of {table} reach {start}, but the die is {as_die(die)}, so nobody will roll that."
            return f"{problem} {advice} “Die: d{sides}”."
        case warnings.AvoidableHarm(table):
            return (
                f"Players know their roll before they choose, so nobody will use {table} on a row that only hurts "
                "them. Only a “take” on Attack plays itself."
            )
        case warnings.OnlyHurtsRoller(table):
            return f"{table} only hurts whoever uses it, since that is what “take” means. For a target, write “deal”."
        case warnings.AlmostSpecial(table):
            return f"{table} is an ordinary action for characters."
        case warnings.MisspeltStat(owner, stat, meant):
            return f"{owner} has a bonus on “{stat}”, which no table adds. Did you mean “{meant}”?"
        case warnings.PhraseAsStat(owner, stat):
            return (
                f"{owner} has a bonus on “{stat}”, which is read as the name of a stat, and no table adds it. "
                "A bonus is on “rolls”, a table or a stat, and has no condition."
            )
        case warnings.TableAddsOther(owner, table, stat):
            return f"{owner} has a bonus on {table}, but that table adds {stat}. Put the bonus on {stat}."
        case warnings.BarsNothing(effect, action, similar):
            advice = (
                f"Did you mean “no {similar}”?" if similar else "“no” is followed by a table's name, or by “action”."
            )
            return f"{effect} says “no {action}”, but no action has a table of that name. {advice}"
        case warnings.ChangesNoRoll(effect):
            return f"{effect} lasts until a roll that it changes, and it changes none. So it never ends by itself."
        case warnings.DamageNeverUsed():
            return "Damage is set, but no row uses it. Write “deal damage” where it should count."
        case warnings.NaturalNeverFits(table, natural, against, shadowed):
            why = "an earlier natural row always fits first. Move it up" if shadowed else "the die cannot show that"
            spans = (("natural", natural), ("against" if natural else "against natural", against))
            row = " ".join(f"{word} {format_span((span.low, span.high))}" for word, span in spans if span)
            return f"On {table}, “{row}” never comes up: {why}."
        case warnings.CostTooHigh(table, pool, cost, most):
            return (
                f"{table} costs {cost} {pool}, but nobody can have more than {most}. Lower the cost, or raise the pool."
            )
        case warnings.UnknownStat(table, stat):
            return f"On {table}, “{stat}” is read as a stat of the roller, and is 0 for anyone without it."
        case warnings.LossIsNoCost(table, pool):
            return (
                f"{table} works even with no {pool} left, since “lose” takes only what there is. "
                f"To require it, give the table an option such as “costs 2 {pool}” instead."
            )
        case warnings.OnlyRollsAgain(table):
            return (
                f"{table} only gives its own action back with a new roll, so it is a reroll and no extra action. "
                "For an extra action, put “again” beside another outcome."
            )
        case warnings.AttacksForCharacters(effect):
            return (
                f"{effect} changes the number of attacks, which counts only for enemies, but the rows give it to "
                "characters. A character gets a second action from the outcome “again”."
            )
        case wording.HealingIsDamage(owner, typed):
            return f"In {owner}, “{typed}” is read as damage, not as healing. Healing is written with “heal”."
        case wording.LoserDeals(table, typed):
            return (
                f"On {table}, “{typed}” on a losing row is dealt by the loser to the winner. "
                "If the loser is hurt, write it with “take”."
            )
        case wording.EnemyLosesHealth(table, typed):
            return f"On {table}, “{typed}” hurts the enemy who rolls. If the character is hurt, write it with “deal”."
        case warnings.TerathDieMismatch(die, keys):
            tables = listed(key.capitalize() for key in keys)
            problem = f"The die is {as_die(die)}, but Terath's numbers for {tables} are made for a d20."
            return f"{problem} Write your own rows."
    raise TypeError(f"{type(warning).__name__} is not a rulebook warning")


def harmless_line(book: Rulebook, table: Table) -> Line:
    """Say what the table never does, and how "take" and "deal" differ on it."""
    roles = listed((book.roles[index].name for index in table.only), 3, "or")
    name = f"{table.name} (only {roles})" if roles else table.name
    exception = ", except on a “natural” row" if hurts(table.naturals, table, book) else ""
    if table.kind is TableKind.DEFENCE:
        fault = "never hurts the defender"
        hint = "The character who is attacked rolls here: "
        hint += "with “take 1” they lose health, and with “deal 1” the enemy does."
    else:
        fault = "never deals damage" if Verb.INFLICT in table.verbs else "never hurts its target"
        target, roller = ("character", "enemy") if table.kind is TableKind.ENEMY_ATTACK else ("target", "attacker")
        hint = f"With “deal 1” the {target} loses health, and with “take 1” the {roller} does."
        if table.kind is TableKind.ACTION and Verb.TAKE in table.verbs:
            hint += " A row with only “take” is a fumble."
    return Line(f"{name} {fault}{exception}.", f"Are “take” and “deal” mixed up? {hint}", "⚠️")
