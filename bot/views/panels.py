"""The private Act and React panels, which list what one combatant can do now, and the turn card's menu."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import ceil

import discord

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import CombatantView
from bot.rules.core.interfaces import Menu, Offer, Panel
from bot.rules.core.state import AttackResult
from bot.rules.moves.menu_picks import NeedsText
from bot.rules.view import FightView
from bot.text.catalog import VOCABULARIES
from bot.text.choices import aiming, label
from bot.text.combatants import gauge, name_of, names
from bot.text.lines import Line
from bot.text.registry import choice, lines_of
from bot.views import ids, posts
from bot.views.markup import plain
from bot.views.posts import MOST_OPTIONS, Button, Option, Post, Row, Select, Style, page_size, paged, pager

ANYONE = 0
"""In a component id, stands for the combatant of whoever presses."""
MORE = "more"
"""The value of a card menu's “More…” option. It is followed by the number of choices shown."""

_CARD_BYTES = 3200
_PANEL_BYTES = 7400  # of text and choices together
_MOST_BUTTONS = 2
_MOST_OBSTACLES = 3
_NAMES_A_CHOICE = 3


@dataclass(frozen=True, slots=True)
class Place:
    """The page and stage of a panel."""

    page: int = 0
    shown: int = 0  # how many choices the card showed; the panel lists those last
    stage: str = ""  # set by the first pick of a two-step choice


START = Place()


@dataclass(frozen=True, slots=True)
class _Listing:
    """A menu with only its first page previewed, because previews are slow."""

    menu: Menu
    offers: list[Offer]
    first: list[Option]
    sizes: list[int]  # of the largest choices that any one page may hold

    def page(self, view: FightView, page: int, size: int) -> list[Option]:
        start, end = page * size, (page + 1) * size
        return self.first[start:end] + _options(view, self.offers[max(start, MOST_OPTIONS) : end])


def card_rows(view: FightView, holders: Sequence[CombatantView], *, shared: bool) -> list[Row]:
    """Return the menu and quick buttons of a public message. `shared` ones act for whoever presses."""
    rows: list[Row] = []
    for holder in holders:
        who = ANYONE if shared else holder.id
        for menu in view.menus(holder.id, Panel.CARD):
            offers = list(islice((offer for offer in menu.offers if not offer.blocked), MOST_OPTIONS + 1))
            if offers and menu.buttons and not shared:
                rows.append(_buttons(view, Panel.CARD, who, menu, offers))
            elif offers and not menu.buttons:
                rows.append([_select(view, Panel.CARD, who, menu, _card_options(view, offers, shared=shared))])
        if rows:
            break
    return rows


def _card_options(view: FightView, offers: Sequence[Offer], *, shared: bool) -> list[Option]:
    """Return the options that fit a card's menu, and “More…” if any are left out."""
    too_many = len(offers) > MOST_OPTIONS
    options = _options(view, offers[: MOST_OPTIONS - too_many], shared=shared)
    size = page_size([[option.size for option in options]], _CARD_BYTES)
    if too_many or len(options) > size:
        return [*options[: size - 1], Option("More…", f"{MORE}-{size - 1}", "See the other choices")]
    return options


