"""Wording for the events of the pre-roll rules."""

from collections.abc import Iterator
from itertools import groupby
from typing import cast

from bot.rules.core.facts import NOBODY
from bot.rules.core.interfaces import Panel
from bot.rules.core.rulebook import ATTACK
from bot.rules.core.settings import EnemyOrder
from bot.rules.core.state import State
from bot.rules.preroll import events
from bot.rules.preroll.events import AttackReport, Cause, ConflictKind, DecisionKind, DropReason, Verdict
from bot.rules.preroll.state import Payment
from bot.rules.preroll.table_lookup import PASSIVE_WARD
from bot.rules.view import FightView
from bot.text import registry
from bot.text.combatants import name, name_before_number, name_or_self, names, players_of
from bot.text.lines import Line
from bot.text.outcome_text import both_dice, describe_outcomes, with_bonus
from bot.text.phrases import counted, given
from bot.text.preroll import mass_attacks, roll_text, tables
from bot.text.preroll.roll_text import MEANINGS, arithmetic, for_damage, has_damage, hits, other_outcomes, verb
from bot.text.registry import ChatEntry, chat, chat_from_lines, chat_of, lines, lines_of, summarize, summary

_ROLL_ICONS = {
    Verdict.MISS: "❌",
    Verdict.HIT: "✅",
    Verdict.CRITICAL: "🌟",
    Verdict.FUMBLE: "🤕",
    Verdict.OTHER: "✨",
    Verdict.OPEN: "❔",
}
_ATTACK_ICONS = {Verdict.MISS: "💨", Verdict.HIT: "🩸", Verdict.CRITICAL: "💥"}

registry.silent(events.StatUnread, events.DamageUnread, events.RollsNoAttack)
registry.not_in_chat(events.SheetWritten, events.TargetSet)
registry.summarize_by_head(events.StoodReady, events.Covered, events.Warded)
registry.summarize_by_line(events.Guarded)
summarize(events.Improvised, lambda event, view: f"{name(view, event.who)} used their action.")
summarize(events.AttackAmended, lambda event, view: f"Corrected attack {event.number}.")

# Rolls and enemy attacks


@lines.register
def _(event: events.RollList, view: FightView) -> list[Line]:
    parts = [Line(f"Round {view.round}", f"· {event.book or f'{view.settings.hit} or more hits'}", "🎲")]
    for place, (kind, run) in enumerate(groupby(event.entries, type)):
        if place and view.settings.enemies is not EnemyOrder.MIXED:
            parts.append(Line())
        attacks = cast(Iterator[AttackReport], run)
        parts += lines_of(run, view) if kind is events.Rolled else mass_attacks.listing(attacks, view)
    return parts


@chat.register
def _(event: events.RollList, view: FightView) -> list[ChatEntry]:
    return [ChatEntry(f"Round {view.round}"), *chat_of(event.entries, view)]


@lines.register
def _(event: events.Rolled, view: FightView) -> list[Line]:
    by_gm = event.given and not (event.preview and event.preview.own is None)
    icon = "🌀" if event.lost_to or event.falls_first or event.barred_by else _ROLL_ICONS[event.verdict]
    head = name(view, event.who) + _second(event)
    return [Line(head, _roll(event) + given(by_gm), icon)]


@chat.register
def _(event: events.Rolled, view: FightView) -> list[ChatEntry]:
    if event.second:
        return [ChatEntry(f"{name(view, event.who)}{_second(event)} {_roll(event)}")]
    roll, _, meaning = _roll(event).partition(": ")
    heading, item = f"Rolls ({meaning}):" if meaning else "", f"{name_before_number(view, event.who)} {roll}"
    return [ChatEntry(f"{name(view, event.who)} rolled {_roll(event)}", heading=heading, item=item)]


def _second(event: events.Rolled) -> str:
    if not event.second:
        return ""
    return "'s second action can" if event.preview and event.preview.own is None else "'s second roll is"


def barred(event: events.Rolled) -> str:
    return f": Attack is prevented by {event.barred_by}" if event.barred_by else ""


def own_roll(event: events.Rolled, article: str = "") -> str:
    """Format a roll, as in "14: hit" or "14 + 2 = 16: deal 2"."""
    if (preview := event.preview) is None:
        meaning = f": {article}{MEANINGS[event.verdict]}" if event.verdict in MEANINGS else ""
        return with_bonus(event.roll, event.bonus, pair=event.pair) + (barred(event) or meaning)
    reading = tables.reading(preview, fumble=event.verdict is Verdict.FUMBLE)
    return reading if preview.action.lower() == ATTACK else f"{preview.action} {reading}"


