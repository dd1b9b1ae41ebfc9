"""Bringing a saved character into a fight. A sheet that its player may not write is proposed to the GM."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.events import SheetsAccepted
from bot.rules.core.play import Move, Play
from bot.rules.core.state import Combatant, Proposal
from bot.rules.moves import own_sheets
from bot.rules.moves.combatants import Edit
from bot.rules.moves.joining import Join
from bot.rules.parsing.names import fold


@dataclass(frozen=True)
class Bring(Move):
    """Join as a saved character. One that the GM has prepared keeps what the GM gave it."""

    enlarges = True

    join: Join
    name: str
    type: str | None
    sheet: Mapping[str, str]  # for this fight's rules

    def apply(self, play: Play) -> None:
        fight, sheet = play.fight, _fitted(play, self.sheet)
        claim = self.join.claim
        meant = (c for c in fight.party() if (c.id == claim if claim else fold(c.name) == fold(self.name)))
        if (claimed := next(meant, None)) is not None:
            self.join.apply(play)
            claimed.type = claimed.type or (self.type if self.join.type is None else None)
            written = own_sheets.personal(play.rules, play.rules.read_sheet(fight, claimed))
            sized = claimed.max_health != fight.settings.health and own_sheets.resizes(play, claimed, sheet)
            _give(play, claimed, own_sheets.news(play, claimed, sheet), ask=bool(written or sized))
            return
        whole, kind = _arrives_whole(play), self.type if self.join.type is None else self.join.type
        replace(self.join, type=kind, sheet=sheet if whole else {}).apply(play)
        joined = fight.roster[fight.last_id]
        if whole:
            play.events += play.rules.presentation.sheet_doubts(fight, joined)
        elif sheet:
            _propose(play, joined, sheet)


@dataclass(frozen=True)
class BringSheet(Move):
    """For a character of one's own who is in the fight already."""

    enlarges = True

    name: str
    type: str | None
    sheet: Mapping[str, str]

    def apply(self, play: Play) -> None:
        own = next((c for c in play.fight.owned_by(play.actor.member) if fold(c.name) == fold(self.name)), None)
        if own is None:
            raise Refusal("character_not_here", name=self.name)
        sheet = own_sheets.news(play, own, _fitted(play, self.sheet))
        if any((each.who, dict(each.fields)) == (own.id, sheet) for each in play.fight.proposals):
            raise Refusal("sheet_waits", who=own)
        typed = self.type is not None and own.type is None and not play.fight.round
        if not (sheet or typed) and self.type is not None and fold(self.type) != fold(own.type or ""):
            raise Refusal("type_stays", who=own, type=self.type)
        if not (sheet or typed):
            raise Refusal("nothing_to_bring", who=own)
        if typed:
            Edit(own.id, type=self.type).change(play, [own])
        _give(play, own, sheet, ask=False)


@dataclass(frozen=True)
class AcceptSheets(Move):
    enlarges = True

    tokens: Sequence[int]  # of the proposals that the GM was shown

    def apply(self, play: Play) -> None:
        play.require_gm("accept_sheets")
        fight = play.fight
        accepted = [each for each in fight.proposals if each.token in self.tokens and each.who in fight.roster]
        if not accepted:
            raise Refusal("proposal_gone")
        play.tell(SheetsAccepted(tuple(each.who for each in accepted)))
        for each in accepted:
            _write(play, fight.roster[each.who], dict(each.fields))


def _fitted(play: Play, sheet: Mapping[str, str]) -> dict[str, str]:
    own = own_sheets.personal(play.rules, sheet)
    return {name: kept for name, text in own.items() if (kept := play.rules.sheet[name].fitted(play.fight, text))}


def _arrives_whole(play: Play) -> bool:
    """A latecomer may, if sheets are the players'; but nobody comes back into a fight with better numbers."""
    fight = play.fight
    if play.actor.gm or (play.rules.open_sheets and not fight.round):
        return True
    again = fight.round and any(c.owner == play.actor.member for c in (*fight.of_the_round(), *fight.retired))
    return own_sheets.granted(play) and not again


def _give(play: Play, combatant: Combatant, sheet: dict[str, str], *, ask: bool) -> None:
    if not sheet:
        return
    theirs = play.actor.gm or play.rules.open_sheets or own_sheets.granted(play)
    if theirs and not ask and allowed(own_sheets.require_may_write, play, combatant, sheet):
        _write(play, combatant, sheet)
    else:
        _propose(play, combatant, sheet)


def _write(play: Play, combatant: Combatant, sheet: dict[str, str]) -> None:
    play.fight.proposals = tuple(each for each in play.fight.proposals if each.who != combatant.id)
    Edit(combatant.id, sheet=sheet).change(play, [combatant])


def _propose(play: Play, combatant: Combatant, sheet: Mapping[str, str]) -> None:
    """The GMs are pinged unless they have this round's ping still to answer."""
    fight = play.fight
    waiting = [each for each in fight.proposals if each.who in fight.roster]
    alert = not play.actor.gm and all(each.token < fight.rolled_at for each in waiting)
    new = Proposal(combatant.id, play.step, tuple(sheet.items()))
    fight.proposals = (*(each for each in waiting if each.who != combatant.id), new)
    play.tell(own_sheets.proposed(play.rules, fight, new, alert=alert))
