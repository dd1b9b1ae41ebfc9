"""Finding who or which attack is meant, among those that the member may know of."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Generic

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import CombatantRef, MoveContext
from bot.rules.core.state import A, C, Fight, Side
from bot.rules.core.visibility import visible_roster
from bot.rules.parsing.lists import heads_of, separator, split_list
from bot.rules.parsing.names import LABEL_BREAK, clean, fold, nearest, numbered, starts

_MOST_PARTS_OF_A_NAME = 24
_LAST_CHARACTER = "\U0010ffff"
_AND = re.compile(r" and | ?& ?")
EVERYONE = "everyone"
SIDES = {"enemies": Side.ENEMIES, "players": Side.PLAYERS, "party": Side.PLAYERS}


def find(ctx: MoveContext[Fight[C, Any, Any]], ref: CombatantRef, side: Side | None = None) -> C:
    """One combatant: by id, exact name or unique prefix. A prefix is tried on the likely `side` first."""
    if isinstance(ref, str):
        return NameLookup(ctx).one(ref, side)
    found = ctx.fight.roster.get(ref)
    if found is None or (found.hidden and ref in ctx.secrets.hidden):
        raise Refusal("no_longer_here")
    return found


def find_many(
    ctx: MoveContext[Fight[C, Any, Any]], refs: CombatantRef | tuple[int, ...], side: Side | None = None
) -> list[C]:
    """A list of combatants, in which a numbered group's stem stands for the whole group, and a side for all of it."""
    if isinstance(refs, str):
        return NameLookup(ctx).many(refs, side)
    return [find(ctx, ref) for ref in ((refs,) if isinstance(refs, int) else refs)]


def everyone(combatants: Iterable[C], *, downed: bool = False) -> list[C]:
    """Whom the GM means by that word."""
    return [c for c in combatants if c.side is Side.PLAYERS and c.present and (c.up or downed)]


def means_everyone(ctx: MoveContext, ref: CombatantRef | tuple[int, ...]) -> bool:
    if not (isinstance(ref, str) and ctx.actor.gm and fold(ref.partition(LABEL_BREAK)[0]) == EVERYONE):
        return False
    return all(fold(combatant.name) != EVERYONE for combatant in ctx.fight.roster.values())


