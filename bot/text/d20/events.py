"""Text for the events of the d20 rules."""

from collections.abc import Sequence

from bot.rules.core.interfaces import Panel
from bot.rules.core.state import Die
from bot.rules.d20.actions.conditions import PENALISED
from bot.rules.d20.actions.dying import NEEDS
from bot.rules.d20.actions.healing import STABILIZE_NEEDS
from bot.rules.d20.model import events
from bot.rules.d20.model.charts import ROWS, WALL
from bot.rules.d20.model.events import Attacked, Occasion, Swept
from bot.rules.d20.model.results import D20Roll
from bot.rules.d20.model.state import ROUND_SECONDS, ReactionKind
from bot.rules.view import FightView
from bot.text import registry
from bot.text.combatants import gauge, health_chat, health_list, name, name_or_self, names, players_of
from bot.text.d20 import charts, roll_text
from bot.text.d20.roll_text import STATS, format_contest, format_roll, format_sum, format_terms, now_ac
from bot.text.lines import Line
from bot.text.outcome_text import both_dice
from bot.text.phrases import capital, counted, given, listed, modifier, number
from bot.text.registry import ChatEntry, aside, chat, chat_of, lines, summarize, summary

_NAMES_PER_LINE = 12
_HITS_PER_LINE = 12
_MAX_GAUGES = 12  # beyond that, only the board shows health after an attack on everyone
_JUDGED = "The GM judges."
_REACTION_VERBS = {ReactionKind.DODGE: "dodges", ReactionKind.PARRY: "parries"}

registry.not_in_chat(events.D20SheetWritten)
registry.silent(events.SheetsChanged, events.SheetDoubted)
registry.summarize_by_head(
    events.TurnHanded,
    events.Attacked,
    events.AreaMade,
    events.Reacted,
    events.Maneuvered,
    events.WallLeft,
    events.ConditionSet,
    events.ConditionEnded,
    events.SituationSet,
    events.SceneSet,
    events.Contested,
    events.D20Healed,
    events.Stabilized,
)
registry.summarize_by_line(
    events.Checked, events.SaveRolled, events.Talked, events.MoraleTested, events.DyingRolled, events.Rested
)
summarize(events.SheetsChanged, lambda event, view: f"Changed the sheet of {names(view, event.who, 6)}.")
summarize(Swept, lambda event, view: f"{_sweep_headline(event, view)}.")

# Rounds and turns


def story_time(round: int) -> str:
    return f"story time: {(round - 1) * ROUND_SECONDS} to {round * ROUND_SECONDS} seconds"


def _initiative_pairs(dice: Sequence[Die]) -> list[str]:
    faces = [f"{die.who} {die.face}{given(die.given)}" for die in dice]
    return [", ".join(faces[at : at + 2]) for at in range(0, len(faces), 2)]


@lines.register
def _(event: events.Initiative, view: FightView) -> list[Line]:
    dice = "; a tie, so again: ".join(_initiative_pairs(event.dice))
    result = [Line(f"Round {view.round}", f"· {story_time(view.round)}", "🎲")]
    result.append(Line(f"The {event.lineups[0].side} go first.", f"Initiative: {dice or 'as in round 1'}."))
    for lineup in event.lineups:
        for at in range(0, len(lineup.who), _NAMES_PER_LINE):
            who = ", ".join(name(view, each) for each in lineup.who[at : at + _NAMES_PER_LINE])
            result.append(Line("" if at else f"{lineup.side.title()}:", who))
    return result


@chat.register
def _(event: events.Initiative, view: FightView) -> list[ChatEntry]:
    dice = ", ".join(f"{die.who} {die.face}" for die in event.dice[-2:])
    first = f"The {event.lineups[0].side} go first ({dice or 'as in round 1'})"
    return [ChatEntry(f"Round {view.round}"), ChatEntry(first)]


@lines.register
def _(event: events.PassedStunned, view: FightView) -> list[Line]:
    return [Line(f"{name(view, event.who)} is stunned,", "and loses their turn.", "🌀", players_of(view, event.who))]


@lines.register
def _(event: events.TurnHanded, view: FightView) -> list[Line]:
    by, to = name(view, event.by), name(view, event.to)
    return [Line(f"{by} lets {to} go first." if event.comes_back else f"{by} hands the turn to {to}.", icon="🔀")]


# Attacks


