"""Finding who or which attack is meant, among those that the member may know of."""

import re
from typing import Any

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play, Ref
from bot.rules.core.state import A, C, Fight, Side
from bot.rules.core.visibility import known
from bot.rules.parsing.lists import separator, split_list
from bot.rules.parsing.names import LABEL_BREAK, clean, fold, nearest, numbered, starts

_MOST_PARTS_OF_A_NAME = 24
_AND = re.compile(r" and | ?& ?")
_SIDES = {"enemies": Side.ENEMIES, "players": Side.PLAYERS, "party": Side.PLAYERS}


def find(play: Play[Fight[C, Any, Any]], ref: Ref, side: Side | None = None) -> C:
    """One combatant: by id, exact name or unique prefix. A prefix is tried on the likely `side` first."""
    if isinstance(ref, str):
        return _one_by_name(play, ref, side)
    if ref not in play.fight.roster or ref in play.secrets.hidden:
        raise Refusal("no_longer_here")
    return play.fight.roster[ref]


def _one_by_name(play: Play[Fight[C, Any, Any]], typed: str, side: Side | None) -> C:
    everyone = known(play.fight, play.secrets)
    try:
        return _by_name(everyone, typed, side, groups=False, repeat=play.actor.gm)[0]
    except Refusal:
        parts = [part for item in split_list(typed)[:_MOST_PARTS_OF_A_NAME] for part in _AND.split(item)]
        named = [c for c in everyone if any(fold(part) and starts(fold(c.name), fold(part)) for part in parts)]
        if len(parts) > 1 and len(named) > 1:
            raise Refusal("one_at_a_time", candidates=named) from None
        raise


def find_many(play: Play[Fight[C, Any, Any]], refs: Ref | tuple[int, ...], side: Side | None = None) -> list[C]:
    """A list of combatants, in which a numbered group's stem stands for the whole group, and a side for all of it."""
    if not isinstance(refs, str):
        return [find(play, ref) for ref in ((refs,) if isinstance(refs, int) else refs)]
    everyone = known(play.fight, play.secrets)
    by_name = {fold(c.name): c for c in everyone}
    if fold(clean(refs)) in by_name:
        return _by_name(everyone, refs, side, groups=False, repeat=play.actor.gm)
    parts = split_list(refs) or [""]
    found: dict[int, C] = {}
    while parts:
        # An exact name wins over splitting, so "Aldric, the Bold" stays one name even within a list.
        runs = [separator(refs).join(parts[:size]) for size in range(1, min(len(parts), _MOST_PARTS_OF_A_NAME) + 1)]
        keys = [(size, fold(run)) for size, run in enumerate(runs, 1)]
        keys += [
            (size, fold(run.partition(LABEL_BREAK)[0]))
            for size, run in enumerate(runs, 1)
            if _ends_a_label(parts, size)
        ]
        size, key = max(((size, key) for size, key in keys if key in by_name), default=(1, None))
        matches = [by_name[key]] if key else _by_name(everyone, parts[0], side, groups=True, repeat=play.actor.gm)
        found |= {match.id: match for match in matches}
        parts = parts[size:]
    return list(found.values())


def _ends_a_label(parts: list[str], size: int) -> bool:
    """Whether the first few parts may be the autocomplete label of one name with commas in it."""
    return size > 1 and LABEL_BREAK in parts[size - 1] and not any(LABEL_BREAK in part for part in parts[: size - 1])


def _by_name(everyone: list[C], typed: str, side: Side | None, *, groups: bool, repeat: bool) -> list[C]:
    """Only the GM's guess is worth a `repeat`, so that no reply to a player ever holds a hidden name."""
    likely = [c for c in everyone if side in (None, c.side)]
    text = clean(typed)
    # A phone may send the whole autocomplete label rather than its value.
    keys = [key for key in (fold(text), fold(text.partition(LABEL_BREAK)[0])) if key]
    for key in keys:
        if exact := [c for c in everyone if fold(c.name) == key]:
            return [next((c for c in exact if c.name == text), exact[0])]  # 1.0 told more spellings apart
        if groups and (group := [c for c in everyone if (part := numbered(c.name)) and fold(part[0]) == key]):
            return group
        if groups and key in _SIDES and (team := [c for c in everyone if c.side is _SIDES[key] and not c.hidden]):
            return team
    for pool in (likely, everyone):
        begun = [c for c in pool if keys and starts(fold(c.name), keys[0])]
        if len(begun) == 1:
            return begun
        if begun:
            raise Refusal("ambiguous_name", candidates=begun)
    if not likely:
        raise Refusal("nobody_to_pick")
    by_name = {c.name: c for c in likely}
    candidates = [by_name[name] for name in nearest(text, by_name)] or likely
    if repeat:
        raise Refusal("unknown_name_repeated", typed=text, candidates=candidates)
    raise Refusal("unknown_name", candidates=candidates)


def find_attack(play: Play[Fight[Any, A, Any]], number: int) -> A:
    attacks = play.fight.attacks
    if 1 <= number <= len(attacks) and attacks[number - 1].taken_by not in play.secrets.hidden:
        return attacks[number - 1]
    raise Refusal("unknown_attack", number=number)
