"""The wording of the events that all rule sets share."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.rules.core import events, limits
from bot.rules.core.facts import NOBODY, CombatantView
from bot.rules.core.interfaces import Panel
from bot.rules.core.settings import Mode, Order
from bot.rules.core.state import Side, State
from bot.rules.outcomes.events import EffectView
from bot.rules.view import FightView
from bot.text import registry, sides
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import gauge, health_chat, health_entry, health_list, name, names, players_of, sheet, turn_name
from bot.text.dice import roll_line
from bot.text.game_chat import with_badges
from bot.text.lines import Line, literal
from bot.text.phrases import dotted, listed, quoted, timer
from bot.text.registry import ChatEntry, Topic, aside, badge, chat, chat_from_lines, lines, summarize, summary
from bot.text.settings import house_rules

_FEW = 6
_STILL_OPEN = "An unused action can still be used until the next round."

registry.silent(
    events.SheetsOffered,
    events.RoundRolled,
    events.RoundDrafted,
    events.RoundEntered,
    events.DraftAimed,
    events.TurnBegan,
    events.TurnEnded,
    events.TurnGiven,
    events.Reminded,
    events.Emoted,
    events.Planned,
    events.PlansBlocked,  # it has a message of its own
    events.CardDue,
    events.Undone,  # its notice needs the step that it took back: see `undo_notice`
    events.TextSummary,
    events.OddTrait,
    events.Renumbered,
)
registry.not_in_chat(
    events.Started,
    events.Continued,
    events.SettingsChanged,
    events.AssistantNamed,
    events.Claimed,
    events.SheetProposed,
    events.SheetsAccepted,
    events.Held,
    events.Resumed,
)
registry.summarize_by_head(events.Removed, events.Held, events.Resumed)
registry.summarize_by_line(events.TimedOut)
summarize(events.Started, lambda event, view: "Started the fight.")
summarize(events.SettingsChanged, lambda event, view: f"Changed {listed(event.names)}.")
summarize(events.Undone, lambda event, view: f"Undid step {event.step}.")
summarize(events.DiceRolled, lambda event, view: f"Rolled {event.dice}.")
summarize(events.Claimed, lambda event, view: f"Claimed {name(view, event.who)}.")
summarize(events.WentAway, lambda event, view: f"{names(view, event.who)}: away.")
summarize(events.CameBack, lambda event, view: "" if event.by_acting else f"{names(view, event.who)}: back.")
summarize(events.RoundRolled, lambda event, view: f"Rolled round {event.round}.")
summarize(events.RoundEntered, lambda event, view: f"Entered round {view.round}.")
summarize(events.RoundDrafted, lambda event, view: f"Drafted round {event.round}.")
summarize(events.PartEnded, lambda event, view: f"{names(view, event.who)} ended their turn.")
summarize(events.TurnGiven, lambda event, view: f"Gave the turn to {name(view, event.who)}.")
summarize(events.CardDue, lambda event, view: f"The plan for {names(view, event.who)} did not play.")
summarize(events.TextSummary, lambda event, view: events.plain_text(event.gm or event.public))


@lines.register
def _(event: events.Started, view: FightView) -> list[Line]:
    detail = "· " + dotted(f"{VOCABULARIES[view.rules].title} rules", view.book.name, "GM:")
    return [Line(view.title or "A fight is starting", detail, "⚔️", member=event.gm)]


@lines.register
def _(event: events.Continued, view: FightView) -> list[Line]:
    return [
        Line(detail=f"The party continues, {'as the last fight left them' if event.wounds else 'rested'}.", icon="🏕️")
    ]


@lines.register
def _(event: events.SettingsChanged, view: FightView) -> list[Line]:
    changed = [Line("House rules changed", icon="⚙️"), *house_rules(view.settings, event.names, view.book)]
    if view.round and "mode" in event.names and view.settings.mode is Mode.POST and view.settings.order != Order.FREE:
        changed.append(Line(detail="Players keep their turn order, since that can only change before round 1."))
    return changed


@summary.register
def _(event: events.Reminded, view: FightView) -> str:
    if event.turn is None:
        return "Reminded that the round is over." if view.turn is None else ""
    return f"Reminded {turn_name(view, event.turn)}."


@summary.register
def _(event: events.AssistantNamed, view: FightView) -> str:
    return "Removed an assistant GM." if event.removed else "Named an assistant GM."


@lines.register
def _(event: events.AssistantNamed, view: FightView) -> list[Line]:
    return [Line("No longer a GM:" if event.removed else "Assistant GM:", icon="🎭", member=event.member)]


def undo_notice(who: str, undone: str) -> Line:
    """Return the line for an undo. `undone` is that step's summary, which may be empty for this reader."""
    return Line(f"{who} undid the last change.", f"Undone: {undone}" if undone else "", "↩️")


