"""Characters that come from someone else's fight or party: what they bring waits until this fight's GM accepts it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from msgspec import structs

from bot.rules.core import health, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Added, Arrival
from bot.rules.core.play import Move, Play
from bot.rules.core.recruit import Recruit
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.settings import Sheets
from bot.rules.core.state import Combatant, Extras, Fight, HealthSet, Proposal, Side, Traits
from bot.rules.moves import own_sheets
from bot.rules.moves.combatants import Edit
from bot.rules.moves.joining import Add, write_sheet
from bot.rules.parsing.damage_types import damage_types, written
from bot.rules.parsing.names import fold
from bot.rules.scenes import fates


@dataclass(frozen=True)
class Unvetted:
    """What this fight's GM has not allowed of the characters that arrive."""

    everything: bool = False  # someone else prepared them
    own_sheets: bool = False  # their players wrote their sheets
    by_role: frozenset[str] = frozenset()  # the names of those whose health was their role's
    waiting: Mapping[str, Proposal] = field(default_factory=dict)  # by name: proposed earlier, and never accepted


def still_waiting(last: Fight) -> dict[str, Proposal]:
    return {last.roster[each.who].name: each for each in last.proposals if each.who in last.roster}


def unvetted_in(rules: AnyRules, last: Fight, *, trusted: bool) -> Unvetted:
    role_health = rules.mechanics.sheet_health
    by_role = frozenset(c.name for c in last.party() if c.max_health == role_health(last, rules.read_sheet(last, c)))
    return Unvetted(not trusted, last.settings.sheets is Sheets.PLAYERS, by_role, still_waiting(last))


@dataclass(frozen=True)
class AddParty(Move):
    """Add a party, and propose what is unvetted. The proposals share one token, so one tap accepts them all."""

    enlarges = True

    add: Add
    unvetted: Unvetted

    def apply(self, play: Play) -> None:
        fight, first = play.fight, len(play.events)
        admitted = [self._admitted(play, recruit) for recruit in self.add.recruits]
        replace(self.add, recruits=admitted).apply(play)
        arrivals = next(event.groups for event in play.events[first:] if isinstance(event, Added))
        for whole, part, arrival in zip(self.add.recruits, admitted, arrivals, strict=True):
            if not (arrival.merged and fight.round):  # one who is in the fight already stays as the fight has it
                self._propose(play, fight.roster[arrival.who[0]], whole, part)
        if "target" in play.rules.sheet:
            self._set_targets(play, arrivals)

    def _set_targets(self, play: Play, arrivals: Sequence[Arrival]) -> None:
        """Run once everyone has arrived, since an enemy may be listed before its target."""
        pairs = list(zip(self.add.recruits, (play.fight.roster[each.who[0]] for each in arrivals), strict=True))
        by_name = {fold(recruit.name): combatant for recruit, combatant in pairs}
        for recruit, hunter in pairs:
            if recruit.hunts and (target := by_name.get(fold(recruit.hunts.name))):
                with suppress(Refusal):  # the target cannot be attacked now
                    write_sheet(play, [hunter], {"target": target.name})

    def _admitted(self, play: Play, recruit: Recruit) -> Recruit:
        """Return the recruit without what has to wait."""
        if recruit.side is not Side.PLAYERS or recruit.bystander or own_sheets.granted(play):
            return recruit
        personal = own_sheets.personal(play.rules, recruit.sheet)
        open_sheet = play.rules.open_sheets and not play.fight.round
        if self.unvetted.everything:
            part = structs.replace(recruit, attacks=None, weak=None, resist=None, immune=None)
            if part.carried is not None:
                part = structs.replace(part, carried=structs.replace(part.carried, effects=()))
            return _with_default_health(play, structs.replace(part, sheet=personal if open_sheet else {}))
        if self.unvetted.own_sheets and recruit.owner not in (None, play.actor.member) and not open_sheet:
            part = structs.replace(recruit, sheet={k: text for k, text in recruit.sheet.items() if k not in personal})
            return _with_default_health(play, part) if recruit.name in self.unvetted.by_role else part
        return recruit

    def _propose(self, play: Play, combatant: Combatant, whole: Recruit, part: Recruit) -> None:
        earlier = self.unvetted.waiting.get(whole.name)
        held = {name: text for name, text in whole.sheet.items() if name not in part.sheet}
        fields = play.rules.fitted_sheet(play.fight, held | dict(earlier.fields if earlier else ()))
        extras = _held_extras(play, combatant, whole, part)
        if earlier and earlier.extras:
            extras = _joined(extras, _carried_over(earlier.extras, combatant, whole))
        if (fields := own_sheets.news(play, combatant, fields)) or extras != Extras():
            own_sheets.propose(play, combatant, fields, None if extras == Extras() else extras)


