"""Wording for a roll on a table: what it would do, and what it has done."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.rules.core.rulebook import ATTACK, HEAL, Verb
from bot.rules.core.state import State
from bot.rules.outcomes.events import Outcome, OutcomeKind
from bot.rules.preroll import card_facts
from bot.rules.preroll.events import ActionUsed, OutcomePreview, Price, Redirected, TablePreview, TargetResult, Verdict
from bot.rules.preroll.table_lookup import lowest_heal
from bot.rules.view import FightView
from bot.text import effects, outcome_text
from bot.text.combatants import gauge, health_chat, labelled, name, name_or_self, names, you
from bot.text.lines import Line
from bot.text.outcome_text import damage_sum, roll_sum, with_bonus
from bot.text.phrases import capital, counted, dotted, listed, number
from bot.text.preroll.roll_text import points_left, quoted_note
from bot.text.registry import (
    ChatEntry,
    Label,
    Topic,
    chat,
    chat_from_lines,
    chat_of,
    choice,
    lines,
    lines_of,
    summarize_by_head,
)

_FEW = 6
_VERBS = {
    Verb.REFILL: "regain",
    Verb.DRAIN: "lose",
    Verb.AGAIN: "act again",
    Verb.TAUNT: "draw the target's attacks",
    Verb.COVER: "take the attacks on an ally",
}
_PASS_FAIL_VERBS = {Verdict.MISS: "misses", Verdict.HIT: "hits", Verdict.CRITICAL: "critically hits"}
_PASS_FAIL_PARTICIPLES = {Verdict.MISS: "missed", Verdict.HIT: "hit", Verdict.CRITICAL: "critically hit"}

summarize_by_head(ActionUsed)


def _describe_outcome(outcome: OutcomePreview) -> str:
    if outcome.verb is Verb.TAKE and outcome.amount is None:
        return "take the opponent's damage"
    if outcome.verb is Verb.DEFEAT:
        return "defeat the target"
    words = (_VERBS.get(outcome.verb, outcome.verb), outcome.effect, outcome.amount, outcome.unit)
    return " ".join(str(word) for word in words if word is not None)


def _why_unavailable(preview: TablePreview) -> str:
    return f"barred by {preview.barred_by}" if preview.barred_by else why_spent(preview)


def why_spent(table: TablePreview | card_facts.Readiness) -> str:
    """Say which of a table's limits keeps it from being used, if any."""
    if table.left == 0:
        return "no uses left"
    if table.back_in:
        return f"back in round {table.back_in}"
    return next((f"needs {price.amount} {price.resource}" for price in table.prices if price.left < price.amount), "")


def _costs(prices: Sequence[Price]) -> str:
    return f"costs {listed(f'{price.amount} {price.resource}' for price in prices)}" if prices else ""


def result(preview: TablePreview, *, fumble: bool = False) -> str:
    """Describe a row, as in "deal 2, inflict Bleeding"."""
    if why := _why_unavailable(preview):
        return why
    if preview.risky:
        return "miss, whoever you pick, and against some you would pay for trying"
    if preview.verdict is Verdict.OPEN:
        return "depends on the target's roll"
    nothing = "" if preview.note else "nothing"
    if preview.action.lower() == ATTACK:
        nothing = "no damage" if preview.note else "miss"
    parts = ", ".join(filter(None, ("fumble" if fumble else "", *map(_describe_outcome, preview.outcomes)))) or nothing
    return f"{parts}{quoted_note(preview.note)}".strip()


def roll_of(preview: TablePreview) -> str:
    against = "" if preview.against is None else f" against {number(preview.against)}"
    return f"{with_bonus(preview.own.face, preview.own.bonus, pair=preview.own.pair)}{against}" if preview.own else ""


def reading(preview: TablePreview, *, fumble: bool = False) -> str:
    """Describe a roll and its row, as in "14 + 2 = 16: deal 2"."""
    roll = "" if _why_unavailable(preview) and preview.action.lower() != ATTACK else roll_of(preview)
    return ": ".join(filter(None, (roll, result(preview, fumble=fumble))))


def _terms(preview: TablePreview) -> list[str]:
    if _why_unavailable(preview):
        return []
    reach = "everyone" if preview.targets is None else f"up to {preview.targets} targets" if preview.targets > 1 else ""
    reach += ", shared" if preview.split else ""
    return [
        reach,
        _costs(preview.prices),
        "free" if preview.free else "",
        "" if preview.left is None else f"{preview.left} left",
    ]


@lines.register
def _(preview: TablePreview, view: FightView) -> list[Line]:
    head = preview.action if roll_of(preview) and not _why_unavailable(preview) else f"{preview.action}:"
    return [Line(head, dotted(reading(preview), *_terms(preview)), "✨")]


