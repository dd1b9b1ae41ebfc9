"""Adding combatants: by the GM, from a roster or a saved party, or by joining."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.rules import limits, turns
from bot.rules.errors import Refusal
from bot.rules.health import gauge
from bot.rules.model import Combatant, Fight
from bot.rules.names import checked, damage_type, damage_types, fold, numbered
from bot.rules.play import Move, Play
from bot.rules.recruit import Recruit, Side
from bot.rules.ruleset import RuleSet
from bot.rules.wording import Line, clean, listed


@dataclass(frozen=True)
class Enlist(Move):
    """Add these recruits, all or none."""

    recruits: Sequence[Recruit]
    lenient: bool = False  # leave out what only another rule set knows, rather than refuse it
    renumber: bool = False  # a saved "Rat 1" becomes the next rat, if this fight has had rats
    hidden: bool | None = None  # for all of them, whatever each says

    def apply(self, play: Play) -> None:
        play.require_gm("add combatants")
        if not self.recruits:
            raise Refusal("There is nobody to add. Give at least one name.")
        groups, used = [], dict(play.fight.numbers)
        for recruit in self.recruits:
            try:
                groups.append(_add(play, self._fitted(play, recruit, used)))
            except Refusal as refusal:
                if recruit.line is None:
                    raise
                raise Refusal(f"Line {recruit.line}: {refusal} Nothing was added.") from None
        for group in groups:
            _introduce(play, group)
        added = [combatant for group in groups for combatant in group]
        shown = [combatant for combatant in added if not combatant.hidden]
        play.summary = f"Added {listed(shown, 6)}." if shown else ""
        for combatant in added:
            _seat(play, combatant)

    def _fitted(self, play: Play, recruit: Recruit, used: dict[str, int]) -> Recruit:
        if self.hidden is not None:
            recruit = replace(recruit, hidden=self.hidden)
        if self.lenient:
            recruit = replace(recruit, sheet={k: v for k, v in recruit.sheet.items() if k in play.rules.sheet_fields})
        part = numbered(recruit.name) if self.renumber and recruit.side is Side.ENEMIES else None
        return replace(recruit, name=part[0], count=1) if part and fold(part[0]) in used else recruit


@dataclass(frozen=True)
class Join(Move):
    """Add a character of one's own, or claim an unowned one by its name."""

    name: str | None
    display_name: str
    type: str | None = None

    def apply(self, play: Play) -> None:
        own = play.fight.owned_by(play.member)
        if self.name is None and own:
            raise Refusal(f"You are in this fight as {listed(own)}. For another character, use /join with a name.")
        name = checked(self.name if self.name is not None else clean(self.display_name)[: limits.NAME])
        namesake = next((c for c in play.fight.visible() if fold(c.name) == fold(name)), None)
        if namesake is not None and namesake.side is Side.PLAYERS and namesake.owner is None:
            namesake.owner = play.member
            namesake.type = namesake.type if self.type is None else damage_type(self.type)
            play.lines.append(Line(namesake.name, "is now played by", "🙋", member=play.member))
            play.summary = f"Claimed {namesake}."
            return
        [joined] = _add(play, Recruit(name, owner=play.member, type=self.type))
        _introduce(play, [joined])
        play.summary = f"{joined} joined."
        _seat(play, joined)


def claim_name(play: Play, typed: str, bearer: Combatant | None = None) -> str:
    """Check that a name is free, and note its number so that it is never given out again."""
    name, fight = checked(typed), play.fight
    key = fold(name)
    for other in fight.roster.values():
        if fold(other.name) == key and other is not bearer:
            if play.gm:
                raise Refusal(f"{other} is in this fight already. Remove or rename that one, or use another name.")
            raise Refusal("That name cannot be used in this fight. Use /join with another name.")
    if part := numbered(name):
        fight.numbers[fold(part[0])] = max(part[1], fight.numbers.get(fold(part[0]), 0))
    return name


