"""The Enter round form, and the GM's private notes on an entered round."""

import discord

from bot.rules.core.errors import Refusal
from bot.rules.moves.round_entry import EntryResult
from bot.rules.view import FightView
from bot.text.combatants import name_of, names
from bot.text.lines import Line
from bot.text.phrases import counted, shortened
from bot.text.refusals import explain
from bot.views import cards, ids
from bot.views.markup import paginate
from bot.views.posts import Field, Post, form_of, posts_of

_LANGUAGE = "Ana > Ogre · Cy heals Bo · Cy wards Bo with point · Ana uses Fireball on Rat · Bo: bars the door"
_MOST_MESSAGES = 4
_MOST_NAMED = 20


def form(view: FightView, rolled_at: int, text: str) -> discord.ui.Modal:
    box = Field(
        "text", "One action a line", _LANGUAGE, "Nobody has a hit left. Send it empty to go on.", text, True, False
    )
    return form_of(f"Enter round {view.round}", ids.RoundForm(view.encounter, rolled_at), [box])


def refused(view: FightView, refusal: Refusal) -> list[Post]:
    lines = [Line(hint=text, icon="" if place else "⚠️") for place, text in enumerate(explain(refusal).split("\n"))]
    return posts_of(lines, [[cards.enter_round(view)]])


def notes(view: FightView, result: EntryResult, *, played: bool) -> list[Post]:
    """Say which lines were not played, and why."""
    lines = (
        [] if played else [Line("Nothing was played.", "" if result.refused or result.unplayed else _idle(view), "ℹ️")]
    )
    lines += [
        Line(f"Not played: {shortened(text, 80)}", icon="⚠️", hint=f"· {explain(why)}") for text, why in result.refused
    ]
    if result.passed_over:
        detail = "had no line. The action stays open until the next roll, and Enter round offers it again."
        lines.append(Line(names(view, result.passed_over, _MOST_NAMED), detail, "⏭️"))
    if result.unplayed:
        lines.append(
            Line(
                _why_stopped(view, result), f"The next form has the {counted(len(result.unplayed), 'line')} left.", "⏸️"
            )
        )
    return posts_of(paginate(lines, _MOST_MESSAGES), [[cards.enter_round(view)]])


def _idle(view: FightView) -> str:
    return "The round is over." if view.turn is None else "Give a line for whoever is up, or press Done on their card."


def _why_stopped(view: FightView, result: EntryResult) -> str:
    holders = view.holders()
    if result.stopped_by_cue:
        return "Stopped, because a cue was triggered."
    if holders and holders[0].is_gm_enemy:
        return "Stopped at the enemies' turn."
    if holders and holders[0].owner is not None:
        return f"Stopped at {name_of(holders[0])}, whose player is on Discord."
    return "That is too much for one step."
