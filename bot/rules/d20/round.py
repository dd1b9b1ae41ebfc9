"""Rolling a round: a d20 for each side, and the turn order that follows."""

from collections.abc import Sequence

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.settings import Order
from bot.rules.core.state import Die, Side, Slot
from bot.rules.d20 import lasting_rows
from bot.rules.d20.events import Initiative, Lineup
from bot.rules.d20.state import Budget, D20Fight
from bot.rules.d20.turns import takers
from bot.rules.parsing.lists import split_list
from bot.rules.parsing.names import fold
from bot.rules.parsing.roll_options import d20_face

_SIDES = {"players": Side.PLAYERS, "player": Side.PLAYERS, "enemies": Side.ENEMIES, "enemy": Side.ENEMIES}


def roll_dice(ctx: MoveContext[D20Fight], rolls: str | None, earlier: Sequence[Die]) -> list[Die]:
    """Roll initiative and return pairs of dice, the players' first. All but the last pair are ties."""
    given = _parse_initiative(rolls or "")
    if earlier and not given:
        return list(earlier)
    kept = {die.who: die for die in earlier}
    pair = [given.get(side) or kept.get(side) or Die(side, ctx.roll()) for side in Side]
    dice = list(pair)
    while pair[0].face == pair[1].face:
        # On a tie, keep a die that the GM set, unless the GM set both.
        alone = pair[0].given != pair[1].given
        pair = [die if die.given and alone else Die(die.who, ctx.roll()) for die in pair]
        dice += pair
    return dice


def _parse_initiative(rolls: str) -> dict[Side, Die]:
    given: dict[Side, Die] = {}
    for entry in split_list(rolls):
        name, equals, face = entry.partition("=")
        side = _SIDES.get(fold(name))
        if side is None or not equals or side in given:
            raise Refusal("not_a_side_roll", typed=entry)
        given[side] = Die(side, d20_face(face), given=True)
    return given


def open_round(ctx: MoveContext[D20Fight], dice: Sequence[Die]) -> None:
    fight = ctx.fight
    for combatant in fight.roster.values():
        combatant.budget = Budget(granted=combatant.attacks_made - combatant.attacks)
        lasting_rows.round_opens(fight, combatant)
    first = Side.PLAYERS if dice[-2].face > dice[-1].face else Side.ENEMIES
    sides = (first, first.other)
    fight.order = [slot for side in sides for slot in _turn_slots(fight, side)]
    if ctx.quiet:
        return
    lineups = (Lineup(side, tuple(combatant.id for combatant in takers(fight, fight.side(side)))) for side in sides)
    ctx.emit(Initiative(tuple(dice), tuple(lineups)))


def _turn_slots(fight: D20Fight, side: Side) -> list[Slot]:
    if side is Side.PLAYERS and fight.settings.order is Order.FREE:
        return [side]
    return [combatant.id for combatant in fight.side(side)]