class NameLookup(Generic[C]):
    """The names that the member may know of, for looking up many while the roster does not change."""

    def __init__(self, ctx: MoveContext[Fight[C, Any, Any]], *, downed: bool = False) -> None:
        """With `downed`, "everyone" takes in those who are."""
        self._downed = downed
        self._everyone, self._gm = visible_roster(ctx.fight, ctx.secrets), ctx.actor.gm
        self._keys = [fold(combatant.name) for combatant in self._everyone]
        self._named = dict(zip(self._keys, self._everyone, strict=True))

    def one(self, typed: str, side: Side | None = None) -> C:
        try:
            return self._by_name(typed, side, groups=False)[0]
        except Refusal:
            parts = [part for item in split_list(typed) for part in _AND.split(item)][:_MOST_PARTS_OF_A_NAME]
            named = sorted({place for part in parts if fold(part) for place in self._begun(fold(part))})
            if len(parts) > 1 and len(named) > 1:
                raise Refusal("one_at_a_time", candidates=[self._everyone[place] for place in named]) from None
            raise

    def many(self, typed: str, side: Side | None) -> list[C]:
        if fold(clean(typed)) in self._named:
            return self._by_name(typed, side, groups=False)
        parts, mark = split_list(typed) or [""], separator(typed)
        heads = heads_of((key for key in self._named if mark in key), mark)
        found, met, place = dict[int, C](), set[str](), 0
        while place < len(parts):
            size, key = self._longest_name(parts[place : place + _MOST_PARTS_OF_A_NAME], mark, heads)
            if key:
                found[self._named[key].id] = self._named[key]
            elif parts[place] not in met:
                met.add(parts[place])
                found |= {match.id: match for match in self._by_name(parts[place], side, groups=True)}
            place += size
        return list(found.values())

    def _longest_name(self, parts: list[str], mark: str, heads: set[str]) -> tuple[int, str]:
        """An exact name wins over splitting, so "Aldric, the Bold" stays one name even within a list."""
        found = 1, ""
        for size in range(1, len(parts) + 1):
            run = mark.join(parts[:size])
            keys = [fold(run), fold(run.partition(LABEL_BREAK)[0])] if _ends_a_label(parts, size) else [fold(run)]
            found = max([found, *((size, key) for key in keys if key in self._named)])
            if keys[0] not in heads:
                break
        return found

    @cached_property
    def _groups(self) -> dict[str, list[C]]:
        groups: dict[str, list[C]] = {}
        for combatant in self._everyone:
            if part := numbered(combatant.name):
                groups.setdefault(fold(part[0]), []).append(combatant)
        return groups

    @cached_property
    def _alphabet(self) -> list[tuple[str, int]]:
        return sorted((key, place) for place, key in enumerate(self._keys))

    def _begun(self, prefix: str) -> list[int]:
        """The places in the roster of those whose names begin so."""
        first, last = (bisect_left(self._alphabet, (edge, 0)) for edge in (prefix, prefix + _LAST_CHARACTER))
        return sorted(place for key, place in self._alphabet[first:last] if starts(key, prefix))

    def _exactly(self, key: str, text: str) -> C:
        """Version 1.0 told more spellings apart, so its fights may hold several with one key."""
        if len(self._named) == len(self._keys):
            return self._named[key]
        alike = [c for c, its_key in zip(self._everyone, self._keys, strict=True) if its_key == key]
        return next((c for c in alike if c.name == text), alike[0])

    def _by_name(self, typed: str, side: Side | None, *, groups: bool) -> list[C]:
        known, text = self._everyone, clean(typed)
        # A phone may send the whole autocomplete label rather than its value.
        keys = [key for key in (fold(text), fold(text.partition(LABEL_BREAK)[0])) if key]
        for key in keys:
            if key in self._named:
                return [self._exactly(key, text)]
            if groups and key in self._groups:
                return self._groups[key]
            if groups and key in SIDES and (team := [c for c in known if c.side is SIDES[key] and not c.hidden]):
                return team
            if groups and key == EVERYONE and self._gm:
                return self._all_characters()
        begun = [known[place] for place in self._begun(keys[0])] if keys else []
        begun = [c for c in begun if c.side is side] or begun
        if len(begun) > 1:
            raise Refusal("ambiguous_name", candidates=begun)
        if not begun:
            raise self._unknown(text, [c for c in known if side in (None, c.side)])
        return begun

    def _all_characters(self) -> list[C]:
        if not (found := everyone(self._everyone, downed=self._downed)):
            raise Refusal("nobody_is_everyone")
        return found

    def _unknown(self, text: str, likely: list[C]) -> Refusal:
        """Only the GM's guess is repeated, so that no reply to a player ever holds a hidden name."""
        if not likely:
            return Refusal("nobody_to_pick")
        by_name = {c.name: c for c in likely}
        candidates = [by_name[name] for name in nearest(text, by_name)] or likely
        if self._gm:
            return Refusal("unknown_name_repeated", typed=text, candidates=candidates)
        return Refusal("unknown_name", candidates=candidates)


def _ends_a_label(parts: list[str], size: int) -> bool:
    """Whether the first few parts may be the autocomplete label of one name with commas in it."""
    return size > 1 and LABEL_BREAK in parts[size - 1] and not any(LABEL_BREAK in part for part in parts[: size - 1])


def find_attack(ctx: MoveContext[Fight[Any, A, Any]], number: int) -> A:
    attacks = ctx.fight.attacks
    if 1 <= number <= len(attacks) and attacks[number - 1].taken_by not in ctx.secrets.hidden:
        return attacks[number - 1]
    raise Refusal("unknown_attack", number=number)
