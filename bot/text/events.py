"""What can happen under any rule set, in words."""

from collections.abc import Iterator

from bot.rules.core import events, limits
from bot.rules.core.choices import Panel
from bot.rules.core.facts import NOBODY, Figure
from bot.rules.core.state import Side, State
from bot.rules.outcomes.facts import Bearing
from bot.rules.sight import Sight
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import gauge, name, names, players_of, sheet, turn_name
from bot.text.dice import roll_line
from bot.text.facts import ChatEntry, Topic, aside, badge, chat, lines, silent, summary, summed_up_by_head
from bot.text.game_chat import with_badges
from bot.text.lines import Line
from bot.text.phrases import counted, dotted, listed, quoted
from bot.text.settings import house_rules

_FEW = 6
_STILL_OPEN = "An unused action stays open until the next round."

silent(
    events.SheetsOffered,
    events.RoundRolled,
    events.RoundDrafted,
    events.DraftAimed,
    events.TurnBegan,
    events.TurnEnded,
    events.TurnGiven,
    events.Reminded,
    events.Emoted,
    events.Planned,
    events.CardDue,
    events.Undone,  # its notice needs the step that it took back: see `undo_notice`
    events.OldSummary,
    events.OddTrait,
    events.Renumbered,
)


@summary.register
def _(event: events.Started, sight: Sight) -> str:
    return "Started the encounter."


@lines.register
def _(event: events.Started, sight: Sight) -> list[Line]:
    detail = "· " + dotted(f"{VOCABULARIES[sight.rules].title} rules", sight.book.name, "GM:")
    return [Line(sight.title or "A fight is starting", detail, "⚔️", member=event.gm)]


@lines.register
def _(event: events.Continued, sight: Sight) -> list[Line]:
    return [Line(detail=f"The party goes on, {'as the last fight left them' if event.wounds else 'rested'}.", icon="🏕️")]


@chat.register
def _(event: events.Started, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(sight.title or "A fight is starting")]


@chat.register
def _(event: events.SettingsChanged, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(f"House rule: {line.head}") for line in house_rules(sight.settings, event.names)]


@chat.register
def _(event: events.AssistantNamed, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry("An assistant GM steps down" if event.removed else "There is a new assistant GM")]


@chat.register
def _(event: events.Claimed, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(f"{name(sight, event.who)}'s player has joined on Discord")]


@summary.register
def _(event: events.SettingsChanged, sight: Sight) -> str:
    return f"Changed {listed(event.names)}."


@lines.register
def _(event: events.SettingsChanged, sight: Sight) -> list[Line]:
    return [Line("House rules changed", icon="⚙️"), *house_rules(sight.settings, event.names)]


@summary.register
def _(event: events.AssistantNamed, sight: Sight) -> str:
    return "Removed an assistant GM." if event.removed else "Named an assistant GM."


@lines.register
def _(event: events.AssistantNamed, sight: Sight) -> list[Line]:
    return [Line("No longer a GM:" if event.removed else "Assistant GM:", icon="🎭", member=event.member)]


@summary.register
def _(event: events.Undone, sight: Sight) -> str:
    return f"Undid step {event.step}."


def undo_notice(who: str, undone: str) -> Line:
    """`undone` is that step's summary, of which a reader may see nothing."""
    return Line(f"{who} took back the last step.", f"Undone: {undone}" if undone else "", "↩️")


@summary.register
def _(event: events.DiceRolled, sight: Sight) -> str:
    return f"Rolled {event.dice}."


@lines.register
def _(event: events.DiceRolled, sight: Sight) -> list[Line]:
    return [roll_line(sight.maker if event.character is None else name(sight, event.character), event)]


# Combatants


@summary.register
def _(event: events.Added, sight: Sight) -> str:
    if not event.groups:
        return ""
    who = names(sight, (each for group in event.groups for each in group.who), _FEW)
    return f"{who} joined." if event.joined else f"Added {who}."


@lines.register
def _(event: events.Added, sight: Sight) -> list[Line]:
    return [_arrival(group, sight) for group in event.groups]


