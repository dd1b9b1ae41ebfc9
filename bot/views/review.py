"""A drafted round, shown privately to a GM, with menus to retarget and a button to publish."""

from collections import Counter
from collections.abc import Sequence

from bot.rules.core.state import Side
from bot.rules.sight import Sight
from bot.text.combatants import gauge, name, name_of
from bot.text.facts import lines_of
from bot.text.lines import Line
from bot.views import cards
from bot.views.markup import all_pages, plain, render
from bot.views.posts import Option, Post, Row, Select, Style, Verb, address, page_size, pager

_MENU_BYTES = 3600


def review(now: Sight, page: int = 0, notice: str = "") -> Post:
    """The roll list as it would be published."""
    draft = now.draft()
    sight, where = draft.sight, (now.encounter, draft.checksum)
    heading = Line(detail=notice, icon="⚠️") if notice else Line("Draft.", "Only GMs see it, until one publishes.", "📝")
    texts = all_pages(render([heading, *lines_of(draft.events, sight)]))
    menus = _paged(
        [
            Option(
                plain(f"{a.number}. {name(sight, a.attacker)}"), str(a.number), f"{roll} at {name(sight, a.taken_by)}"
            )
            for a, roll in zip(sight.attacks(), draft.rolls, strict=True)
        ]
    )
    pages = max(len(texts), len(menus))
    page = min(page, pages - 1)
    menu = [Select("Retarget an attack…", address(Verb.AIM, *where), options) for options in menus[page : page + 1]]
    publish = cards.button(now, "Publish", Verb.PUBLISH, draft.checksum, style=Style.success)
    rows: list[Row] = [menu, [publish, *pager(page, pages, Verb.DRAFT, *where)]]
    return Post(texts[min(page, len(texts) - 1)].markdown, rows=rows)


def aiming(now: Sight, number: int, page: int = 0) -> Post:
    """A menu of new targets for one attack of the draft."""
    draft = now.draft()
    sight, where, attacks = draft.sight, (now.encounter, draft.checksum, number), draft.sight.attacks()
    aimed = Counter(attack.taken_by for attack in attacks)
    menus = _paged(
        [
            Option(name_of(figure), str(figure.id), f"{gauge(figure.gauge)} · attacks on them: {aimed[figure.id]}")
            for figure in sight.roster(Side.PLAYERS)
        ]
    )
    page, attack = min(page, len(menus) - 1), attacks[number - 1]
    rolled = f"rolled {draft.rolls[number - 1]} at {name(sight, attack.taken_by)}."
    [heading] = render([Line(f"Attack {number}: {name(sight, attack.attacker)}", rolled)])
    menu = Select("Aim it at…", address(Verb.AIM, *where), menus[page])
    buttons = [cards.button(now, "Back", Verb.DRAFT, draft.checksum, 0), *pager(page, len(menus), Verb.AIM, *where)]
    return Post(heading.markdown, rows=[[menu], buttons])


def _paged(options: Sequence[Option]) -> list[Sequence[Option]]:
    size = page_size([[option.size for option in options]], _MENU_BYTES)
    return [options[start : start + size] for start in range(0, len(options), size)]
