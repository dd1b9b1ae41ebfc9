"""The whole fight at a glance: privately for /status, and publicly as the pinned board."""

from collections.abc import Container

from bot.rules.core.facts import Figure
from bot.rules.core.state import Side
from bot.rules.scenes.events import GoalShown
from bot.rules.sight import Sight
from bot.text.combatants import gauge, name_of, sheet, traits, turn_name
from bot.text.facts import badge, lines_of
from bot.text.lines import Line
from bot.text.phrases import dotted
from bot.text.scenes.cues import reminders
from bot.views import cards, characters, markup, proposals
from bot.views.markup import EMBED, all_pages, render
from bot.views.posts import Post, Verb, pager


def status(sight: Sight, member: int, page: int = 0) -> Post:
    """The fight as this member may see it, with fresh buttons."""
    pages = _pages(sight, {each.id for each in (sight.roster() if sight.gm else sight.owned_by(member))})
    page = min(page, len(pages) - 1)
    presence = [] if sight.ended else cards.presence(sight, sight.owned_by(member))
    planning = [] if sight.ended else cards.own_plan(sight, sight.owned_by(member))
    turning = pager(page, len(pages), Verb.STATUS, sight.encounter)
    sheets = [characters.MINE, *proposals.opener(sight)]
    rows = [*cards.controls(sight, gm=sight.gm), [*planning, *presence, *turning], sheets]
    return Post(embed=pages[page], rows=rows)


def board(sight: Sight) -> Post:
    """The first page for everyone. Later pages open privately, so that one reader cannot turn them for all."""
    pages = _pages(sight)
    playing = [cards.button(sight, "Join", Verb.JOIN), *cards.plan(sight), *cards.openers(sight)]
    rest = [cards.button(sight, "Status", Verb.STATUS), *cards.hold(sight)]
    turning = pager(0, len(pages), Verb.STATUS, sight.encounter)
    return Post(embed=pages[0], rows=[turning] if sight.ended else [playing, [*rest, *turning]])


def _pages(sight: Sight, with_sheets: Container[int] = ()) -> list[str]:
    due = set() if sight.ended else {holder.id for holder in sight.holders()}
    proposed = set() if sight.ended else {each.who for each in sight.proposals()}
    scene = [] if sight.ended else sight.scene()
    # Goals come first, or a long roster would push them off the board's one page.
    lines = [*lines_of(map(GoalShown, sight.goals), sight), *([] if sight.ended else reminders(sight))]
    for side in Side:
        members = sorted(sight.roster(side), key=lambda member: member.bystander)
        if fighters := [member for member in members if not member.bystander]:
            lines += [Line(), Line(side.title(), f"· {sum(c.standing for c in fighters)} of {len(fighters)} standing")]
        elif members:
            lines.append(Line())
        for member in members:
            lines.append(_row(sight, member, due=member.id in due))
            if member.id in with_sheets and (fields := sheet(sight, member.id)):
                lines.append(Line(detail=dotted(*fields), icon="📜"))
            if member.id in proposed:
                lines.append(Line(detail="A sheet waits for the GM, under Status.", icon="📜"))
    if rest := lines_of((fact for fact in scene if not isinstance(fact, GoalShown)), sight):
        lines += [Line(), *rest]
    [heading] = render([_heading(sight)])
    pages = all_pages(render(lines or [Line(detail="Nobody has joined yet.")]), EMBED)
    planned = (
        f" · the plan plays {markup.moment(sight.plays_at)}"
        if sight.plays_at and sight.playing[0] in sight.ready
        else ""
    )
    return [f"{heading.markdown}{planned}\n\n{page.markdown}" for page in pages]


def _heading(sight: Sight) -> Line:
    if sight.ended:
        moment = "The fight is over"
    elif not sight.round:
        moment = "Getting ready"
    elif sight.turn is None:
        moment = f"Round {sight.round} is over"
    else:
        verb = "are" if isinstance(sight.turn, Side) else "is"
        moment = f"Round {sight.round}: {turn_name(sight, sight.turn)} {verb} up"
        moment += " · held" if sight.held else ""
    return Line(sight.title, f"· {moment}", "⚔️") if sight.title else Line(moment, icon="⚔️")


def _row(sight: Sight, figure: Figure, *, due: bool) -> Line:
    marks = (
        "away" if figure.away else "",
        "hidden" if figure.hidden else "",
        "📝 ready" if figure.id in sight.ready else "",
    )
    badges = (badge(fact, sight) for fact in sight.badges(figure.id))
    return Line(name_of(figure), dotted(gauge(figure.gauge), *marks, *badges, *traits(figure)), "▶️" if due else "")
