"""Changing and removing combatants."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.rules import limits, turns, wounds
from bot.rules.enlist import claim_name, require_ownable, write_sheet
from bot.rules.errors import Refusal
from bot.rules.health import gauge, veil
from bot.rules.lookup import find_many
from bot.rules.model import Combatant, Fight
from bot.rules.names import damage_type, damage_types
from bot.rules.play import Move, Play, Ref
from bot.rules.settings import EnemyOrder
from bot.rules.wording import Line, listed, reveal, secret


@dataclass(frozen=True)
class Edit(Move):
    """/combatant edit. Whatever is None stays as it is."""

    name: Ref
    health: int | None = None
    max_health: int | None = None
    rename: str | None = None
    owner: int | None = None
    position: int | None = None
    away: bool | None = None
    hidden: bool | None = None
    attacks: int | None = None
    type: str | None = None
    weak: str | None = None
    resist: str | None = None
    immune: str | None = None
    sheet: dict[str, str] = field(default_factory=dict)

    def apply(self, play: Play) -> None:
        chosen = find_many(play, self.name)
        if self == Edit(self.name):
            raise Refusal("Say what to change, with an option such as health:3.")
        if self != Edit(self.name, away=self.away) or any(c.owner != play.member for c in chosen):
            play.require_gm("edit combatants")
        if self.rename is not None and len(chosen) > 1:
            raise Refusal("Only one combatant can be renamed at a time. Name just one.")
        if self.position is not None:
            _move(play, chosen, self.position)
        for combatant in chosen:
            self._edit(play, combatant)
        if len(chosen) > 1 and (shown := [c for c in chosen if not c.hidden]):
            play.summary = f"Edited {listed(shown, 6)}."

    def _edit(self, play: Play, combatant: Combatant) -> None:
        was_hidden, old_name = combatant.hidden, combatant.name
        combatant.hidden = was_hidden if self.hidden is None else self.hidden
        changes = [*self._health(play, combatant), *self._place(play, combatant), *self._traits(play, combatant)]
        changes += write_sheet(play, combatant, self.sheet)
        if self.rename is not None:
            combatant.name = claim_name(play, self.rename, combatant)
            changes.insert(0, secret(f"was {old_name}") if was_hidden else f"was {old_name}")
        if was_hidden and not combatant.hidden:
            play.say(f"{combatant} appears!", gauge(play.fight, combatant), icon="👁️")
        elif self.hidden is not None:
            changes.append("hidden" if self.hidden else "in plain sight")
        if self.owner is not None:
            require_ownable(combatant.name, combatant.side)
            combatant.owner = self.owner
            changes.append("played by")
        if changes:
            public = ", ".join(filter(None, (reveal(change, gm=False) for change in changes)))
            detail = ", ".join(changes)
            detail = detail if detail == public else secret(detail, public)
            private = combatant.hidden or not public
            play.lines.append(Line(f"{combatant}:", detail, "✏️", member=self.owner, private=private))

    def _health(self, play: Play, combatant: Combatant) -> Iterator[str]:
        if self.max_health is not None:
            combatant.max_health = limits.within("Maximum health", self.max_health, 1, limits.HEALTH)
        if self.health is not None and not 0 <= self.health <= combatant.max_health:
            raise Refusal(
                f"{combatant}'s health must be from 0 to {combatant.max_health:,}, not {self.health}. "
                "To go higher, set max_health too."
            )
        if self.health is not None or combatant.health > combatant.max_health:
            wounds.set_health(play, combatant, combatant.max_health if self.health is None else self.health)
        elif self.max_health is not None:
            wounds.cap(combatant)
        if self.health is not None or self.max_health is not None:
            yield gauge(play.fight, combatant)

    def _place(self, play: Play, combatant: Combatant) -> Iterator[str]:
        if self.position is not None:
            # The GM's count includes the hidden.
            place = [c.id for c in _peers(play.fight, combatant)].index(combatant.id) + 1
            yield secret(f"moved to place {place}", "moved in the order")
        if self.away is not None:
            combatant.away = self.away
            yield "away" if self.away else "back"

    def _traits(self, play: Play, combatant: Combatant) -> list[str]:
        changes = []
        if self.attacks is not None:
            combatant.attacks = limits.within("Attacks", self.attacks, 0, limits.ATTACKS)
            changes.append(f"attacks a round: {self.attacks}")
        if self.type is not None:
            combatant.type = damage_type(self.type)
            changes.append(f"damage type: {combatant.type or 'none'}")
        for name, typed in (("weak", self.weak), ("resist", self.resist), ("immune", self.immune)):
            if typed is not None:
                setattr(combatant, name, damage_types(typed))
                changes.append(f"{name}: {listed(getattr(combatant, name), limits.TRAITS) or 'none'}")
        return [veil(play.fight, combatant, change) for change in changes]


@dataclass(frozen=True)
class Remove(Move):
    name: Ref

    def apply(self, play: Play) -> None:
        play.require_gm("remove combatants")
        fight, chosen = play.fight, find_many(play, self.name)
        for hidden in (False, True):
            if group := [combatant for combatant in chosen if combatant.hidden == hidden]:
                play.say(f"{listed(group)} left the fight.", icon="🚪", about=group[0])
        for combatant in chosen:
            play.rules.depart(play, combatant)
            wounds.close(play, combatant)
            fight.departed[combatant.id] = fight.roster.pop(combatant.id)


def _peers(fight: Fight, combatant: Combatant) -> list[Combatant]:
    """Those among whom its position is counted."""
    return list(fight.roster.values()) if fight.settings.enemies is EnemyOrder.MIXED else fight.side(combatant.side)


def _move(play: Play, chosen: list[Combatant], position: int) -> None:
    fight, moved = play.fight, {combatant.id for combatant in chosen}
    peers = [combatant.id for combatant in _peers(fight, chosen[0])]
    if not moved <= set(peers):
        raise Refusal("A position counts within one side. Move players and enemies separately.")
    limits.within("The position", position, 1, len(peers))
    others = [peer for peer in peers if peer not in moved]
    arranged = iter([*others[: position - 1], *(c.id for c in chosen), *others[position - 1 :]])
    ids = [next(arranged) if combatant_id in peers else combatant_id for combatant_id in fight.roster]
    fight.roster = {combatant_id: fight.roster[combatant_id] for combatant_id in ids}
    turns.follow_roster(fight)
