"""The turn card: who is up, all that they need to write, who follows, and the buttons."""

from collections.abc import Sequence
from itertools import islice

from bot.rules.core.choices import Panel
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Figure
from bot.rules.core.state import Side
from bot.rules.sight import Sight
from bot.text.combatants import name_of, turn_name
from bot.text.facts import lines_of
from bot.text.lines import Line
from bot.text.phrases import counted
from bot.views import panels
from bot.views.markup import Text, escape, mentions, paginate, render
from bot.views.posts import Button, Post, Row, Style, Verb, address, posts_of

_MOST_MESSAGES = 15  # enough to ping 500 players
_OPENING = (
    Line("Players:", "press Join. Once you are in, the other buttons show anything you can prepare."),
    Line("GM:", "add enemies with /combatant add or /combatant import, then press Roll round 1."),
)


def card(sight: Sight, news: Sequence[Line], *, actor: int | None, reminder: bool) -> list[Post]:
    """The card of the present turn, with the news since it began. The `actor`'s step has brought it up."""
    if not sight.round:
        return _posts(render([*news, *_OPENING]), controls(sight))
    if sight.turn is None:
        over = f"{mentions(sight.gms)} **Round {sight.round} is over.** Roll the next when all have written."
        loose = lines_of(sight.loose_ends(), sight)
        return _posts([Text(over, sight.gms), *render([*news, *loose])], controls(sight))
    holders = sight.holders()
    body = render([*lines_of(sight.briefing(), sight), *(line for line in news if line.attack is None)])
    last = [] if reminder else [_following(sight, actor)]
    rows = [*panels.card_rows(sight, holders, shared=isinstance(sight.turn, Side)), *controls(sight)]
    return _posts([_heading(sight, holders, actor, reminder=reminder), *body, *last], rows)


def _posts(texts: list[Text], rows: list[Row]) -> list[Post]:
    return posts_of(paginate(texts, _MOST_MESSAGES), rows)


def button(sight: Sight, label: str, verb: Verb, *details: object, style: Style = Style.secondary) -> Button:
    return Button(label, address(verb, sight.encounter, *details), style)


def done(sight: Sight, *part: object) -> Button:
    return button(sight, "Done", Verb.DONE, sight.token, *part, style=Style.success)


def opener(sight: Sight, panel: Panel) -> Button:
    style = Style.primary if panel is Panel.ACT else Style.secondary
    return button(sight, panel.title(), Verb.PANEL, panel, style=style)


def join(sight: Sight) -> Button:
    return button(sight, "Join", Verb.JOIN, style=Style.secondary if sight.round else Style.success)


def roll(sight: Sight) -> Button:
    return button(sight, "Next round" if sight.round else "Roll round 1", Verb.ROUND, sight.token, style=Style.primary)


def end(sight: Sight) -> Button:
    return button(sight, "End fight", Verb.END, sight.token, style=Style.danger)


def openers(sight: Sight) -> list[Button]:
    return [opener(sight, panel) for panel in ((Panel.ACT, Panel.REACT) if sight.round else sight.opening_panels)]


def controls(sight: Sight, *, gm: bool = True) -> list[Row]:
    """The few buttons of the present moment. A public card has the GM's too; the rules check who presses."""
    if sight.ended:
        return [[button(sight, "Undo", Verb.UNDO)]] if gm else []
    status, more = button(sight, "Status", Verb.STATUS), button(sight, "More", Verb.MORE)
    if not sight.round:
        return [[join(sight), *openers(sight), status], [*([roll(sight)] if gm else []), more]]
    first = [done(sight)] if sight.turn is not None else [roll(sight)] if gm else []
    chat = [button(sight, "Game chat", Verb.CHAT)] if sight.settings.game_chat else []
    running = [*chat, *([end(sight)] if sight.decided else [])]
    return [[*first, *openers(sight), status, more], running if gm else []]


def more(sight: Sight, member: int) -> Post:
    """The rarer buttons, for this member alone."""
    if sight.ended:
        raise Refusal("over")
    buttons, own = [button(sight, "Undo", Verb.UNDO)], sight.owned_by(member)
    lines = [Line("Undo", "takes back the last step" + ("." if sight.gm else ", if it was yours."))]
    if sight.gm and sight.turn is not None:
        buttons += [button(sight, "Skip", Verb.SKIP, sight.token), button(sight, "Away", Verb.AWAY, sight.token)]
        lines += [Line("Skip", "ends this turn."), Line("Away", "passes someone over from now on.")]
    elif sight.gm:
        buttons.append(button(sight, "Review", Verb.REVIEW, sight.token))
        lines.append(Line("Review", "shows you the next round before anyone else."))
    [post] = posts_of(render(lines), [buttons, presence(sight, own) or [join(sight)]])
    return post


def presence(sight: Sight, own: Sequence[Figure]) -> list[Button]:
    if any(figure.away for figure in own):
        return [button(sight, "Back", Verb.BACK)]
    return [button(sight, "I'm away", Verb.AWAY)] if own else []


def _responsible(sight: Sight, holders: Sequence[Figure], actor: int | None) -> tuple[int, ...]:
    """Whom to ping: the GMs for enemies, and for a character its player, or else the GM who acted last, if not just."""
    if not holders or holders[0].side is Side.ENEMIES:
        return sight.gms
    stand_in = None if actor in sight.gms else sight.last_gm
    return tuple(dict.fromkeys(filter(None, (holder.owner or stand_in for holder in holders))))


def _heading(sight: Sight, holders: Sequence[Figure], actor: int | None, *, reminder: bool) -> Text:
    members = _responsible(sight, holders, actor)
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
    return Text(f"{mentions(members)} {news}".lstrip(), members)


def _following(sight: Sight, actor: int | None) -> Text:
    ahead = list(islice(sight.upcoming(), 2))
    if not ahead:
        return Text(f"Next: the end of round {sight.round}.")
    members = _responsible(sight, ahead[0][1], actor)
    then = f", then {escape(turn_name(sight, ahead[1][0]))}" if ahead[1:] else ""
    who = f"{escape(turn_name(sight, ahead[0][0]))} {mentions(members)}".rstrip()
    return Text(f"Next: {who}{then}.", members)
