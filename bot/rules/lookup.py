"""Finding who is meant, and who acts. Only the GM can find a hidden combatant."""

import re
from typing import Any

from bot.rules import turns
from bot.rules.errors import Refusal
from bot.rules.model import A, C, Fight
from bot.rules.names import LABEL_BREAK, fold, nearest, numbered, separator, split_list, starts
from bot.rules.play import Play, Ref
from bot.rules.recruit import Side
from bot.rules.wording import clean, listed, quoted


def find(play: Play[Fight[C, Any]], ref: Ref, side: Side | None = None) -> C:
    """One combatant: by id, exact name or unique prefix. A prefix is tried on the likely `side` first."""
    if isinstance(ref, str):
        return _by_name(play, ref, side, groups=False)[0]
    found = play.fight.roster.get(ref)
    if found is None or (found.hidden and not play.gm):
        raise Refusal("They are no longer in this fight. Press Status to see who is.")
    return found


def find_many(play: Play[Fight[C, Any]], refs: Ref | tuple[int, ...], side: Side | None = None) -> list[C]:
    """A list of combatants, in which a numbered group's stem stands for the whole group."""
    if not isinstance(refs, str):
        return [find(play, ref) for ref in ((refs,) if isinstance(refs, int) else refs)]
    by_name = {fold(c.name): c for c in play.fight.visible(gm=play.gm)}
    if whole := by_name.get(fold(clean(refs))):
        return [whole]
    parts = split_list(refs) or [""]
    found: dict[int, C] = {}
    while parts:
        # An exact name wins over splitting, so "Aldric, the Bold" stays one name even within a list.
        runs = [separator(refs).join(parts[:size]) for size in range(1, min(len(parts), 24) + 1)]
        keys = [(size, fold(run)) for size, run in enumerate(runs, 1)]
        keys += [
            (size, fold(run.partition(LABEL_BREAK)[0]))
            for size, run in enumerate(runs, 1)
            if _ends_a_label(parts, size)
        ]
        size, key = max(((size, key) for size, key in keys if key in by_name), default=(1, None))
        matches = [by_name[key]] if key else _by_name(play, parts[0], side, groups=True)
        found |= {match.id: match for match in matches}
        parts = parts[size:]
    return list(found.values())


def _ends_a_label(parts: list[str], size: int) -> bool:
    """Whether the first few parts may be the autocomplete label of one name with commas in it."""
    return size > 1 and LABEL_BREAK in parts[size - 1] and not any(LABEL_BREAK in part for part in parts[: size - 1])


def _by_name(play: Play[Fight[C, Any]], typed: str, side: Side | None, *, groups: bool) -> list[C]:
    everyone = list(play.fight.visible(gm=play.gm))
    likely = [c for c in everyone if side in (None, c.side)]
    text = clean(typed)
    # A phone may send the whole autocomplete label rather than its value.
    keys = [key for key in (fold(text), fold(text.partition(LABEL_BREAK)[0])) if key]
    for key in keys:
        if exact := [c for c in everyone if fold(c.name) == key]:
            return exact
        if groups and (group := [c for c in everyone if (part := numbered(c.name)) and fold(part[0]) == key]):
            return group
    for pool in (likely, everyone):
        begun = [c for c in pool if keys and starts(fold(c.name), keys[0])]
        if len(begun) == 1:
            return begun
        if begun:
            raise Refusal(f"That could be {listed(begun, last='or')}. Type more of the name.")
    if not likely:
        raise Refusal("There is nobody to pick yet. Players can /join, and the GM can /combatant add.")
    names = [c.name for c in likely]
    # A player's guess is not repeated, so that no reply to a player ever holds a hidden name.
    unknown = f"Nobody here is called {quoted(text)}" if play.gm else "Nobody here has that name"
    raise Refusal(f"{unknown}. Pick from {listed(nearest(text, names) or names, last='or')}.")


def roll_entries(fight: Fight, rolls: str) -> list[str]:
    """Split the GM's list of rolls, but not inside a name such as "Aldric, the Bold"."""
    mark, entries = separator(rolls), list[str]()
    names = [fold(c.name) + mark for c in fight.roster.values() if mark in c.name]
    for part in split_list(rolls):
        across = fold(re.split("[=>→]", entries[-1])[-1] + mark + part.partition("=")[0] + mark) if entries else None
        if across and any(name.startswith(across) for name in names):
            entries[-1] += mark + part
        else:
            entries.append(part)
    return entries


def find_attack(fight: Fight[Any, A], number: int) -> A:
    if not 1 <= number <= len(fight.attacks):
        known = f"This round's run from 1 to {len(fight.attacks)}" if fight.attacks else "This round has none"
        raise Refusal(f"There is no attack {number}. {known}; /status lists the open ones.")
    return fight.attacks[number - 1]


def speaker(play: Play[Fight[C, Any]], ref: Ref | None) -> C:
    """Whom the member speaks for: `ref`, else their only character, else whoever is up."""
    if ref is not None:
        found = find(play, ref)
        if not play.gm and found.owner != play.member:
            raise Refusal(f"{found} is not your character. Only its player or the GM can act for it.")
        return found
    own = play.fight.owned_by(play.member)
    if len(own) == 1:
        return own[0]
    if not own and not play.gm:
        raise Refusal("You have no character in this fight. Press Join, or use /join.")
    due = [c for c in turns.holders(play.fight, play.rules) if not own or c.owner == play.member]
    if len(due) != 1:
        choices = f": {listed(own or due, last='or')}" if own or due else ""
        raise Refusal(f"Say who acts, with the option “as”{choices}.")
    return due[0]


def acting(play: Play[Fight[C, Any]], ref: Ref | None) -> C:
    """The `speaker`, who is no longer away, since they are acting."""
    actor = speaker(play, ref)
    if actor.away:
        actor.away = False
        play.say(f"{actor} is back.", icon="👋", about=actor)
    return actor