def _borne(sight: Sight, *group: int) -> list[str]:
    """The effects that all of them have."""
    first, *rest = ([badge(fact, sight) for fact in sight.badges(who) if isinstance(fact, Bearing)] for who in group)
    return [effect for effect in first if all(effect in others for others in rest)]


def _arrival(group: events.Arrival, sight: Sight) -> Line:
    first = sight[group.who[0]]
    who = names(sight, group.who) if len(group.who) < 3 else f"{first.name} to {name(sight, group.who[-1])}"
    verb = "joins" if len(group.who) == 1 else "join"
    role = " as a bystander, to be protected" if first.bystander else ""
    detail = f"{verb} the {first.side}{role}{', hidden' if first.hidden else ''}: {gauge(group.gauge)}"
    if group.merged:
        detail = f"is in the fight already: {gauge(group.gauge)}"
    if group.with_sheet:
        detail = dotted(detail, *sheet(sight, first.id))
    detail = dotted(detail, *_borne(sight, *group.who))
    if group.waits:
        detail += " · first turn next round"
    return Line(who, detail, "🙋" if first.side is Side.PLAYERS else "👹", member=first.owner)


@aside.register
def _(event: events.Renumbered, sight: Sight) -> list[Line]:
    changes = [f"{old} is now {name(sight, who)}" for who, old in event.old_names or ()]
    detail = f"{listed(changes, 12)}.{' Their cues follow them.' if changes and sight.cues() else ''}"
    return [Line("Combatants were renumbered, so that no gap hints at hidden ones:", detail, "👁️")] if changes else []


@summary.register
def _(event: events.Claimed, sight: Sight) -> str:
    return f"Claimed {name(sight, event.who)}."


@lines.register
def _(event: events.Claimed, sight: Sight) -> list[Line]:
    return [Line(name(sight, event.who), "is now played by", "🙋", member=sight[event.who].owner)]


@summary.register
def _(event: events.Edited, sight: Sight) -> str:
    if len(event.changes) == 1 and (said := lines(event, sight)):
        return said[0].text
    return f"Edited {names(sight, (change.who for change in event.changes), _FEW)}." if event.changes else ""


@lines.register
def _(event: events.Edited, sight: Sight) -> list[Line]:
    said = []
    for change in event.changes:
        figure = sight[change.who]
        if change.appeared:
            said.append(Line(f"{figure.name} appears!", dotted(gauge(figure.gauge), *_borne(sight, figure.id)), "👁️"))
        if detail := ", ".join(_changes(change, figure)):
            said.append(Line(f"{figure.name}:", detail, "✏️", member=figure.owner if change.owner else None))
    return said


def _changes(change: events.Change, figure: Figure) -> Iterator[str]:
    if old_name := change.old_name or change.name_in_hiding:
        yield f"was {old_name}"
    if change.health:
        yield gauge(figure.gauge)
    if change.side:
        yield f"now with the {figure.side}"
    if change.moved:
        yield "moved in the order" if change.place is None else f"moved to place {change.place}"
    if change.away is not None:
        yield "away" if change.away else "back"
    if change.attacks is not None:
        yield f"attacks a round: {change.attacks}"
    for trait in change.traits or ():
        if trait == "type":
            yield f"damage type: {figure.type or 'none'}"
        else:
            yield f"{trait}: {listed(getattr(figure.traits, trait), limits.TRAITS) or 'none'}"
    if change.hidden is not None and not change.appeared:
        yield "hidden" if change.hidden else "in plain sight"
    if change.hidden and figure.owner is not None:
        yield "so its player cannot act"
    if change.owner:
        yield "has a new player"


@aside.register
def _(event: events.OddTrait, sight: Sight) -> list[Line]:
    if event.kind is None:
        return []
    detail = "counts only against an attack with just that damage type, and nobody here has it."
    advice = f"Did you mean {event.meant}?" if event.meant else "Name each type instead, or write all."
    return [Line(f"{name(sight, event.who)}: {quoted(event.kind)}", f"{detail} {advice}", "⚠️")]


@summary.register
def _(event: events.Removed, sight: Sight) -> str:
    return f"{names(sight, event.who)} left the fight."


