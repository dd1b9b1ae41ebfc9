"""A roll on one of a rulebook's own tables: what it would do, and what it has done."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.rules.core.rulebook import ATTACK, HEAL, Verb
from bot.rules.outcomes.facts import Did, Upshot
from bot.rules.preroll import notices
from bot.rules.preroll.events import Foretold, Met, Promise, Used, Verdict
from bot.rules.sight import Sight
from bot.text import outcomes
from bot.text.combatants import labelled, name, name_or_self, names
from bot.text.facts import ChatEntry, Label, Topic, chat, choice, lines, summed_up_by_head
from bot.text.lines import Line
from bot.text.outcomes import with_bonus, worked_out
from bot.text.phrases import capital, counted, dotted, listed, number
from bot.text.preroll.sums import noted

_FEW = 6

summed_up_by_head(Used)


def _promised(promise: Promise) -> str:
    if promise.verb is Verb.TAKE and promise.amount is None:
        return "take the enemy's damage"
    if promise.verb is Verb.DEFEAT:
        return "defeat the target"
    return " ".join(str(part) for part in (promise.verb.value, promise.effect, promise.amount) if part is not None)


def _out_of_reach(told: Foretold) -> str:
    if told.barred_by:
        return f"barred by {told.barred_by}"
    if told.left == 0:
        return "no uses left"
    return f"back in round {told.back_in}" if told.back_in else ""


def result(told: Foretold, *, fumble: bool = False) -> str:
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
    said = ", ".join(filter(None, ("fumble" if fumble else "", *map(_promised, told.promises)))) or nothing
    return f"{said}{noted(told.note)}".strip()


def roll_of(told: Foretold) -> str:
    against = "" if told.against is None else f" against {number(told.against)}"
    return f"{with_bonus(told.own.face, told.own.bonus)}{against}" if told.own else ""


def reading(told: Foretold, *, fumble: bool = False) -> str:
    """ "14 + 2 = 16: deal 2"."""
    roll = "" if _out_of_reach(told) and told.action.lower() != ATTACK else roll_of(told)
    return ": ".join(filter(None, (roll, result(told, fumble=fumble))))


def _terms(told: Foretold) -> list[str]:
    if _out_of_reach(told):
        return []
    reach = "everyone" if told.targets is None else f"up to {told.targets} targets" if told.targets > 1 else ""
    return [reach, "free" if told.free else "", "" if told.left is None else f"{told.left} left"]


@lines.register
def _(told: Foretold, sight: Sight) -> list[Line]:
    return [Line(told.action, dotted(reading(told), *_terms(told)), "✨")]


@chat.register
def _(told: Foretold, sight: Sight) -> list[ChatEntry]:
    return [ChatEntry(f"{told.action} {dotted(reading(told), *_terms(told))}", topic=Topic.TURN)]


@choice.register
def _(told: Foretold, sight: Sight) -> Label:
    return Label(f"{told.action}…", dotted(capital(reading(told)), *_terms(told)))


@lines.register
def _(fact: notices.MoreActions, sight: Sight) -> list[Line]:
    return [Line(detail=f"And {counted(fact.count, 'more action')}, in Act's menu.")]


def _whom(event: Used, sight: Sight) -> str:
    if len(event.targets) == 1:
        return name_or_self(sight, event.targets[0], event.by)
    return names(sight, event.targets, _FEW)


def _verb(event: Used) -> str:
    landed = {met.verdict in (Verdict.HIT, Verdict.CRITICAL) for met in event.met}
    return "attacks" if len(landed) > 1 else "hits" if True in landed else "misses"


def head(event: Used, sight: Sight) -> str:
    who = name(sight, event.by)
    if event.fumble:
        return f"{who} fumbles{'' if event.code == ATTACK else f' {event.action}'}!"
    if event.code == ATTACK:
        return f"{who} {_verb(event)} {_whom(event, sight)}."
    return f"{who} uses {event.action}{f' on {_whom(event, sight)}' if event.targets else ''}."


def _against(met: Met) -> str:
    if met.against is None:
        return ""
    return f" against {worked_out(met.parts) if met.parts else number(met.against)}"


def _to_targets(event: Used, sight: Sight, *, brief: bool = False) -> list[str]:
    """Those who fare alike are told of together."""
    alike = defaultdict[tuple[str, str], list[Met]](list)
    for met in event.met:
        alike[_against(met), outcomes.clauses(met.upshots, sight, brief=brief)].append(met)
    said = []
    for (against, does), group in alike.items():
        who, one = names(sight, (met.target for met in group), 20), len(group) == 1
        if does and not one:
            does = f"each {outcomes.clauses(group[0].upshots, sight, plain=True, brief=brief)}"
        rolled = f" ({against.strip()})" if against and len(event.met) > 1 and not brief else ""
        if does or len(alike) > 1:
            said.append(f"{who} {does or ('is untouched' if one else 'are untouched')}{rolled}")
    return said


def _happened(event: Used, sight: Sight, *, brief: bool = False) -> str:
    said = [*_to_targets(event, sight, brief=brief), outcomes.told(event.upshots, sight, brief=brief)]
    notes = "".join(map(noted, dict.fromkeys(met.note for met in event.met)))
    happened = "; ".join(filter(None, said)) or ("" if notes or event.code == ATTACK else "nothing happens")
    return f"{happened}{'.' if happened else ''}{notes}".strip()


def _rolled(event: Used) -> str:
    against = _against(event.met[0]) if len(event.met) == 1 else ""
    return f"{worked_out(event.own)}{against}" if event.own else ""


@lines.register
def _(event: Used, sight: Sight) -> list[Line]:
    rolled, happened = _rolled(event), _happened(event, sight)
    detail = f"Rolled {rolled}{': ' if happened else '.'}{happened}" if rolled else capital(happened)
    if event.left is not None:
        detail += f" {capital(counted(event.left, 'use')) if event.left else 'No use'} left."
    if event.free:
        detail += " It costs no action."
    hurts = any(each.did is Did.HARM for met in event.met for each in met.upshots)
    icon = "🤕" if event.fumble else "⚔️" if hurts else "💨" if event.code == ATTACK else "✨"
    felled = event.fumble and any(each.falls for each in event.upshots)
    return [Line(head(event, sight), detail, icon, write=felled)]


def _without_shields(met: Met) -> Met:
    """Where the damage is secret, which shields it would break is too."""
    secret = any(each.did is Did.HARM and each.amount is None for each in met.upshots)
    return replace(met, upshots=tuple(each for each in met.upshots if each.did is not Did.LOSE)) if secret else met


def _does(upshots: Sequence[Upshot], *, hostile: bool) -> Iterator[str]:
    """What an action does to one target, in the rulebook's own verbs: there "take" and "gain" are the roller's."""
    for did, verb, unknown in ((Did.HARM, "deals", "damage"), (Did.HEAL, "heals", "them")):
        if amounts := [each.amount for each in upshots if each.did is did]:
            yield f"{verb} {unknown if None in amounts else sum(filter(None, amounts))}"
    verbs = {Did.GAIN: "inflicts" if hostile else "grants", Did.LOSE: "removes"}
    yield from (f"{verbs.get(each.did, 'has no room for')} {each.effect.name}" for each in upshots if each.effect)


def _previewed(outcome: Used, sight: Sight, *, named: bool) -> str:
    """ "deals 2 and inflicts Bleeding", or with its targets `named`, "deals 2 (Rat 1 and Rat 2); deals 1 (Ogre)"."""
    alike = defaultdict[str, list[int]](list)
    for met in outcome.met:
        hostile = sight[met.target].side is not sight[outcome.by].side
        alike[listed(dict.fromkeys(_does(met.upshots, hostile=hostile)), 20)].append(met.target)
    return "; ".join(f"{does} ({names(sight, who, _FEW)})" if named else does for does, who in alike.items() if does)


@choice.register
def _(outcome: Used, sight: Sight) -> Label:
    outcome = replace(outcome, met=tuple(map(_without_shields, outcome.met)))
    rolled, about = _rolled(outcome), outcome.targets[0] if outcome.targets and not outcome.everyone else None
    theirs = _previewed(outcome, sight, named=about is None or len(outcome.met) > 1)
    said = "; ".join(filter(None, (theirs, outcomes.told(outcome.upshots, sight, brief=True, you=outcome.by))))
    said = f"{said}{noted(outcome.met[0].note)}".strip() or ("miss" if outcome.code == ATTACK else "nothing")
    detail = f"{rolled}: {said}" if rolled else capital(said)
    if about is not None:
        return Label(f"{'Heal ' if outcome.code == HEAL else ''}{labelled(sight, about)}", detail, about, outcome.by)
    left = "" if outcome.left is None else f"{outcome.left + 1} left"
    terms = dotted(outcome.action, "everyone" if outcome.everyone else "", "free" if outcome.free else "", left)
    return Label(terms, detail, chooser=outcome.by)


def in_brief(event: Used, sight: Sight) -> str:
    return f"{head(event, sight)} {_happened(event, sight, brief=True)}".strip()
