"""The whole fight at a glance: privately for /status, and publicly as the pinned board."""

from bot.rules import turns
from bot.rules.health import gauge, traits
from bot.rules.model import Combatant
from bot.rules.recruit import Side
from bot.rules.ruleset import Panel
from bot.rules.wording import Line, reveal
from bot.service.steps import Step
from bot.ui import cards
from bot.ui.markup import EMBED, paginate, render
from bot.ui.posts import Post, Verb, pager


def status(step: Step, member: int, page: int = 0) -> Post:
    """The fight as this member may see it, with fresh buttons."""
    fight, gm = step.fight, member in step.fight.gms
    pages = _pages(step, gm=gm)
    page = min(page, len(pages) - 1)
    own = [] if fight.ended else fight.owned_by(member)
    if any(combatant.away for combatant in own):
        presence = [cards.button(step, "Back", Verb.BACK)]
    else:
        presence = [cards.button(step, "I'm away", Verb.AWAY)] if own else []
    turning = pager(page, len(pages), Verb.STATUS, step.encounter.id)
    return Post(embed=pages[page], rows=[*cards.controls(step, gm=gm), [*presence, *turning]])


def board(step: Step) -> Post:
    """The first page for everyone. Later pages open privately, so that one reader cannot turn them for all."""
    pages = _pages(step, gm=False)
    playing = [
        cards.button(step, "Join", Verb.JOIN),
        *([cards.opener(step, Panel.ACT)] if step.fight.round else []),
        cards.opener(step, Panel.REACT),
        cards.button(step, "Status", Verb.STATUS),
    ]
    turning = pager(0, len(pages), Verb.STATUS, step.encounter.id)
    return Post(embed=pages[0], rows=[turning] if step.fight.ended else [playing, turning])


def _pages(step: Step, *, gm: bool) -> list[str]:
    fight = step.fight
    due = set() if fight.ended else {holder.id for holder in turns.holders(fight, step.rules)}
    lines = []
    for side in Side:
        if members := [combatant for combatant in fight.visible(gm=gm) if combatant.side is side]:
            lines += [Line(), Line(side.title(), f"· {sum(c.health > 0 for c in members)} of {len(members)} standing")]
            lines += [_row(step, member, due=member.id in due, gm=gm) for member in members]
    if not fight.ended and (scene := [line for line in step.rules.scene(fight) if line.text or not line.chat]):
        lines += [Line(), *scene]
    [heading] = render([_heading(step)], gm=gm)
    pages = paginate(render(lines or [Line(detail="Nobody has joined yet.")], gm=gm), EMBED)
    return [f"{heading.markdown}\n\n{page.markdown}" for page in pages]


def _heading(step: Step) -> Line:
    fight = step.fight
    if fight.ended:
        moment = "The fight is over"
    elif not fight.round:
        moment = "Getting ready"
    elif fight.turn is None:
        moment = f"Round {fight.round} is over"
    else:
        verb = "are" if isinstance(fight.turn, Side) else "is"
        moment = f"Round {fight.round}: {turns.slot_name(fight, fight.turn)} {verb} up"
    return Line(fight.title, f"· {moment}", "⚔️") if fight.title else Line(moment, icon="⚔️")


def _row(step: Step, combatant: Combatant, *, due: bool, gm: bool) -> Line:
    fight = step.fight
    marks = ["away"] * combatant.away + ["hidden"] * combatant.hidden
    parts = [gauge(fight, combatant), *marks, *step.rules.badges(fight, combatant), *traits(fight, combatant)]
    # A veiled part is left out whole: even its separator would say that there is something to know.
    detail = " · ".join(filter(None, (reveal(part, gm=gm) for part in parts)))
    return Line(str(combatant), detail, "▶️" if due else "")
