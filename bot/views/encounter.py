"""Private replies to /encounter: the End fight and Next fight questions, and the forecast."""

from bot.forecast import Forecast
from bot.forecast.simulation import Advice
from bot.rules.core.state import State
from bot.rules.view import FightView
from bot.text.combatants import names
from bot.text.forecast import report
from bot.text.lines import Line, literal
from bot.views import ids
from bot.views.posts import Button, Post, Style, post_of, posts_of

_MOST_NAMED = 10


def outdated_rulebook(rulebook: str | None, *, begun: bool) -> list[Line]:
    if rulebook is None:
        return []
    how = f"{'end this fight and ' if begun else ''}use /encounter start party:last rulebook:{literal(rulebook)}"
    hint = (
        f"Next fight keeps the old one. For the new, {how}, with wounds:true to keep wounds. "
        "Assistants and settings are then reset."
    )
    return [Line(f"{rulebook} has a newer version on this server.", icon="📖", hint=hint)]


def end_question(view: FightView) -> Post:
    question = Line("End this fight?", icon="🏁", hint="I will post the recap. /undo reopens the fight.")
    return post_of([question], [[Button("Yes, end the fight", ids.EndFight(view.encounter, view.token), Style.danger)]])


def next_fight_question(view: FightView, newer_rulebook: str | None) -> list[Post]:
    dead = [c.id for c in view.roster() if c.is_character and c.health_view and c.health_view.state is State.DEAD]
    raised = f" That also revives the dead: {names(view, dead, _MOST_NAMED)}." if dead else ""
    same = "the same characters, GMs, settings and rules, and no enemies yet."
    if (rivals := [each.id for each in view.roster() if each.rival]) and view.keeps_sides:
        same = "the same characters on the same sides, and the same GMs, settings and rules."
    elif rivals:
        same += f" Back on the players' side: {names(view, rivals, _MOST_NAMED)}."
    lines = [
        Line("Next fight:", same, "⚔️"),
        Line("Rested", f"starts everyone at full health.{raised}"),
        Line("As they are", "keeps their wounds, lasting effects and spent uses."),
        *outdated_rulebook(newer_rulebook, begun=False),
    ]
    answers = (("Rested", False), ("As they are", True))
    buttons = [Button(label, ids.NextFight(view.encounter, wounds), Style.primary) for label, wounds in answers]
    return posts_of(lines, [buttons])


def forecast_posts(forecast: Forecast, encounter: int) -> list[Post]:
    advice, rows = forecast.findings.advice, []
    if isinstance(advice, Advice) and any(old != new for _, old, new in forecast.advised):
        where = ids.ApplyForecast(encounter, advice.toughest, forecast.hidden, forecast.checksum)
        rows.append([Button("Apply", where, Style.primary)])
    return posts_of(report(forecast), rows)