@lines.register
def _(event: events.DiceRolled, view: FightView) -> list[Line]:
    return [roll_line(view.maker if event.character is None else name(view, event.character), event)]


# Combatants


@summary.register
def _(event: events.Added, view: FightView) -> str:
    if not event.groups:
        return ""
    who = names(view, (each for group in event.groups for each in group.who), _FEW)
    return f"{who} joined." if event.joined else f"Added {who}."


@lines.register
def _(event: events.Added, view: FightView) -> list[Line]:
    return [_arrival(group, view) for group in event.groups]


@chat.register
def _(event: events.Added, view: FightView) -> list[ChatEntry]:
    """Announce those who join a running fight. Round 1 introduces the others."""
    groups = tuple(replace(group, with_sheet=False) for group in event.groups if not group.merged)
    return chat_from_lines(replace(event, groups=groups), view) if view.round else []


def _shared_effects(view: FightView, *group: int) -> list[str]:
    """Return the badges of the effects that all of them have."""
    first, *rest = ([badge(fact, view) for fact in view.badges(who) if isinstance(fact, EffectView)] for who in group)
    return [effect for effect in first if all(effect in others for others in rest)]


def _arrival(group: events.Arrival, view: FightView) -> Line:
    first = view[group.who[0]]
    who = names(view, group.who) if len(group.who) < 3 else f"{first.name} to {name(view, group.who[-1])}"
    verb = "joins" if len(group.who) == 1 else "join"
    role = " as a bystander, to be protected" if first.bystander else ""
    side = sides.side_name(view, first.side)
    detail = f"{verb} {side}{role}{', hidden' if first.hidden else ''}: {gauge(group.health_view)}"
    if group.merged:
        detail = f"is in the fight already: {gauge(group.health_view)}"
    if group.with_sheet:
        detail = dotted(detail, *sheet(view, first.id))
    detail = dotted(detail, *_shared_effects(view, *group.who))
    if group.waits:
        detail += " · first turn next round"
    return Line(who, detail, "👹" if first.is_gm_enemy else "🙋", member=first.owner)


@aside.register
def _(event: events.Renumbered, view: FightView) -> list[Line]:
    changes = [f"{old} is now {name(view, who)}" for who, old in event.old_names or ()]
    detail = f"{listed(changes, 12)}.{' Their cues were updated.' if changes and view.cues() else ''}"
    return (
        [Line("Renumbered, so that a missing number does not give away hidden ones:", detail, "👁️")] if changes else []
    )


@lines.register
def _(event: events.Claimed, view: FightView) -> list[Line]:
    return [Line(name(view, event.who), "is now played by", "🙋", member=view[event.who].owner)]


@summary.register
def _(event: events.Edited, view: FightView) -> str:
    if len(event.changes) == 1 and (found := lines(event, view)):
        return found[0].text
    return f"Edited {names(view, (change.who for change in event.changes), _FEW)}." if event.changes else ""


@lines.register
def _(event: events.Edited, view: FightView) -> list[Line]:
    found = []
    for change in event.changes:
        combatant = view[change.who]
        if change.appeared:
            status = dotted(gauge(combatant.health_view), *_shared_effects(view, combatant.id))
            found.append(Line(f"{combatant.name} appears!", status, "👁️"))
        if detail := ", ".join(_changes(change, combatant, view)):
            found.append(Line(f"{combatant.name}:", detail, "✏️", member=combatant.owner if change.owner else None))
    return found


@chat.register
def _(event: events.Edited, view: FightView) -> list[ChatEntry]:
    changes = tuple(replace(change, owner=False, health=False) for change in event.changes)
    health = [health_entry(view, change.who) for change in event.changes if change.health and not change.appeared]
    return [*chat_from_lines(replace(event, changes=changes), view), *health] if view.round else []


def _changes(change: events.CombatantChange, combatant: CombatantView, view: FightView) -> Iterator[str]:
    if old_name := change.old_name or change.name_in_hiding:
        yield f"was {old_name}"
    if change.health:
        yield gauge(combatant.health_view)
    if change.side:
        yield f"now with {sides.side_name(view, combatant.side)}"
    if change.moved:
        yield "moved in the order" if change.place is None else f"moved to place {change.place}"
    if change.away is not None:
        yield "away" if change.away else "back"
    if change.attacks is not None:
        yield f"attacks a round: {change.attacks}"
    for trait in change.traits or ():
        if trait == "type":
            yield f"damage type: {combatant.type or 'none'}"
        else:
            yield f"{trait}: {listed(getattr(combatant.traits, trait), limits.TRAITS) or 'none'}"
    if change.hidden is not None and not change.appeared:
        yield "hidden" if change.hidden else "no longer hidden"
    if change.hidden and combatant.owner is not None:
        yield "so its player cannot act"
    if change.owner:
        yield "has a new player"


