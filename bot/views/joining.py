"""The choice between the characters that nobody has claimed and a new one."""

from bot.rules.core.state import Side
from bot.rules.parsing.names import fold
from bot.rules.sight import Sight
from bot.text.combatants import name_of
from bot.text.lines import Line
from bot.views.markup import plain, render
from bot.views.panels import page_of
from bot.views.posts import Button, Post, Select, Verb, address, pager

NEW, PICK = "new", "pick"


def unclaimed(sight: Sight, display_name: str, damage_type: str = "", page: int = 0) -> Post:
    """Those whose names share a word with the member's come first. The damage type of a /join rides along."""
    words = [fold(word) for word in display_name.split()]
    free = [figure for figure in sight.roster(Side.PLAYERS) if figure.owner is None]
    free = [figure for figure in free if not figure.hidden and not figure.bystander]
    free.sort(key=lambda figure: not any(word in fold(name_of(figure)) for word in words))
    options, page, pages = page_of(free, page)
    menu = [Select("Play as…", address(Verb.JOIN, sight.encounter, PICK, damage_type), options)] if options else []
    new = Button(plain(f"New character: {display_name}", 80), address(Verb.JOIN, sight.encounter, NEW, damage_type))
    [text] = render([Line("Is one of these yours?", "The GM has added them, and nobody plays them yet.", "🙋")])
    return Post(text.markdown, rows=[menu, [new, *pager(page, pages, Verb.JOIN, sight.encounter, "page")]])
