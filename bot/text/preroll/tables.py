"""Wording for a roll on a table: what it would do, and what it has done."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.rules.core.rulebook import ATTACK, HEAL, Verb
from bot.rules.outcomes.events import Outcome, OutcomeKind
from bot.rules.preroll import card_facts
from bot.rules.preroll.events import ActionUsed, OutcomePreview, TablePreview, TargetResult, Verdict
from bot.rules.view import FightView
from bot.text import outcome_text
from bot.text.combatants import labelled, name, name_or_self, names
from bot.text.lines import Line
from bot.text.outcome_text import with_bonus, worked_out
from bot.text.phrases import capital, counted, dotted, listed, number
from bot.text.preroll import pass_fail
from bot.text.preroll.roll_text import noted
from bot.text.registry import ChatEntry, Label, Topic, chat, choice, lines, summed_up_by_head

_FEW = 6

summed_up_by_head(ActionUsed)


def _promised(promise: OutcomePreview) -> str:
    if promise.verb is Verb.TAKE and promise.amount is None:
        return "take the enemy's damage"
    if promise.verb is Verb.DEFEAT:
        return "defeat the target"
    return " ".join(str(part) for part in (promise.verb.value, promise.effect, promise.amount) if part is not None)


def _out_of_reach(told: TablePreview) -> str:
    if told.barred_by:
        return f"barred by {told.barred_by}"
    if told.left == 0:
        return "no uses left"
    return f"back in round {told.back_in}" if told.back_in else ""


def result(told: TablePreview, *, fumble: bool = False) -> str:
    """ "deal 2, inflict Bleeding"."""
    if why := _out_of_reach(told):
        return why
    if told.risky:
        return "miss, whoever you pick, and against some you would pay for trying"
    if told.verdict is Verdict.OPEN:
        return "depends on the target's roll"
    nothing = "" if told.note else "nothing"
    if told.action.lower() == ATTACK:
        nothing = "no damage" if told.note else "miss"
    said = ", ".join(filter(None, ("fumble" if fumble else "", *map(_promised, told.outcomes)))) or nothing
    return f"{said}{noted(told.note)}".strip()


def roll_of(told: TablePreview) -> str:
    against = "" if told.against is None else f" against {number(told.against)}"
    return f"{with_bonus(told.own.face, told.own.bonus)}{against}" if told.own else ""


def reading(told: TablePreview, *, fumble: bool = False) -> str:
    """ "14 + 2 = 16: deal 2"."""
    roll = "" if _out_of_reach(told) and told.action.lower() != ATTACK else roll_of(told)
    return ": ".join(filter(None, (roll, result(told, fumble=fumble))))


def _terms(told: TablePreview) -> list[str]:
    if _out_of_reach(told):
        return []
    reach = "everyone" if told.targets is None else f"up to {told.targets} targets" if told.targets > 1 else ""
    return [reach, "free" if told.free else "", "" if told.left is None else f"{told.left} left"]


@lines.register
def _(told: TablePreview, view: FightView) -> list[Line]:
    return [Line(told.action, dotted(reading(told), *_terms(told)), "✨")]


@chat.register
def _(told: TablePreview, view: FightView) -> list[ChatEntry]:
    return [ChatEntry(f"{told.action} {dotted(reading(told), *_terms(told))}", topic=Topic.TURN)]


@choice.register
def _(told: TablePreview, view: FightView) -> Label:
    return Label(f"{told.action}…", dotted(capital(reading(told)), *_terms(told)))


@lines.register
def _(fact: card_facts.MoreActions, view: FightView) -> list[Line]:
    return [Line(detail=f"And {counted(fact.count, 'more action')}, in Act's menu.")]


def _whom(event: ActionUsed, view: FightView) -> str:
    if len(event.targets) == 1:
        return name_or_self(view, event.targets[0], event.by)
    return names(view, event.targets, _FEW)


def _verb(event: ActionUsed) -> str:
    landed = {met.verdict in (Verdict.HIT, Verdict.CRITICAL) for met in event.met}
    return "attacks" if len(landed) > 1 else "hits" if True in landed else "misses"


def head(event: ActionUsed, view: FightView) -> str:
    who = name(view, event.by)
    if event.fumble:
        return f"{who} fumbles{'' if event.code == ATTACK else f' {event.action}'}!"
    if event.code == ATTACK:
        return f"{who} {_verb(event)} {_whom(event, view)}."
    return f"{who} uses {event.action}{f' on {_whom(event, view)}' if event.targets else ''}."


def _against(met: TargetResult) -> str:
    if met.against is None:
        return ""
    return f" against {worked_out(met.parts) if met.parts else number(met.against)}"


def _to_targets(event: ActionUsed, view: FightView, *, brief: bool = False) -> list[str]:
    """Those who fare alike are told of together."""
    alike = defaultdict[tuple[str, str], list[TargetResult]](list)
    for met in event.met:
        alike[_against(met), outcome_text.clauses(met.outcomes, view, brief=brief)].append(met)
    said = []
    for (against, does), group in alike.items():
        who, one = names(view, (met.target for met in group), 20), len(group) == 1
        if does and not one:
            does = f"each {outcome_text.clauses(group[0].outcomes, view, plain=True, brief=brief)}"
        rolled = f" ({against.strip()})" if against and len(event.met) > 1 and not brief else ""
        if does or len(alike) > 1:
            said.append(f"{who} {does or ('is untouched' if one else 'are untouched')}{rolled}")
    return said


def _happened(event: ActionUsed, view: FightView, *, brief: bool = False) -> str:
    said = [*_to_targets(event, view, brief=brief), outcome_text.told(event.outcomes, view, brief=brief)]
    notes = "".join(map(noted, dict.fromkeys(met.note for met in event.met)))
    happened = "; ".join(filter(None, said)) or ("" if notes or event.code == ATTACK else "nothing happens")
    return f"{happened}{'.' if happened else ''}{notes}".strip()


def _rolled(event: ActionUsed) -> str:
    against = _against(event.met[0]) if len(event.met) == 1 else ""
    return f"{worked_out(event.own)}{against}" if event.own else ""


@lines.register
def _(event: ActionUsed, view: FightView) -> list[Line]:
    if event.pass_fail:
        return [pass_fail.line(event, view)]
    rolled, happened = _rolled(event), _happened(event, view)
    detail = f"Rolled {rolled}{': ' if happened else '.'}{happened}" if rolled else capital(happened)
    if event.left is not None:
        detail += f" {capital(counted(event.left, 'use')) if event.left else 'No use'} left."
    if event.free:
        detail += " It costs no action."
    hurts = any(each.kind is OutcomeKind.HARM for met in event.met for each in met.outcomes)
    icon = "🤕" if event.fumble else "⚔️" if hurts else "💨" if event.code == ATTACK else "✨"
    felled = event.fumble and any(each.falls for each in event.outcomes)
    return [Line(head(event, view), detail, icon, write=felled)]


def _without_shields(met: TargetResult) -> TargetResult:
    """Where the damage is secret, which shields it would break is too."""
    secret = any(each.kind is OutcomeKind.HARM and each.amount is None for each in met.outcomes)
    return (
        replace(met, outcomes=tuple(each for each in met.outcomes if each.kind is not OutcomeKind.LOSE))
        if secret
        else met
    )


def _does(outcomes: Sequence[Outcome], *, hostile: bool) -> Iterator[str]:
    """What an action does to one target, in the rulebook's own verbs: there "take" and "gain" are the roller's."""
    for did, verb, unknown in ((OutcomeKind.HARM, "deals", "damage"), (OutcomeKind.HEAL, "heals", "them")):
        if amounts := [each.amount for each in outcomes if each.kind is did]:
            yield f"{verb} {unknown if None in amounts else sum(filter(None, amounts))}"
    verbs = {OutcomeKind.GAIN: "inflicts" if hostile else "grants", OutcomeKind.LOSE: "removes"}
    yield from (f"{verbs.get(each.kind, 'has no room for')} {each.effect.name}" for each in outcomes if each.effect)


def _previewed(outcome: ActionUsed, view: FightView, *, named: bool) -> str:
    """ "deals 2 and inflicts Bleeding", or with its targets `named`, "deals 2 (Rat 1 and Rat 2); deals 1 (Ogre)"."""
    alike = defaultdict[str, list[int]](list)
    for met in outcome.met:
        hostile = view[met.target].side is not view[outcome.by].side
        alike[listed(dict.fromkeys(_does(met.outcomes, hostile=hostile)), 20)].append(met.target)
    return "; ".join(f"{does} ({names(view, who, _FEW)})" if named else does for does, who in alike.items() if does)


@choice.register
def _(outcome: ActionUsed, view: FightView) -> Label:
    if outcome.pass_fail:
        return pass_fail.label(outcome, view)
    outcome = replace(outcome, met=tuple(map(_without_shields, outcome.met)))
    rolled, about = _rolled(outcome), outcome.targets[0] if outcome.targets and not outcome.everyone else None
    theirs = _previewed(outcome, view, named=about is None or len(outcome.met) > 1)
    said = "; ".join(filter(None, (theirs, outcome_text.told(outcome.outcomes, view, brief=True, you=outcome.by))))
    said = f"{said}{noted(outcome.met[0].note)}".strip() or ("miss" if outcome.code == ATTACK else "nothing")
    detail = f"{rolled}: {said}" if rolled else capital(said)
    if about is not None:
        return Label(f"{'Heal ' if outcome.code == HEAL else ''}{labelled(view, about)}", detail, about, outcome.by)
    left = "" if outcome.left is None else f"{outcome.left + 1} left"
    terms = dotted(outcome.action, "everyone" if outcome.everyone else "", "free" if outcome.free else "", left)
    return Label(terms, detail, chooser=outcome.by)


@chat.register
def _(event: ActionUsed, view: FightView) -> list[ChatEntry]:
    if event.pass_fail and event.code == ATTACK:
        return [ChatEntry(pass_fail.attack_for_chat(event, view))]
    return chat.dispatch(object)(event, view)


def in_brief(event: ActionUsed, view: FightView) -> str:
    if event.pass_fail:
        return pass_fail.in_brief(event, view)
    return f"{head(event, view)} {_happened(event, view, brief=True)}".strip()
