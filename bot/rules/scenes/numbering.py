"""Numbered names such as "Rat 3". Hidden combatants take no number from visible ones: a gap would hint at them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import count

from bot.rules.core.events import Added, Renumbered
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.scene import CueSubject
from bot.rules.core.state import Combatant, Fight
from bot.rules.parsing.names import checked_text, fold, numbered

_HIGHEST_NUMBER = 99_999


def note_public(fight: Fight, name: str) -> None:
    """Record that the players have seen this name, so that its number is not given out again."""
    if (part := numbered(name)) and part[1] <= _HIGHEST_NUMBER:
        fight.numbers[fold(part[0])] = max(part[1], fight.numbers.get(fold(part[0]), 0))


def reveal(fight: Fight, combatant: Combatant) -> None:
    if combatant.hidden and combatant.owner is None:
        note_public(fight, combatant.name)
    combatant.hidden, combatant.last_seen = False, None


def free_names(fight: Fight, stem: str, taken: Container[str]) -> Iterator[str]:
    """Yield the names after the highest number that the players have seen, except those whose folded form is taken."""
    highest = fight.numbers.get(fold(stem), 0)
    names = (f"{stem} {number}" for number in count(highest + 1 if highest <= _HIGHEST_NUMBER else 1))
    return (name for name in names if fold(name) not in taken)


def is_provisional(fight: Fight, combatant: Combatant) -> bool:
    """Return whether it has a number that no player has seen, which a visible newcomer may take."""
    part = numbered(combatant.name) if combatant.hidden and combatant.owner is None else None
    return part is not None and part[1] > fight.numbers.get(fold(part[0]), 0)


def renumber_hidden(ctx: MoveContext, provisional: list[Combatant]) -> None:
    """Renumber each group of these hidden combatants in which one now shares its name with a visible one."""
    fight, ids = ctx.fight, {each.id for each in provisional}
    taken = {fold(each.name) for each in fight.roster.values() if each.id not in ids}
    old_names: dict[int, str] = {}
    for stem, group in _groups(provisional):
        if any(fold(each.name) in taken for each in group):
            names = free_names(fight, stem, taken)
            for each in group:
                old_names[each.id], each.name = each.name, checked_text(next(names))
    # The GM has not yet seen the names of those who are only now arriving.
    new = {who for event in ctx.events if isinstance(event, Added) for each in event.groups for who in each.who}
    _announce(ctx, {who: name for who, name in old_names.items() if who not in new})


def renumber_for_reveal(ctx: MoveContext, revealed: Iterable[Combatant]) -> None:
    """Give those who are about to be revealed the lowest numbers among the hidden ones of their group."""
    fight, ids, old_names = ctx.fight, {each.id for each in revealed}, dict[int, str]()
    for _, group in _groups(each for each in fight.roster.values() if is_provisional(fight, each)):
        names = [each.name for each in group]
        for each, name in zip(sorted(group, key=lambda each: each.id not in ids), names, strict=True):
            old_names[each.id], each.name = each.name, name
    _announce(ctx, old_names)


def _groups(combatants: Iterable[Combatant]) -> list[tuple[str, list[Combatant]]]:
    """Return each stem with the combatants that have it, in order of number."""
    groups = defaultdict[str, list[tuple[int, str, Combatant]]](list)
    for each in combatants:
        if part := numbered(each.name):
            groups[fold(part[0])].append((part[1], part[0], each))
    return [(group[0][1], [entry[2] for entry in sorted(group, key=lambda e: e[0])]) for group in groups.values()]


def _announce(ctx: MoveContext, old_names: dict[int, str]) -> None:
    if changed := {who: name for who, name in old_names.items() if name != ctx.fight.roster[who].name}:
        _update_cues(ctx.fight, changed)
        ctx.emit(Renumbered(tuple(changed.items())))


def _update_cues(fight: Fight, old_names: dict[int, str]) -> None:
    ids = {fold(name): who for who, name in old_names.items()}

    def updated(whom: CueSubject) -> CueSubject:
        who = whom.id if whom.id in fight.roster else ids.get(fold(whom.name))
        return CueSubject(fight.roster[who].name, who) if who in old_names else whom

    fight.cues = tuple(cue.with_subjects(updated) for cue in fight.cues)
