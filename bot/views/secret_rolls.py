"""A secret roll or check: for whoever rolled, for the other GMs, and in a GM's Status."""

from collections.abc import Sequence

from bot.rules.core.visibility import Reader
from bot.service.steps import SeenStep, Step
from bot.text.lines import Line
from bot.text.registry import lines_of
from bot.views.markup import Text, escape
from bot.views.posts import Post, posts_of

_MOST_MESSAGES = 10


def without_fight(result: Line) -> list[Post]:
    return posts_of([result, Line(detail="Rolled in secret. With no fight here, no GM is told.", icon="🤫")])


def for_roller(step: Step) -> list[Post]:
    view = step.seen_by(step.reader(step.actor)).view
    gms = "GMs" if len(view.gms) > 1 else "GM"
    where = "under Status, and in a direct message if they allow those"
    told = "The players are not told." if view.gm else f"Only the {gms} can see it: {where}."
    result = lines_of(view.see_all(step.secret_results), view)
    return posts_of([Line(detail=f"Rolled in secret. {told}", icon="🤫"), *result], most=_MOST_MESSAGES)


def for_gms(step: Step) -> list[Post]:
    """Return the direct message."""
    seen = step.seen_by(Reader.GM)
    heading = Text(f"🤫 **{escape(seen.view.maker)}** rolled in secret in <#{step.encounter.channel}>.")
    return posts_of([heading, *lines_of(seen.events, seen.view)], most=_MOST_MESSAGES)


def listing(steps: Sequence[SeenStep]) -> list[Line]:
    """Return the section of a GM's Status."""
    rolls = [line for step in steps for line in lines_of(step.events, step.view)]
    return [Line(), Line("Secret rolls", "· newest first; players cannot see these", "🤫"), *rolls] if rolls else []