def _roll(event: events.Rolled) -> str:
    roll = own_roll(event)
    if event.away:
        return f"{roll}, away"
    if event.falls_first:
        return f"{roll}, but will be down by their turn unless something changes"
    if event.lost_to and event.state is State.UP:
        return f"{event.roll}, but loses the turn to {event.lost_to}"
    if event.state is State.DOWN:
        return f"{roll}, but is down"
    return roll if event.state is State.UP else f"{roll}, {event.state}"


@lines.register
def _(attack: AttackReport, view: FightView) -> list[Line]:
    instead = f" (for {name(view, attack.target)})" if attack.taken_by != attack.target else ""
    head = f"{attack.number}. {name(view, attack.attacker)} → {name(view, attack.taken_by)}{instead}"
    if attack.doomed:
        why = "cannot attack" if view[attack.attacker].up else "is down"
        return [Line(head, f"will not happen, because the attacker {why}.", "🚫", attack=attack.number)]
    detail = f"{arithmetic(attack, view)}: {verb(attack)}{for_damage(attack, view)}{other_outcomes(attack, view)}"
    hurts = hits(attack) and bool(attack.damage or attack.outcomes)
    icon, blockable = _ATTACK_ICONS[attack.verdict if hurts else Verdict.MISS], hurts and attack.verdict is Verdict.HIT
    return [Line(head, detail, icon, react=blockable, attack=attack.number)]


@chat.register
def _(attack: AttackReport, view: FightView) -> list[ChatEntry]:
    """List an attacker's misses together, and likewise a sweep's hits. Other hits give the number to guard against."""
    attacker, target, reading = name(view, attack.attacker), name(view, attack.taken_by), attack.reading
    if attack.doomed:
        heading = f"{attacker} cannot attack"
        return [ChatEntry(f"{heading} {target}", attack.number, heading=heading, item=target)]
    against = f" v {reading.against.total}" if reading.against else ""
    roll = "" if reading.unrolled else f"{'defence ' if reading.defence else ''}{attack.final}{against}"
    damage = f" for {attack.damage}" if has_damage(attack) else ""
    heading = f"{attacker} {verb(attack)}"
    if attack.sweeps and not attack.guards:
        item = f"{name_before_number(view, attack.taken_by)} {roll}" if roll and hits(attack) else target
        heading = f"{attacker} {mass_attacks.result(attack, view)}:"
        others = describe_outcomes([each for each in attack.outcomes if each.who != attack.taken_by], view)
        item += f" ({others})" if others else ""
        return [ChatEntry(f"{heading} {item}", attack.number, heading=heading, item=item)]
    rest = other_outcomes(attack, view)
    notes = ", ".join(filter(None, (roll, f"#{attack.number}" if hits(attack) else "")))
    item = f"{target}{damage}{f' ({notes})' if notes else ''}{rest}"
    return [ChatEntry(f"{heading} {item}", attack.number, heading="" if rest else heading, item=item)]


@summary.register
def _(event: events.AttackAdded, view: FightView) -> str:
    return f"{event.action or 'An extra attack'} by {name(view, event.attacker)}."


@lines.register
def _(event: events.AttackAdded, view: FightView) -> list[Line]:
    return [Line(f"{name(view, event.attacker)} uses {event.action}.", icon="✨")] if event.action else []


@lines.register
def _(event: events.GuardLost, view: FightView) -> list[Line]:
    whom = name_or_self(view, event.target, event.by)
    return [Line(f"{name(view, event.by)} cannot guard {whom}:", "the fumble used up their action.", "🚫")]


@lines.register
def _(event: events.Cancelled, view: FightView) -> list[Line]:
    attacker, taker = name(view, event.attacker), name(view, event.taken_by)
    why = {
        Cause.ATTACKER_OUT: "the attacker is down",
        Cause.ATTACKER_LEFT: f"{attacker} has left",
        Cause.BARRED: f"{attacker} cannot attack",
        Cause.TARGET_LEFT: f"{taker} has left",
        Cause.CHANGED_SIDES: "they are on the same side now",
        Cause.CUT_SHORT: "the round was ended early",
        Cause.GM: "the GM's decision",
    }[event.cause]
    return [Line(f"{event.number}. {attacker} → {taker}", f"is cancelled: {why}.", "🚫")]


