"""The dice that a GM sets by hand, each checked against the dice that it could be for."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.rulebook import D20, DEFENCE, Table, TableKind
from bot.rules.core.state import Die
from bot.rules.core.structs import Value
from bot.rules.outcomes import seeded_dice
from bot.rules.outcomes.events import RollTotal
from bot.rules.parsing.dice import parse
from bot.rules.parsing.stats import stat_key
from bot.rules.parsing.values import whole_number
from bot.rules.preroll import roll_preview, roll_totals, table_lookup
from bot.rules.preroll.state import Fighter, PrerollFight

_SEVERAL = re.compile(r"[0-9][\s,;]+[0-9]")


class ForcedRoll(Value):
    face: int | None = None
    against: int | None = None  # the target's die


def _face(typed: str, dice: Iterable[str | None], who: Fighter) -> int:
    real = sorted(set(filter(None, dice)))
    if not real:
        raise Refusal("rolls_nothing", who=who)
    extremes = [end for die in real for end in seeded_dice.extremes(die)]
    lowest, highest = min(extremes), max(extremes)
    face = whole_number("d20" if real == [D20] else "a_roll", typed, lowest, highest)
    if not any(seeded_dice.can_show(die, face) for die in real):
        raise Refusal("no_such_face", face=face, dice=real)
    return face


def own_dice(fight: PrerollFight, fighter: Fighter) -> list[str]:
    """Return the dice that a combatant's roll for the round could be for."""
    if fighter.has_rolled_attacks:
        table = table_lookup.enemy_table(fight, fighter)
        dice = [] if table.kind is TableKind.DEFENCE else [roll_totals.die_for(fight, fighter, table.stat)]
    else:
        stats = [table.stat for table in table_lookup.actions_of(fight, fighter)]
        stats += [stat_key(goal.stat) for goal in fight.goals]
        dice = [roll_totals.plain_die(fight, fighter), *(roll_totals.die_for(fight, fighter, stat) for stat in stats)]
    return sorted(set(filter(None, dice)))


def read(
    fight: PrerollFight,
    fighter: Fighter,
    typed: str,
    target: Fighter | None,
    table: Table | None = None,
    *,
    either: bool = False,
) -> ForcedRoll:
    """Parse "15", "15/7" or "/7". With `either`, a lone number under a Defence table is for the target's die."""
    own, _, other = (part.strip() for part in typed.partition("/"))
    foes = [target] if target else fight.side(fighter.side.other) or [fighter]
    if not fighter.has_rolled_attacks:
        dice: Sequence[str | None] = own_dice(fight, fighter)
        opposed, stat = any(each.opposed for each in table_lookup.actions_of(fight, fighter)), DEFENCE
    elif (table := table or table_lookup.enemy_table(fight, fighter, target)).kind is TableKind.DEFENCE:
        if own and (other or not either):
            raise Refusal("target_rolls", who=fighter)
        own, other, dice, opposed, stat = "", own or other, [], True, table.stat
    else:
        dice, opposed, stat = [roll_totals.die_for(fight, fighter, table.stat)], table.opposed, DEFENCE
    if other and not opposed:
        raise Refusal("nothing_opposes", who=fighter)
    opposing = (roll_totals.die_for(fight, foe, stat) for foe in foes)
    face = _face(own, dice, fighter) if own or not other else None
    return ForcedRoll(face, _face(other, opposing, foes[0]) if other else None)


def of_attack(
    ctx: MoveContext[PrerollFight],
    fighter: Fighter,
    typed: str | None,
    target: Fighter | None = None,
    table: Table | None = None,
) -> ForcedRoll:
    """Parse the `roll` option of an attack."""
    if typed is None:
        return ForcedRoll()
    ctx.require_gm("set_dice")
    if _SEVERAL.search(typed):
        raise Refusal("one_roll")
    ctx.given = True
    return read(ctx.fight, fighter, typed, target, table, either=True)


def apply_forced(die: Die, forced: ForcedRoll) -> Die:
    if forced.against is not None:
        die = replace(die, against=forced.against)
    if forced.face is None:
        return die
    if seeded_dice.can_show(die.die, forced.face):
        return replace(die, face=forced.face, given=True, wish=None)
    return replace(die, given=False, wish=forced.face)


def roll_die(ctx: MoveContext[PrerollFight], fighter: Fighter, forced: ForcedRoll, table: Table | None = None) -> Die:
    """Roll the die that a combatant most likely needs, unless the GM has set it. Others derive from the seed."""
    fight = ctx.fight
    if table is None:
        table = (table_lookup.enemy_table if fighter.has_rolled_attacks else roll_preview.main_table)(fight, fighter)
    if table is not None and table.kind is TableKind.DEFENCE:
        die = fight.book.die
    else:
        die = (table and roll_totals.die_for(fight, fighter, table.stat)) or roll_totals.plain_die(fight, fighter)
    if forced.face is not None and seeded_dice.can_show(die, forced.face):
        return apply_forced(Die(fighter.id, forced.face, die=die), forced)
    return apply_forced(Die(fighter.id, ctx.roll() if die == D20 else parse(die).roll(ctx.roll).total, die=die), forced)


def roll_now(ctx: MoveContext[PrerollFight], fighter: Fighter, stat: str, typed: str | None) -> RollTotal:
    """Roll a new die, outside the round's, for something that only a GM can ask for."""
    die = roll_totals.die_for(ctx.fight, fighter, stat)
    face = 0
    if typed is not None:
        face = _face(typed.strip(), [die], fighter)
    elif die is not None:
        face = parse(die).roll(ctx.roll).total
    return roll_totals.own(ctx.fight, fighter, stat, Die(fighter.id, face, typed is not None, die=die or D20), ())
