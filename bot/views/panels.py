"""Act and React: a private panel of what one combatant can do now. A turn card borrows its attack menu."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

import discord

from bot.rules.core.choices import Menu, Offer, Panel
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Figure
from bot.rules.core.state import Result, Side
from bot.rules.moves.picks import NeedsText
from bot.rules.sight import Sight
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import gauge, name_of
from bot.text.facts import choice, lines_of
from bot.text.lines import Line
from bot.views.markup import paginate, plain, render
from bot.views.posts import (
    MOST_OPTIONS,
    Button,
    Option,
    Post,
    Row,
    Select,
    Style,
    Verb,
    address,
    form,
    page_size,
    pager,
)

ANYONE = 0
"""In an address, for a combatant's id: whoever presses."""
MORE = "more"
"""The last choice of a card's menu that cannot show them all."""

_CARD_BYTES = 3200
_PANEL_BYTES = 7400  # of text and choices together
_MOST_BUTTONS = 2
_NAMES_A_CHOICE = 3


@dataclass(frozen=True, slots=True)
class _Listing:
    """A menu, of which only the first page has been previewed."""

    menu: Menu
    offers: list[Offer]
    first: list[Option]
    sizes: list[int]  # of the largest choices that any one page may hold

    def page(self, sight: Sight, page: int, size: int) -> list[Option]:
        start, end = page * size, (page + 1) * size
        return self.first[start:end] + _options(sight, self.offers[max(start, MOST_OPTIONS) : end])


def card_rows(sight: Sight, holders: Sequence[Figure], *, shared: bool) -> list[Row]:
    """The menu and quick buttons of a public message. A `shared` one serves whoever presses."""
    rows: list[Row] = []
    for holder in holders:
        who = ANYONE if shared else holder.id
        for menu in sight.menus(holder.id, Panel.CARD):
            offers = list(islice(menu.offers, MOST_OPTIONS + 1))
            if offers and menu.buttons and not shared:
                rows.append(_buttons(sight, Panel.CARD, who, menu, offers))
            elif offers and not menu.buttons:
                options = _options(sight, offers, shared=shared)
                if len(options) > (size := page_size([[option.size for option in options]], _CARD_BYTES)):
                    options = [*options[: size - 1], Option("More…", MORE, "Every choice, in private")]
                rows.append([_select(sight, Panel.CARD, who, menu, options)])
        if rows:
            break
    return rows


def panel(sight: Sight, member: int, kind: Panel, who: int = ANYONE, page: int = 0, notice: str = "") -> Post:
    """The panel of `who`; else of the combatant that the member most likely means; else a menu to say which."""
    candidates = _candidates(sight, member, kind)
    figure = next((c for c in candidates if c.id == who), None) or _likeliest(sight, member, kind, candidates)
    if figure is None:
        return chooser(sight, member, kind, notice=notice)
    menus = sight.menus(figure.id, kind)
    listings = [_listing(sight, menu, offers) for menu in menus if not menu.buttons and (offers := list(menu.offers))]
    lines = [Line(f"{kind.title()} as {figure.name}"), *lines_of(sight.standing(figure.id, kind), sight)]
    sizes = _page_sizes(listings, _PANEL_BYTES - len(_post(lines, [], "").content.encode()))
    pages = max((ceil(len(each.offers) / size) for each, size in zip(listings, sizes, strict=True)), default=1)
    page = min(page, pages - 1)

    rows: list[Row] = [
        [_select(sight, kind, figure.id, each.menu, options)]
        for each, size in zip(listings, sizes, strict=True)
        if (options := each.page(sight, page, size))
    ]
    buttons = [b for menu in menus if menu.buttons for b in _buttons(sight, kind, figure.id, menu, list(menu.offers))]
    if not rows and not buttons:
        lines.append(Line(detail="There is nothing to pick right now."))
    switch = [Button("Someone else", address(Verb.WHO, sight.encounter, kind, 0))] if len(candidates) > 1 else []
    rows.append([*buttons[:_MOST_BUTTONS], *pager(page, pages, Verb.PANEL, sight.encounter, kind, figure.id), *switch])
    return _post(lines, rows, notice)


def chooser(sight: Sight, member: int, kind: Panel, page: int = 0, notice: str = "") -> Post:
    """A menu of those whom the member may act for."""
    options, page, pages = _page_of(_candidates(sight, member, kind), page)
    menu = Select(f"{kind.title()} as…", address(Verb.WHO, sight.encounter, kind, "pick"), options)
    return _post([Line(f"Who {kind}s?")], [[menu], pager(page, pages, Verb.WHO, sight.encounter, kind)], notice)


