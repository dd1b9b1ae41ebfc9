"""A step's messages: to the channel, and privately to the member who made it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile

from bot.rules.core import events as core
from bot.rules.core import limits
from bot.rules.core.errors import NeedsConfirmation
from bot.rules.core.facts import NOBODY, CombatantView, Event
from bot.rules.core.interfaces import Panel
from bot.rules.core.settings import EmoteMode
from bot.rules.core.state import FORMER_MEMBER, Side
from bot.rules.outcomes.events import EffectsEnded
from bot.rules.scenes.events import CueFired
from bot.rules.view import FightView
from bot.service.steps import SeenStep
from bot.text.events import undo_notice
from bot.text.lines import Line
from bot.text.refusals import CONFIRMATIONS, explain
from bot.text.registry import aside, lines_of, summary_of
from bot.text.scenes.cues import fired_notice
from bot.text.settings import how_to_end
from bot.text.story.results import story_lines
from bot.views import blocks, cards, emotes, ids, panels, sheet_approval
from bot.views.markup import MOST_MESSAGES, Text, all_pages, moment, plain
from bot.views.posts import Button, Face, Life, Post, Row, Select, Style, post_of, posts_of

MOST_PRIVATE = 10  # messages that tell a GM what the channel was not told
_MOST_ASIDES = 3  # messages
_MOST_ABSENT = 5
_MAX_RESULT_BESIDE_EMOTE = 1000  # bytes
_INVITATIONS = {
    EmoteMode.ON: "-# No need to wait: press Plan, and your turn and its emote play by themselves.",
    EmoteMode.OFF: "-# No need to wait: press Plan, and your turn plays by itself.",
}


def public(step: SeenStep) -> list[Post]:
    """Return the step's results, any emote, and the card if a turn began. They depend only on the stored step."""
    view = step.view
    results, news = split_at_card(step)
    kinds = set(map(type, step.events))
    reminder, entered = core.Reminded in kinds, core.RoundEntered in kinds
    called = [who for event in step.events if isinstance(event, core.CardDue) for who in event.who]
    unattended = cards.plays_itself(view) and not view.held
    has_card = not view.ended and not unattended and bool(news is not None or reminder or called)
    reported = results if has_card else step.events
    lines = [*_undo_notice(step), *(_short_lines if entered else lines_of)(reported, view), *_cue_ping(step, reported)]
    lines += sheet_approval.waiting(view) if step.rolled_round and view.round == 1 else []
    block = blocks.for_fallen(view, reported) if not view.ended else []
    lines += blocks.cost(view, block)
    busy = [view[line.menu] for line in lines if line.menu is not None and not has_card]
    rows = [
        *panels.card_rows(view, busy, shared=False),
        *_shortcuts(step, lines, blocks.button(view, block), has_card=has_card),
    ]
    rows += (accepting := sheet_approval.accepting(view, lines))
    news_lines = lines_of([e for e in news or () if not isinstance(e, core.SheetProposed)], view) if has_card else []
    news_lines += _cue_ping(step, news or ()) if has_card and not _has_cue(reported) else []
    card = cards.card(view, news_lines, actor=step.actor, reminder=reminder, called=called) if has_card else []
    invitation = [Text(_INVITATIONS[view.settings.emotes])] if step.rolled_round and cards.plan(view) else []
    parts = emotes.parts(step, step.words)
    rest = _with_emote(step, parts, lines) if parts else lines
    ahead, rest = _ahead_of_cue(step, reported, rest) if step.card is not None and not parts else ([], rest)
    advice = invitation if has_card else [*invitation, *_still_open(step), *_deadline_for_newcomer(step)]
    blocked_plans = emotes.blocked_plans(step)
    room = MOST_MESSAGES - len(card) - len(ahead) - len(blocked_plans)
    posts = [
        *ahead,
        *(posts_of([*rest, *advice], rows, most=room) if rest else []),
    ]
    if lines and not rest:
        (parts or posts)[-1].rows = rows
    if posts and (step.rolled_round or view.ended or any(line.back is not None for line in lines)):
        posts[-1].life = Life.ROUND if step.rolled_round else Life.FIGHT
    elif posts and view.round and (accepting or any(line.write for line in lines)):
        posts[-1].life = Life.ROUND
    fits_card = bool(ahead) if _has_cue(reported) else len(posts) == 1
    if step.card is not None and fits_card and not (parts or posts[0].pings or any(line.write for line in lines)):
        posts[0].on_card = Face() if news is not None or view.ended else cards.face(view)
    for part in parts:
        part.fallback = emotes.blocked(step, part)
    if entered:
        posts, card = _in_one_message(posts, card)
    new_sheets = has_card and any(isinstance(event, core.SheetProposed) for event in news or ())
    return [*parts, *posts, *blocked_plans, *card, *(sheet_approval.listing(view) if new_sheets else [])]