@chat.register
def _(preview: TablePreview, view: FightView) -> list[ChatEntry]:
    return [ChatEntry(f"{preview.action} {dotted(reading(preview), *_terms(preview))}", topic=Topic.TURN)]


@choice.register
def _(preview: TablePreview, view: FightView) -> Label:
    return Label(f"{preview.action}…", dotted(capital(reading(preview)), *_terms(preview)))


@lines.register
def _(fact: card_facts.MoreActions, view: FightView) -> list[Line]:
    return [Line(detail=f"And {counted(fact.count, 'more action')}, in Act's menu.")]


@lines.register
def _(event: Redirected, view: FightView) -> list[Line]:
    return [Line(f"{name(view, event.taken_by)} takes the attack in {name(view, event.target)}'s place.", icon="🛡️")]


def _whom(event: ActionUsed, view: FightView) -> str:
    if len(event.targets) == 1:
        return name_or_self(view, event.targets[0], event.by)
    return names(view, event.targets, _FEW)


def head(event: ActionUsed, view: FightView) -> str:
    who = name(view, event.by)
    if event.fumble:
        return f"{who} fumbles{'' if event.code == ATTACK else f' {event.action}'}!"
    if event.code == ATTACK:
        landed = {result.verdict in (Verdict.HIT, Verdict.CRITICAL) for result in event.met}
        intercepted = any(result.target not in event.targets for result in event.met)
        verb = "attacks" if len(landed) > 1 or intercepted else "hits" if True in landed else "misses"
        return f"{who} {verb} {_whom(event, view)}."
    return f"{who} uses {event.action}{f' on {_whom(event, view)}' if event.targets else ''}."


def _against(result: TargetResult) -> str:
    if result.against is None:
        return ""
    return f" against {roll_sum(result.parts) if result.parts else number(result.against)}"


def _to_targets(event: ActionUsed, view: FightView, *, brief: bool = False) -> list[str]:
    """Describe the outcomes, grouping targets that have the same ones."""
    alike = defaultdict[tuple[str, str], list[TargetResult]](list)
    for result in event.met:
        alike[_against(result), outcome_text.clauses(result.outcomes, view, brief=brief)].append(result)
    parts = []
    for (against, does), group in alike.items():
        who, one = names(view, (result.target for result in group), 20), len(group) == 1
        if does and not one:
            does = f"each {outcome_text.clauses(group[0].outcomes, view, plain=True, brief=brief)}"
        rolled = f" ({against.strip()})" if against and len(event.met) > 1 and not brief else ""
        if does or len(alike) > 1:
            parts.append(f"{who} {does or ('is untouched' if one else 'are untouched')}{rolled}")
    return parts


def _all_outcomes(event: ActionUsed, view: FightView, *, brief: bool = False) -> str:
    parts = [*_to_targets(event, view, brief=brief), outcome_text.describe_outcomes(event.outcomes, view, brief=brief)]
    notes = "".join(map(quoted_note, dict.fromkeys(result.note for result in event.met)))
    happened = "; ".join(filter(None, parts)) or ("" if notes or event.code == ATTACK else "nothing happens")
    return f"{happened}{'.' if happened else ''}{notes}".strip()


def _rolled(event: ActionUsed) -> str:
    against = _against(event.met[0]) if len(event.met) == 1 else ""
    return f"{roll_sum(event.own)}{against}" if event.own else ""


@lines.register
def _(event: ActionUsed, view: FightView) -> list[Line]:
    if attacks := event.attacks:
        return [Line(head(event, view), _what_it_cost(event).strip(), "⚔️"), *lines_of(attacks, view)]
    if event.pass_fail:
        return [_pass_fail_line(event, view)]
    rolled, happened = _rolled(event), _all_outcomes(event, view)
    detail = f"Rolled {rolled}{': ' if happened else '.'}{happened}" if rolled else capital(happened)
    detail += _what_it_cost(event)
    hurts = any(each.kind is OutcomeKind.HARM for result in event.met for each in result.outcomes)
    icon = "🤕" if event.fumble else "⚔️" if hurts else "💨" if event.code == ATTACK else "✨"
    felled = event.fumble and any(each.falls for each in event.outcomes)
    return [Line(head(event, view), detail, icon, write=felled)]


def _what_it_cost(event: ActionUsed) -> str:
    detail = ""
    if event.left is not None:
        detail += f" {capital(counted(event.left, 'use')) if event.left else 'No use'} left."
    if event.prices:
        left = listed(f"{each.left} {each.resource}" for each in event.prices)
        detail += f" {capital(_costs(event.prices))} ({left} left)."
    if event.free:
        detail += " It costs no action."
    return detail


