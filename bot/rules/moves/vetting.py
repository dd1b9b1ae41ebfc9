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


def still_waiting(last: Fight) -> ByName:
    return {last.roster[each.who].name: dict(each.fields) for each in last.proposals if each.who in last.roster}


def unvetted_by(gm: int, rules: AnyRules, last: Fight) -> Unvetted:
    sheets = {c.name: (c.owner, rules.read_sheet(last, c)) for c in last.roster.values() if c.owner != gm}
    if gm not in last.gms:
        return Unvetted(still_waiting(last), {name: sheet for name, (_, sheet) in sheets.items()})
    if last.settings.sheets is not Sheets.PLAYERS:
        return Unvetted(still_waiting(last))
    own = {name: own_sheets.personal(rules, sheet) for name, (owner, sheet) in sheets.items() if owner is not None}
    return Unvetted(still_waiting(last), own)


def admit(play: Play, party: Add, unvetted: Unvetted) -> None:
    """Add them to an empty fight. Their sheets share one token, so one tap accepts all."""
    fight = play.fight
    held = {} if play.rules.open_sheets or own_sheets.granted(play) else unvetted.written
    replace(party, recruits=[_without(play, each, held.get(each.name, {})) for each in party.recruits]).apply(play)
    for combatant in fight.roster.values():
        sheet = {**held.get(combatant.name, {}), **unvetted.waiting.get(combatant.name, {})}
        fitted = ((name, play.rules.sheet[name].fitted(fight, text)) for name, text in sheet.items())
        if fields := tuple((name, text) for name, text in fitted if text):
            fight.proposals += (Proposal(combatant.id, play.step, fields),)
            play.tell(SheetProposed(combatant.id, play.step, fields))


def _without(play: Play, recruit: Recruit, held: Mapping[str, str]) -> Recruit:
    """A sturdy role's health waits with it, unless wounds are counted against that."""
    if not held:
        return recruit
    fitted = {name: play.rules.sheet[name].fitted(play.fight, text) for name, text in held.items()}
    most = play.rules.mechanics.sheet_health(play.fight, {name: text for name, text in fitted.items() if text})
    unhurt = recruit.carried is None or recruit.carried.health == most
    waits = unhurt and most == recruit.health and (most or 0) > play.fight.settings.health
    sheet = {name: text for name, text in recruit.sheet.items() if name not in held}
    return structs.replace(recruit, sheet=sheet, health=None if waits else recruit.health)