@aside.register
def _(event: events.OddTrait, view: FightView) -> list[Line]:
    if event.kind is None:
        return []
    detail = "only counts against attacks of exactly that damage type, and nobody here deals it."
    advice = f"Did you mean {event.meant}?" if event.meant else "Name each type instead, or write all."
    return [Line(f"{name(view, event.who)}: {quoted(event.kind)}", f"{detail} {advice}", "⚠️")]


@lines.register
def _(event: events.Removed, view: FightView) -> list[Line]:
    return [Line(f"{names(view, event.who)} left the fight.", icon="🚪")]


@chat.register
def _(event: events.Removed, view: FightView) -> list[ChatEntry]:
    return chat_from_lines(event, view) if view.round else []


@lines.register
def _(event: events.HealthShown, view: FightView) -> list[Line]:
    """Show health on its own line, so that a phone does not wrap it."""
    shown = health_list(view, event.health_views)
    pings = players_of(view, *(each.who for each in event.health_views)) if event.alert else ()
    return [Line(detail=shown, pings=pings)] if shown else []


@chat.register
def _(event: events.HealthShown, view: FightView) -> list[ChatEntry]:
    return health_chat(view, event.health_views) if view.round else []


@lines.register
def _(event: events.Restored, view: FightView) -> list[Line]:
    return [Line(detail=f"{name(view, who)}: {_status(view, who)}") for who in event.who]


def _status(view: FightView, who: int) -> str:
    return dotted(gauge(view[who].health_view), *(badge(fact, view) for fact in view.badges(who)))


@chat.register
def _(event: events.Restored, view: FightView) -> list[ChatEntry]:
    texts = {who: with_badges(view, who, turn=False) for who in event.who if view.round}
    return [
        ChatEntry(text, topic=Topic.HEALTH, heading="Health:", item=text, health_of=who) for who, text in texts.items()
    ]


@lines.register
def _(event: events.HiddenAgain, view: FightView) -> list[Line]:
    return [Line(detail="Anyone that change revealed is hidden again.", icon="👁️")]


@lines.register
def _(event: events.ChooseAgain, view: FightView) -> list[Line]:
    pings = players_of(view, event.who) if event.alert else ()
    head, act = f"{name(view, event.who)} can choose again.", view.has_offer(event.who, Panel.ACT)
    return [Line(head, icon="🔁", pings=pings, act=act, react=not act, menu=event.who)]


@lines.register
def _(event: events.CanStill, view: FightView) -> list[Line]:
    who, pings = name(view, event.who), players_of(view, event.who)
    if event.option is events.RemainingOption.ACT:
        return [Line(f"{who} still has this round's action.", "", "✊", pings, hint="Press Act.", act=True)]
    block = next(view.blocks([view[event.who]]), None)
    hit, hint = (f"{name(view, block.attacker)}'s", "Press Block here, or React.") if block else ("the", "Press React.")
    head = f"{who} can still block {hit} hit"
    return [Line(head, "and get back up, until the next roll.", "🛡️", pings, hint=hint, react=True)]


@chat.register
def _(event: events.CanStill, view: FightView) -> list[ChatEntry]:
    """Between rounds this is left to the list of unused options."""
    return [] if view.turn is None else chat_from_lines(event, view)


@lines.register
def _(event: events.ActedFor, view: FightView) -> list[Line]:
    return [Line(hint=f"The GM acts for {literal(name(view, event.who))}:", pings=players_of(view, event.who))]


@lines.register
def _(event: events.StateChanged, view: FightView) -> list[Line]:
    icon, news, detail = _new_state(event, view)
    return [Line(f"{name(view, event.health_view.who)} {news}.", detail, icon, players_of(view, event.health_view.who))]


@chat.register
def _(event: events.StateChanged, view: FightView) -> list[ChatEntry]:
    """A fall is given with the health, as in "Rat 0/1 defeated"."""
    who = event.health_view.who
    news = [ChatEntry(f"{name(view, who)} {_new_state(event, view)[1]}")] if event.health_view.state is State.UP else []
    return [*news, health_entry(view, who)] if view.round else []