def absentees(sight: Sight, page: int = 0) -> Post:
    """A GM's menu of characters to mark away, first those whom the turn waits for."""
    where, due = (sight.encounter, sight.token), {holder.id for holder in sight.holders()}
    present = [figure for figure in sight.roster(Side.PLAYERS) if not (figure.away or figure.hidden)]
    if not present:
        raise Refusal("all_away")
    options, page, pages = _page_of(sorted(present, key=lambda figure: figure.id not in due), page)
    menu = Select("Mark away…", address(Verb.AWAY, *where, "pick"), options)
    return _post([Line("Who is away?")], [[menu], pager(page, pages, Verb.AWAY, *where)], "")


def question(sight: Sight, need: NeedsText, where: str) -> discord.ui.Modal:
    """The form that a choice needs filled in."""
    outcome, asked = sight.see(need.outcome), VOCABULARIES[sight.rules].questions[need.field]
    return form(plain(choice(outcome, sight).name, 45) if outcome else asked.label, asked.label, asked.example, where)


def _listing(sight: Sight, menu: Menu, offers: list[Offer]) -> _Listing:
    first = _options(sight, offers[:MOST_OPTIONS])
    sizes = [option.size for option in first]
    if len(offers) > MOST_OPTIONS:  # the choices not yet previewed may name others, with longer names
        names = [len(name_of(figure).encode()) for figure in sight.roster()]
        sizes = [max(sizes) + _NAMES_A_CHOICE * (max(names) - min(names))] * MOST_OPTIONS
    return _Listing(menu, offers, first, sizes)


def _page_sizes(listings: list[_Listing], room: int) -> list[int]:
    """Choices that are picked together have to be on one page, so their menus get their room first."""
    several = [each.sizes for each in listings if each.menu.most > 1]
    wide = page_size(several, room // 2)
    room -= sum(min(wide, len(sizes)) * max(sizes) for sizes in several)
    narrow = page_size([each.sizes for each in listings if each.menu.most == 1], room)
    return [wide if each.menu.most > 1 else narrow for each in listings]


def _page_of(figures: list[Figure], page: int) -> tuple[list[Option], int, int]:
    """One page of them as options, its number, and how many pages there are."""
    options = [Option(name_of(figure), str(figure.id), gauge(figure.gauge)) for figure in figures]
    size = page_size([[option.size for option in options]], _PANEL_BYTES)
    pages = ceil(len(options) / size)
    page = min(page, pages - 1)
    return options[page * size :][:size], page, pages


def _post(lines: list[Line], rows: list[Row], notice: str) -> Post:
    warning = [Line(detail=notice, icon="⚠️")] if notice else []
    return Post(paginate(render([*warning, *lines]))[0].markdown, rows=rows)


def _candidates(sight: Sight, member: int, kind: Panel) -> list[Figure]:
    """Whom the member may act for: first those who are up, or for a reaction, those who have been hit."""
    if sight.ended:
        raise Refusal("over")
    if sight.gm:
        found = [c for c in sight.roster() if not c.hidden and (c.side is Side.PLAYERS or c.up)]
    else:
        found = sight.owned_by(member)
    if not found:
        raise sight.no_character(member)
    if kind is Panel.ACT:
        first = {holder.id for holder in sight.holders()}
    else:
        first = {attack.taken_by for attack in sight.attacks() if attack.open and attack.result is Result.HIT}
    return sorted(found, key=lambda c: (c.id not in first, c.owner != member, c.side is Side.ENEMIES))


def _likeliest(sight: Sight, member: int, kind: Panel, candidates: list[Figure]) -> Figure | None:
    due = {holder.id for holder in sight.holders()} if kind is Panel.ACT else set()
    own = [c for c in candidates if c.owner == member]
    for likely in ([c for c in own if c.id in due], [c for c in candidates if c.id in due], own, candidates):
        if len(likely) == 1:
            return likely[0]
    return None


def _options(sight: Sight, offers: Sequence[Offer], *, shared: bool = False) -> list[Option]:
    labels = ((each.id, choice(each.outcome, sight)) for each in sight.choices(offers, shared=shared))
    return [Option(plain(label.name), value, "" if shared else plain(label.outcome)) for value, label in labels]


def _select(sight: Sight, kind: Panel, who: int, menu: Menu, options: Sequence[Option]) -> Select:
    title = VOCABULARIES[sight.rules].menu_title(menu.key, kind)
    return Select(title, address(Verb.PICK, sight.encounter, kind, who, menu.key), options, menu.most)


def _buttons(sight: Sight, kind: Panel, who: int, menu: Menu, offers: Sequence[Offer]) -> list[Button]:
    return [
        Button(
            plain(each.label, 80), address(Verb.PICK, sight.encounter, kind, who, menu.key, each.value), Style.primary
        )
        for each in _options(sight, offers[:_MOST_BUTTONS])
    ]
