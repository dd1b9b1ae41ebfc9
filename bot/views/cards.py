"""The turn card: who is up, all that they need to write, who follows, and the buttons."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from bot.rules.core.choices import Panel
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Figure
from bot.rules.core.settings import Emotes
from bot.rules.core.state import FORMER_MEMBER, Side
from bot.rules.sight import Sight
from bot.text.combatants import name_of, names, turn_name
from bot.text.facts import lines_of
from bot.text.lines import Line
from bot.text.phrases import counted
from bot.text.refusals import NO_GM
from bot.views import panels
from bot.views.emotes import LIST, MY_TEXTS, NARRATE
from bot.views.markup import Text, escape, mentions, paginate, render
from bot.views.posts import Button, Face, Post, Row, Style, Verb, address, posts_of

_MOST_MESSAGES = 15  # enough to ping 500 players
_FEW = 6
_NARRATE = "Narrate this with Write, or post it yourself and press Done."
_OPENING = (
    Line("Players:", "press Join, unless you are listed already. The other buttons show anything you can prepare."),
    Line("GM:", "add enemies with /combatant add or /combatant import, then press Roll round 1."),
)


def card(
    sight: Sight, news: Sequence[Line], *, actor: int | None, reminder: bool, called: Sequence[int] = ()
) -> list[Post]:
    """The card of the present turn, with the news since it began. The `actor`'s step has brought it up.

    It pings all who have something to do, or only those who are `called`.
    """
    if not sight.round:
        return _posts(render([*news, *_OPENING]), sight)
    no_gm = sight.gms == (FORMER_MEMBER,)
    if sight.turn is None:
        over = f"{mentions(sight.gms)} **Round {sight.round} is over.** Roll the next when all have written."
        over = f"**Round {sight.round} is over.** {NO_GM}" if no_gm else over
        return _posts([Text(over, sight.gms), *render([*news, *lines_of(sight.loose_ends(), sight)])], sight)
    holders = [holder for holder in sight.holders() if holder.id not in sight.playing]
    if plays_itself(sight):
        held = Line(f"{names(sight, sight.playing, _FEW)}: planned, and held.", "", "⏸️", sight.gms)
        return posts_of(render([*news, held]), [holding(sight)])
    briefing, body = _briefing(sight), render([*(line for line in news if line.attack is None), *_plans(sight)])
    last = [] if reminder else [_following(sight, actor)]
    last += [Text(NO_GM)] if no_gm and any(holder.owner is None for holder in holders) else []
    pinged = [holder for holder in holders if holder.id in called] or holders
    posts = _posts([_heading(sight, pinged, actor, reminder=reminder), *briefing, *body, *last], sight)
    posts[-1].briefing = len(briefing) if len(posts) == 1 else 0
    return posts


def _briefing(sight: Sight) -> list[Text]:
    return render(lines_of(sight.briefing(), sight))


def face(sight: Sight) -> Face:
    """What changes on the card during its turn."""
    return Face(_rows(sight), tuple(text.markdown for text in _briefing(sight)) if sight.turn is not None else ())


def plays_itself(sight: Sight) -> bool:
    """Whether the present turn needs nobody."""
    return bool(sight.playing) and all(holder.id in sight.playing for holder in sight.holders())


def _rows(sight: Sight) -> list[Row]:
    return [*panels.card_rows(sight, sight.holders(), shared=isinstance(sight.turn, Side)), *controls(sight)]


def _posts(texts: list[Text], sight: Sight) -> list[Post]:
    posts = posts_of(paginate(texts, _MOST_MESSAGES), _rows(sight))
    posts[-1].is_card = True
    return posts


def _plans(sight: Sight) -> Iterator[Line]:
    """A plan is its writer's alone, so the card says no more than that it waits."""
    press = f"{'Write' if _writes(sight) else '/plan'} says why."
    if sight.waiting and isinstance(sight.turn, Side):
        yield Line(f"{names(sight, sight.waiting, _FEW)}: your plan is waiting.", press, "📝")
    elif sight.waiting:
        yield Line("Your plan is waiting.", press, "📝")
    if sight.playing:
        yield Line(detail=f"Planned, and playing by themselves: {names(sight, sight.playing, _FEW)}.", icon="📝")


def _writes(sight: Sight) -> bool:
    return sight.settings.emotes is Emotes.ON


