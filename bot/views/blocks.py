"""The Block button, and the line that gives its cost."""

from collections.abc import Iterable, Sequence
from itertools import islice

from bot.rules.core.events import CanStill, RemainingOption
from bot.rules.core.facts import CombatantView, Event
from bot.rules.core.interfaces import BlockOffer
from bot.rules.view import FightView
from bot.text.combatants import name, names
from bot.text.lines import Line
from bot.views import ids
from bot.views.markup import plain
from bot.views.posts import Button, Post, post_of

_ROW = 5  # buttons
_MOST_ATTACKS = 10  # that fit in a button's id


def offers(view: FightView, characters: Iterable[CombatantView]) -> list[BlockOffer]:
    """Return what one Block button can do for these characters. If they are too many for it, they use React."""
    found = list(islice(view.blocks(characters), _MOST_ATTACKS + 1))
    return found if len(found) <= _MOST_ATTACKS else []


def on_card(view: FightView) -> list[BlockOffer]:
    """Return the blocks of whoever is up. A card that is no one character's adds those who are down and get none."""
    holders = view.holders()
    if isinstance(view.turn, int) and holders and holders[0].is_character:
        return offers(view, holders)
    due = {holder.id for holder in holders}
    return offers(view, (each for each in view.roster() if each.id in due or not each.up))


def for_fallen(view: FightView, events: Iterable[Event]) -> list[BlockOffer]:
    """Return the blocks of those whom these events have struck down outside their turn."""
    fallen = (each.who for each in events if isinstance(each, CanStill) and each.option is RemainingOption.REACT)
    return offers(view, (view[who] for who in fallen))


def button(view: FightView, blocks: Sequence[BlockOffer]) -> list[Button]:
    attacks = tuple(each.attack for each in blocks)
    return [Button("Block", ids.Block(view.encounter, view.token, attacks))] if blocks else []


def question(view: FightView, pressed: ids.Block, who: Sequence[int]) -> Post:
    """Ask which character a press is for, with a Block button for each."""
    attacks = [each for each in view.attacks() if each.number in pressed.attacks and each.taken_by in who]
    buttons = [
        Button(plain(name(view, each.taken_by), 80), ids.Block(view.encounter, pressed.token, (each.number,)))
        for each in attacks
    ]
    rows = [buttons[start : start + _ROW] for start in range(0, len(buttons), _ROW)]
    return post_of([Line("Who blocks?", "It costs their Defense Point.")], rows)


def cost(view: FightView, blocks: Sequence[BlockOffer]) -> list[Line]:
    if not blocks:
        return []
    if len(blocks) > 1:
        who = names(view, [each.who for each in blocks], _MOST_ATTACKS)
        return [Line("Block", f"makes one hit on you miss, for 1 Defense Point. {who} can use it.", "🛡️")]
    [block] = blocks
    own = view.turn == block.who and not view.is_played_in_game(block.who)
    whom, whose = ("", "your") if own else (f" on {name(view, block.who)}", "their")
    price = f"{whose} only Defense Point" if block.points == 1 else f"1 of {whose} {block.points} Defense Points"
    return [Line("Block", f"makes {name(view, block.attacker)}'s hit{whom} miss, for {price}.", "🛡️")]