@lines.register
def _(event: events.Removed, sight: Sight) -> list[Line]:
    return [Line(summary(event, sight), icon="🚪")]


@lines.register
def _(event: events.HealthShown, sight: Sight) -> list[Line]:
    """On a line of its own, which a phone does not break."""
    shown = dotted(*(f"{name(sight, each.who)}: {gauge(each)}" for each in event.gauges))
    told = players_of(sight, *(each.who for each in event.gauges)) if event.alert else ()
    return [Line(detail=shown, tell=told)] if shown else []


@chat.register
def _(event: events.HealthShown, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(f"{name(sight, each.who)} {gauge(each)}", topic=Topic.HEALTH) for each in event.gauges]


@lines.register
def _(event: events.Restored, sight: Sight) -> list[Line]:
    rows = (dotted(gauge(sight[who].gauge), *(badge(fact, sight) for fact in sight.badges(who))) for who in event.who)
    return [Line(detail=f"{name(sight, who)}: {row}") for who, row in zip(event.who, rows, strict=True)]


@chat.register
def _(event: events.Restored, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(with_badges(sight, sight[who], turn=False), topic=Topic.HEALTH) for who in event.who]


@lines.register
def _(event: events.HiddenAgain, sight: Sight) -> list[Line]:
    return [Line(detail="Whoever appeared with that step is out of sight again.", icon="👁️")]


@lines.register
def _(event: events.ChooseAgain, sight: Sight) -> list[Line]:
    told = players_of(sight, event.who) if event.alert else ()
    head, act = f"{name(sight, event.who)} can choose again.", sight.has_offer(event.who, Panel.ACT)
    return [Line(head, icon="🔁", tell=told, act=act, react=not act, menu=event.who)]


@lines.register
def _(event: events.CanStill, sight: Sight) -> list[Line]:
    who, told = name(sight, event.who), players_of(sight, event.who)
    if event.recourse is events.Recourse.ACT:
        return [Line(f"{who} still has this round's action.", "", "✊", told, hint="Press Act.", act=True)]
    return [Line(f"{who} can still block the blow,", "and stay standing.", "🛡️", told, hint="Press React.", react=True)]


@lines.register
def _(event: events.ActedFor, sight: Sight) -> list[Line]:
    return [Line(hint=f"The GM acts for {name(sight, event.who)}:", tell=players_of(sight, event.who))]


@lines.register
def _(event: events.StateChanged, sight: Sight) -> list[Line]:
    icon, news, detail = _new_state(event)
    return [Line(f"{name(sight, event.gauge.who)} {news}.", detail, icon, players_of(sight, event.gauge.who))]


@chat.register
def _(event: events.StateChanged, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(f"{name(sight, event.gauge.who)} {_new_state(event)[1]}")]


def _new_state(event: events.StateChanged) -> tuple[str, str, str]:
    match event.gauge.state:
        case State.DEAD:
            return "🪦", "is dead", ""
        case State.DOWN:
            return ("☠️", "is defeated", "") if event.gauge.side is Side.ENEMIES else ("💫", "is down", "")
        case State.WAKING:
            return "💤", "is coming round", "Unconscious until their turn starts."
        case State.UP:
            return "✨", "wakes" if event.before is State.WAKING else "is back up", gauge(event.gauge)


@lines.register
def _(event: events.SideFell, sight: Sight) -> list[Line]:
    news = "No enemy is left standing." if event.side is Side.ENEMIES else "The whole party is down."
    said = [Line(news, icon="🏁", hint="The GM can end the fight, or play on.", end=True)]
    if event.in_hiding:
        said.append(Line("Still hidden:", f"{names(sight, event.in_hiding, _FEW)}.", "👁️"))
    return said


@summary.register
def _(event: events.WentAway, sight: Sight) -> str:
    return f"{names(sight, event.who)}: away."


@lines.register
def _(event: events.WentAway, sight: Sight) -> list[Line]:
    return [Line(summary(event, sight), icon="🚪", hint="Passed over until they act or press Back.", back=event.who[0])]


