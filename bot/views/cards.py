"""The turn card: who is up, all that they need to write, who follows, and the buttons."""

from collections.abc import Sequence
from itertools import islice

from bot.rules.core.choices import Panel
from bot.rules.core.facts import Figure
from bot.rules.core.state import Side
from bot.rules.sight import Sight
from bot.text.combatants import name_of, turn_name
from bot.text.facts import lines_of
from bot.text.lines import Line
from bot.text.phrases import counted
from bot.views import panels
from bot.views.markup import Text, escape, mentions, render
from bot.views.posts import Button, Post, Row, Style, Verb, address, posts_of

_OPENING = (
    Line("Players:", "press Join. Once you are in, React shows anything you can prepare."),
    Line("GM:", "add enemies with /combatant add or /combatant import, then press Roll round 1."),
)


def card(sight: Sight, first: Sequence[Line], news: Sequence[Line], *, reminder: bool) -> list[Post]:
    """The card of the present turn, with what is to be said `first`, and the news since the turn began."""
    if not sight.round:
        return posts_of(render([*first, *news, *_OPENING]), controls(sight))
    if sight.turn is None:
        over = f"{mentions(sight.gms)} **Round {sight.round} is over.** Roll the next when all have written."
        return posts_of([*render(first), Text(over, sight.gms), *render(news)], controls(sight))
    holders = sight.holders()
    body = render([*lines_of(sight.briefing(), sight), *(line for line in news if line.attack is None)])
    last = [] if reminder else [_following(sight)]
    rows = [*panels.card_rows(sight, holders, shared=isinstance(sight.turn, Side)), *controls(sight)]
    return posts_of([*render(first), _heading(sight, holders, reminder=reminder), *body, *last], rows)


def button(sight: Sight, label: str, verb: Verb, *details: object, style: Style = Style.secondary) -> Button:
    return Button(label, address(verb, sight.encounter, *details), style)


def done(sight: Sight, *part: object) -> Button:
    return button(sight, "Done", Verb.DONE, sight.token, *part, style=Style.success)


def opener(sight: Sight, panel: Panel) -> Button:
    style = Style.primary if panel is Panel.ACT else Style.secondary
    return button(sight, panel.title(), Verb.PANEL, panel, style=style)


def controls(sight: Sight, *, gm: bool = True) -> list[Row]:
    """The buttons of the present moment. A public card has the GM's too; the rules check who presses."""
    token = sight.token
    undo, status = button(sight, "Undo", Verb.UNDO), button(sight, "Status", Verb.STATUS)
    if sight.ended:
        return [[undo]] if gm else []
    chat = [button(sight, "Game chat", Verb.CHAT)] if sight.settings.game_chat and sight.round else []
    end = [button(sight, "End fight", Verb.END, token, style=Style.danger)] if sight.decided else []
    if sight.turn is not None:
        playing = [done(sight), opener(sight, Panel.ACT), opener(sight, Panel.REACT), status]
        running = [button(sight, "Skip", Verb.SKIP, token), undo, button(sight, "Away", Verb.AWAY, token), *chat, *end]
        return [playing, running] if gm else [playing]
    roll = button(sight, "Next round" if sight.round else "Roll round 1", Verb.ROUND, token, style=Style.primary)
    running = [roll, button(sight, "Review", Verb.REVIEW, token)]
    if sight.round:
        playing = [opener(sight, Panel.ACT), opener(sight, Panel.REACT), status, button(sight, "Join", Verb.JOIN)]
        return [[*running, undo, *chat, *end], playing] if gm else [playing]
    playing = [button(sight, "Join", Verb.JOIN, style=Style.success), opener(sight, Panel.REACT), status]
    return [playing, running] if gm else [playing]


def _responsible(sight: Sight, holders: Sequence[Figure]) -> tuple[int, ...]:
    """Whom to ping for these combatants: their owners, or the GMs for those without one."""
    members = [member for holder in holders for member in (sight.gms if holder.owner is None else [holder.owner])]
    return tuple(dict.fromkeys(members or sight.gms))


def _heading(sight: Sight, holders: Sequence[Figure], *, reminder: bool) -> Text:
    members = _responsible(sight, holders)
    if sight.turn is Side.PLAYERS:
        news = "**The players' turn.** Go in any order, and each press Done."
    elif sight.turn is Side.ENEMIES:
        news = "**The enemies' turn.** Narrate this, then press Done."
    elif holders[0].owner is None:
        news = f"**{escape(name_of(holders[0]))}** is up."
    else:
        news = f"**You're up**, {escape(name_of(holders[0]))}."
    if reminder:
        news = f"⏰ Still waiting after {counted(sight.settings.remind, 'minute')}. {news}"
    return Text(f"{mentions(members)} {news}", members)


def _following(sight: Sight) -> Text:
    ahead = list(islice(sight.upcoming(), 2))
    if not ahead:
        return Text(f"Next: the end of round {sight.round}.")
    members = _responsible(sight, ahead[0][1])
    then = f", then {escape(turn_name(sight, ahead[1][0]))}" if ahead[1:] else ""
    return Text(f"Next: {escape(turn_name(sight, ahead[0][0]))} {mentions(members)}{then}.", members)
