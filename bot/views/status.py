"""The overview of a fight: private for /status, and public as the pinned board."""

from collections.abc import Container, Sequence
from functools import partial

from bot.rules.core.facts import CombatantView
from bot.rules.core.state import Side
from bot.rules.scenes.events import GoalShown
from bot.rules.view import FightView
from bot.text import sides
from bot.text.combatants import gauge, name_of, sheet, traits, turn_name
from bot.text.lines import Line
from bot.text.phrases import dotted
from bot.text.registry import badge, lines_of
from bot.text.scenes.cues import reminders
from bot.views import abilities, cards, characters, ids, markup, sheet_approval
from bot.views.markup import EMBED, all_pages, render
from bot.views.posts import Button, Post, Row, pager


def status(
    view: FightView, member: int, page: int = 0, secret_rolls: Sequence[Line] = (), writing: Sequence[Button] = ()
) -> Post:
    """Return the fight as this member may see it, with fresh buttons. An ended one has no More to hold `writing`."""
    own = view.owned_by(member)
    pages = _pages(view, {each.id for each in (view.roster() if view.gm else own)}, secret_rolls)
    page = min(page, len(pages) - 1)
    playing = writing if view.ended else [*cards.own_plan(view, own), *cards.presence(view, own)]
    page_buttons = pager(page, len(pages), partial(ids.Status, view.encounter))
    refresh = [] if view.ended else [Button("Status", ids.Status(view.encounter))]
    sheets = [characters.MINE, *sheet_approval.opener(view), *abilities.status_opener(view)]
    return Post(embed=pages[page], rows=[*_controls(view, own), [*playing, *page_buttons], [*sheets, *refresh]])


def _controls(view: FightView, own: Sequence[CombatantView]) -> list[Row]:
    """Return the card's buttons, without those that would do nothing for this player."""
    rows = cards.controls(view, gm=view.gm)
    if view.gm:
        return rows
    useless: list[ids.ComponentId] = [] if any(each in own for each in view.holders()) else [cards.done(view).id]
    if all(view.has_written(each.id) and each not in view.holders() for each in own):
        useless += [button.id for button in cards.write(view)]
    idle = (panel for panel in view.panels if not any(view.has_offer(each.id, panel) for each in own))
    useless += [cards.opener(view, panel).id for panel in idle]
    return [[button for button in row if button.id not in useless] for row in rows]


def board(view: FightView) -> Post:
    """Return the public first page. Later pages open privately, so that one reader cannot change it for all."""
    pages = _pages(view)
    playing = [Button("Join", ids.Join(view.encounter)), *cards.plan(view), *cards.openers(view)]
    rest = [Button("Status", ids.Status(view.encounter)), *cards.hold(view)]
    page_buttons = pager(0, len(pages), partial(ids.Status, view.encounter))
    return Post(embed=pages[0], rows=[page_buttons] if view.ended else [playing, [*rest, *page_buttons]])


def _pages(view: FightView, with_sheets: Container[int] = (), secret_rolls: Sequence[Line] = ()) -> list[str]:
    due = set() if view.ended else {holder.id for holder in view.holders()}
    proposed = set() if view.ended else {each.who for each in view.proposals()}
    scene = [] if view.ended else view.scene()
    # Goals come first, or a long roster would push them off the board's one page.
    lines = [*lines_of(map(GoalShown, view.goals), view), *([] if view.ended else reminders(view))]
    lines += [] if view.ended else [Line(each.head, each.detail, each.icon) for each in sides.standing_result(view)]
    for side in Side:
        members = sorted(view.roster(side), key=lambda member: member.bystander)
        if fighters := [member for member in members if not member.bystander]:
            heading = sides.heading(side, neutral=sides.is_neutral(view))
            lines += [Line(), Line(heading, f"· {sum(c.standing for c in fighters)} of {len(fighters)} standing")]
        elif members:
            lines.append(Line())
        for member in members:
            lines.append(_row(view, member, due=member.id in due))
            if member.id in with_sheets and (fields := sheet(view, member.id)):
                lines.append(Line(detail=dotted(*fields), icon="📜"))
            if member.id in proposed:
                lines.append(Line(detail="A sheet needs the GM's approval, under Status.", icon="📜"))
    if rest := lines_of((fact for fact in scene if not isinstance(fact, GoalShown)), view):
        lines += [Line(), *rest]
    lines += secret_rolls
    [title] = render([_heading(view)])
    pages = all_pages(lines or [Line(detail="Nobody has joined yet.")], EMBED)
    plays_at = view.plays_at if view.plays_at and view.playing[0] in view.ready else None
    planned = f" · the plan plays {markup.moment(plays_at)}" if plays_at else ""
    deadline = f" · deadline {markup.moment(view.deadline)}" if view.deadline and not plays_at else ""
    return [f"{title.markdown}{planned}{deadline}\n\n{page.markdown}" for page in pages]


def _heading(view: FightView) -> Line:
    if view.ended:
        moment = "The fight is over"
    elif not view.round:
        moment = "Getting ready"
    elif view.turn is None:
        moment = f"Round {view.round} is over"
    else:
        verb = "are" if isinstance(view.turn, Side) else "is"
        moment = f"Round {view.round}: {turn_name(view, view.turn)} {verb} up"
        moment += " · held" if view.held else ""
    return Line(view.title, f"· {moment}", "⚔️") if view.title else Line(moment, icon="⚔️")


def _row(view: FightView, combatant: CombatantView, *, due: bool) -> Line:
    marks = {"away": combatant.away, "hidden": combatant.hidden, "📝 ready": combatant.id in view.ready}
    badges = (badge(fact, view) for fact in view.badges(combatant.id))
    shown = (mark for mark, applies in marks.items() if applies)
    facts = dotted(gauge(combatant.health_view), *shown, *badges, *traits(combatant))
    return Line(name_of(combatant), facts, "▶️" if due else "")