def _without_shields(result: TargetResult) -> TargetResult:
    """Drop broken shields where the damage is secret, since they would give it away."""
    secret = any(each.kind is OutcomeKind.HARM and each.amount is None for each in result.outcomes)
    kept = tuple(each for each in result.outcomes if each.kind is not OutcomeKind.LOSE)
    return replace(result, outcomes=kept) if secret else result


def _target_verbs(outcomes: Sequence[Outcome], *, hostile: bool) -> Iterator[str]:
    """Describe what an action does to one target, in the rulebook's verbs, where "take" and "gain" are the roller's."""
    for did, verb, unknown in ((OutcomeKind.HARM, "deals", "damage"), (OutcomeKind.HEAL, "heals", "them")):
        if amounts := [each.amount for each in outcomes if each.kind is did]:
            yield f"{verb} {unknown if None in amounts else sum(filter(None, amounts))}"
    verbs = {OutcomeKind.GAIN: "inflicts" if hostile else "grants", OutcomeKind.NO_ROOM: "has no room for"}
    for each in outcomes:
        if each.kind is OutcomeKind.GAIN and each.effect and each.effect.does and each.effect.does.redirect:
            yield effects.verb_for(each.effect.does.redirect)
        elif each.effect:
            yield f"{verbs.get(each.kind, 'removes')} {each.effect.name}"


def _preview(outcome: ActionUsed, view: FightView, *, named: bool) -> str:
    """Describe a choice as "deals 2 and inflicts Bleeding", or if `named` as "deals 2 (Rat); deals 1 (Ogre)"."""
    alike = defaultdict[str, list[int]](list)
    for result in outcome.met:
        hostile = view[result.target].side is not view[outcome.by].side
        alike[listed(dict.fromkeys(_target_verbs(result.outcomes, hostile=hostile)), 20)].append(result.target)
    return "; ".join(
        f"{does} ({names(view, dict.fromkeys(who), _FEW)})" if named else does for does, who in alike.items() if does
    )


@choice.register
def _(outcome: ActionUsed, view: FightView) -> Label:
    if outcome.pass_fail:
        return _pass_fail_label(outcome, view)
    outcome = replace(outcome, met=tuple(map(_without_shields, outcome.met)))
    rolled, about = _rolled(outcome), outcome.targets[0] if outcome.targets and not outcome.everyone else None
    theirs = _preview(outcome, view, named=len(outcome.met) > 1 or any(each.target != about for each in outcome.met))
    own = outcome_text.describe_outcomes(
        outcome.outcomes, view, brief=True, you=None if view.is_played_in_game(outcome.by) else outcome.by
    )
    parts = "; ".join(filter(None, (theirs, own)))
    parts = f"{parts}{quoted_note(outcome.met[0].note)}".strip() or ("miss" if outcome.code == ATTACK else "nothing")
    detail = f"{rolled}: {parts}" if rolled else capital(parts)
    detail = dotted(detail, _costs(outcome.prices), _block_lost(outcome, view))
    if about is not None:
        return Label(f"{'Heal ' if outcome.code == HEAL else ''}{labelled(view, about)}", detail, about, outcome.by)
    left = "" if outcome.left is None else f"{outcome.left + 1} left"
    terms = dotted(outcome.action, "everyone" if outcome.everyone else "", "free" if outcome.free else "", left)
    return Label(terms, detail, chooser=outcome.by)


@chat.register
def _(event: ActionUsed, view: FightView) -> list[ChatEntry]:
    """Leave out an attack's or a heal's roll, which came with the round. Like attacks on one target are one list."""
    if attacks := event.attacks:
        return [*([] if event.code == ATTACK else [ChatEntry(head(event, view))]), *chat_of(attacks, view)]
    if not event.pass_fail:
        plain_attack = event.code == ATTACK and event.left is None and not event.prices
        text = f"{head(event, view)} {_all_outcomes(event, view)}".strip().removesuffix(".")
        return [ChatEntry(text)] if plain_attack else chat_from_lines(event, view)
    (main, others), [result] = _split(event), event.met
    amount = _pass_fail_amount(main)
    cost = "" if event.own else f" with a point ({event.points_left or 0} left)"
    rest = f"; {outcome_text.describe_outcomes(others, view)}" if others else ""
    text = f"{_pass_fail_head(event, view)}{amount}{cost}{rest}"
    if event.code != ATTACK or rest:
        return [ChatEntry(text), *health_chat(view, [result.health_view] if result.health_view else [])]
    heading = f"{name(view, result.target)} is {_PASS_FAIL_PARTICIPLES[result.verdict]}{amount} by"
    return [ChatEntry(text, heading=heading, item=name(view, event.by))]