@lines.register
def _(event: Attacked, view: FightView) -> list[Line]:
    kind = "Attack" if event.occasion is Occasion.ACTION else f"{event.occasion.title()} attack"
    verdict = ", ".join(filter(None, (_natural(event), "hit" if event.hit else "miss")))
    roll = f"{format_roll(event.roll)}{_needed(event)}"
    detail = f"{kind} {event.number}{given(event.given)}{_advantage_text(event)}: {roll}: {verdict}{_damage(event)}."
    if event.fumble:
        detail = " ".join(filter(None, [detail, "GM, describe a mishap.", *map(charts.fumble, event.rows)]))
    return [Line(f"{_attack_headline(event, view)}.", detail, "⚔️" if event.hit else "💨")]


@chat.register
def _(event: Attacked, view: FightView) -> list[ChatEntry]:
    dealt = f" for {event.damage}" if event.hit and event.damage is not None else ""
    kind = "" if event.occasion is Occasion.ACTION else f"{event.occasion.title()} attack: "
    roll = _natural(event) or f"rolled {number(event.roll.total)}"
    changes = roll_text.damage_changes(event.damage_roll.wound) if event.damage_roll else []
    return [ChatEntry(f"{kind}{_attack_headline(event, view)}{dealt} ({', '.join([roll, *changes])})")]


def _natural(event: Attacked) -> str:
    return "natural 20" if event.critical else "natural 1" if event.fumble else ""


def _attack_headline(event: Attacked, view: FightView) -> str:
    if event.hit:
        verb = "critically hits" if event.critical else "hits"
    else:
        verb = "fumbles against" if event.fumble else "misses"
    return f"{name(view, event.attacker)} {verb} {name(view, event.target)}"


def _advantage_text(event: Attacked) -> str:
    edges = event.edges or ()
    better = [*event.advantage, *(events.Reason(effect) for sign, effect in edges if sign > 0)]
    worse = [*event.disadvantage, *(events.Reason(effect) for sign, effect in edges if sign < 0)]
    if better and worse:
        return ", advantage and disadvantage cancel"
    if not (reasons := better or worse):
        return ""
    why = ", ".join(f"target {reason.key}" if reason.of_target else reason.key for reason in reasons if reason.key)
    faces = f", rolled {listed(event.faces)}" if event.faces else ""
    return f", with {'advantage' if better else 'disadvantage'}{f' ({why})' if why else ''}{faces}"


def _needed(event: Attacked) -> str:
    if (defence := event.defence) is None:
        return ""
    guards = f": {number(defence.sheet_ac)}{format_terms(defence.guards)}" if defence.guards else ""
    return f", needed {number(defence.needs)} (AC {number(defence.ac)}{guards})"


def _damage(event: Attacked) -> str:
    if (roll := event.damage_roll) is not None:
        total = format_sum(f"{roll.dice}{format_terms(roll.terms)}", roll.wound.rolled)
        return f", {total} {roll.type or 'damage'}{roll_text.format_damage_changes(roll.wound)}"
    return f", {event.damage} damage" if event.hit and event.damage is not None else ""


@lines.register
def _(event: events.KnockdownTried, view: FightView) -> list[Line]:
    headline = "is knocked prone" if event.floored else "is not knocked down"
    return [Line(f"{name(view, event.target)} {headline}.", f"Strength. {format_contest(event.contest, view)}.", "💪")]


@lines.register
def _(event: events.AttackNotes, view: FightView) -> list[Line]:
    result = []
    for key in event.rows:
        lasting = f"{charts.effect(key)}. " if ROWS[key].until else ""
        if lasting or charts.note(key):
            result.append(Line(detail=f"{key}: {lasting}{charts.note(key)}", icon="📌"))
    if event.unused:
        result.append(Line(detail=f"The GM's {listed(event.unused)} went unused."))
    return result


@chat.register
def _(event: events.AttackNotes, view: FightView) -> list[ChatEntry]:
    """List the rows used, without the notes for the GM."""
    used = (f"{key}: {charts.effect(key)}" if ROWS[key].until else key for key in event.rows)
    return [ChatEntry(f"With {', '.join(used)}")] if event.rows else []


@lines.register
def _(event: events.CanAnswer, view: FightView) -> list[Line]:
    head = f"{name(view, event.target)} can still {listed(event.answers, last='or')}."
    return [Line(head, "", "🛡️", players_of(view, event.target), hint="Press React.", react=True)]


@lines.register
def _(event: events.LastChance, view: FightView) -> list[Line]:
    head, pings = f"{names(view, event.who)} can still stop the hit and stay standing.", players_of(view, *event.who)
    hint = "Press React first: a dying roll, the end of the turn or the next round ends that chance."
    return [Line(head, "", "🛡️", pings, hint=hint, react=True)] if event.who else []


