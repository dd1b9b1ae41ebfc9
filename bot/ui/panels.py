"""Act and React: a private panel of what one combatant can do now. A turn card borrows its attack menu."""

from collections.abc import Sequence
from itertools import islice

from bot.rules import turns
from bot.rules.errors import Refusal
from bot.rules.health import gauge
from bot.rules.model import Combatant, Result
from bot.rules.picking import ticket
from bot.rules.recruit import Side
from bot.rules.ruleset import Menu, Offer, Panel
from bot.rules.wording import Line
from bot.service.steps import Step
from bot.ui.markup import paginate, plain, render
from bot.ui.posts import MOST_OPTIONS, Button, Option, Post, Row, Select, Style, Verb, address, page_size, pager

ANYONE = 0
"""In an address, for a combatant's id: whoever presses."""
MORE = "more"
"""The last choice of a card's menu that cannot show them all."""

_CARD_BYTES = 3200
_PANEL_BYTES = 7400  # of text and choices together
_MOST_BUTTONS = 2


def card_rows(step: Step, holders: Sequence[Combatant], *, shared: bool) -> list[Row]:
    """The menu and quick buttons of a public message. A `shared` one serves whoever presses."""
    rows: list[Row] = []
    for holder in holders:
        who = ANYONE if shared else holder.id
        for menu in step.rules.menus(step.fight, holder, Panel.CARD):
            offers = list(islice(menu.offers, MOST_OPTIONS + 1))
            if offers and menu.buttons and not shared:
                rows.append(_buttons(step, Panel.CARD, who, menu, offers))
            elif offers and not menu.buttons:
                options = [_option(step, offer, gm=False, shared=shared) for offer in offers]
                if len(options) > (size := page_size([options], _CARD_BYTES)):
                    options = [*options[: size - 1], Option("More…", MORE, "Every choice, in private")]
                rows.append([_select(step, Panel.CARD, who, menu, options)])
        if rows:
            break
    return rows


