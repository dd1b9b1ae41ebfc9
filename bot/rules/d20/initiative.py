"""Rolling a round: a d20 for each side, and the turn order that follows."""

from bot.rules.d20 import effects
from bot.rules.d20.damage import out
from bot.rules.d20.model import ROUND_SECONDS, Budget, Condition, Creature, D20Fight
from bot.rules.errors import Refusal
from bot.rules.model import Cast, Slot
from bot.rules.names import fold, split_list, whole_number
from bot.rules.play import Play
from bot.rules.recruit import Side
from bot.rules.settings import Order
from bot.rules.wording import GIVEN, Line, quoted

_NAMES_A_LINE = 12
_SIDES = {"players": Side.PLAYERS, "player": Side.PLAYERS, "enemies": Side.ENEMIES, "enemy": Side.ENEMIES}


def takes_turn(creature: Creature) -> bool:
    return creature.present and not out(creature) and Condition.STUNNED not in creature.conditions


def cast(play: Play[D20Fight], rolls: str | None, earlier: list[Cast]) -> list[Cast]:
    """Pairs of dice, the players' first. All but the last pair are ties."""
    given = _read(rolls or "")
    if earlier and not given:
        return earlier
    kept = {die.who: die for die in earlier}
    pair = [given.get(side) or kept.get(side) or Cast(side, play.roll()) for side in Side]
    casts = list(pair)
    while pair[0].face == pair[1].face:
        # A die that the GM set stands, unless the tie is the GM's own.
        alone = pair[0].given != pair[1].given
        pair = [die if die.given and alone else Cast(die.who, play.roll()) for die in pair]
        casts += pair
    return casts


def _read(rolls: str) -> dict[Side, Cast]:
    given: dict[Side, Cast] = {}
    for entry in split_list(rolls):
        name, equals, face = entry.partition("=")
        side = _SIDES.get(fold(name))
        if side is None or not equals or side in given:
            raise Refusal(f"{quoted(entry)} does not fit: each side has one roll. Write players=15, enemies=7.")
        given[side] = Cast(side, whole_number("A d20", face, 1, 20), given=True)
    return given


def open_round(play: Play[D20Fight], casts: list[Cast]) -> None:
    fight = play.fight
    for creature in fight.roster.values():
        creature.budget = Budget()
        effects.round_opens(fight, creature)
    sides = list(Side) if casts[-2].face > casts[-1].face else list(Side)[::-1]
    fight.order = [slot for side in sides for slot in _slots(fight, side)]
    if not play.quiet:
        play.lines += _roll_list(fight, casts, sides)


def _slots(fight: D20Fight, side: Side) -> list[Slot]:
    if side is Side.PLAYERS and fight.settings.order is Order.FREE:
        return [side]
    return [creature.id for creature in fight.side(side)]


def story_time(fight: D20Fight) -> str:
    return f"story time: {(fight.round - 1) * ROUND_SECONDS} to {fight.round * ROUND_SECONDS} seconds"


def _roll_list(fight: D20Fight, casts: list[Cast], sides: list[Side]) -> list[Line]:
    title = f"Round {fight.round}"
    pairs = [
        ", ".join(f"{die.who} {die.face}{GIVEN * die.given}" for die in casts[at : at + 2])
        for at in range(0, len(casts), 2)
    ]
    first = f"The {sides[0]} go first"
    lines = [
        Line(title, f"· {story_time(fight)}", "🎲", chat=title),
        Line(f"{first}.", f"Initiative: {'; a tie, so again: '.join(pairs)}.", chat=f"{first} ({pairs[-1]})"),
    ]
    for side in sides:
        names = [creature.name for creature in fight.side(side) if takes_turn(creature)]
        for at in range(0, len(names), _NAMES_A_LINE):
            lines.append(Line("" if at else f"{side.title()}:", ", ".join(names[at : at + _NAMES_A_LINE])))
    return lines
