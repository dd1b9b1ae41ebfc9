"""/roll. During a fight it changes no state, but is recorded for the log and the export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.rules.core import turns
from bot.rules.core.errors import Refusal
from bot.rules.core.events import AddedStat, DiceRolled
from bot.rules.core.interfaces import AnyRules, Move, MoveContext, Roller
from bot.rules.core.state import Fight
from bot.rules.moves.actions import no_character
from bot.rules.parsing.dice import parse
from bot.rules.parsing.names import fold
from bot.rules.parsing.rolls import RollRequest, read_roll
from bot.rules.parsing.stats import Stat, find_stat
from bot.rules.scenes.sheet_stats import standard_stats, written_stats


@dataclass(frozen=True, slots=True)
class OwnCharacter:
    """One of the roller's characters, whose stats a roll may add."""

    name: str
    stats: Mapping[str, Stat]  # by key
    id: int | None = None  # None outside a fight
    has_turn: bool = False
    sheet_waits: bool = False  # its sheet awaits the GM's approval


@dataclass(frozen=True)
class RollDice(Move):
    """Roll dice. The result is public, so even a GM can add stats only from their own visible characters."""

    undoable = False

    typed: str

    def apply(self, ctx: MoveContext) -> None:
        fight, rules, member = ctx.fight, ctx.rules, ctx.actor.member
        due = {each.id for each in turns.holders(fight, rules)} if fight.turn is not None else set()
        waiting = {each.who for each in fight.proposals if each.fields}
        own = [
            OwnCharacter(c.name, _stats(rules, fight, rules.read_sheet(fight, c)), c.id, c.id in due, c.id in waiting)
            for c in fight.owned_by(member)
        ]
        without_character = Refusal("gm_stat_roll") if ctx.actor.gm else no_character(fight, member)
        event, _ = roll_dice(self.typed, ctx.roll, own, without_character)
        ctx.emit(event)


def saved_character(name: str, sheets: Sequence[tuple[AnyRules, Mapping[str, str]]]) -> OwnCharacter:
    """Return a saved character for a roll outside a fight. If several sheets have a stat, the first counts."""
    written: dict[str, Stat] = {}
    standard: dict[str, Stat] = {}
    for rules, sheet in (each for each in reversed(sheets) if each[1]):
        for key, stat in _stats(rules, rules.fight_type(rules=rules.key), sheet).items():
            (standard if stat.blank else written)[key] = stat
    return OwnCharacter(name, standard | written)


def _stats(rules: AnyRules, fight: Fight, sheet: Mapping[str, str]) -> dict[str, Stat]:
    """Return a sheet's stats. The standard ones are always included, because a stat of 0 is not stored."""
    return standard_stats(rules, fight) | written_stats(fight, sheet)


def roll_dice(
    typed: str, roller: Roller, own: Sequence[OwnCharacter], without_character: Refusal
) -> tuple[DiceRolled, OwnCharacter | None]:
    """Return the roll, and the character whose stats it added, if any."""
    roll = read_roll(typed, {key for character in own for key in character.stats})
    if roll.stats and not own:
        raise Refusal("stat_needs_character", stat=roll.stats[0][1], reason=without_character)
    character = _pick_character(roll, own) if roll.stats else None
    stats = [(sign, _stat_of(character, name)) for sign, name in roll.stats] if character else []
    rolled = roll.dice.roll(roller)
    added = tuple(AddedStat(stat.name, sign * _value(stat, roller)) for sign, stat in stats)
    total, faces = rolled.total + sum(each.value for each in added), tuple(map(tuple, rolled.faces))
    event = DiceRolled(roll.dice.notation, faces, total, roll.label, added, character.id if character else None)
    return event, character


def _pick_character(roll: RollRequest, own: Sequence[OwnCharacter]) -> OwnCharacter:
    """Pick the character whose name starts the label, else the only one with those stats, else the one who is up."""
    words = roll.label.split()
    starts = {fold(" ".join(words[:count]).rstrip(",:")) for count in range(1, len(words) + 1)}
    if named := [each for each in own if fold(each.name) in starts]:
        return max(named, key=lambda each: len(each.name))
    able = [each for each in own if all(find_stat(name, each.stats) for _, name in roll.stats)] or own[:1]
    likely = [each for each in able if each.has_turn] or able
    if len(likely) > 1:
        raise Refusal("whose_stat", names=[each.name for each in likely], first=likely[0].name, stat=roll.stats[0][1])
    return likely[0]


def _stat_of(character: OwnCharacter, typed: str) -> Stat:
    key = find_stat(typed, character.stats)
    if character.sheet_waits and (key is None or character.stats[key].blank):
        raise Refusal("stat_sheet_waits", name=character.name, typed=typed)
    if key:
        return character.stats[key]
    if all(stat.blank for stat in character.stats.values()):
        raise Refusal("no_stats_to_add", name=character.name, typed=typed)
    names = [stat.name for stat in sorted(character.stats.values(), key=lambda stat: stat.blank)]
    raise Refusal("no_stat_to_add", name=character.name, typed=typed, names=names)


def _value(stat: Stat, roller: Roller) -> int:
    return stat.adds + (parse(stat.die).roll(roller).total if stat.die else stat.always or 0)
