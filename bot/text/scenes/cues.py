"""Describes cues. Only the GM sees this text, except for what a cue says aloud."""

from collections.abc import Sequence

from bot.rules.core.scene import Cue, CueAction, CueCondition, CueSubject, CueVerb, SkippedCueAction, Trigger
from bot.rules.scenes import events
from bot.rules.view import FightView
from bot.text import effects
from bot.text.chat_names import plain
from bot.text.lines import Line
from bot.text.phrases import counted, listed
from bot.text.registry import ChatEntry, chat, lines, summary

_MAX_WARNINGS = 3


def _named(whom: Sequence[CueSubject], view: FightView) -> str:
    """List the subjects by their current names."""
    return ", ".join((view[each.id].name if each.id else None) or each.name for each in whom)


def _describe_condition(when: CueCondition, view: FightView) -> str:
    if when.trigger is Trigger.ROUND:
        return f"round {when.number}"
    if when.repeats:
        start = "" if when.first_round == when.number else f" from round {when.first_round}"
        return f"every {'round' if when.number == 1 else f'{when.number} rounds'}{start}"
    subject = when.goal or _named([when.who] if when.who else [], view)
    if when.trigger is Trigger.PERCENT:
        return f"{subject} at {when.number}%"
    if when.trigger in (Trigger.AT, Trigger.HALF):
        return f"{subject} at {'half' if when.number is None else when.number}"
    return f"{subject} {when.trigger.value}"


def _describe_action(then: CueAction, view: FightView) -> str:
    who = _named(then.who, view)
    if then.does in (CueVerb.REVEAL, CueVerb.SAY):
        return f"{then.does.value} {who or f'“{then.text}”'}"
    if then.effect is not None:
        return f"{who} gains {then.effect.name}: {effects.describe(then.effect) or 'only a label'}"
    rest = _named(then.targets, view) or (then.text if then.does is CueVerb.LOSES else effects.dice(then.text))
    return f"{who} {then.does.value} {rest} {then.type or ''}".strip()


def _describe_actions(cue: Cue, view: FightView) -> str:
    return "; ".join(_describe_action(then, view) for then in cue.then)


def described(cue: Cue, view: FightView) -> str:
    return f"{_describe_condition(cue.when, view)} → {_describe_actions(cue, view)}"


def describe_missing(names: Sequence[str]) -> str:
    return f"names {listed(names)}, which this fight does not have."


def skipped_action(skipped: SkippedCueAction, view: FightView) -> Line:
    when = f"in round {skipped.round}" if skipped.round else "before round 1"
    early = skipped.then.does is CueVerb.ATTACKS and not skipped.round
    why = "nobody can attack that early" if early else "there was nobody for this to apply to"
    detail = f"triggered {when}, but {why}: {_describe_action(skipped.then, view)}"
    return Line(f"Cue {skipped.cue}", detail, "⚠️")


def fired_notice(gms: tuple[int, ...]) -> Line:
    """Return the public notice, which does not reveal the cue or its condition."""
    return Line(detail="One of the GM's cues was triggered.", icon="🎬", pings=gms)


def reminders(view: FightView) -> list[Line]:
    """Return the lines for the GM's Status: the number of waiting cues, missing names and recently skipped actions."""
    cues = view.cues()
    waiting = [Line(f"{counted(len(cues), 'cue')} waiting", icon="🎬", hint="· /cue list")] if cues else []
    lacking = [Line(f"Cue {cue.number}", describe_missing(names), "⚠️") for cue, names in cues if names]
    recent = [skipped_action(each, view) for each in view.misfires() if each.round >= view.round - 1]
    return [*waiting, *lacking[:_MAX_WARNINGS], *recent]


@summary.register
def _(event: events.CueChanged, view: FightView) -> str:
    return f"{'Removed' if event.removed else 'Added'} cue {event.cue.number}." if event.cue else ""


@lines.register
def _(event: events.CueChanged, view: FightView) -> list[Line]:
    if event.cue is None:
        return []
    head, when = f"Cue {event.cue.number}{' is removed' if event.removed else ''}:", event.cue.when
    hint = "It is secret until it triggers."
    if when.repeats:
        hint = f"It first triggers in round {when.next_round(view.round)}, and repeats until you use /cue remove."
    return [Line(head, described(event.cue, view), "🎬", hint="" if event.removed else hint)]


@lines.register
def _(event: events.CueFired, view: FightView) -> list[Line]:
    cue = event.cue
    return [Line(f"Cue {cue.number} triggers:", _describe_condition(cue.when, view), "🎬")] if cue else []


@lines.register
def _(event: events.CueToCome, view: FightView) -> list[Line]:
    if event.cue is None:
        return []
    return [Line(f"Cue {event.cue.number} continues when you publish:", _describe_actions(event.cue, view), "🎬")]


@lines.register
def _(event: events.Narrated, view: FightView) -> list[Line]:
    return [Line(event.text, icon="📜")]


@chat.register
def _(event: events.Narrated, view: FightView) -> list[ChatEntry]:
    return [ChatEntry(plain(event.text))]


@lines.register
def _(event: events.CueLacks, view: FightView) -> list[Line]:
    if not event.names:
        return []
    detail = f"{describe_missing(event.names)} That part waits, or is left out."
    return [Line(f"Cue {event.number}", detail, "⚠️", hint="/cue list shows it, and /cue remove deletes it.")]


@lines.register
def _(event: events.CueSkipped, view: FightView) -> list[Line]:
    if event.step is None:
        return []
    detail = f"its part {event.step.place} could not happen."
    return [Line(f"Cue {event.step.number}:", detail, "⚠️", hint="/cue list says which.")]


@lines.register
def _(event: events.SceneLoaded, view: FightView) -> list[Line]:
    return [Line(f"{counted(event.cues, 'cue')} came with it.", icon="🎬", hint="See /cue list.")] if event.cues else []