# Characters' decisions


@lines.register
def _(event: events.Improvised, view: FightView) -> list[Line]:
    rolled = with_bonus(event.roll, event.bonus, event.given, event.pair)
    judged = "; the GM judges" if not view[event.who].is_gm_enemy else ""
    detail = f"{event.description or 'something else'} · Rolled {rolled}{judged}."
    return [Line(f"{name(view, event.who)}:", detail, "🎭")]


@chat.register
def _(event: events.Improvised, view: FightView) -> list[ChatEntry]:
    deed = event.description or "something else"
    return [ChatEntry(f"{name(view, event.who)}: {deed} (rolled {event.roll + event.bonus})")]


@lines.register
def _(event: events.Guarded, view: FightView) -> list[Line]:
    guard, attack = event.guard, event.attack
    if event.target == guard.by and roll_text.is_blocked(attack):
        head = f"{name(view, guard.by)} blocks {name(view, attack.attacker)}'s attack"
        halved = f"Its {event.before} is halved to {attack.final}, and {verb(attack)}{other_outcomes(attack, view)}."
        return [Line(head, f"with their Defense Point ({event.points_left} left). {halved}", "🛡️")]
    if guard.how is Payment.POINT:
        cost = f"with a point: {roll_text.points_left(event.points_left)}."
    else:
        cost = f"with their action: half of {event.roll}{both_dice(guard.pair)} is {guard.amount}."
    head = f"{name(view, guard.by)} {guard.manner}s {name_or_self(view, event.target, guard.by)}"
    protected = () if event.target == guard.by else players_of(view, event.target)
    return [Line(head, cost, "🛡️", protected), *lines(event.attack, view)]


@chat.register
def _(event: events.Guarded, view: FightView) -> list[ChatEntry]:
    guard, whom = event.guard, name_or_self(view, event.target, event.guard.by)
    cost = f"with a point ({event.points_left} left)" if guard.how is Payment.POINT else f"(-{guard.amount})"
    [result] = chat(event.attack, view)  # not listed with the attacker's others, so that it follows its guard
    return [ChatEntry(f"{name(view, guard.by)} {guard.manner}s {whom} {cost}"), ChatEntry(result.text, result.attack)]


@lines.register
def _(event: events.StoodReady, view: FightView) -> list[Line]:
    head = f"{name(view, event.by)} is ready to {event.manner} {name_or_self(view, event.target, event.by)}."
    return [Line(head, "The Defense Point is spent when the next hit comes.", "🛡️")]


@lines.register
def _(event: events.PointFired, view: FightView) -> list[Line]:
    detail = f"on attack {event.attack}: {roll_text.points_left(event.points_left)}."
    return [Line(f"{name(view, event.by)}'s readied Defense Point is used", detail, "🛡️", players_of(view, event.by))]


@lines.register
def _(event: events.Covered, view: FightView) -> list[Line]:
    return [
        Line(
            f"{name(view, event.by)} stands guard over {name(view, event.target)}.",
            "This does not change any roll.",
            "🛡️",
        )
    ]


@lines.register
def _(event: events.Warded, view: FightView) -> list[Line]:
    detail = f"Attacks on them roll {PASSIVE_WARD} lower in round 1."
    if event.replaced:
        detail += f" This replaces the ward on {names(view, event.replaced)}."
    return [Line(f"{name(view, event.by)} wards {names(view, event.targets)}.", detail, "🔮")]


@lines.register
def _(event: events.Refunded, view: FightView) -> list[Line]:
    head = f"{name(view, event.who)} gets their {'Defense Point' if event.how is Payment.POINT else 'action'} back."
    if event.how is Payment.ACTION and view.has_offer(event.who, Panel.ACT):
        hint = "Press Act to use it before the next round is rolled."
        return [Line(head, "", "↩️", players_of(view, event.who), hint=hint, act=True)]
    return [Line(head, "It is readied again." if event.readied else "", "↩️", players_of(view, event.who))]


# The GM's changes


@lines.register
def _(event: events.PointsGiven, view: FightView) -> list[Line]:
    return [Line(f"{name(view, event.who)}:", counted(event.points, "Defense Point"), "✏️")]