@lines.register
def _(event: events.RowWaived, view: FightView) -> list[Line]:
    if event.counts:
        return [Line(detail=f"For this attack, {event.named} counts instead of {event.set_by_gm}.", icon="📌")]
    return [Line(detail=f"{capital(event.named)} did not count: only the GM can lift {event.set_by_gm}.", icon="📌")]


@lines.register
def _(event: events.AttacksLeft, view: FightView) -> list[Line]:
    if not view.has_offer(event.attacker, Panel.CARD, "attack"):
        return []
    more = f"{name(view, event.attacker)} has {roll_text.attacks_left(event.count)} left."
    return [Line(detail="" if event.count is None else more, menu=event.attacker)]


@summary.register
def _(event: events.MajorUsed, view: FightView) -> str:
    return f"{name(view, event.who)} {'acted' if event.free else 'used their Major action'}."


@lines.register
def _(event: events.MajorUsed, view: FightView) -> list[Line]:
    cost = "" if event.free else " · Major action; the GM judges."
    return [Line(f"{name(view, event.who)}:", event.description + cost, "🎭")]


@lines.register
def _(event: events.AreaMade, view: FightView) -> list[Line]:
    dice = f"{event.dice}{format_terms(event.terms)}" if event.dice else str(event.amount)
    save = f"A {event.save} save of {number(event.needs)} or more takes {'half' if event.halves else 'no'} damage."
    head = "An area effect." if event.maker is None else f"{name(view, event.maker)}: an area effect."
    return [Line(head, f"{format_sum(dice, event.amount)} {event.type or 'damage'}. {save}", "💥")]


@lines.register
def _(event: events.AreaFelt, view: FightView) -> list[Line]:
    damage = f"; damage {event.wound.rolled}{roll_text.format_damage_changes(event.wound)}" if event.wound else ""
    detail = f"{format_roll(event.roll)}{damage}. {gauge(event.health_view)}"
    return [Line(f"{_saves(event, view)}:", detail, pings=players_of(view, event.target))]


@chat.register
def _(event: events.AreaFelt, view: FightView) -> list[ChatEntry]:
    taken = f", takes {event.wound.taken}" if event.wound else ""
    return [ChatEntry(_saves(event, view) + taken), *health_chat(view, [event.health_view])]


def _saves(event: events.AreaFelt, view: FightView) -> str:
    return f"{name(view, event.target)} {'saves' if event.saved else 'fails'}"


@lines.register
def _(event: events.Reacted, view: FightView) -> list[Line]:
    verb = _REACTION_VERBS[event.how] if event.stopped else f"fails to {event.how}"
    head = f"{name(view, event.who)} {verb} {name(view, event.attacker)}."
    beats = f"{'beats' if event.stopped else 'does not beat'} the {number(event.against)} of attack {event.attack}"
    return [Line(head, f"{format_roll(event.roll)} {beats}.", "🛡️")]


@lines.register
def _(event: events.CounterEarned, view: FightView) -> list[Line]:
    if not view.has_offer(event.who, Panel.REACT, "riposte"):
        return []
    return [Line(f"{name(view, event.who)} has earned a counter:", "one free melee attack this round.", react=True)]


# Maneuvers, conditions and situations


@lines.register
def _(event: events.Maneuvered, view: FightView) -> list[Line]:
    actor, what, note = name(view, event.maker), charts.title(event.key).lower(), charts.note(event.key)
    if event.wall:
        head, detail = f"{names(view, event.wall)} form a {what}.", f"{now_ac(event.armour, view)} {note}"
    elif event.target is None:
        head, detail = f"{actor}: {what}.", f"{charts.explained(event.key)} {now_ac(event.armour, view)}"
    elif event.contest is None:
        head, detail = f"{actor}: {what}, at {name(view, event.target)}.", charts.explained(event.key)
    elif event.contest.winner == event.maker:
        head = f"{actor} shoves {name(view, event.target)}, who is driven back."
        detail = f"Strength. {format_contest(event.contest, view)}. {note}"
    else:
        head = f"{actor} fails to shove {name(view, event.target)}."
        detail = f"Strength. {format_contest(event.contest, view)}."
    return [Line(head, detail.strip(), "🤺", players_of(view, *event.wall[1:]))]


@lines.register
def _(event: events.RowLost, view: FightView) -> list[Line]:
    return [Line(f"{name(view, event.who)} loses the {event.key}", "by moving.", "👣")]


