"""What a character's roll would do on a table before any target is picked, and the fumble that leaves no choice."""

from msgspec.structs import replace

from bot.rules.core.effects import EVERY_ROLL
from bot.rules.core.errors import allowed
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ATTACK, ON_ALLY, ON_OPPONENT, Aim, Base, Outcome, Table, Verb
from bot.rules.core.state import Side
from bot.rules.outcomes.effects import barring
from bot.rules.outcomes.facts import Sum
from bot.rules.preroll import actions, budget, rows, rulebook, sums, targets
from bot.rules.preroll.events import Foretold, Promise, Rolled, Verdict
from bot.rules.preroll.rows import Throw
from bot.rules.preroll.state import Fighter, PrerollFight, Using

_FOR_A_TARGET = ON_OPPONENT | ON_ALLY


def main_table(fight: PrerollFight, fighter: Fighter) -> Table | None:
    """Attack, or where their role has none, their first."""
    return rulebook.action(fight, fighter, ATTACK) or next(iter(rulebook.actions_of(fight, fighter)), None)


def throws(fight: PrerollFight, fighter: Fighter, table: Table) -> list[Throw]:
    """One for each kind of target that could make a difference to the row, or to what the roller takes."""
    differ = table.opposed or Verb.TAKE in table.verbs
    found = targets.candidates(fight, fighter, table) if differ else []
    kinds = {(each.sheet, each.borne): each for each in reversed(found)} if found else {}
    return actions.throws(fight, table, actions.deed_of(fight, fighter, table, list(kinds.values())[::-1]))


def _fumbled(throw: Throw) -> bool:
    return throw.row.has((Verb.TAKE,)) and not throw.row.has(_FOR_A_TARGET)


def fumble(fight: PrerollFight, fighter: Fighter) -> Using | None:
    """The deed that is going to play itself, on the target that hurts least."""
    table = main_table(fight, fighter) if fight.book.tables and fighter.side is Side.PLAYERS else None
    if table is None or Verb.TAKE not in table.verbs or not fighter.up:
        return None
    if not allowed(budget.require_action, fight, fighter, early=True):
        return None
    made = throws(fight, fighter, table)
    if not (all(map(_fumbled, made)) and allowed(budget.require_available, fight, fighter, table)):
        return None
    least = min(made, key=lambda throw: actions.cost(fight, throw))
    aimed = targets.aim_of(table) is not Aim.NOBODY
    if aimed and not targets.candidates(fight, fighter, table):
        return None
    return replace(actions.deed_of(fight, fighter, table, [least.target] if aimed else []), fumble=True, free=False)


def is_no_fumble_now(fight: PrerollFight, deed: Using) -> bool:
    """For one that is played again: the effect that made it a fumble may have been taken back."""
    fighter = fight.get(deed.by)
    table = actions.table_for(fight, fighter, deed.table)
    changed = sums.of_character(fight, fighter, table.stat) != deed.own
    return changed and not all(map(_fumbled, throws(fight, fighter, table)))


def play_fumble(play: Play[PrerollFight], fighter: Fighter) -> bool:
    if (deed := fumble(play.fight, fighter)) is not None:
        actions.perform(play, deed)
    return deed is not None


def works(fight: PrerollFight, fighter: Fighter, table: Table) -> bool:
    """Whether the roll does anything for its roller, with some target."""
    if not table.opposed:
        return rows.verdict(rows.row_of(table, sums.of_character(fight, fighter, table.stat), None)) is not Verdict.MISS
    return any(rows.verdict(throw.row) is not Verdict.MISS for throw in throws(fight, fighter, table))


def hits(fight: PrerollFight, fighter: Fighter) -> bool:
    table = rulebook.action(fight, fighter, ATTACK)
    if table is None or not allowed(budget.require_available, fight, fighter, table):
        return False
    return any(throw.row.has(ON_OPPONENT) for throw in throws(fight, fighter, table))


def _promise(fight: PrerollFight, throw: Throw, outcome: Outcome) -> Promise:
    verb, roller = outcome.verb, throw.roller
    if outcome.effect is not None:
        return Promise(verb, effect=fight.book.effects[outcome.effect].name)
    of_target = (
        each.verb is Verb.TAKE and each.amount and each.amount.base is Base.DAMAGE for each in throw.row.outcomes
    )
    if outcome.amount is None or (verb is Verb.TAKE and any(of_target)):
        return Promise(verb)
    amount = rows.amount(fight, throw, verb)
    if amount and verb in (Verb.DEAL, Verb.TAKE):
        amount += sums.deals(fight, roller) if verb is Verb.DEAL else sums.takes(fight, roller)
    return Promise(verb, max(0, amount))


def foretold(fight: PrerollFight, fighter: Fighter, table: Table) -> Foretold:
    made = throws(fight, fighter, table)
    first = made[0]
    alone = table.opposed and first.target is fighter and table.aim is Aim.OPPONENTS
    settled = not alone and all(throw.row is first.row for throw in made)
    same = first.against if settled and all(throw.against == first.against for throw in made) else None
    promises = [_promise(fight, first, outcome) for outcome in first.row.outcomes] if settled else []
    if settled and fighter.sheet.inflicts and first.row.has(ON_OPPONENT):
        promises.append(Promise(Verb.INFLICT, effect=fighter.sheet.inflicts.name))
    futile = not (settled or alone) and all(rows.verdict(throw.row) is Verdict.MISS for throw in made)
    barred = barring(fighter, table.key)
    return Foretold(
        action=table.name,
        own=sums.of_character(fight, fighter, table.stat) if table.rolls else None,
        against=same.total if same else None,
        verdict=rows.verdict(first.row) if settled or futile else Verdict.OPEN,
        promises=tuple(dict.fromkeys(promises)),
        note=first.row.note if settled else "",
        targets=None if table.everyone else table.targets,
        free=table.free,
        left=budget.uses_left(fighter, table),
        back_in=budget.back_in(fight, fighter, table),
        barred_by=barred.name if barred else None,
        risky=futile and any(throw.row.outcomes for throw in made),
    )


def shown_roll(fight: PrerollFight, fighter: Fighter) -> Sum:
    table = main_table(fight, fighter)
    return sums.of_character(fight, fighter, table.stat if table else EVERY_ROLL)


def rolled(fight: PrerollFight, fighter: Fighter) -> Rolled:
    """A character's roll, as its main table reads it."""
    table = main_table(fight, fighter)
    own = sums.of_character(fight, fighter, table.stat if table else EVERY_ROLL)
    told = foretold(fight, fighter, table) if table and not table.teraths else None
    if told is None:
        verdict = rows.verdict(rows.row_of(table, own, None)) if table else Verdict.OPEN
    else:
        verdict = Verdict.FUMBLE if fumble(fight, fighter) else told.verdict
    bar = barring(fighter, ATTACK) if told is None and (fighter.borne or fighter.worn_off) else None
    barred_by = bar.name if bar and not bar.no_action else None
    return Rolled(
        fighter.id, own.face, own.given, verdict, fighter.state, fighter.away, own.bonus, told, barred_by=barred_by
    )
