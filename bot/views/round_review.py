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
from bot.views import cards, ids
from bot.views.markup import all_pages, plain
from bot.views.posts import Button, Option, Post, Row, Select, Style, paged, pager, post_of

_MENU_BYTES = 3600


def review(now: FightView, page: int = 0, notice: str = "", notes: Sequence[Line] = ()) -> Post:
    """Return the roll list as it would be published, below any notes on pasted rolls."""
    draft = now.draft()
    view, where = draft.view, (now.encounter, draft.checksum)
    heading = (
        Line(hint=notice, icon="⚠️") if notice else Line("Draft.", "Only GMs see it until you press Publish.", "📝")
    )
    texts = all_pages([heading, *notes, *lines_of(draft.events, view)])
    attacks = [
        Option(plain(f"{a.number}. {name(view, a.attacker)}"), str(a.number), f"{roll} at {name(view, a.taken_by)}")
        for a, roll in zip(view.attacks(), draft.rolls, strict=True)
    ]
    menus = paged(attacks, _MENU_BYTES) if attacks else []
    pages = max(len(texts), len(menus))
    page = min(page, pages - 1)
    menu = [Select("Retarget an attack…", ids.AttackMenu(*where), options) for options in menus[page : page + 1]]
    publish = Button("Publish", ids.Publish(now.encounter, draft.checksum), Style.success)
    paste = cards.paste_rolls(now) if notes else []
    rows: list[Row] = [menu, [publish, *paste, *pager(page, pages, partial(ids.ReviewPage, *where))]]
    return Post(texts[min(page, len(texts) - 1)].markdown, rows=rows)


def target_menu(now: FightView, number: int, page: int = 0) -> Post:
    """Return a menu of new targets for one attack of the draft."""
    draft = now.draft()
    view, where, attacks = draft.view, (now.encounter, draft.checksum, number), draft.view.attacks()
    if not 1 <= number <= len(attacks):
        raise Refusal("unknown_attack", number=number)
    aimed = Counter(attack.taken_by for attack in attacks)
    targets = [
        Option(name_of(each), str(each.id), f"{gauge(each.health_view)} · attacks on them: {aimed[each.id]}")
        for each in view.roster(Side.PLAYERS)
    ]
    menus = paged(targets, _MENU_BYTES)
    page, attack = min(page, len(menus) - 1), attacks[number - 1]
    rolled = f"rolled {draft.rolls[number - 1]} at {name(view, attack.taken_by)}."
    menu = Select("Aim it at…", ids.TargetMenu(*where), menus[page])
    back = Button("Back", ids.ReviewPage(now.encounter, draft.checksum, 0))
    rows: list[Row] = [[menu], [back, *pager(page, len(menus), partial(ids.TargetPage, *where))]]
    return post_of([Line(f"Attack {number}: {name(view, attack.attacker)}", rolled)], rows)