@lines.register
def _(event: events.WallLeft, view: FightView) -> list[Line]:
    return [Line(f"{name(view, event.who)} leaves the {WALL.key}.", "It breaks up." if event.broken else "", "🧱")]


@lines.register
def _(event: events.ConditionSet, view: FightView) -> list[Line]:
    active, hint = event.affliction, ""
    if active.condition not in PENALISED:
        effect = charts.CONDITIONS[active.condition]
    elif active.penalty:
        effect = f"{modifier(-active.penalty)} on attacks, checks and saves"
    else:
        effect, hint = "no penalty was set", "To give one, the GM repeats /d20 condition with, say, penalty:2."
    lasting = f"For {counted(active.turns, 'turn')} of theirs" if active.turns else "Until removed"
    head = f"{names(view, event.who)}: {active.condition}."
    return [Line(head, f"{lasting}: {effect}.", "🌀", players_of(view, *event.who), hint=hint)]


@lines.register
def _(event: events.ConditionEnded, view: FightView) -> list[Line]:
    return [Line(f"{names(view, event.who)}{':' if event.by_gm else ' is'} no longer {event.condition}.", icon="✨")]


@lines.register
def _(event: events.SituationSet, view: FightView) -> list[Line]:
    headline, detail = _situation(event)
    return [Line(f"{names(view, event.who)}: {headline}.", f"{detail} {now_ac(event.armour, view)}".strip(), "🧱")]


@lines.register
def _(event: events.SceneSet, view: FightView) -> list[Line]:
    headline, detail = _situation(event)
    return [Line(f"The scene: {headline}.", detail, "🌦️")]


def _situation(event: events.SituationSet | events.SceneSet) -> tuple[str, str]:
    return (f"no more {event.key}", "") if event.removed else (event.key, charts.explained(event.key))


@lines.register
def _(event: events.D20SheetWritten, view: FightView) -> list[Line]:
    detail = roll_text.sheet_fields(event.sheet, event.names) if event.sheet and event.names else "sheet changed"
    return [Line(f"{name(view, event.who)}:", detail, "📜")]


@aside.register
def _(event: events.SheetDoubted, view: FightView) -> list[Line]:
    result, who = [], name(view, event.who)
    if event.scores:
        stats = listed(f"{STATS[stat]} {value}" for stat, value in event.scores)
        added = modifier(event.scores[0][1])
        advice = f"Stats are modifiers, so that adds {added} to a roll. A score of 16 is about +3."
        result.append(Line(f"{who}: {stats}?", advice, "⚠️", hint="/d20 sheet changes it."))
    if event.ac is not None:
        advice = f"A lower AC is better here: 10 is no armour. If it counts upwards, write {number(20 - event.ac)}."
        result.append(Line(f"{who}: AC {event.ac}?", advice, "⚠️", hint="/d20 sheet changes it."))
    return result


# Free rolls


def _verdict(roll: D20Roll, needs: int | None, good: str, bad: str) -> str:
    if needs is None:
        return f"{format_roll(roll)}. {_JUDGED}"
    return f"{format_roll(roll)}, needed {number(needs)}: {good if roll.total >= needs else bad}."


@lines.register
def _(event: events.Checked, view: FightView) -> list[Line]:
    detail = f"{format_roll(event.roll)}." if event.roll.void else f"{format_roll(event.roll)}. {_JUDGED}"
    return [Line(f"{name(view, event.who)}, {STATS[event.stat]} check:", detail, "🎲")]


@lines.register
def _(event: events.Contested, view: FightView) -> list[Line]:
    contest = event.contest
    result = "a tie, so nothing changes" if contest.winner is None else f"{name(view, contest.winner)} wins"
    return [Line(f"{STATS[contest.stat]} check: {result}.", f"{format_contest(contest, view)}.", "🎲")]


@lines.register
def _(event: events.SaveRolled, view: FightView) -> list[Line]:
    detail = _verdict(event.roll, event.needs, "success", "failure")
    hint = "This was not the dying roll, which React offers on your turn." if event.dying else ""
    return [Line(f"{name(view, event.who)}, {event.kind} save:", detail, "🎲", hint=hint)]


@lines.register
def _(event: events.Talked, view: FightView) -> list[Line]:
    working = f"2d6 ({event.faces[0]}, {event.faces[1]}){format_terms(event.terms)} = " if event.faces else ""
    total = number(event.total) + both_dice(event.pair)
    return [Line(f"{name(view, event.who)}, communication:", f"{working}{total}. {_JUDGED}", "💬")]


