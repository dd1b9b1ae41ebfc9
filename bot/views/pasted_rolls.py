"""The Paste rolls form, and the GM's private notes on what was pasted."""

from collections.abc import Iterable

import discord

from bot.rules.moves.rounds import PastedRolls
from bot.rules.view import FightView
from bot.text.combatants import name, names
from bot.text.lines import Line
from bot.text.phrases import listed, shortened
from bot.views import ids
from bot.views.posts import Field, form_of

_MOST_NAMED = 20
_LONGEST_NAME = 48


def form(view: FightView, token: int) -> discord.ui.Modal:
    note = "Copy the chat with the rolls, or type one a line. Other chat is ignored and not stored."
    box = Field("text", "The game's chat", note, "Maren rolls 13 (1-20)\nOskel 4", long=True)
    return form_of(f"Rolls for round {view.round + 1}", ids.RollsForm(view.encounter, token), [box])


def notes(view: FightView, pasted: PastedRolls) -> list[Line]:
    """Say which rolls were not used, and who has none."""

    def rolls(found: Iterable[tuple[int | str, int]]) -> str:
        named = ((name(view, who) if isinstance(who, int) else who, face) for who, face in found)
        return listed((f"{shortened(who, _LONGEST_NAME)} {face}" for who, face in named), _MOST_NAMED)

    missing = names(view, pasted.missing, _MOST_NAMED)
    found = [
        ("No roll from", missing, "Paste theirs, or publish with the bot's roll."),
        ("Fits nobody:", rolls(pasted.unmatched), "To use one, give it with the character's name, like Maren 13."),
        ("Second roll ignored:", rolls(pasted.repeated), "The first roll counts."),
        ("Wrong die, ignored:", rolls(pasted.wrong_die), "The first roll of the right die counts."),
        ("Replaced in the draft:", rolls(pasted.replaced), "The roll that you just gave counts."),
        ("Check in the game:", rolls(pasted.doubtful), "It counts, but with no line breaks it could be part of chat."),
    ]
    return [Line(f"{title} {who}.", advice, "⚠️") for title, who, advice in found if who]