def panel(step: Step, member: int, kind: Panel, who: int = ANYONE, page: int = 0, notice: str = "") -> Post:
    """The panel of `who`; else of the combatant that the member most likely means; else a menu to say which."""
    choices = _choices(step, member, kind)
    combatant = next((c for c in choices if c.id == who), None) or _likeliest(step, member, kind, choices)
    if combatant is None:
        return chooser(step, member, kind, notice=notice)
    fight, gm, encounter = step.fight, member in step.fight.gms, step.encounter.id
    menus = [(menu, list(menu.offers)) for menu in step.rules.menus(fight, combatant, kind)]
    lists = [(menu, [_option(step, o, gm=gm) for o in offers]) for menu, offers in menus if offers and not menu.buttons]
    lines = [Line(f"{kind.title()} as {combatant}"), *step.rules.standing(fight, combatant, kind)]
    room = _PANEL_BYTES - len(_post(lines, [], "", gm=gm).content.encode())
    # Choices that are picked together have to be on one page, so their menus get their room first.
    several = [options for menu, options in lists if menu.most > 1]
    wide = page_size(several, room // 2)
    room -= sum(min(wide, len(options)) * max(option.size for option in options) for options in several)
    size = page_size([options for menu, options in lists if menu.most == 1], room)
    sizes = {menu.key: wide if menu.most > 1 else size for menu, _ in lists}
    pages = max((-(-len(options) // sizes[menu.key]) for menu, options in lists), default=1)
    page = min(page, pages - 1)
    rows: list[Row] = [
        [_select(step, kind, combatant.id, menu, part)]
        for menu, options in lists
        if (part := options[page * sizes[menu.key] :][: sizes[menu.key]])
    ]
    buttons = [b for menu, offers in menus if menu.buttons for b in _buttons(step, kind, combatant.id, menu, offers)]
    if not rows and not buttons:
        lines.append(Line(detail="There is nothing to pick right now."))
    switch = [Button("Someone else", address(Verb.WHO, encounter, kind, 0))] if len(choices) > 1 else []
    rows.append([*buttons[:_MOST_BUTTONS], *pager(page, pages, Verb.PANEL, encounter, kind, combatant.id), *switch])
    return _post(lines, rows, notice, gm=gm)


def chooser(step: Step, member: int, kind: Panel, page: int = 0, notice: str = "") -> Post:
    """A menu of those whom the member may act for."""
    gm, encounter = member in step.fight.gms, step.encounter.id
    options, page, pages = _page_of(step, _choices(step, member, kind), page, gm=gm)
    menu = Select(f"{kind.title()} as…", address(Verb.WHO, encounter, kind, "pick"), options)
    return _post([Line(f"Who {kind}s?")], [[menu], pager(page, pages, Verb.WHO, encounter, kind)], notice, gm=gm)


def absentees(step: Step, page: int = 0) -> Post:
    """A GM's menu of characters to mark away, first those whom the turn waits for."""
    fight, where = step.fight, (step.encounter.id, step.fight.clock.token)
    due = {holder.id for holder in turns.holders(fight, step.rules)}
    present = sorted((c for c in fight.side(Side.PLAYERS) if c.present), key=lambda c: c.id not in due)
    if not present:
        raise Refusal("Every character is away already.")
    options, page, pages = _page_of(step, present, page, gm=True)
    menu = Select("Mark away…", address(Verb.AWAY, *where, "pick"), options)
    return _post([Line("Who is away?")], [[menu], pager(page, pages, Verb.AWAY, *where)], "", gm=True)


def _page_of(step: Step, combatants: list[Combatant], page: int, *, gm: bool) -> tuple[list[Option], int, int]:
    """One page of them as options, its number, and how many pages there are."""
    options = [Option(c.name, str(c.id), plain(gauge(step.fight, c), gm=gm)) for c in combatants]
    size = page_size([options], _PANEL_BYTES)
    pages = -(-len(options) // size)
    page = min(page, pages - 1)
    return options[page * size :][:size], page, pages


def _post(lines: list[Line], rows: list[Row], notice: str, *, gm: bool) -> Post:
    warning = [Line(detail=notice, icon="⚠️")] if notice else []
    return Post(paginate(render([*warning, *lines], gm=gm))[0].markdown, rows=rows)


def _choices(step: Step, member: int, kind: Panel) -> list[Combatant]:
    """Whom the member may act for: first those who are up, or for a reaction, those who have been hit."""
    fight = step.fight
    if fight.ended:
        raise Refusal("This encounter is over. Start another with /encounter start.")
    gm = member in fight.gms
    choices = [c for c in fight.visible() if c.side is Side.PLAYERS or c.up] if gm else fight.owned_by(member)
    if not choices:
        raise Refusal("You have no character in this fight. Press Join, or use /join.")
    if kind is Panel.ACT:
        first = {holder.id for holder in turns.holders(fight, step.rules)}
    else:
        first = {attack.taken_by for attack in fight.attacks if attack.open and attack.result is Result.HIT}
    return sorted(choices, key=lambda c: (c.id not in first, c.owner != member, c.side is Side.ENEMIES))


def _likeliest(step: Step, member: int, kind: Panel, choices: list[Combatant]) -> Combatant | None:
    due = {holder.id for holder in turns.holders(step.fight, step.rules)} if kind is Panel.ACT else set()
    own = [c for c in choices if c.owner == member]
    for likely in ([c for c in own if c.id in due], [c for c in choices if c.id in due], own, choices):
        if len(likely) == 1:
            return likely[0]
    return None


def _option(step: Step, offer: Offer, *, gm: bool, shared: bool = False) -> Option:
    outcome = "" if shared else plain(offer.outcome, gm=gm)
    return Option(plain(offer.label, gm=gm), ticket(step.fight, offer, shared=shared), outcome)


def _select(step: Step, kind: Panel, who: int, menu: Menu, options: Sequence[Option]) -> Select:
    where = address(Verb.PICK, step.encounter.id, kind, who, menu.key)
    return Select(plain(menu.title, gm=False), where, options, menu.most)


def _buttons(step: Step, kind: Panel, who: int, menu: Menu, offers: Sequence[Offer]) -> list[Button]:
    return [
        Button(
            plain(offer.label, gm=False, longest=80),
            address(Verb.PICK, step.encounter.id, kind, who, menu.key, ticket(step.fight, offer)),
            Style.primary,
        )
        for offer in offers[:_MOST_BUTTONS]
    ]
