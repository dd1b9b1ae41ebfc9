"""The story's wording for the d20 rules."""

from bot.rules.d20.model import events
from bot.rules.d20.model.state import ReactionKind
from bot.rules.view import FightView
from bot.text.combatants import name, name_or_self, names
from bot.text.registry import lines
from bot.text.story.results import StoryLine, action_sentence, leave_out, sentence, story_lines

leave_out(
    events.TurnHanded,
    events.AttackNotes,
    events.CanAnswer,
    events.LastChance,
    events.RowWaived,
    events.AttacksLeft,
    events.CounterEarned,
    events.RowLost,
    events.D20SheetWritten,
)


@story_lines.register
def _(event: events.Initiative, view: FightView) -> list[StoryLine]:
    return [StoryLine(f"The {event.lineups[0].side} go first.")]


@story_lines.register
def _(event: events.Attacked, view: FightView) -> list[StoryLine]:
    head = lines(event, view)[0].head
    text = f"{head.removesuffix('.')} for {event.damage}." if event.hit and event.damage is not None else head
    return [StoryLine(text, event.attacker, ("attack", event.number))]


@story_lines.register
def _(event: events.Swept, view: FightView) -> list[StoryLine]:
    return [result for attack in event.attacks for result in story_lines(attack, view)]


@story_lines.register
def _(event: events.Reacted, view: FightView) -> list[StoryLine]:
    if not event.stopped:
        return [StoryLine(sentence(lines(event, view)[0]), event.who)]
    verb = "dodges" if event.how is ReactionKind.DODGE else "parries"
    text = f"{name(view, event.attacker)} attacks, and {name(view, event.who)} {verb}."
    return [StoryLine(text, event.attacker, replaces=("attack", event.attack))]


@story_lines.register
def _(event: events.MajorUsed, view: FightView) -> list[StoryLine]:
    return [StoryLine(f"{name(view, event.who)}: {event.description.removesuffix('.')}.", event.who)]


@story_lines.register
def _(event: events.Maneuvered, view: FightView) -> list[StoryLine]:
    return [StoryLine(sentence(lines(event, view)[0]), event.maker)]


@story_lines.register
def _(event: events.AreaMade, view: FightView) -> list[StoryLine]:
    return [StoryLine(sentence(lines(event, view)[0]), event.maker)]


@story_lines.register
def _(event: events.AreaFelt, view: FightView) -> list[StoryLine]:
    damage = f", and takes {event.wound.taken}" if event.wound else ""
    return [StoryLine(f"{name(view, event.target)} {'saves' if event.saved else 'fails to save'}{damage}.")]


@story_lines.register
def _(event: events.ConditionSet, view: FightView) -> list[StoryLine]:
    return [
        StoryLine(f"{names(view, event.who)} {'is' if len(event.who) == 1 else 'are'} {event.affliction.condition}.")
    ]


@story_lines.register
def _(event: events.MoraleTested, view: FightView) -> list[StoryLine]:
    if event.needs is None:
        return [StoryLine(sentence(lines(event, view)[0]), event.who)]
    verdict = "holds" if event.roll.total >= event.needs else "breaks"
    return [StoryLine(f"{name(view, event.who)}'s morale {verdict}.", event.who)]


@story_lines.register
def _(event: events.DyingRolled, view: FightView) -> list[StoryLine]:
    who = event.now.who
    return [StoryLine(f"{name(view, who)} {'makes' if event.success else 'fails'} a dying roll.", who)]


@story_lines.register
def _(event: events.D20Healed, view: FightView) -> list[StoryLine]:
    whom = name_or_self(view, event.patient, event.healer)
    return [StoryLine(action_sentence(name(view, event.healer), "heals", whom, event.gained), event.healer)]


@story_lines.register
def _(event: events.Stabilized, view: FightView) -> list[StoryLine]:
    return [StoryLine(sentence(lines(event, view)[0]), event.medic)]


@story_lines.register
def _(event: events.Rested, view: FightView) -> list[StoryLine]:
    return [StoryLine(f"A {'long' if event.long else 'short'} rest.")]