def _short_lines(events: Iterable[Event], view: FightView) -> list[Line]:
    """Word each action as the story does, without its arithmetic. A line that pings or offers something stays whole."""
    found = []
    for event in events:
        whole = lines_of([event], view)
        plain_result = (
            whole and whole[0].head and whole[0].detail and not any(each.pings or each.hint for each in whole)
        )
        short = " ".join(each.text for each in story_lines(event, view)) if plain_result and len(whole) == 1 else ""
        found += [Line(detail=short, icon=whole[0].icon)] if short else whole
    return found


def _in_one_message(results: list[Post], card: list[Post]) -> tuple[list[Post], list[Post]]:
    """Put the results above the card in its own message, if they fit."""
    if len(results) != 1 or len(card) != 1:
        return results, card
    above = f"{results[0].content}\n\n"
    joined = all_pages([Text(above + card[0].content, (*results[0].pings, *card[0].pings))])
    if len(joined) > 1:
        return results, card
    return [], [replace(card[0], content=joined[0].markdown, pings=joined[0].pings, heading=above.count("\n"))]


def _is_cue(event: Event) -> bool:
    """Return whether this is a cue with a visible effect. Other cues stay secret."""
    return isinstance(event, CueFired) and event.shown


def _has_cue(events: Iterable[Event]) -> bool:
    return any(map(_is_cue, events))


def _before_cues(events: Iterable[Event]) -> list[Event]:
    return list(takewhile(lambda event: not _is_cue(event), events))


def _cue_ping(step: SeenStep, events: Iterable[Event]) -> list[Line]:
    """Return a line that pings the other GMs if a cue fired in these events."""
    gms = tuple([gm for gm in step.view.gms if gm not in (step.actor, FORMER_MEMBER)])
    return [fired_notice(gms)] if gms and _has_cue(events) else []


def _ahead_of_cue(step: SeenStep, events: list[Event], lines: list[Line]) -> tuple[list[Post], list[Line]]:
    """Split off a pick's own result, which may go into its card, so that a cue that it sets off is a new message.

    Returns that result, if it is one message, and the lines that follow it.
    """
    own = lines_of(_before_cues(events), step.view) if _has_cue(events) else []
    posts = posts_of(own)
    return (posts, lines[len(own) :]) if len(posts) == 1 else ([], lines)


def _with_emote(step: SeenStep, parts: list[Post], lines: list[Line]) -> list[Line]:
    """Put a short result above its emote in small print, and return the remaining lines."""
    own = lines_of(_before_cues(_own_turn(step)), step.view)
    results = posts_of(own)
    if len(results) != 1 or len(results[0].content.encode()) > _MAX_RESULT_BESIDE_EMOTE:
        return lines
    parts[0].content = "\n".join(f"-# {line}" for line in results[0].content.split("\n") if line)
    parts[0].pings = results[0].pings
    return lines[len(own) :]


def _own_turn(step: SeenStep) -> list[Event]:
    """Return the events up to the emote, and those that end its turn."""
    place, who = next((place, event.who) for place, event in enumerate(step.events) if isinstance(event, core.Emoted))

    def closes_it(event: Event) -> bool:
        if isinstance(event, EffectsEnded):
            return step.view[event.who].is_gm_enemy if who == NOBODY else event.who == who
        return isinstance(event, core.PartEnded | core.TurnEnded)

    return [*step.events[: place + 1], *takewhile(closes_it, step.events[place + 1 :])]


def ends(step: SeenStep) -> Life | None:
    """Return the longest `Life` of the earlier controls that this step makes obsolete."""
    if step.rolled_round or step.view.ended:
        return Life.ROUND
    kinds = set(map(type, step.events))
    has_card = not kinds.isdisjoint((core.TurnBegan, core.Reminded, core.CardDue))
    resumed = core.Resumed in kinds and cards.plays_itself(step.view)
    return Life.TURN if has_card or resumed else None


def for_gm(whole: SeenStep, public: SeenStep) -> list[Post]:
    """Return the lines that differ from the public ones, for the GM who made the step."""
    reported = set(all_lines(public))
    return posts_of((line for line in all_lines(whole) if line not in reported), most=MOST_PRIVATE)


def for_maker(step: SeenStep) -> list[Post]:
    """Return warnings about the member's input, and the attack menu of any hit that they left unused."""
    view = step.view
    posts = posts_of([line for event in step.events for line in aside(event, view)], most=_MOST_ASIDES)
    for combatant in islice(_finished(step), limits.SEATS):
        if view.has_offer(combatant.id, Panel.CARD, "attack"):
            menu = [row for row in panels.card_rows(view, [combatant], shared=False) if isinstance(row[0], Select)]
            unused = Line(f"{combatant.name} can still attack.", "Pick a target before the next round is rolled.", "⚔️")
            posts += posts_of([unused], menu)
        if len(posts) >= _MOST_ASIDES:
            break
    return posts[:_MOST_ASIDES]