def _with_default_health(play: Play, recruit: Recruit) -> Recruit:
    """Someone who was unhurt arrives unhurt, even if the default is more than they had."""
    carried = recruit.carried
    if carried is not None and carried.health == recruit.health:
        carried = structs.replace(carried, health=max(carried.health, play.fight.settings.health))
    return structs.replace(recruit, health=None, carried=carried)


def _held_extras(play: Play, combatant: Combatant, whole: Recruit, part: Recruit) -> Extras:
    most, gain = None, 0
    if whole.health is not None and whole.health != combatant.max_health:
        most, gain = whole.health, (whole.carried.health if whole.carried else whole.health) - combatant.health
    lists = ((whole.weak, part.weak), (whole.resist, part.resist), (whole.immune, part.immune))
    has_attacks = Side.PLAYERS in play.rules.sides_with_attacks and whole.attacks != combatant.attacks
    return Extras(
        max_health=most,
        health_gain=gain,
        attacks=whole.attacks if has_attacks else None,
        traits=Traits(*(damage_types(typed) if typed and not kept else () for typed, kept in lists)),
        effects=whole.carried.effects if whole.carried and whole.carried != part.carried else (),
    )


def _carried_over(extras: Extras, combatant: Combatant, recruit: Recruit) -> Extras:
    """Return what is left to accept in the next fight. A rest heals every wound and ends every effect."""
    if recruit.carried is not None:
        return extras
    gain = 0 if extras.max_health is None else extras.max_health - combatant.health
    return structs.replace(extras, health_gain=gain, effects=())


def _joined(held: Extras, waiting: Extras) -> Extras:
    sized = held if waiting.max_health is None else waiting
    lists = zip(structs.astuple(held.traits), structs.astuple(waiting.traits), strict=True)
    return Extras(
        max_health=sized.max_health,
        health_gain=sized.health_gain,
        attacks=held.attacks if waiting.attacks is None else waiting.attacks,
        traits=Traits(*(new or old for old, new in lists)),
        effects=(*held.effects, *waiting.effects)[: limits.EFFECTS],
    )


def accept(play: Play, combatant: Combatant, proposal: Proposal) -> None:
    """Give a character all that was proposed. It keeps the damage that it has taken while the proposal waited."""
    extras, now = proposal.extras or Extras(), combatant.health
    play.fight.proposals = tuple(each for each in play.fight.proposals if each.who != combatant.id)
    weak, resist, immune = (written(kinds) or None for kinds in structs.astuple(extras.traits))
    edit = Edit(
        combatant.id,
        max_health=extras.max_health,
        attacks=extras.attacks,
        weak=weak,
        resist=resist,
        immune=immune,
        sheet=dict(proposal.fields),
    )
    if extras.max_health is not None and now:
        now = min(max(1, now + extras.health_gain), extras.max_health)
        health.change(play, HealthSet(combatant.id, now, extras.max_health))
    edit.change(play, [combatant])
    for effect in extras.effects:
        fates.put_on(play, [combatant], effect)