def _new_state(event: events.StateChanged, view: FightView) -> tuple[str, str, str]:
    match event.health_view.state:
        case State.DEAD:
            return "🪦", "is dead", ""
        case State.DOWN:
            return ("☠️", "is defeated", "") if view[event.health_view.who].is_gm_enemy else ("💫", "is down", "")
        case State.WAKING:
            return "💤", "is waking up", "Unconscious until their turn starts."
        case State.UP:
            return "✨", "wakes" if event.before is State.WAKING else "is back up", gauge(event.health_view)


@lines.register
def _(event: events.SideFell, view: FightView) -> list[Line]:
    news = "No enemy is left standing." if event.side is Side.ENEMIES else "The whole party is down."
    found = [Line(news, icon="🏁", hint="The GM can end the fight, or keep playing.", end=True)]
    if view.has_rivals:
        found = [sides.victory(view, event.side)]
    if event.in_hiding:
        found.append(Line("Still hidden:", f"{names(view, event.in_hiding, _FEW)}.", "👁️"))
    return found


@lines.register
def _(event: events.WentAway, view: FightView) -> list[Line]:
    return [
        Line(
            summary(event, view),
            icon="🚪",
            hint="Their turns are skipped until they act or press Back.",
            back=event.who[0],
        )
    ]


@lines.register
def _(event: events.CameBack, view: FightView) -> list[Line]:
    return [Line(summary(event, view) or f"{names(view, event.who)} is back.", icon="👋")]


# Rounds and turns


@summary.register
def _(event: events.DraftAimed, view: FightView) -> str:
    return f"Aimed attack {event.attack} of the draft at {name(view, event.target)}."


@lines.register
def _(event: events.PartEnded, view: FightView) -> list[Line]:
    if not event.waiting:
        return []
    return [Line(f"{names(view, event.who)}: done.", f"Waiting for {names(view, event.waiting, _FEW)}.", "✅")]


@summary.register
def _(event: events.TurnEnded, view: FightView) -> str:
    return f"{'Skipped' if event.skipped else 'Ended the turn of'} {turn_name(view, event.turn)}."


@lines.register
def _(event: events.PassedOver, view: FightView) -> list[Line]:
    head, pings = f"The GM skips {names(view, event.who, _FEW)}.", players_of(view, *event.who)
    unused = view.has_unused_action(*event.who)
    return [Line(head, _STILL_OPEN if unused else "", "⏭️", pings, act=unused)]


@lines.register
def _(event: events.TimedOut, view: FightView) -> list[Line]:
    late = names(view, event.late, _FEW) or turn_name(view, event.turn)
    advice = f" {_STILL_OPEN}" if view.has_unused_action(*event.late) else ""
    joined = f" {names(view, event.newcomers, _FEW)} only joined during this turn." if event.newcomers else ""
    detail = f"after {timer(view.settings.skip)}.{joined}{advice}"
    absent = tuple(who for who in event.late if not (view.has_acted(who) or who in event.newcomers))
    return [Line(f"Moving on from {late}", detail, "⏭️", players_of(view, *event.late), absent=absent)]


# Writing ahead


@summary.register
def _(event: events.Emoted, view: FightView) -> str:
    return "Narrated." if event.who == NOBODY else f"Posted an emote as {name(view, event.who)}."


@summary.register
def _(event: events.Planned, view: FightView) -> str:
    return f"{'Withdrew' if event.withdrawn else 'Sent'} a plan for {name(view, event.who)}."


@lines.register
def _(event: events.Held, view: FightView) -> list[Line]:
    head = "The fight is on hold after that undo." if event.by_undo else "The GM put the fight on hold."
    timed = view.settings.skip and not event.by_undo
    detail = "This turn's deadline no longer counts, and starts over on Resume." if timed else ""
    return [Line(head, detail, "⏸️", hint="Plans and timers are paused until the GM presses Resume.", resume=True)]


@lines.register
def _(event: events.Resumed, view: FightView) -> list[Line]:
    return [Line("The fight continues.", icon="▶️")]


# Events that are stored as finished text


@lines.register
def _(event: events.TextLine, view: FightView) -> list[Line]:
    if (text := event.gm or event.public) is None:
        return []
    head, detail = events.plain_text(text.head), events.plain_text(text.detail)
    return [Line(head, detail, event.icon, event.pings, event.member, attack=event.attack)]


@chat.register
def _(event: events.TextLine, view: FightView) -> list[ChatEntry]:
    return [ChatEntry(events.plain_text(event.chat), event.attack)] if event.chat else []
