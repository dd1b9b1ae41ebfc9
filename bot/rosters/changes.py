"""The corrections that a draft's menus make. Each takes the places of the chosen recruits, or of the chosen event."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from bot.rosters.entry import omission
from bot.rosters.listing import list_line
from bot.rosters.roster import Roster
from bot.rules.core.recruit import Recruit
from bot.rules.core.state import Side


def can_move(recruit: Recruit) -> bool:
    """An owned character or a bystander cannot be an enemy."""
    return recruit.owner is None and not recruit.bystander


def move(roster: Roster, places: Collection[int]) -> Roster:
    return _changed(roster, places, _moved)


def toggle_hidden(roster: Roster, places: Collection[int]) -> Roster:
    return _changed(roster, places, lambda recruit: replace(recruit, hidden=not recruit.hidden))


def drop(roster: Roster, places: Collection[int]) -> Roster:
    """The dropped recruits are listed as left out, so that Edit can bring them back."""
    dropped = [recruit for place, recruit in enumerate(roster.recruits) if place in places]
    guesses = [omission(each.line or 0, each.name, "Dropped by you", list_line(each)) for each in dropped]
    return _without(replace(roster, guesses=(*roster.guesses, *guesses)), places)


def choose_event(roster: Roster, places: Collection[int]) -> Roster:
    others = {line for place, event in enumerate(roster.events) if place not in places for line in event.lines}
    guesses = tuple(guess for guess in roster.guesses if guess.line not in others)
    absent = {place for place, recruit in enumerate(roster.recruits) if recruit.line in others}
    return _without(replace(roster, guesses=guesses, events=()), absent)


def _changed(roster: Roster, places: Collection[int], change: Callable[[Recruit], Recruit]) -> Roster:
    recruits = (change(recruit) if place in places else recruit for place, recruit in enumerate(roster.recruits))
    return replace(roster, recruits=tuple(recruits), text="")


def _without(roster: Roster, places: Collection[int]) -> Roster:
    recruits = tuple(recruit for place, recruit in enumerate(roster.recruits) if place not in places)
    callings = tuple(calling for place, calling in enumerate(roster.callings) if place not in places)
    return replace(roster, recruits=recruits, callings=callings, text="")


def _moved(recruit: Recruit) -> Recruit:
    if not can_move(recruit):
        return recruit
    if recruit.side is not Side.PLAYERS:
        return replace(recruit, side=Side.PLAYERS)
    sheet = {name: value for name, value in recruit.sheet.items() if name != "points"}  # only players have any
    return replace(recruit, side=Side.ENEMIES, sheet=sheet)
