"""The turn card: whose turn it is, what they need to know, who is next, and the buttons."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from bot.rules.core.facts import CombatantView
from bot.rules.core.interfaces import BlockOffer, Panel
from bot.rules.core.offer_checks import has_unused_hit
from bot.rules.core.settings import DuelMode, EmoteMode
from bot.rules.core.state import FORMER_MEMBER, Side
from bot.rules.view import FightView
from bot.text import sides
from bot.text.combatants import name_of, names, turn_name
from bot.text.lines import Line
from bot.text.phrases import timer
from bot.text.refusals import NO_GM
from bot.text.registry import lines_of
from bot.text.settings import how_to_end
from bot.views import blocks, duels, ids, panels
from bot.views.emotes import MY_TEXTS
from bot.views.imports import add_enemies
from bot.views.markup import Text, escape, mentions, moment, render, tappable
from bot.views.posts import Button, Face, Post, Row, Style, posts_of

_MOST_MESSAGES = 15  # enough to ping 500 players
_MOST_NAMED = 6
_ATTACKS_A_LINE = 4
_ROW = 5  # buttons
_NARRATE = "Press Write to narrate it, or post it yourself and press Done."
_OPENING = (
    Line("Players:", "press Join, unless you are listed already."),
    Line("GM:", "press Add enemies. When everyone has joined, press Roll round 1."),
)


def card(
    view: FightView, news: Sequence[Line], *, actor: int | None, reminder: bool, called: Sequence[int] = ()
) -> list[Post]:
    """Return the current turn's card, with the `news` since the turn began. `actor` made the step that led to it.

    It pings those who are `called`, or else everyone who has to act.
    """
    if not view.round:
        return _posts(
            render([*news, *(duels.OPENING if view.settings.duel is DuelMode.ON else _OPENING)]), controls(view)
        )
    if not any(line.end for line in news):
        news = [*news, *sides.standing_result(view)]
    block = [] if plays_itself(view) else blocks.on_card(view)
    no_gm = view.gms == (FORMER_MEMBER,)
    if view.turn is None:
        over = f"{mentions(view.gms)} **Round {view.round} is over.** Press Next round when everyone has posted."
        over = f"**Round {view.round} is over.** {tappable(NO_GM)}" if no_gm else over
        heading = duels.round_over(view) or Text(over, view.gms)
        if reminder:
            heading = Text(f"{_still_waiting(view)} {heading.markdown}", heading.pings)
        last_chances = [*lines_of(view.unused_options(), view), *blocks.cost(view, block)]
        return _posts([heading, *render([*news, *last_chances])], _rows(view, block))
    holders = [holder for holder in view.holders() if holder.id not in view.playing]
    if plays_itself(view):
        held = Line(f"{names(view, view.playing, _MOST_NAMED)}: the plan waits for Resume.", "", "⏸️", view.gms)
        return posts_of([*news, held], [holding(view)])
    briefing, body = _briefing(view, block), render([*(line for line in news if line.attack is None), *_plans(view)])
    last = _with_deadline([] if reminder else [_next_up(view, actor)], view)
    last += [Text(tappable(NO_GM))] if no_gm and any(holder.owner is None for holder in holders) else []
    pinged = [holder for holder in holders if holder.id in called] or holders
    posts = _posts([_heading(view, pinged, actor, reminder=reminder), *briefing, *body, *last], _rows(view, block))
    posts[-1].briefing = len(briefing) if len(posts) == 1 else 0
    return posts


def _briefing(view: FightView, block: Sequence[BlockOffer]) -> list[Text]:
    two_sides = view.turn is Side.PLAYERS and view.has_rivals
    lines = duels.shared_briefing(view) if two_sides else lines_of(view.briefing(), view)
    return render([*_with_attacks_joined(lines), *blocks.cost(view, block)])


def _with_attacks_joined(lines: Iterable[Line]) -> Iterator[Line]:
    """Put several attacks on one line, to keep the card short."""
    for is_attack, group in groupby(lines, lambda line: line.attack is not None and not line.head):
        if not is_attack:
            yield from group
            continue
        while attacks := list(islice(group, _ATTACKS_A_LINE)):
            yield Line(detail=" ".join(f"{each.icon} {each.detail}" for each in attacks))


def face(view: FightView) -> Face:
    """Return the parts of the card that change during its turn."""
    block = blocks.on_card(view)
    briefing = _briefing(view, block) if view.turn is not None else []
    return Face(_rows(view, block), tuple(text.markdown for text in briefing))


def plays_itself(view: FightView) -> bool:
    """Return whether plans cover the whole of the current turn."""
    return bool(view.playing) and all(holder.id in view.playing for holder in view.holders())


def _rows(view: FightView, block: Sequence[BlockOffer]) -> list[Row]:
    if view.turn is Side.PLAYERS and view.has_rivals:
        return [*duels.shared_menus(view), *controls(view, block)]
    holders, shared = view.holders(), isinstance(view.turn, Side)
    reacts = shared or not holders or not holders[0].is_character or view.has_offer(holders[0].id, Panel.REACT)
    return [*panels.card_rows(view, holders, shared=shared), *controls(view, block, reacts=reacts)]


def _posts(texts: list[Text], rows: list[Row]) -> list[Post]:
    posts = posts_of(texts, rows, most=_MOST_MESSAGES)
    posts[-1].is_card = True
    return posts


def _plans(view: FightView) -> Iterator[Line]:
    """Say only that a plan is waiting or playing, because its contents are private."""
    press = f"{'Press Write' if _emotes_on(view) else 'Use /plan'} to see why."
    if view.waiting and isinstance(view.turn, Side):
        yield Line(f"{names(view, view.waiting, _MOST_NAMED)}: your plan did not play.", icon="📝", hint=press)
    elif view.waiting:
        yield Line("Your plan did not play.", icon="📝", hint=press)
    if view.playing:
        yield Line(detail=f"Planned, and playing by themselves: {names(view, view.playing, _MOST_NAMED)}.", icon="📝")


def _emotes_on(view: FightView) -> bool:
    return view.settings.emotes is EmoteMode.ON


def done(view: FightView, who: int | None = None) -> Button:
    style = Style.secondary if _has_unused_hit(view, who) else Style.success
    return Button("Done", ids.Done(view.encounter, view.token, who), style)


def opener(view: FightView, panel: Panel) -> Button:
    return Button(panel.title(), ids.OpenPanel(view.encounter, panel))


def react(view: FightView) -> list[Button]:
    return [opener(view, Panel.REACT)] if Panel.REACT in view.panels else []


def join(view: FightView) -> Button:
    return Button("Join", ids.Join(view.encounter), Style.secondary if view.round else Style.success)


def roll(view: FightView) -> Button:
    label = "Next round" if view.round else "Roll round 1"
    return Button(label, ids.NextRound(view.encounter, view.token), Style.primary)


def enter_round(view: FightView) -> Button:
    return Button("Enter round", ids.OpenRoundForm(view.encounter), Style.primary)


def paste_rolls(view: FightView) -> list[Button]:
    between_rounds = view.in_game and view.plan_actions and view.turn is None
    return [Button("Paste rolls", ids.OpenRollsForm(view.encounter, view.token))] if between_rounds else []


def setting_up(view: FightView) -> list[Button]:
    """Return the GM's buttons before round 1."""
    enemies = [] if view.settings.duel is DuelMode.ON else [add_enemies(view)]
    return [*enemies, roll(view), *paste_rolls(view)]


