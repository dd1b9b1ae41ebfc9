"""What can happen under the pre-roll rules, in words."""

from collections.abc import Iterator
from itertools import groupby
from typing import cast

from msgspec.structs import replace

from bot.rules.core.choices import Panel
from bot.rules.core.facts import NOBODY
from bot.rules.core.rulebook import ATTACK
from bot.rules.core.settings import EnemyOrder
from bot.rules.core.state import Side, State
from bot.rules.preroll import events
from bot.rules.preroll.events import AttackReport, Cause, Doing, Drop, Oddity, Verdict
from bot.rules.preroll.rulebook import PASSIVE_WARD
from bot.rules.preroll.state import How
from bot.rules.sight import Sight
from bot.text import outcomes
from bot.text.combatants import gauge, name, name_or_self, names, players_of
from bot.text.facts import ChatEntry, chat, lines, lines_of, summary, summed_up_by_head, summed_up_by_line
from bot.text.lines import Line
from bot.text.outcomes import with_bonus
from bot.text.phrases import counted, given
from bot.text.preroll import sweeps, tables
from bot.text.preroll.sums import MEANINGS, arithmetic, besides, for_harm, has_damage, hits, points_left, verb

_ROLL_ICONS = {
    Verdict.MISS: "❌",
    Verdict.HIT: "✅",
    Verdict.CRITICAL: "🌟",
    Verdict.FUMBLE: "🤕",
    Verdict.OTHER: "✨",
    Verdict.OPEN: "❔",
}
_ATTACK_ICONS = {Verdict.MISS: "💨", Verdict.HIT: "🩸", Verdict.CRITICAL: "💥"}

summed_up_by_head(events.Struck, events.StoodReady, events.Covered, events.Warded, events.Healed)
summed_up_by_line(events.Guarded)

# Rolls and enemy attacks


@lines.register
def _(event: events.RollList, sight: Sight) -> list[Line]:
    said = [Line(f"Round {sight.round}", f"· {event.book or f'{sight.settings.hit} or more hits'}", "🎲")]
    for place, (kind, run) in enumerate(groupby(event.entries, type)):
        if place and sight.settings.enemies is not EnemyOrder.MIXED:
            said.append(Line())
        said += (
            lines_of(run, sight) if kind is events.Rolled else sweeps.listing(cast(Iterator[AttackReport], run), sight)
        )
    return said


@chat.register
def _(event: events.RollList, sight: Sight) -> list[ChatEntry]:
    said = [ChatEntry(f"Round {sight.round}" + ("" if event.book else f": {sight.settings.hit}+ hits"))]
    for before, entry in zip((None, *event.entries), event.entries, strict=False):
        if isinstance(entry, events.Rolled) and not isinstance(before, events.Rolled):
            said.append(ChatEntry("Your own rolls:"))
        said += chat(entry, sight)
    return said


@lines.register
def _(event: events.Rolled, sight: Sight) -> list[Line]:
    by_gm = event.given and not (event.foretold and event.foretold.own is None)
    return [
        Line(
            name(sight, event.who),
            _roll(event) + given(by_gm),
            "🌀" if event.lost_to or event.falls_first or event.barred_by else _ROLL_ICONS[event.verdict],
        )
    ]


@chat.register
def _(event: events.Rolled, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(f"{name(sight, event.who)} {_roll(event)}")]


def barred(event: events.Rolled) -> str:
    return f": Attack is barred by {event.barred_by}" if event.barred_by else ""


def own_roll(event: events.Rolled, article: str = "") -> str:
    """ "14: hit", or "14 + 2 = 16: deal 2"."""
    if (told := event.foretold) is None:
        meaning = f": {article}{MEANINGS[event.verdict]}" if event.verdict in MEANINGS else ""
        return with_bonus(event.roll, event.bonus) + (barred(event) or meaning)
    reading = tables.reading(told, fumble=event.verdict is Verdict.FUMBLE)
    return reading if told.action.lower() == ATTACK else f"{told.action} {reading}"