@chat.register
def _(event: events.PointsGiven, view: FightView) -> list[ChatEntry]:
    return chat_from_lines(event, view) if view.round else []


@lines.register
def _(event: events.TargetSet, view: FightView) -> list[Line]:
    if event.target is None:
        return []
    detail = "no fixed target" if event.target == NOBODY else mass_attacks.standing_target(event.target, view)
    return [Line(f"{name(view, event.who)}:", detail, "✏️")]


@lines.register
def _(event: events.AttackAmended, view: FightView) -> list[Line]:
    rolled = "aimed" if event.old_roll is None else event.old_roll
    detail = f"It was {rolled} at {name(view, event.was_on)}." if view[event.was_on].name else ""
    if event.damage_dropped:
        detail += " It no longer has a set damage."
    return [
        Line(f"The GM corrects attack {event.number}.", detail, "✏️", players_of(view, event.was_on, event.taken_by))
    ]


@summary.register
def _(event: events.DecisionAmended, view: FightView) -> str:
    return f"{'Cancelled' if event.cancelled else 'Retargeted'} {name(view, event.who)}'s {_decision_name(event)}."


@lines.register
def _(event: events.DecisionAmended, view: FightView) -> list[Line]:
    who, decision = name(view, event.who), _decision_name(event)
    aimed = "" if event.was_on is None or event.fumble else f" on {name_or_self(view, event.was_on, event.who)}"
    what = f"{who}'s {decision}{aimed}"
    head = f"The GM cancels {what}." if event.cancelled else f"The GM corrects {what}:"
    return [Line(head, icon="✏️", pings=players_of(view, event.who))]


def _decision_name(event: events.DecisionAmended) -> str:
    return "fumble" if event.fumble else event.action or _DECISION_NAMES[event.kind]


@lines.register
def _(event: events.DecisionDropped, view: FightView) -> list[Line]:
    who, target = name(view, event.by), name_or_self(view, event.target, event.by)
    if event.why is DropReason.NO_FUMBLE:
        return [Line(f"{who}'s fumble is undone.", "That roll is no longer a fumble.", "🚫")]
    why = {
        DropReason.RETARGETED: "The attack now targets someone else.",
        DropReason.UNNEEDED: "It is not needed any more.",
        DropReason.UNBLOCKABLE: "That natural roll cannot be blocked.",
        DropReason.UNHURT: f"{name(view, event.target)} would have been at full health.",
        DropReason.UNCONSCIOUS: f"{who} would have been unconscious.",
        DropReason.UNPAID: f"{who} would have had nothing left to pay for it with.",
    }[event.why]
    return [Line(f"{who}'s {_DECISION_NAMES[event.kind]} on {target} is undone.", why, "🚫")]


_DECISION_NAMES = {
    DecisionKind.ATTACK: "attack",
    DecisionKind.HEAL: "heal",
    DecisionKind.GUARD: "guard",
    DecisionKind.READY: "readied point",
    DecisionKind.ACT: "action",
}


@lines.register
def _(event: events.ConflictsKept, view: FightView) -> list[Line]:
    if not event.conflicts:
        return []
    parts = [Line("These later results are kept,", "because they were already posted:", "⚠️")]
    for decision in event.conflicts:
        who, hint = name(view, decision.who), ""
        if decision.why is ConflictKind.HEALTH_SET:
            detail, hint = f"{who}'s health was set", "with /combatant edit afterwards, and stays as it was set."
        elif decision.why is ConflictKind.UNAFFORDABLE:
            detail = f"{who}'s {_DECISION_NAMES[decision.kind]} now costs more than {who} had left."
        elif decision.why is ConflictKind.NO_ACTION:
            detail = f"{who}'s second {_DECISION_NAMES[decision.kind]} now follows an action that gives no second one."
        elif decision.why is ConflictKind.TARGET_OUT:
            detail = f"{who}'s {_DECISION_NAMES[decision.kind]} now targets someone who is already defeated."
            hint = "Correct, under More, can change the target."
        else:
            detail = f"{who}'s {_DECISION_NAMES[decision.kind]} now comes while {who} is down."
        parts.append(Line(detail=detail, icon="•", hint=hint))
    return parts


@chat.register
def _(event: events.ConflictsKept, view: FightView) -> list[ChatEntry]:
    return [ChatEntry(line.text.removesuffix(".")) for line in lines(event, view)]