def _entering(view: FightView) -> list[Button]:
    """Return Enter round in a game's mode, while a character without a player can still act."""
    if not (view.in_game and view.plan_actions):
        return []
    played = [each.id for each in view.roster() if view.is_played_in_game(each.id)]
    return [enter_round(view)] if played and (view.turn is not None or view.has_unused_action(*played)) else []


def end(view: FightView) -> Button:
    return Button("End fight", ids.EndFight(view.encounter, view.token), Style.danger)


def next_fight(view: FightView) -> Button:
    return Button("Next fight", ids.NextFight(view.encounter), Style.primary)


def plan(view: FightView) -> list[Button]:
    running = view.offers_plans and view.turn is not None
    return [Button("Plan", ids.OpenPlan(view.encounter), Style.primary)] if running else []


def own_plan(view: FightView, own: Sequence[CombatantView]) -> list[Button]:
    """Return the Plan button if one of the member's characters still has a turn this round."""
    to_go = chain(view.holders(), (taker for _, takers in view.upcoming() for taker in takers))
    return plan(view) if own and any(combatant in own for combatant in to_go) else []


def hold(view: FightView) -> list[Button]:
    if view.held:
        return [Button("Resume", ids.Resume(view.encounter), Style.success)]
    return [Button("Hold", ids.Hold(view.encounter))] if view.plan_actions and view.turn is not None else []


def holding(view: FightView) -> list[Button]:
    return [*hold(view), *([Button("Narrate", ids.Write(view.encounter, narrate=True))] if _emotes_on(view) else [])]


def write(view: FightView, who: int | None = None) -> list[Button]:
    return [Button("Write", ids.Write(view.encounter, who=who), Style.primary)] if _emotes_on(view) else []


def emote_buttons(view: FightView, *, emotes: bool, texts: bool) -> list[Button]:
    """Return Emotes if the member has one to edit, and My texts if they have one that was never posted."""
    return [*([Button("Emotes", ids.ListEmotes(view.encounter))] if emotes else []), *([MY_TEXTS] if texts else [])]


def openers(view: FightView) -> list[Button]:
    return [opener(view, panel) for panel in view.panels]


