"""Cues in words. All but what a cue says aloud is for the GM alone."""

from collections.abc import Sequence

from bot.rules.core.scene import Cue, Does, Misfire, Then, Trigger, When, Whom
from bot.rules.scenes import events
from bot.rules.sight import Sight
from bot.text import effects
from bot.text.facts import lines, summary
from bot.text.lines import Line
from bot.text.phrases import counted, listed

_MOST_WARNINGS = 3


def _named(whom: Sequence[Whom], sight: Sight) -> str:
    """By the names that they have now."""
    return ", ".join((sight[each.id].name if each.id else None) or each.name for each in whom)


def when_of(when: When, sight: Sight) -> str:
    if when.trigger is Trigger.ROUND:
        return f"round {when.number}"
    subject = when.goal or _named([when.who] if when.who else [], sight)
    if when.trigger in (Trigger.AT, Trigger.HALF):
        return f"{subject} at {'half' if when.number is None else when.number}"
    return f"{subject} {when.trigger.value}"


def _then(then: Then, sight: Sight) -> str:
    who = _named(then.who, sight)
    if then.does in (Does.REVEAL, Does.SAY):
        return f"{then.does.value} {who or f'“{then.text}”'}"
    if then.effect is not None:
        return f"{who} gains {then.effect.name}: {effects.does(then.effect) or 'only a label'}"
    rest = _named(then.targets, sight) or (then.text if then.does is Does.LOSES else effects.dice(then.text))
    return f"{who} {then.does.value} {rest} {then.type or ''}".strip()


def then_of(cue: Cue, sight: Sight) -> str:
    return "; ".join(_then(then, sight) for then in cue.then)


def described(cue: Cue, sight: Sight) -> str:
    return f"{when_of(cue.when, sight)} → {then_of(cue, sight)}"


def lack(names: Sequence[str]) -> str:
    return f"names {listed(names)}, which this fight does not have."


def misfired(misfire: Misfire, sight: Sight) -> Line:
    when = f"in round {misfire.round}" if misfire.round else "before round 1"
    early = misfire.then.does is Does.ATTACKS and not misfire.round
    why = "nobody can attack that early" if early else "this found nobody to apply to"
    detail = f"fired {when}, but {why}: {_then(misfire.then, sight)}"
    return Line(f"Cue {misfire.cue}", detail, "⚠️")


def fired_notice(gms: tuple[int, ...]) -> Line:
    """For the channel. It does not say which cue, or what set it off."""
    return Line(detail="A cue has fired.", icon="🎬", tell=gms)


def reminders(sight: Sight) -> list[Line]:
    """For the GM's Status: how many are waiting, and what has gone wrong lately or will."""
    cues = sight.cues()
    waiting = [Line(f"{counted(len(cues), 'cue')} waiting", icon="🎬", hint="· /cue list")] if cues else []
    lacking = [Line(f"Cue {cue.number}", lack(names), "⚠️") for cue, names in cues if names]
    lately = [misfired(each, sight) for each in sight.misfires() if each.round >= sight.round - 1]
    return [*waiting, *lacking[:_MOST_WARNINGS], *lately]


@summary.register
def _(event: events.CueChanged, sight: Sight) -> str:
    return f"{'Removed' if event.removed else 'Added'} cue {event.cue.number}." if event.cue else ""


@lines.register
def _(event: events.CueChanged, sight: Sight) -> list[Line]:
    if event.cue is None:
        return []
    head = f"Cue {event.cue.number}{' is removed' if event.removed else ''}:"
    return [Line(head, described(event.cue, sight), "🎬", hint="" if event.removed else "It is secret until it fires.")]


@lines.register
def _(event: events.CueFired, sight: Sight) -> list[Line]:
    return [Line(f"Cue {event.cue.number} fires:", when_of(event.cue.when, sight), "🎬")] if event.cue else []


@lines.register
def _(event: events.CueToCome, sight: Sight) -> list[Line]:
    if event.cue is None:
        return []
    return [Line(f"Cue {event.cue.number} goes on as you publish:", then_of(event.cue, sight), "🎬")]


@lines.register
def _(event: events.Narrated, sight: Sight) -> list[Line]:
    return [Line(event.text, icon="📜")]


@lines.register
def _(event: events.CueLacks, sight: Sight) -> list[Line]:
    if not event.names:
        return []
    detail = f"{lack(event.names)} That part waits, or is left out."
    return [Line(f"Cue {event.number}", detail, "⚠️", hint="/cue list shows it, and /cue remove drops it.")]


@lines.register
def _(event: events.CueSkipped, sight: Sight) -> list[Line]:
    if event.step is None:
        return []
    return [
        Line(f"Cue {event.step.number}:", f"its part {event.step.place} could not happen. /cue list says which.", "⚠️")
    ]


@lines.register
def _(event: events.SceneLoaded, sight: Sight) -> list[Line]:
    return [Line(f"{counted(event.cues, 'cue')} came with it.", icon="🎬", hint="See /cue list.")] if event.cues else []