def _roll(event: events.Rolled) -> str:
    roll = own_roll(event)
    if event.away:
        return f"{roll}, away"
    if event.falls_first:
        return f"{roll}, but as things stand will be down by their turn"
    if event.lost_to and event.state is State.UP:
        return f"{event.roll}, but loses the turn to {event.lost_to}"
    if event.state is State.DOWN:
        return f"{roll}, but is down"
    return roll if event.state is State.UP else f"{roll}, {event.state}"


@lines.register
def _(attack: AttackReport, sight: Sight) -> list[Line]:
    instead = f" (for {name(sight, attack.target)})" if attack.taken_by != attack.target else ""
    head = f"{attack.number}. {name(sight, attack.attacker)} → {name(sight, attack.taken_by)}{instead}"
    if attack.doomed:
        return [
            Line(
                head,
                f"will not land, since its attacker {'cannot attack' if sight[attack.attacker].up else 'is out'}.",
                "🚫",
                attack=attack.number,
            )
        ]
    detail = f"{arithmetic(attack, sight)}: {verb(attack)}{for_harm(attack, sight)}{besides(attack, sight)}"
    hurts = hits(attack) and bool(attack.damage or attack.upshots)
    icon, blockable = _ATTACK_ICONS[attack.verdict if hurts else Verdict.MISS], hurts and attack.verdict is Verdict.HIT
    return [Line(head, detail, icon, react=blockable, attack=attack.number)]


@chat.register
def _(attack: AttackReport, sight: Sight) -> list[ChatEntry]:
    who = f"#{attack.number} {name(sight, attack.attacker)} > {name(sight, attack.taken_by)}"
    if attack.doomed:
        return [ChatEntry(f"{who}: will not land", attack.number)]
    reading, damage = attack.reading, f" for {attack.damage}" if has_damage(attack) else ""
    against = f" v {reading.against.total}" if reading.against else ""
    roll = f" {'defence ' if reading.defence else ''}{attack.final}{against}"
    said = f"{who}{'' if reading.unrolled else roll}: {verb(attack)}{damage}{besides(attack, sight)}"
    return [ChatEntry(said, attack.number)]


@summary.register
def _(event: events.AttackAdded, sight: Sight) -> str:
    return f"{event.action or 'An extra attack'} by {name(sight, event.attacker)}."


@lines.register
def _(event: events.AttackAdded, sight: Sight) -> list[Line]:
    return [Line(f"{name(sight, event.attacker)} uses {event.action}.", icon="✨")] if event.action else []


@lines.register
def _(event: events.GuardLost, sight: Sight) -> list[Line]:
    whom = name_or_self(sight, event.target, event.by)
    return [Line(f"{name(sight, event.by)} does not get to guard {whom}:", "the fumble has used their action.", "🚫")]


@lines.register
def _(event: events.Cancelled, sight: Sight) -> list[Line]:
    attacker, taker = name(sight, event.attacker), name(sight, event.taken_by)
    why = {
        Cause.ATTACKER_OUT: "its attacker is out",
        Cause.ATTACKER_LEFT: f"{attacker} has left",
        Cause.BARRED: f"{attacker} cannot attack",
        Cause.TARGET_LEFT: f"{taker} has left",
        Cause.CUT_SHORT: "the round was cut short",
        Cause.GM: "the GM's call",
    }[event.cause]
    return [Line(f"{event.number}. {attacker} → {taker}", f"is cancelled: {why}.", "🚫")]


# Characters' deeds


@lines.register
def _(event: events.Struck, sight: Sight) -> list[Line]:
    attacker, target = name(sight, event.attacker), name(sight, event.target)
    rolled = f"Rolled {with_bonus(event.roll, event.bonus, event.given)}, needed {sight.settings.hit}"
    rest = outcomes.sentence(event.upshots, sight)
    if event.verdict is Verdict.MISS:
        return [Line(f"{attacker} misses {target}.", f"{rolled}.{rest}", "💨")]
    how = "critically hits" if event.verdict is Verdict.CRITICAL else "hits"
    damage = f": damage {outcomes.damage_sum(event.damage, sight)}" if event.damage else ""
    return [Line(f"{attacker} {how} {target}.", f"{rolled}{damage}.{rest}", "⚔️")]