def controls(view: FightView, block: Sequence[BlockOffer] = (), *, gm: bool = True, reacts: bool = True) -> list[Row]:
    """Return the buttons that apply now. A public card includes the GM's, and the rules check who presses."""
    if view.ended:
        return [[next_fight(view), Button("Undo", ids.Undo(view.encounter))] if gm else []]
    more = Button("More", ids.More(view.encounter))
    if not view.round:
        return [[join(view), *(setting_up(view) if gm else []), more]]
    entering = _entering(view) if gm else []
    act = [opener(view, Panel.ACT)] if _can_act(view) else []
    if view.turn is None:
        first = [*([roll(view), *paste_rolls(view), *entering] if gm else [roll(view)] if view.is_duel else []), *act]
    elif (leading := [*entering, *write(view)]) or not _has_unused_hit(view):
        first = [*leading, done(view), *act]
    else:
        first = [*act, done(view)]
    buttons = [*first, *(blocks.button(view, block) or (react(view) if reacts else [])), more]
    chat = [Button("Game chat", ids.GameChat(view.encounter))] if view.settings.game_chat else []
    running = [*chat, *(hold(view) if view.held else [])] if gm else []
    running += [end(view)] if (gm or view.is_duel) and view.decided else []
    return [buttons[:_ROW], [*buttons[_ROW:], *running]]


def _can_act(view: FightView) -> bool:
    """Return whether Act has anything for those who are up, or between rounds for any character."""
    if view.turn is None:
        return view.has_unused_action(*(each.id for each in view.roster() if each.is_character))
    return any(not view.has_acted(each.id) or view.has_offer(each.id, Panel.ACT) for each in view.holders())


def _has_unused_hit(view: FightView, who: int | None = None) -> bool:
    """Return whether `who`, or else anyone who is up, still has an attack to pick."""
    holders = (each.id for each in view.holders() if who in (None, each.id))
    return any(has_unused_hit(view.menus(each, Panel.CARD)) for each in holders)


def presence(view: FightView, own: Sequence[CombatantView]) -> list[Button]:
    if any(combatant.away for combatant in own):
        return [Button("Back", ids.Back(view.encounter))]
    return [Button("I'm away", ids.Away(view.encounter))] if own else []


def _responsible(view: FightView, holders: Sequence[CombatantView], actor: int | None) -> tuple[int, ...]:
    """Return whom to ping: the GMs for enemies, or else each character's player.

    For a character without a player, ping the GM who acted last, unless a GM made this step.
    """
    if not holders or holders[0].is_gm_enemy:
        return view.gms
    fallback_gm = None if actor in view.gms else view.last_gm
    return tuple(dict.fromkeys(filter(None, (holder.owner or fallback_gm for holder in holders))))


def _heading(view: FightView, holders: Sequence[CombatantView], actor: int | None, *, reminder: bool) -> Text:
    members = _responsible(view, holders, actor)
    if view.turn is Side.PLAYERS:
        news = f"**The players' turn.** Act in any order, then {how_to_end(view.settings)}."
    elif view.turn is Side.ENEMIES and _entering(view):
        news = "**The enemies' turn.** Narrate it in the game. When the players have posted, press Enter round."
    elif view.turn is Side.ENEMIES:
        news = "**The enemies' turn.** " + (_NARRATE if _emotes_on(view) else "Narrate this, then press Done.")
    elif holders[0].owner is None:
        news = f"**{escape(name_of(holders[0]))}** is up."
    else:
        news = f"**You're up**, {escape(name_of(holders[0]))}."
    if reminder:
        news = f"{_still_waiting(view)} {news}"
    return Text(f"{mentions(members)} {news}".lstrip(), members)


def _still_waiting(view: FightView) -> str:
    return f"⏰ Still waiting after {timer(view.settings.remind)}."


def _with_deadline(next_up: list[Text], view: FightView) -> list[Text]:
    """Put the time at which the turn is skipped on the line that says who is next, to keep the card short."""
    if view.deadline is None:
        return next_up
    parts = [Text(f"⏳ Deadline {moment(view.deadline)}."), *next_up]
    return [Text(" ".join(part.markdown for part in parts), parts[-1].pings)]


def _next_up(view: FightView, actor: int | None) -> Text:
    ahead = list(islice(view.upcoming(), 2))
    if not ahead:
        return Text(f"Next: the end of round {view.round}.")
    unready = [taker for taker in ahead[0][1] if taker.id not in view.ready]
    members = _responsible(view, unready, actor) if unready else ()
    then = f", then {escape(turn_name(view, ahead[1][0]))}" if ahead[1:] else ""
    who = f"{escape(turn_name(view, ahead[0][0]))} {mentions(members) if unready else '(planned)'}".rstrip()
    return Text(f"Next: {who}{then}.", members)