def confirmation(question: NeedsConfirmation, confirm: ids.Confirm) -> Post:
    button = Button(CONFIRMATIONS[question.template], confirm, Style.danger)
    return post_of([Line(hint=explain(question), icon="❓")], [[button]])


def _finished(step: SeenStep) -> Iterator[CombatantView]:
    """Yield the characters whose turn the member ended as their own."""
    for event in step.events:
        if isinstance(event, core.PartEnded):
            yield from (step.view[who] for who in event.who)
        elif isinstance(event, core.TurnEnded) and isinstance(event.turn, int) and not event.skipped:
            combatant = step.view[event.turn]
            if combatant.is_character and combatant.owner is None:
                yield combatant


def undo_question(last: SeenStep) -> list[Post]:
    question = Line("Take this back?", summary_of(last.events, last.view), "↩️")
    return posts_of([question], [[Button("Undo it", ids.Undo(last.view.encounter, last.number), Style.danger)]])


def starts_enemies_turn(step: SeenStep) -> bool:
    turn = step.view.turn
    if turn is None or split_at_card(step)[1] is None:
        return False
    return turn is Side.ENEMIES if isinstance(turn, Side) else step.view[turn].is_gm_enemy


def split_at_card(step: SeenStep) -> tuple[list[Event], list[Event] | None]:
    """Split the events where the last turn began. The second part is None if no turn began."""
    starts = [place for place, event in enumerate(step.events) if isinstance(event, core.TurnBegan)]
    return (step.events[: starts[-1]], step.events[starts[-1] :]) if starts else (step.events, None)


def all_lines(step: SeenStep) -> list[Line]:
    return [*_undo_notice(step), *lines_of(step.events, step.view)]


def _undo_notice(step: SeenStep) -> list[Line]:
    if not any(isinstance(event, core.Undone) for event in step.events) or (step.backstage and not step.view.gm):
        return []
    return [undo_notice(step.view.maker, summary_of(step.undone.events, step.undone.view) if step.undone else "")]


def _shortcuts(step: SeenStep, lines: list[Line], block: list[Button], *, has_card: bool) -> list[Row]:
    """Return the buttons that are needed next, because the card will have scrolled away."""
    view = step.view
    if gone := [line.back for line in lines if line.back is not None]:
        return [[Button("Back", ids.Back(view.encounter, gone[0]))]]
    if view.ended:
        return [[cards.next_fight(view)]]
    if not view.round:
        return [] if has_card else [[cards.join(view), *cards.setting_up(view)]]
    if step.rolled_round:
        return [[*cards.plan(view), cards.join(view), *(block or cards.react(view))]]
    late = [who for line in lines for who in line.absent][:_MOST_ABSENT]
    absent = [Button(plain(f"GM: mark {view[who].name} away", 80), ids.MarkAbsent(view.encounter, who)) for who in late]
    write = cards.write(view) if any(line.write for line in lines) else []
    if has_card:
        return [[*write, *block], absent]
    if any(line.resume for line in lines):
        return [[*cards.holding(view), *block]]
    wanted = [
        *dict.fromkeys([*write, *_done(step)]),
        *([cards.opener(view, Panel.ACT)] if any(line.act for line in lines) else []),
        *(block or (cards.react(view) if any(line.react for line in lines) else [])),
        *([cards.end(view)] if any(line.end for line in lines) else []),
    ]
    return [wanted, absent]


def _still_open(step: SeenStep) -> list[Text]:
    """Tell a player who acted from a panel how to end the turn. After a pick on the card, the card itself does."""
    view = step.view
    if step.typed or step.card is not None or step.acted is None or step.acted in view.playing:
        return []
    own = any(holder.id == step.acted and holder.owner == step.actor for holder in view.holders())
    return [Text(f"-# Your turn is still open: {how_to_end(view.settings)}.")] if own and step.actor else []


def _deadline_for_newcomer(step: SeenStep) -> list[Text]:
    """Give the deadline to someone who joins the turn that is under way, since they get no card."""
    view = step.view
    joined = {
        who for event in step.events if isinstance(event, core.Added) for each in event.groups for who in each.who
    }
    joined |= {event.who for event in step.events if isinstance(event, core.Claimed)}
    if view.deadline is None or not any(holder.id in joined for holder in view.holders()):
        return []
    return [Text(f"⏳ This turn's deadline is {moment(view.deadline)}.")]


def _done(step: SeenStep) -> list[Button]:
    """Repeat the Done button, except for a player who types commands: each message with buttons costs an edit."""
    view, actor, acted = step.view, step.actor, step.acted
    holders = [holder for holder in view.holders() if holder.id not in view.playing]
    if any(holder.id == acted and holder.owner != actor for holder in holders):
        return [*(() if view.turn is Side.PLAYERS else cards.write(view)), cards.done(view, acted)]
    if not step.typed and any(holder.owner is not None and holder.owner == actor for holder in holders):
        return [*cards.write(view, acted if view.turn is Side.PLAYERS else None), cards.done(view)]
    return []