def panel(view: FightView, member: int, kind: Panel, who: int = ANYONE, at: Place = START, notice: str = "") -> Post:
    """Return the panel of `who`, or else of the member's likeliest combatant, or else a menu to choose one."""
    candidates = _candidates(view, member, kind)
    combatant = next((c for c in candidates if c.id == who), None) or _likeliest(view, member, kind, candidates)
    if combatant is None:
        return chooser(view, member, kind, notice=notice)
    menus = view.menus(combatant.id, kind, at.stage)
    listed = [(menu, list(menu.offers)) for menu in menus if not menu.buttons]
    lists = [(menu, usable) for menu, offers in listed if (usable := [each for each in offers if not each.blocked])]
    if lists and at.shown:  # the card's menu is the panel's first
        lists[0] = lists[0][0], lists[0][1][at.shown :] + lists[0][1][: at.shown]
    listings = [_listing(view, menu, offers) for menu, offers in lists]
    lines = [Line(f"{kind.title()} as {combatant.name}"), *lines_of(view.standing(combatant.id, kind), view)]
    lines += _obstacles(view, [each for _, offers in listed for each in offers if each.blocked])
    if view.gm and combatant.owner not in (None, member):
        lines.insert(1, Line(detail="This is another player's character. They are told what you pick."))
    sizes = _page_sizes(listings, _PANEL_BYTES - len(_post(lines, [], "").content.encode()))
    pages = max((ceil(len(each.offers) / size) for each, size in zip(listings, sizes, strict=True)), default=1)
    page = min(at.page, pages - 1)

    rows: list[Row] = [
        [_select(view, kind, combatant.id, each.menu, options, at.stage)]
        for each, size in zip(listings, sizes, strict=True)
        if (options := each.page(view, page, size))
    ]
    quick = (menu for menu in menus if menu.buttons)
    buttons = [b for menu in quick for b in _buttons(view, kind, combatant.id, menu, list(menu.offers), at.stage)]
    if not rows and not buttons:
        lines.append(Line(detail="There is nothing to pick right now."))
    switch = [Button("Someone else", ids.ActorPage(view.encounter, kind))] if len(candidates) > 1 else []
    if at.stage:
        switch = [Button("Back", ids.OpenPanel(view.encounter, kind, combatant.id))]
    page_id = partial(ids.OpenPanel, view.encounter, kind, combatant.id, shown=at.shown, stage=at.stage)
    rows.append([*buttons[:_MOST_BUTTONS], *pager(page, pages, page_id), *switch])
    return _post(lines, rows, notice)


def _obstacles(view: FightView, blocked: Sequence[Offer]) -> list[Line]:
    """Say why something that the member may look for is in no menu."""
    reasons = _options(view, blocked[:_MOST_OBSTACLES])
    return [Line(detail=f"{each.label} ({each.description}).", icon="🚫") for each in reasons]


def after_pick(view: FightView, member: int, kind: Panel, who: int) -> Post | None:
    """Return the updated panel, or None if the member no longer has one."""
    try:
        return panel(view, member, kind, who)
    except Refusal:
        return None


def chooser(view: FightView, member: int, kind: Panel, page: int = 0, notice: str = "") -> Post:
    """Return a menu of the combatants that the member may act for."""
    options, page, pages = page_of(_candidates(view, member, kind), page)
    menu = Select(f"{kind.title()} as…", ids.ActorMenu(view.encounter, kind), options)
    page_buttons = pager(page, pages, partial(ids.ActorPage, view.encounter, kind))
    return _post([Line(f"Who {kind}s?")], [[menu], page_buttons], notice)


def attacker_question(view: FightView, member: int, pick: ids.PickActor) -> Post | None:
    """Ask who makes a shared card's pick. Return None if none of the member's characters can."""
    keys = [each.rpartition(".")[0] for each in pick.choices]

    def can_pick(who: int) -> bool:
        menus = (menu for menu in view.menus(who, Panel.CARD) if menu.key == pick.menu)
        return any(offer.key in keys and not offer.blocked for menu in menus for offer in menu.offers)

    playable = view.owned_by(member) or (view.holders() if view.gm else [])
    able = list(islice((each for each in playable if can_pick(each.id)), MOST_OPTIONS + 1))
    if not able or len(able) > MOST_OPTIONS or not ids.fits(pick):
        return None
    targets = [each.id for each in view.roster() if str(each.id) in keys]
    question = f"Who attacks {names(view, targets)}?" if targets else "Who attacks?"
    return _post([Line(question)], [[Select("Attack as…", pick, page_of(able, 0)[0])]], "")


def absentees(view: FightView, page: int = 0) -> Post:
    """Return the GM's menu of characters to mark away, starting with those that the turn is waiting for."""
    form_id, due = (view.encounter, view.token), {holder.id for holder in view.holders()}
    present = [each for each in view.roster() if each.is_character and not (each.away or each.hidden)]
    if not present:
        raise Refusal("all_away")
    options, page, pages = page_of(sorted(present, key=lambda combatant: combatant.id not in due), page)
    menu = Select("Mark away…", ids.AwayMenu(*form_id), options)
    return _post([Line("Who is away?")], [[menu], pager(page, pages, partial(ids.Away, *form_id))], "")


def question(view: FightView, need: NeedsText, form_id: ids.PickChoice) -> discord.ui.Modal:
    """Return the form that asks for a choice's text."""
    outcome, asked = view.see(need.outcome), VOCABULARIES[view.rules].questions[need.field]
    title = plain(choice(outcome, view).name, 45) if outcome else asked.label
    return posts.form(title, asked.label, asked.example, form_id)


