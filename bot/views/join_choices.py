"""The choice between a member's saved characters, those that nobody has claimed, and a new one."""

from collections.abc import Sequence
from functools import partial

from bot.rules.core.state import Side
from bot.rules.parsing.names import fold
from bot.rules.view import FightView
from bot.service.characters import Character
from bot.text.combatants import name_of
from bot.text.lines import Line
from bot.views import ids
from bot.views.markup import plain, render
from bot.views.panels import page_of
from bot.views.posts import Button, Option, Post, Select, pager


def unclaimed(
    view: FightView, display_name: str, damage_type: str = "", page: int = 0, saved: Sequence[Character] = ()
) -> Post:
    """Those whose names share a word with the member's come first. The damage type of a /join rides along."""
    words = [fold(word) for word in display_name.split()]
    free = [combatant for combatant in view.roster(Side.PLAYERS) if combatant.owner is None]
    free = [combatant for combatant in free if not combatant.hidden and not combatant.bystander]
    free.sort(key=lambda combatant: not any(word in fold(name_of(combatant)) for word in words))
    mine = [Option(plain(each.name), each.id) for each in saved]
    options, page, pages = page_of(free, page, mine)
    menu = [Select("Play as…", ids.JoinUnclaimed(view.encounter, damage_type), options)] if options else []
    own = [Select("Your characters…", ids.JoinSaved(view.encounter, "", damage_type), mine)] if mine else []
    label = f"{'Someone new' if saved else 'New character'}: {display_name}"
    new = Button(plain(label, 80), ids.JoinNew(view.encounter, damage_type))
    question = Line("Is one of these yours?", "They are in the fight, and nobody plays them.", "🙋")
    if saved:
        question = Line("Who joins?", "The second menu has those whom nobody plays." if menu else "", "🙋")
    [text] = render([question])
    return Post(
        text.markdown,
        rows=[*([own] if own else []), menu, [new, *pager(page, pages, partial(ids.JoinPage, view.encounter))]],
    )
