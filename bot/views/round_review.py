"""A drafted round, shown privately to a GM, with menus to retarget and a button to publish."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from bot.rules.core.errors import Refusal
from bot.rules.core.state import Side
from bot.rules.view import FightView
from bot.text.combatants import gauge, name, name_of
from bot.text.lines import Line
from bot.text.registry import lines_of
from bot.views import ids
from bot.views.markup import all_pages, plain, render
from bot.views.posts import Button, Option, Post, Row, Select, Style, page_size, pager

_MENU_BYTES = 3600


def review(now: FightView, page: int = 0, notice: str = "") -> Post:
    """Return the roll list as it would be published."""
    draft = now.draft()
    view, where = draft.view, (now.encounter, draft.checksum)
    heading = Line(detail=notice, icon="⚠️") if notice else Line("Draft.", "Only GMs see it, until one publishes.", "📝")
    texts = all_pages(render([heading, *lines_of(draft.events, view)]))
    menus = _paged(
        [
            Option(plain(f"{a.number}. {name(view, a.attacker)}"), str(a.number), f"{roll} at {name(view, a.taken_by)}")
            for a, roll in zip(view.attacks(), draft.rolls, strict=True)
        ]
    )
    pages = max(len(texts), len(menus))
    page = min(page, pages - 1)
    menu = [Select("Retarget an attack…", ids.AttackMenu(*where), options) for options in menus[page : page + 1]]
    publish = Button("Publish", ids.Publish(now.encounter, draft.checksum), Style.success)
    rows: list[Row] = [menu, [publish, *pager(page, pages, partial(ids.ReviewPage, *where))]]
    return Post(texts[min(page, len(texts) - 1)].markdown, rows=rows)


def target_menu(now: FightView, number: int, page: int = 0) -> Post:
    """Return a menu of new targets for one attack of the draft."""
    draft = now.draft()
    view, where, attacks = draft.view, (now.encounter, draft.checksum, number), draft.view.attacks()
    if not 1 <= number <= len(attacks):
        raise Refusal("unknown_attack", number=number)
    aimed = Counter(attack.taken_by for attack in attacks)
    menus = _paged(
        [
            Option(
                name_of(combatant),
                str(combatant.id),
                f"{gauge(combatant.health_view)} · attacks on them: {aimed[combatant.id]}",
            )
            for combatant in view.roster(Side.PLAYERS)
        ]
    )
    page, attack = min(page, len(menus) - 1), attacks[number - 1]
    rolled = f"rolled {draft.rolls[number - 1]} at {name(view, attack.taken_by)}."
    [heading] = render([Line(f"Attack {number}: {name(view, attack.attacker)}", rolled)])
    menu = Select("Aim it at…", ids.TargetMenu(*where), menus[page])
    buttons = [
        Button("Back", ids.ReviewPage(now.encounter, draft.checksum, 0)),
        *pager(page, len(menus), partial(ids.TargetPage, *where)),
    ]
    return Post(heading.markdown, rows=[[menu], buttons])


def _paged(options: Sequence[Option]) -> list[Sequence[Option]]:
    size = page_size([[option.size for option in options]], _MENU_BYTES)
    return [options[start : start + size] for start in range(0, len(options), size)]