def button(sight: Sight, label: str, verb: Verb, *details: object, style: Style = Style.secondary) -> Button:
    return Button(label, address(verb, sight.encounter, *details), style)


def done(sight: Sight, *part: object) -> Button:
    return button(sight, "Done", Verb.DONE, sight.token, *part, style=Style.success)


def opener(sight: Sight, panel: Panel) -> Button:
    return button(sight, panel.title(), Verb.PANEL, panel)


def join(sight: Sight) -> Button:
    return button(sight, "Join", Verb.JOIN, style=Style.secondary if sight.round else Style.success)


def roll(sight: Sight) -> Button:
    return button(sight, "Next round" if sight.round else "Roll round 1", Verb.ROUND, sight.token, style=Style.primary)


def end(sight: Sight) -> Button:
    return button(sight, "End fight", Verb.END, sight.token, style=Style.danger)


def next_fight(sight: Sight) -> Button:
    return button(sight, "Next fight", Verb.NEXT, style=Style.primary)


def plan(sight: Sight) -> list[Button]:
    running = sight.plan_actions and sight.turn is not None
    return [button(sight, "Plan", Verb.PLAN, style=Style.primary)] if running else []


def own_plan(sight: Sight, own: Sequence[Figure]) -> list[Button]:
    """Plan, for a member who has a character with a turn still to take."""
    to_go = chain(sight.holders(), (taker for _, takers in sight.upcoming() for taker in takers))
    return plan(sight) if own and any(figure in own for figure in to_go) else []


def hold(sight: Sight) -> list[Button]:
    if sight.held:
        return [button(sight, "Resume", Verb.RESUME, style=Style.success)]
    return [button(sight, "Hold", Verb.HOLD)] if sight.plan_actions and sight.turn is not None else []


def holding(sight: Sight) -> list[Button]:
    return [*hold(sight), *([button(sight, "Narrate", Verb.WRITE, NARRATE)] if _writes(sight) else [])]


def write(sight: Sight) -> list[Button]:
    return [button(sight, "Write", Verb.WRITE, style=Style.primary)] if _writes(sight) else []


def _mending(sight: Sight) -> list[Button]:
    return [button(sight, "Emotes", Verb.EMOTE, LIST), MY_TEXTS] if _writes(sight) else []


def openers(sight: Sight) -> list[Button]:
    return [opener(sight, panel) for panel in sight.panels]


def controls(sight: Sight, *, gm: bool = True) -> list[Row]:
    """The few buttons of the present moment. A public card has the GM's too; the rules check who presses."""
    if sight.ended:
        return [[*([next_fight(sight), button(sight, "Undo", Verb.UNDO)] if gm else []), *_mending(sight)]]
    status, more = button(sight, "Status", Verb.STATUS), button(sight, "More", Verb.MORE)
    if not sight.round:
        return [[join(sight), *openers(sight), status], [*([roll(sight)] if gm else []), more]]
    first = [done(sight)] if sight.turn is not None else [roll(sight)] if gm else []
    chat = [button(sight, "Game chat", Verb.CHAT)] if sight.settings.game_chat else []
    running = [*chat, *(hold(sight) if sight.held else []), *([end(sight)] if sight.decided else [])] if gm else []
    if sight.turn is not None and _writes(sight):
        return [[*first, *write(sight), *openers(sight)], [status, more, *running]]
    return [[*first, *openers(sight), status, more], running]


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
    if sight.gm and hold(sight):
        lines.append(
            Line("Resume", "lets plans and timers go on.") if sight.held else Line("Hold", "stops plans and timers.")
        )
    if mending := _mending(sight):
        lines.append(Line("Emotes", "mends one, or takes it down. My texts has those that were never posted."))
    writing = [*(holding(sight) if sight.gm else []), *own_plan(sight, own), *mending]
    [post] = posts_of(render(lines), [buttons, writing, presence(sight, own) or [join(sight)]])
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
        news = "**The enemies' turn.** " + (_NARRATE if _writes(sight) else "Narrate this, then press Done.")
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
    unready = [taker for taker in ahead[0][1] if taker.id not in sight.ready]
    members = _responsible(sight, unready, actor) if unready else ()
    then = f", then {escape(turn_name(sight, ahead[1][0]))}" if ahead[1:] else ""
    who = f"{escape(turn_name(sight, ahead[0][0]))} {mentions(members) if unready else '(planned)'}".rstrip()
    return Text(f"Next: {who}{then}.", members)
