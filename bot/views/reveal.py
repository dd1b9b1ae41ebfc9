"""The GM's Reveal button, and its private menu of hidden combatants."""

import zlib
from collections import defaultdict

from bot.rules.core.facts import CombatantView
from bot.rules.parsing.names import fold, numbered
from bot.rules.view import FightView
from bot.text.lines import Line
from bot.views import ids
from bot.views.markup import plain
from bot.views.posts import Button, Option, Post, Select, paged, pager, post_of

_EVERYONE = "all"
_MENU_BYTES = 6_000


def button(view: FightView) -> list[Button]:
    """Return Reveal if anyone is hidden."""
    return [Button("Reveal", ids.ListHidden(view.encounter))] if any(each.hidden for each in view.roster()) else []


def menu(view: FightView, page: int = 0) -> Post:
    if not (groups := _groups(view)):
        return post_of([Line("Nobody is hidden now.")], [])
    options = [Option(_label(group), value) for value, group in groups.items()]
    pages = paged([Option("Everyone who is hidden", _EVERYONE)] * (len(options) > 1) + options, _MENU_BYTES)
    page = min(page, len(pages) - 1)
    question = Line("Who appears?", "The players will see whoever you pick.", "👁️")
    turning = pager(page, len(pages), lambda other: ids.ListHidden(view.encounter, other))
    return post_of([question], [[Select("Reveal…", ids.RevealMenu(view.encounter), pages[page])], turning])


def picked(view: FightView, value: str) -> tuple[int, ...]:
    """Return the combatants of a menu option who are still hidden."""
    return tuple(each.id for key, group in _groups(view).items() if value in (key, _EVERYONE) for each in group)


def _groups(view: FightView) -> dict[str, list[CombatantView]]:
    """Group the hidden by a checksum of their name without its number. An undo could give an id to someone else."""
    groups = defaultdict(list)
    for each in view.roster():
        if each.hidden:
            groups[str(zlib.crc32(fold(_kind(each)).encode()))].append(each)
    return groups


def _kind(combatant: CombatantView) -> str:
    name = str(combatant.name)
    return part[0] if (part := numbered(name)) else name


def _label(group: list[CombatantView]) -> str:
    return f"{plain(_kind(group[0]), 80)} x{len(group)}" if group[1:] else plain(str(group[0].name), 80)