@lines.register
def _(event: events.MoraleTested, view: FightView) -> list[Line]:
    detail = _verdict(event.roll, event.needs, "holds", "breaks. The GM says what follows")
    return [Line(f"{name(view, event.who)}, morale:", detail, "🚩")]


# Dying and healing


@lines.register
def _(event: events.DyingRolled, view: FightView) -> list[Line]:
    detail = f"{format_roll(event.roll)}, needed {NEEDS}: {'a success' if event.success else 'a failure'}."
    return [Line(f"{name(view, event.now.who)}, dying roll:", f"{detail} Now {roll_text.dying_count(event.now)}.", "🕯️")]


@lines.register
def _(event: events.D20Healed, view: FightView) -> list[Line]:
    rolled = f"{event.dice}{format_terms(event.terms)} = {event.rolled}, " if event.dice else ""
    detail = "" if event.gained is None else f"{rolled}+{event.gained} health."
    if event.forfeits:
        detail = f"{detail} The hits before it can no longer be dodged or parried.".lstrip()
    return [Line(f"{name(view, event.healer)} heals {name_or_self(view, event.patient, event.healer)}.", detail, "💚")]


@lines.register
def _(event: events.Stabilized, view: FightView) -> list[Line]:
    verb = "stabilizes" if event.works else "fails to stabilize"
    head = f"{name(view, event.medic)} {verb} {name(view, event.patient)}."
    return [Line(head, f"{format_roll(event.roll)}, needed {STABILIZE_NEEDS}.", "🩹")]


@lines.register
def _(event: events.Rested, view: FightView) -> list[Line]:
    length, share = ("long", "all") if event.long else ("short", "half their")
    gains = (f"{name(view, r.health_view.who)}: +{r.gained}, {gauge(r.health_view)}" for r in event.recoveries)
    return [
        Line(f"A {length} rest:", f"{share} health back for everyone alive.", "⛺"),
        *(Line(detail=g) for g in gains),
    ]


# Attacks on everyone


def _sweep_headline(event: Swept, view: FightView) -> str:
    return f"{name(view, event.attacker)} attacks everyone"


def _sweep_target(attack: Attacked, view: FightView) -> str:
    roll = _natural(attack) or number(attack.roll.total)
    dealt = f" for {attack.damage}" if attack.hit and attack.damage is not None else ""
    changes = roll_text.damage_changes(attack.damage_roll.wound) if attack.damage_roll else []
    detail = f"rolled {roll}; {', '.join(changes)}" if changes else roll
    return f"{name(view, attack.target)}{dealt} ({detail})"


def _sweep_details(attacks: tuple[Attacked, ...]) -> str:
    """Describe the attacks' numbers, and their modifiers if all have the same."""
    first, distinct = attacks[0], {attack.roll.terms for attack in attacks}
    numbers = f"attacks {first.number} to {attacks[-1].number}" if attacks[1:] else f"attack {first.number}"
    terms = f", each d20{roll_text.format_terms(first.roll.terms)}" if len(distinct) == 1 and first.roll.terms else ""
    return f"· {numbers}{terms}{given(first.given)}"


@lines.register
def _(event: Swept, view: FightView) -> list[Line]:
    if not event.attacks:
        return []
    result = [Line(_sweep_headline(event, view), _sweep_details(event.attacks), "🌪️")]
    hits = [attack for attack in event.attacks if attack.hit]
    for at in range(0, len(hits), _HITS_PER_LINE):
        some = hits[at : at + _HITS_PER_LINE]
        victims, pings = ", ".join(_sweep_target(a, view) for a in some), players_of(view, *(a.target for a in some))
        result.append(Line("Hits:", victims, "🩸", pings))
    if missed := ", ".join(_sweep_target(attack, view) for attack in event.attacks if not attack.hit):
        result.append(Line("Misses:", missed, "💨"))
    if 0 < len(event.health_views) <= _MAX_GAUGES:
        result.append(Line(detail=health_list(view, event.health_views)))
    if event.answerable:
        result.append(Line(icon="🛡️", hint="Press React to dodge or parry a hit.", react=True))
    return result


@chat.register
def _(event: Swept, view: FightView) -> list[ChatEntry]:
    entries = chat_of((each for each in event.attacks if each.hit or each.fumble), view)
    for miss in (each for each in event.attacks if not (each.hit or each.fumble)):
        heading, item = f"{name(view, miss.attacker)} misses", f"{name(view, miss.target)} ({number(miss.roll.total)})"
        entries.append(ChatEntry(f"{heading} {item}", heading=heading, item=item))
    return [*entries, *health_chat(view, event.health_views)]