def write_sheet(play: Play, combatant: Combatant, sheet: dict[str, str]) -> list[str]:
    """Set the fields that belong to the rule set, and say what they now are."""
    if foreign := [name for name in sheet if name not in play.rules.sheet_fields]:
        raise Refusal(f"The {play.rules.title} rules have no {listed(foreign, last='or')}. Leave that out.")
    return [play.rules.write_sheet(play, combatant, name, typed) for name, typed in sheet.items()]


def require_ownable(name: str, side: Side) -> None:
    if side is Side.ENEMIES:
        raise Refusal(f"{name} is an enemy, and enemies are the GM's. Leave out the player, or use side:players.")


def as_recruit(rules: RuleSet[Any], combatant: Combatant) -> Recruit:
    """A combatant as it would enter another fight."""
    return Recruit(
        combatant.name,
        combatant.side,
        combatant.owner,
        combatant.max_health,
        attacks=combatant.attacks,
        type=combatant.type,
        weak=_written(combatant.weak),
        resist=_written(combatant.resist),
        immune=_written(combatant.immune),
        hidden=combatant.hidden,
        sheet=rules.read_sheet(combatant),
    )


def _written(kinds: list[str]) -> str | None:
    return ("; ".join(kinds) + ";" if any("," in kind for kind in kinds) else ", ".join(kinds)) or None


def _add(play: Play, recruit: Recruit) -> list[Combatant]:
    fight = play.fight
    count = 1 if recruit.count is None else limits.within("The count", recruit.count, 1, limits.COMBATANTS)
    if len(fight.roster) + count > limits.COMBATANTS:
        raise Refusal(f"A fight holds up to {limits.COMBATANTS} combatants. Remove some, or add fewer.")
    side = recruit.side or (Side.ENEMIES if recruit.owner is None else Side.PLAYERS)
    if recruit.owner is not None:
        require_ownable(checked(recruit.name), side)
    health = (
        fight.settings.health if recruit.health is None else limits.within("Health", recruit.health, 1, limits.HEALTH)
    )
    added = []
    for name in _names(fight, recruit):
        fight.last_id += 1
        combatant = play.rules.new_combatant(
            fight,
            id=fight.last_id,
            name=claim_name(play, name),
            side=side,
            owner=recruit.owner,
            health=health,
            max_health=health,
            attacks=1 if recruit.attacks is None else limits.within("Attacks", recruit.attacks, 0, limits.ATTACKS),
            type=damage_type(recruit.type or ""),
            weak=damage_types(recruit.weak or ""),
            resist=damage_types(recruit.resist or ""),
            immune=damage_types(recruit.immune or ""),
            hidden=recruit.hidden,
        )
        fight.roster[combatant.id] = combatant
        write_sheet(play, combatant, recruit.sheet)
        added.append(combatant)
    return added


def _names(fight: Fight, recruit: Recruit) -> Iterator[str]:
    stem = checked(recruit.name)
    if recruit.count is None:
        yield stem
    else:
        first = fight.numbers.get(fold(stem), 0) + 1
        yield from (f"{stem} {number}" for number in range(first, first + recruit.count))


def _introduce(play: Play, group: list[Combatant]) -> None:
    first = group[0]
    names = listed(group) if len(group) < 3 else f"{first} to {group[-1]}"
    verb = "joins" if len(group) == 1 else "join"
    detail = f"{verb} the {first.side}{', hidden' if first.hidden else ''}: {gauge(play.fight, first)}"
    icon = "🙋" if first.side is Side.PLAYERS else "👹"
    play.lines.append(Line(names, detail, icon, member=first.owner, private=first.hidden))


def _seat(play: Play, combatant: Combatant) -> None:
    if play.fight.turn is not None and combatant.side is Side.PLAYERS:
        play.rules.arrive(play, combatant)
        turns.seat(play, combatant)
