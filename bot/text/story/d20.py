"""The story's words for the d20 rules."""

from bot.rules.d20 import events
from bot.rules.d20.state import Answer
from bot.rules.sight import Sight
from bot.text.combatants import name, name_or_self, names
from bot.text.facts import lines
from bot.text.story.results import Result, blow, sentence, told, untold

untold(
    events.TurnHanded,
    events.AttackNotes,
    events.CanAnswer,
    events.LastChance,
    events.RowWaived,
    events.AttacksLeft,
    events.CounterEarned,
    events.RowLost,
    events.SheetWritten,
)


@told.register
def _(event: events.Initiative, sight: Sight) -> list[Result]:
    return [Result(f"The {event.lineups[0].side} go first.")]


@told.register
def _(event: events.Attacked, sight: Sight) -> list[Result]:
    head = lines(event, sight)[0].head
    text = f"{head.removesuffix('.')} for {event.damage}." if event.hit and event.damage is not None else head
    return [Result(text, event.attacker, ("attack", event.number))]


@told.register
def _(event: events.Swept, sight: Sight) -> list[Result]:
    return [result for attack in event.attacks for result in told(attack, sight)]


@told.register
def _(event: events.Reacted, sight: Sight) -> list[Result]:
    if not event.stopped:
        return [Result(sentence(lines(event, sight)[0]), event.who)]
    verb = "dodges" if event.how is Answer.DODGE else "parries"
    text = f"{name(sight, event.attacker)} attacks, and {name(sight, event.who)} {verb}."
    return [Result(text, event.attacker, ("attack", event.attack), corrects=True)]


@told.register
def _(event: events.MajorUsed, sight: Sight) -> list[Result]:
    return [Result(f"{name(sight, event.who)}: {event.description.removesuffix('.')}.", event.who)]


@told.register
def _(event: events.Maneuvered, sight: Sight) -> list[Result]:
    return [Result(sentence(lines(event, sight)[0]), event.maker)]


@told.register
def _(event: events.AreaMade, sight: Sight) -> list[Result]:
    return [Result(sentence(lines(event, sight)[0]), event.maker)]


@told.register
def _(event: events.AreaFelt, sight: Sight) -> list[Result]:
    damage = f", and takes {event.wound.taken}" if event.wound else ""
    return [Result(f"{name(sight, event.target)} {'saves' if event.saved else 'fails to save'}{damage}.")]


@told.register
def _(event: events.ConditionSet, sight: Sight) -> list[Result]:
    return [Result(f"{names(sight, event.who)} {'is' if len(event.who) == 1 else 'are'} {event.affliction.condition}.")]


@told.register
def _(event: events.MoraleTested, sight: Sight) -> list[Result]:
    if event.needs is None:
        return [Result(sentence(lines(event, sight)[0]), event.who)]
    verdict = "holds" if event.roll.total >= event.needs else "breaks"
    return [Result(f"{name(sight, event.who)}'s morale {verdict}.", event.who)]


@told.register
def _(event: events.DyingRolled, sight: Sight) -> list[Result]:
    who = event.now.who
    return [Result(f"{name(sight, who)} {'makes' if event.success else 'fails'} a dying roll.", who)]


@told.register
def _(event: events.Healed, sight: Sight) -> list[Result]:
    whom = name_or_self(sight, event.patient, event.healer)
    return [Result(blow(name(sight, event.healer), "heals", whom, event.gained), event.healer)]


@told.register
def _(event: events.Stabilized, sight: Sight) -> list[Result]:
    return [Result(sentence(lines(event, sight)[0]), event.medic)]


@told.register
def _(event: events.Rested, sight: Sight) -> list[Result]:
    return [Result(f"A {'long' if event.long else 'short'} rest.")]