@summary.register
def _(event: events.CameBack, sight: Sight) -> str:
    return "" if event.by_acting else f"{names(sight, event.who)}: back."


@lines.register
def _(event: events.CameBack, sight: Sight) -> list[Line]:
    return [Line(summary(event, sight) or f"{names(sight, event.who)} is back.", icon="👋")]


# Rounds and turns


@summary.register
def _(event: events.RoundRolled, sight: Sight) -> str:
    return f"Rolled round {event.round}."


@summary.register
def _(event: events.RoundDrafted, sight: Sight) -> str:
    return f"Drafted round {event.round}."


@summary.register
def _(event: events.DraftAimed, sight: Sight) -> str:
    return f"Aimed attack {event.attack} of the draft at {name(sight, event.target)}."


@summary.register
def _(event: events.PartEnded, sight: Sight) -> str:
    return f"{names(sight, event.who)} ended their turn."


@lines.register
def _(event: events.PartEnded, sight: Sight) -> list[Line]:
    if not event.waiting:
        return []
    return [Line(f"{names(sight, event.who)}: done.", f"Waiting for {names(sight, event.waiting, _FEW)}.", "✅")]


@summary.register
def _(event: events.TurnEnded, sight: Sight) -> str:
    return f"{'Skipped' if event.skipped else 'Ended the turn of'} {turn_name(sight, event.turn)}."


@lines.register
def _(event: events.PassedOver, sight: Sight) -> list[Line]:
    head, told = f"The GM moves on from {names(sight, event.who, _FEW)}.", players_of(sight, *event.who)
    unused = sight.has_unused_action(*event.who)
    return [Line(head, _STILL_OPEN if unused else "", "⏭️", told, act=unused)]


@summary.register
def _(event: events.TurnGiven, sight: Sight) -> str:
    return f"Gave the turn to {name(sight, event.who)}."


@summary.register
def _(event: events.Reminded, sight: Sight) -> str:
    return "" if event.turn is None else f"Reminded {turn_name(sight, event.turn)}."


@summary.register
def _(event: events.TimedOut, sight: Sight) -> str:
    return lines(event, sight)[0].text


@lines.register
def _(event: events.TimedOut, sight: Sight) -> list[Line]:
    late = names(sight, event.late, _FEW) or turn_name(sight, event.turn)
    advice = f" {_STILL_OPEN}" if sight.has_unused_action(*event.late) else ""
    detail = f"after {counted(sight.settings.skip, 'minute')}.{advice}"
    absent = tuple(who for who in event.late if not sight.has_acted(who))
    return [Line(f"Moving on from {late}", detail, "⏭️", players_of(sight, *event.late), absent=absent)]


# Writing ahead


@summary.register
def _(event: events.Emoted, sight: Sight) -> str:
    return "Narrated." if event.who == NOBODY else f"Posted an emote as {name(sight, event.who)}."


@summary.register
def _(event: events.Planned, sight: Sight) -> str:
    return f"{'Withdrew' if event.withdrawn else 'Sent'} a plan for {name(sight, event.who)}."


@summary.register
def _(event: events.CardDue, sight: Sight) -> str:
    return f"The plan for {names(sight, event.who)} waits."


summed_up_by_head(events.Held, events.Resumed)


@lines.register
def _(event: events.Held, sight: Sight) -> list[Line]:
    head = "The fight is held after that undo." if event.by_undo else "The GM holds the fight."
    return [Line(head, "", "⏸️", hint="No plan plays and no timer runs until the GM presses Resume.", resume=True)]


@lines.register
def _(event: events.Resumed, sight: Sight) -> list[Line]:
    return [Line("The fight goes on.", icon="▶️")]


# Steps from format 1


@summary.register
def _(event: events.OldSummary, sight: Sight) -> str:
    return event.whole or event.public


@lines.register
def _(event: events.OldLine, sight: Sight) -> list[Line]:
    words = event.whole or event.public
    return [Line(words.head, words.detail, event.icon, event.pings, event.member, attack=event.attack)] if words else []


@chat.register
def _(event: events.OldLine, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(event.chat, event.attack)] if event.chat else []