@chat.register
def _(event: events.Struck, sight: Sight) -> list[ChatEntry]:
    damage = f" for {event.damage.amount}" if event.damage else ""
    rest = f"; {outcomes.told(event.upshots, sight)}" if event.upshots else ""
    return [
        ChatEntry(f"{lines(event, sight)[0].head.removesuffix('.')}{damage} (rolled {event.roll + event.bonus}){rest}")
    ]


@summary.register
def _(event: events.Improvised, sight: Sight) -> str:
    return f"{name(sight, event.who)} used their action."


@lines.register
def _(event: events.Improvised, sight: Sight) -> list[Line]:
    rolled = with_bonus(event.roll, event.bonus, event.given)
    judged = "; the GM judges" if sight[event.who].side is Side.PLAYERS else ""
    detail = f"{event.description or 'something else'} · Rolled {rolled}{judged}."
    return [Line(f"{name(sight, event.who)}:", detail, "🎭")]


@lines.register
def _(event: events.Guarded, sight: Sight) -> list[Line]:
    guard = event.guard
    if guard.how is How.POINT:
        cost = f"with a point: {points_left(event.points_left)}."
    else:
        cost = f"with their action: half of {event.roll} is {guard.amount}."
    head = f"{name(sight, guard.by)} {guard.manner}s {name_or_self(sight, event.target, guard.by)}"
    protected = () if event.target == guard.by else players_of(sight, event.target)
    return [Line(head, cost, "🛡️", protected), *lines(event.attack, sight)]


@chat.register
def _(event: events.Guarded, sight: Sight) -> list[ChatEntry]:
    guard, whom = event.guard, name_or_self(sight, event.target, event.guard.by)
    cost = f"a point ({event.points_left} left)" if guard.how is How.POINT else f"their action (-{guard.amount})"
    [attack] = chat(event.attack, sight)
    return [ChatEntry(f"{name(sight, guard.by)} {guard.manner}s {whom} with {cost}"), attack]


@lines.register
def _(event: events.StoodReady, sight: Sight) -> list[Line]:
    head = f"{name(sight, event.by)} stands ready to {event.manner} {name_or_self(sight, event.target, event.by)}."
    return [Line(head, "The Defense Point is spent when the next hit comes.", "🛡️")]


@lines.register
def _(event: events.PointFired, sight: Sight) -> list[Line]:
    detail = f"on attack {event.attack}: {points_left(event.points_left)}."
    return [Line(f"{name(sight, event.by)}'s readied point fires", detail, "🛡️", players_of(sight, event.by))]


@lines.register
def _(event: events.Covered, sight: Sight) -> list[Line]:
    return [Line(f"{name(sight, event.by)} stands guard over {name(sight, event.target)}.", "It changes no roll.", "🛡️")]


@lines.register
def _(event: events.Warded, sight: Sight) -> list[Line]:
    detail = f"Attacks on them roll {PASSIVE_WARD} lower in round 1."
    if event.replaced:
        detail += f" This replaces the ward on {names(sight, event.replaced)}."
    return [Line(f"{name(sight, event.by)} wards {names(sight, event.targets)}.", detail, "🔮")]


@lines.register
def _(event: events.Healed, sight: Sight) -> list[Line]:
    healer, whom = name(sight, event.healer), name_or_self(sight, event.patient, event.healer)
    if event.how is How.POINT:
        cost = f"With a point ({points_left(event.points_left)})"
    elif event.roll == 1 and event.after is None and 1 + event.bonus >= event.needed:
        cost = "Rolled a natural 1, which always fails"
    else:
        cost = f"Rolled {with_bonus(event.roll or 0, event.bonus)}, needed {event.needed}"
    rest = outcomes.sentence(event.upshots, sight)
    if event.after is None or event.after.health is None:
        return [Line(f"{healer} fails to heal {whom}.", f"{cost}.{rest}", "💔")]
    total = f"{event.health_before} + {event.after.health - event.health_before} = {event.after.health}"
    return [
        Line(
            f"{healer} heals {whom}.",
            f"{cost}: {total}.{rest} {name(sight, event.patient)}: {gauge(event.after)}",
            "💚",
        )
    ]


