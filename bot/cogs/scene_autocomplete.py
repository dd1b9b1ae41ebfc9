"""Autocomplete for a scene's commands. They are all the GM's, and nobody else gets any suggestion."""

from collections.abc import Callable, Iterable
from itertools import islice

import discord

from bot.cogs.autocomplete import Completer, Suggestions, matching, names, of_fight
from bot.rules.core.facts import Figure
from bot.rules.core.state import Side, State
from bot.rules.parsing.lookup import EVERYONE
from bot.rules.parsing.names import LABEL_BREAK, clean, fold, numbered
from bot.rules.sight import Sight
from bot.text.combatants import name_of
from bot.text.scenes import phrasebook
from bot.text.scenes.cues import described
from bot.views.posts import MOST_OPTIONS


def _for_gm(suggest: Callable[[Sight, discord.Interaction, str], Suggestions]) -> Completer:
    return of_fight(lambda sight, interaction, typed: suggest(sight, interaction, typed) if sight.gm else ())


def _as_they_are(texts: Iterable[str]) -> list[tuple[str, str]]:
    """Typing on after a choice starts from its label, so that must be its value."""
    return [(text, text) for text in islice(texts, MOST_OPTIONS)]


def _filled(interaction: discord.Interaction, option: str) -> str:
    return str(getattr(interaction.namespace, option, None) or "")


def _targets(wanted: Callable[[Sight, Figure], bool], *, downed: bool = False) -> Completer:
    def choose(sight: Sight, interaction: discord.Interaction) -> list[Figure]:
        return [figure for figure in sight.roster() if sight.gm and wanted(sight, figure)]

    return names(choose, many=True, groups=True, everyone=lambda figure: downed or figure.up)


def _is_hurt(sight: Sight, figure: Figure) -> bool:
    gauge = figure.gauge
    return gauge is not None and gauge.state is not State.DEAD and gauge.health != gauge.max_health


anyone = _targets(lambda sight, figure: True)
standing = _targets(lambda sight, figure: figure.standing)
hurt = _targets(_is_hurt, downed=True)
bearers = _targets(lambda sight, figure: bool(sight.effects_on(figure.id)), downed=True)
checkers = _targets(lambda sight, figure: figure.up and not figure.bystander)


@_for_gm
def effect(sight: Sight, interaction: discord.Interaction, typed: str) -> Suggestions:
    return _as_they_are(matching(sight.known_effects(), typed))


@_for_gm
def borne(sight: Sight, interaction: discord.Interaction, typed: str) -> Suggestions:
    """Those on the target, or if that is not yet clear, on anyone."""
    target = _filled(interaction, "target")
    keys = {fold(each.partition(LABEL_BREAK)[0]) for each in (target, *target.replace(";", ",").split(","))}

    def is_meant(figure: Figure) -> bool:
        name = name_of(figure)
        words = [name, (numbered(name) or [name])[0], figure.side, *([EVERYONE] if figure.side is Side.PLAYERS else [])]
        return any(fold(word) in keys for word in words)

    meant = list(filter(is_meant, sight.roster())) or sight.roster()
    return _as_they_are(matching(dict.fromkeys(name for each in meant for name in sight.effects_on(each.id)), typed))


@_for_gm
def does(sight: Sight, interaction: discord.Interaction, typed: str) -> Suggestions:
    return _as_they_are(phrasebook.doings(sight, _filled(interaction, "name"), typed))


@_for_gm
def goal(sight: Sight, interaction: discord.Interaction, typed: str) -> Suggestions:
    goals = {each.name: each for each in sight.goals}
    return [(f"{name}{LABEL_BREAK}{goals[name].progress}/{goals[name].needs}", name) for name in matching(goals, typed)]


@_for_gm
def stat(sight: Sight, interaction: discord.Interaction, typed: str) -> Suggestions:
    return _as_they_are(matching(phrasebook.stats(sight), typed))


@_for_gm
def when(sight: Sight, interaction: discord.Interaction, typed: str) -> Suggestions:
    return _as_they_are(phrasebook.moments(sight, typed))


@_for_gm
def then(sight: Sight, interaction: discord.Interaction, typed: str) -> Suggestions:
    """A text that is longer than a choice gets none, since any would replace it."""
    text = clean(typed)
    if len(text) > phrasebook.LONGEST:
        return []
    found = _as_they_are(phrasebook.consequences(sight, _filled(interaction, "when"), text))
    if found and found[0][1] == text and len(text) > phrasebook.NEARLY_FULL:
        found.insert(1, (phrasebook.FULL, text))
    return found


@_for_gm
def cue(sight: Sight, interaction: discord.Interaction, typed: str) -> Suggestions:
    labels = {f"{each.number}{LABEL_BREAK}{described(each, sight)}": each.number for each, _ in sight.cues()}
    return [(label, labels[label]) for label in matching(labels, typed)]