def _listing(view: FightView, menu: Menu, offers: list[Offer]) -> _Listing:
    first = _options(view, offers[:MOST_OPTIONS])
    sizes = [option.size for option in first]
    if len(offers) > MOST_OPTIONS:  # the choices not yet previewed may name others, with longer names
        lengths = [len(name.encode()) for name in view.names()]
        sizes = [max(sizes) + _NAMES_A_CHOICE * (max(lengths) - min(lengths))] * MOST_OPTIONS
    return _Listing(menu, offers, first, sizes)


def _page_sizes(listings: list[_Listing], room: int) -> list[int]:
    """Return each menu's page size. Multi-select menus get room first, as their picks must share a page."""
    several = [each.sizes for each in listings if each.menu.most > 1]
    wide = page_size(several, room // 2)
    room -= sum(min(wide, len(sizes)) * max(sizes) for sizes in several)
    narrow = page_size([each.sizes for each in listings if each.menu.most == 1], room)
    return [wide if each.menu.most > 1 else narrow for each in listings]


def page_of(combatants: list[CombatantView], page: int, beside: Sequence[Option] = ()) -> tuple[list[Option], int, int]:
    """Return one page of combatants as options, its number, and the number of pages."""
    options = [Option(name_of(combatant), str(combatant.id), gauge(combatant.health_view)) for combatant in combatants]
    pages = paged(options, _PANEL_BYTES - sum(option.size for option in beside))
    page = min(page, len(pages) - 1)
    return pages[page], page, len(pages)


def _post(lines: list[Line], rows: list[Row], notice: str) -> Post:
    warning = [Line(hint=notice, icon="⚠️")] if notice else []
    return posts.post_of([*warning, *lines], rows)


def _candidates(view: FightView, member: int, kind: Panel) -> list[CombatantView]:
    """Return whom the member may act for: their own first, then those whose turn it is or who have been hit."""
    if view.ended:
        raise Refusal("over")
    attacks = view.attacks() if kind is Panel.REACT else []
    hit = {each.taken_by for each in attacks if each.open and each.result is AttackResult.HIT}
    if view.gm:
        found = [c for c in view.roster() if not (c.hidden or c.bystander) and (c.is_character or c.up or c.id in hit)]
    else:
        found = view.owned_by(member)
    if not found:
        raise view.no_character(member)
    first = {holder.id for holder in view.holders()} if kind is Panel.ACT else hit
    return sorted(found, key=lambda c: (c.owner != member, c.id not in first, c.is_gm_enemy))


def _likeliest(view: FightView, member: int, kind: Panel, candidates: list[CombatantView]) -> CombatantView | None:
    due = {holder.id for holder in view.holders()} if kind is Panel.ACT else set()
    own = [c for c in candidates if c.owner == member]
    mine = own or candidates  # a GM who also plays is a player first
    for likely in ([c for c in mine if c.id in due], mine):
        if len(likely) == 1:
            return likely[0]
    return None


def _options(view: FightView, offers: Sequence[Offer], *, shared: bool = False) -> list[Option]:
    options = []
    for each in view.choices(offers, shared=shared):
        text = label(each, view)
        options.append(Option(text.name, each.id, "" if shared else text.outcome))
    return options


def _select(view: FightView, kind: Panel, who: int, menu: Menu, options: Sequence[Option], stage: str = "") -> Select:
    if menu.action is None:
        title = VOCABULARIES[view.rules].menu_title(menu.key, kind)
    else:
        title = plain(aiming(menu.action, min(menu.most, len(options))), 150)
    if menu.about is not None:
        title = plain(title.format(name_of(view[menu.about])), 150)
    return Select(title, ids.PickChoice(view.encounter, kind, who, menu.key, stage=stage), options, menu.most)


def _buttons(
    view: FightView, kind: Panel, who: int, menu: Menu, offers: Sequence[Offer], stage: str = ""
) -> list[Button]:
    choice_id = partial(ids.PickChoice, view.encounter, kind, who, menu.key, stage=stage)
    options = _options(view, offers[:_MOST_BUTTONS])
    return [Button(plain(each.label, 80), choice_id(each.value), Style.primary) for each in options]