def in_brief(event: ActionUsed, view: FightView) -> str:
    if event.pass_fail:
        main, others = _split(event)
        rest = outcome_text.sentence([each for each in others if each.kind is not OutcomeKind.LOSE], view, brief=True)
        return f"{_pass_fail_head(event, view)}{_pass_fail_amount(main)}.{rest}"
    return f"{head(event, view)} {_all_outcomes(event, view, brief=True)}".strip()


# Pass-fail tables, such as Terath's, are worded by what was rolled and what was needed.


def _split(event: ActionUsed) -> tuple[Outcome | None, tuple[Outcome, ...]]:
    """Return the damage or healing, if it worked, and the other outcomes."""
    outcomes = (*event.met[0].outcomes, *event.outcomes)
    return (None, outcomes) if event.met[0].verdict is Verdict.MISS else (outcomes[0], outcomes[1:])


def _pass_fail_head(event: ActionUsed, view: FightView) -> str:
    [result] = event.met
    if event.code == ATTACK:
        return f"{name(view, event.by)} {_PASS_FAIL_VERBS[result.verdict]} {name(view, result.target)}"
    verb = "fails to heal" if result.verdict is Verdict.MISS else "heals"
    return f"{name(view, event.by)} {verb} {name_or_self(view, result.target, event.by)}"


def _pass_fail_line(event: ActionUsed, view: FightView) -> Line:
    (main, others), health = _split(event), event.met[0].health_view
    title, rest = f"{_pass_fail_head(event, view)}.", outcome_text.sentence(others, view)
    if event.code == ATTACK:
        damage = f": damage {damage_sum(main.damage, view)}" if main and main.damage else ""
        return Line(title, f"{_pass_fail_roll(event, view.settings.hit)}{damage}.{rest}", "⚔️" if main else "💨")
    cost = _pass_fail_roll(event, lowest_heal(view.settings))
    if main is None or health is None or health.health is None:
        return Line(title, f"{cost}.{rest}", "💚" if main else "💔")
    total = f"{health.health - (main.amount or 0)} + {main.amount} = {health.health}"
    return Line(title, f"{cost}: {total}.{rest} {name(view, health.who)}: {gauge(health)}", "💚")


def _pass_fail_roll(event: ActionUsed, needed: int) -> str:
    if (own := event.own) is None:
        return f"With a point ({points_left(event.points_left or 0)})"
    if own.face == 1 and own.total >= needed and event.met[0].verdict is Verdict.MISS:
        return "Rolled a natural 1, which always fails"
    return f"Rolled {with_bonus(own.face, own.bonus, own.given and event.code == ATTACK, own.pair)}, needed {needed}"


def _pass_fail_amount(main: Outcome | None) -> str:
    secret = main is None or main.amount is None or (main.kind is OutcomeKind.HARM and main.damage is None)
    return "" if main is None or secret else f" for {main.amount}"


def _pass_fail_label(event: ActionUsed, view: FightView) -> Label:
    (main, others), [result] = _split(event), event.met
    target = labelled(view, event.targets[0])
    if event.code == ATTACK and event.own:
        damage = f" for {damage_sum(main.damage, view)}" if main and main.damage else ""
        brings = "".join([f", {each.effect.name}" for each in others if each.effect and each.kind is OutcomeKind.GAIN])
        roll = f"{you(view, event.by, 'Your')} {with_bonus(event.own.face, event.own.bonus, pair=event.own.pair)}"
        does = "is blocked" if result.verdict is Verdict.MISS else f"hits{damage}{brings}"
        instead = "" if result.target == event.targets[0] else f", as {name(view, result.target)} steps in"
        return Label(target, f"{roll} {does}{instead}", event.targets[0])
    after = result.health_view or view[result.target].health_view
    if after and after.health is None:
        return Label(f"Heal {target}", "Restores some health", result.target)
    health = (after and after.health) or 0
    change = f"Health {health - ((main and main.amount) or 0)} → {health}"
    if result.health_view and not result.was_up:
        change += ", up at once" if result.health_view.state is State.UP else ", wakes on their turn"
    return Label(f"Heal {target}", dotted(change, _block_lost(event, view)), result.target)


def _block_lost(event: ActionUsed, view: FightView) -> str:
    """Warn that raising someone makes the hits on them final, if they could still block one."""
    raised = (view[r.target] for r in event.met if not r.was_up and r.health_view and r.health_view.health)
    return "they can no longer block" if any(view.blocks(raised)) else ""
