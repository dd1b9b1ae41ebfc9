"""Sheets that come from an earlier fight, and that the new one's GM has yet to allow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from msgspec import structs

from bot.rules.core.events import SheetProposed
from bot.rules.core.play import Play
from bot.rules.core.recruit import Recruit
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.settings import Sheets
from bot.rules.core.state import Fight, Proposal
from bot.rules.moves import own_sheets
from bot.rules.moves.joining import Add

ByName = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Unvetted:
    waiting: ByName = field(default_factory=dict)  # proposed there, and never accepted
    written: ByName = field(default_factory=dict)  # in force there, on someone else's word
    sturdy: frozenset[str] = frozenset()  # whose health there was a role's, and more than the usual


def still_waiting(last: Fight) -> ByName:
    return {last.roster[each.who].name: dict(each.fields) for each in last.proposals if each.who in last.roster}


def unvetted_by(gm: int, rules: AnyRules, last: Fight) -> Unvetted:
    sheets = {c.name: (c.owner, rules.read_sheet(last, c)) for c in last.roster.values() if c.owner != gm}
    by_role = (c for c in last.roster.values() if c.name in sheets and c.max_health > last.settings.health)
    sturdy = frozenset(c.name for c in by_role if c.max_health == rules.mechanics.sheet_health(last, sheets[c.name][1]))
    if gm not in last.gms:
        return Unvetted(still_waiting(last), {name: sheet for name, (_, sheet) in sheets.items()}, sturdy)
    if last.settings.sheets is not Sheets.PLAYERS:
        return Unvetted(still_waiting(last))
    own = {name: own_sheets.personal(rules, sheet) for name, (owner, sheet) in sheets.items() if owner is not None}
    return Unvetted(still_waiting(last), own, sturdy)


def admit(play: Play, party: Add, unvetted: Unvetted) -> None:
    """Add them to an empty fight. Their sheets share one token, so one tap accepts all."""
    fight = play.fight
    held = {} if play.rules.open_sheets or own_sheets.granted(play) else unvetted.written
    recruits = [_without(each, held.get(each.name, {}), sturdy=each.name in unvetted.sturdy) for each in party.recruits]
    replace(party, recruits=recruits).apply(play)
    for combatant in fight.roster.values():
        sheet = {**held.get(combatant.name, {}), **unvetted.waiting.get(combatant.name, {})}
        fitted = ((name, play.rules.sheet[name].fitted(fight, text)) for name, text in sheet.items())
        if fields := tuple((name, text) for name, text in fitted if text):
            fight.proposals += (Proposal(combatant.id, play.step, fields),)
            play.tell(SheetProposed(combatant.id, play.step, fields))


def _without(recruit: Recruit, held: Mapping[str, str], *, sturdy: bool) -> Recruit:
    """A sturdy role's health waits with it, unless wounds are counted against that."""
    if not held:
        return recruit
    waits = sturdy and (recruit.carried is None or recruit.carried.health == recruit.health)
    sheet = {name: text for name, text in recruit.sheet.items() if name not in held}
    return structs.replace(recruit, sheet=sheet, health=None if waits else recruit.health)