@lines.register
def _(event: events.Refunded, sight: Sight) -> list[Line]:
    head = f"{name(sight, event.who)} gets their {'Defense Point' if event.how is How.POINT else 'action'} back."
    if event.how is How.ACTION and sight.has_offer(event.who, Panel.ACT):
        hint = "Press Act to use it, until the next round is rolled."
        return [Line(head, "", "↩️", players_of(sight, event.who), hint=hint, act=True)]
    return [Line(head, "It is readied again." if event.readied else "", "↩️", players_of(sight, event.who))]


# The GM's changes


@lines.register
def _(event: events.PointsGiven, sight: Sight) -> list[Line]:
    return [Line(f"{name(sight, event.who)}:", counted(event.points, "Defense Point"), "✏️")]


@lines.register
def _(event: events.Hunts, sight: Sight) -> list[Line]:
    if event.target is None:
        return []
    detail = "no standing target" if event.target == NOBODY else sweeps.hunted(event.target, sight)
    return [Line(f"{name(sight, event.who)}:", detail, "✏️")]


@summary.register
def _(event: events.AttackAmended, sight: Sight) -> str:
    return f"Amended attack {event.number}."


@lines.register
def _(event: events.AttackAmended, sight: Sight) -> list[Line]:
    detail = f"It was {event.old_roll} at {name(sight, event.was_on)}." if sight[event.was_on].name else ""
    if event.damage_dropped:
        detail += " It no longer has a set damage."
    return [Line(f"The GM amends attack {event.number}.", detail, "✏️", players_of(sight, event.was_on, event.taken_by))]


@summary.register
def _(event: events.DeedAmended, sight: Sight) -> str:
    deed = _deed(event)
    return f"{'Cancelled' if event.cancelled else 'Retargeted'} {name(sight, event.who)}'s {deed}."


@lines.register
def _(event: events.DeedAmended, sight: Sight) -> list[Line]:
    who, deed = name(sight, event.who), _deed(event)
    aimed = "" if event.was_on is None or event.fumble else f" on {name_or_self(sight, event.was_on, event.who)}"
    line = Line(f"The GM cancels {who}'s {deed}{aimed}.", icon="✏️", tell=players_of(sight, event.who))
    return [line if event.cancelled else replace(line, head=f"The GM corrects {who}'s {deed}{aimed}:")]


def _deed(event: events.DeedAmended) -> str:
    return "fumble" if event.fumble else event.action or _DOINGS[event.doing]


@lines.register
def _(event: events.DeedDropped, sight: Sight) -> list[Line]:
    who, target = name(sight, event.by), name_or_self(sight, event.target, event.by)
    if event.why is Drop.NO_FUMBLE:
        return [Line(f"{who}'s fumble comes off.", "That roll is no fumble now.", "🚫")]
    why = {
        Drop.RETARGETED: "The attack falls on someone else.",
        Drop.UNNEEDED: "It is not needed any more.",
        Drop.UNBLOCKABLE: "Nothing blocks that natural roll.",
        Drop.UNHURT: f"{name(sight, event.target)} would have been at full health.",
        Drop.UNCONSCIOUS: f"{who} would have been unconscious.",
        Drop.UNPAID: f"{who} would have had no point left for it.",
    }[event.why]
    return [Line(f"{who}'s {_DOINGS[event.doing]} on {target} comes off.", why, "🚫")]


_DOINGS = {
    Doing.ATTACK: "attack",
    Doing.HEAL: "heal",
    Doing.GUARD: "guard",
    Doing.READY: "readied point",
    Doing.ACT: "action",
}


@lines.register
def _(event: events.DeedsStand, sight: Sight) -> list[Line]:
    if not event.deeds:
        return []
    said = [Line("These later steps stand,", "since they have been told:", "⚠️")]
    for deed in event.deeds:
        who = name(sight, deed.who)
        if deed.why is Oddity.HEALTH_SET:
            detail = f"{who}'s health was set with /combatant edit afterwards, and stays as it was set."
        elif deed.why is Oddity.TARGET_OUT:
            detail = f"{who}'s {_DOINGS[deed.doing]} now finds its target defeated already."
            detail += f" /amend as:{who} can give it another."
        else:
            detail = f"{who}'s {_DOINGS[deed.doing]} now comes while {who} is down."
        said.append(Line(detail=detail, icon="•"))
    return said
