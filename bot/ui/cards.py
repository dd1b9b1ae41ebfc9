"""The turn card: who is up, all that they need to write, who follows, and the buttons."""

from collections.abc import Sequence
from itertools import islice

from bot.rules import turns
from bot.rules.model import Combatant, Fight
from bot.rules.recruit import Side
from bot.rules.ruleset import Panel
from bot.rules.wording import Line, counted
from bot.service.steps import Step
from bot.ui import panels
from bot.ui.markup import Text, mentions, render, shown
from bot.ui.posts import Button, Post, Row, Style, Verb, address, posts_of

_OPENING = (
    Line("Players:", "press Join. Once you are in, React shows anything you can prepare."),
    Line("GM:", "add enemies with /combatant add or /combatant import, then press Roll round 1."),
)


def card(step: Step, news: Sequence[Line]) -> list[Post]:
    """The card of the present turn, with the news since it began."""
    fight = step.fight
    if not fight.round:
        return posts_of(render([*news, *_OPENING], gm=False), controls(step))
    # An undo explains why an earlier turn is back, so it is said first.
    first, news = (render(news, gm=False), []) if step.report.undid else ([], news)
    if fight.turn is None:
        over = Text(
            f"{mentions(fight.gms)} **Round {fight.round} is over.** Roll the next when all have written.",
            (*fight.gms,),
        )
        return posts_of([*first, over, *render(news, gm=False)], controls(step))
    holders = turns.holders(fight, step.rules)
    briefing = step.rules.briefing(fight, holders)
    briefed = set(briefing)
    body = render([*briefing, *(line for line in news if line not in briefed and line.attack is None)], gm=False)
    last = [] if step.report.reminder else [_following(step)]
    rows = [*panels.card_rows(step, holders, shared=isinstance(fight.turn, Side)), *controls(step)]
    return posts_of([*first, _heading(step, holders), *body, *last], rows)


def button(step: Step, label: str, verb: Verb, *details: object, style: Style = Style.secondary) -> Button:
    return Button(label, address(verb, step.encounter.id, *details), style)


def done(step: Step, *part: object) -> Button:
    return button(step, "Done", Verb.DONE, step.fight.clock.token, *part, style=Style.success)


def opener(step: Step, panel: Panel) -> Button:
    return button(
        step, panel.title(), Verb.PANEL, panel, style=Style.primary if panel is Panel.ACT else Style.secondary
    )


def controls(step: Step, *, gm: bool = True) -> list[Row]:
    """The buttons of the present moment. A public card has the GM's too; the rules check who presses."""
    fight, token = step.fight, step.fight.clock.token
    join, undo, status = (
        button(step, "Join", Verb.JOIN),
        button(step, "Undo", Verb.UNDO),
        button(step, "Status", Verb.STATUS),
    )
    if fight.ended:
        return [[undo]] if gm else []
    chat = [button(step, "Game chat", Verb.CHAT)] if fight.settings.game_chat and fight.round else []
    end = [button(step, "End fight", Verb.END, token, style=Style.danger)] if _decided(fight) else []
    if fight.turn is not None:
        playing = [done(step), opener(step, Panel.ACT), opener(step, Panel.REACT), status]
        running = [button(step, "Skip", Verb.SKIP, token), undo, button(step, "Away", Verb.AWAY, token), *chat, *end]
        return [playing, running] if gm else [playing]
    roll = button(step, "Next round" if fight.round else "Roll round 1", Verb.ROUND, token, style=Style.primary)
    running = [roll, button(step, "Review", Verb.REVIEW, token)]
    if fight.round:
        playing = [opener(step, Panel.ACT), opener(step, Panel.REACT), status, join]
        return [[*running, undo, *chat, *end], playing] if gm else [playing]
    playing = [button(step, "Join", Verb.JOIN, style=Style.success), opener(step, Panel.REACT), status]
    return [playing, running] if gm else [playing]


def _decided(fight: Fight) -> bool:
    """Whether a side has nobody left, as far as the players know."""
    return len({combatant.side for combatant in fight.visible() if combatant.health}) < len(Side)


def _responsible(fight: Fight, holders: Sequence[Combatant]) -> tuple[int, ...]:
    """Whom to ping for these combatants: their owners, or the GMs for those without one."""
    members = [member for holder in holders for member in (fight.gms if holder.owner is None else [holder.owner])]
    return tuple(dict.fromkeys(members or fight.gms))


def _heading(step: Step, holders: Sequence[Combatant]) -> Text:
    fight = step.fight
    members = _responsible(fight, holders)
    if fight.turn is Side.PLAYERS:
        news = "**The players' turn.** Go in any order, and each press Done."
    elif fight.turn is Side.ENEMIES:
        news = "**The enemies' turn.** Narrate this, then press Done."
    elif holders[0].owner is None:
        news = f"**{shown(str(holders[0]))}** is up."
    else:
        news = f"**You're up**, {shown(str(holders[0]))}."
    if step.report.reminder:
        news = f"⏰ Still waiting after {counted(fight.settings.remind, 'minute')}. {news}"
    return Text(f"{mentions(members)} {news}", members)


def _following(step: Step) -> Text:
    fight = step.fight
    ahead = list(islice(turns.upcoming(fight, step.rules), 2))
    if not ahead:
        return Text(f"Next: the end of round {fight.round}.")
    members = _responsible(fight, ahead[0][1])
    then = f", then {shown(turns.slot_name(fight, ahead[1][0]))}" if ahead[1:] else ""
    return Text(f"Next: {shown(turns.slot_name(fight, ahead[0][0]))} {mentions(members)}{then}.", members)
