"""Autocomplete for the scene commands. They are for GMs only, so nobody else gets suggestions."""

from collections.abc import Callable, Iterable
from itertools import islice

import discord

from bot.cogs.autocomplete import Completer, Suggestions, matching, names, of_fight
from bot.rules.core.facts import CombatantView
from bot.rules.core.state import State
from bot.rules.parsing.lookup import EVERYONE
from bot.rules.parsing.names import LABEL_BREAK, clean, fold, numbered
from bot.rules.view import FightView
from bot.text.combatants import name_of
from bot.text.scenes import suggestions
from bot.text.scenes.cues import described
from bot.views.posts import MOST_OPTIONS


def _for_gm(suggest: Callable[[FightView, discord.Interaction, str], Suggestions]) -> Completer:
    return of_fight(lambda view, interaction, typed: suggest(view, interaction, typed) if view.gm else ())


def _verbatim(texts: Iterable[str]) -> list[tuple[str, str]]:
    """Use each text as both label and value, because Discord continues typing from the label."""
    return [(text, text) for text in islice(texts, MOST_OPTIONS)]


def _filled(interaction: discord.Interaction, option: str) -> str:
    return str(getattr(interaction.namespace, option, None) or "")


def _targets(wanted: Callable[[FightView, CombatantView], bool], *, downed: bool = False) -> Completer:
    def choose(view: FightView, interaction: discord.Interaction) -> list[CombatantView]:
        return [combatant for combatant in view.roster() if view.gm and wanted(view, combatant)]

    return names(choose, many=True, groups=True, everyone=lambda combatant: downed or combatant.up)


def _is_hurt(view: FightView, combatant: CombatantView) -> bool:
    health_view = combatant.health_view
    return (
        health_view is not None and health_view.state is not State.DEAD and health_view.health != health_view.max_health
    )


anyone = _targets(lambda view, combatant: True)
standing = _targets(lambda view, combatant: combatant.standing)
hurt = _targets(_is_hurt, downed=True)
bearers = _targets(lambda view, combatant: bool(view.effects_on(combatant.id)), downed=True)
checkers = _targets(lambda view, combatant: combatant.up and not combatant.bystander)


@_for_gm
def effect(view: FightView, interaction: discord.Interaction, typed: str) -> Suggestions:
    return _verbatim(matching(view.known_effects(), typed))


@_for_gm
def active_effects(view: FightView, interaction: discord.Interaction, typed: str) -> Suggestions:
    """Suggest the effects on the target, or on anyone if the target is not recognised."""
    target = _filled(interaction, "target")
    keys = {fold(each.partition(LABEL_BREAK)[0]) for each in (target, *target.replace(";", ",").split(","))}

    def is_meant(combatant: CombatantView) -> bool:
        name = name_of(combatant)
        words = [
            name,
            (numbered(name) or [name])[0],
            combatant.side,
            *([] if combatant.is_gm_enemy else [EVERYONE]),
        ]
        return any(fold(word) in keys for word in words)

    meant = list(filter(is_meant, view.roster())) or view.roster()
    return _verbatim(matching(dict.fromkeys(name for each in meant for name in view.effects_on(each.id)), typed))


@_for_gm
def does(view: FightView, interaction: discord.Interaction, typed: str) -> Suggestions:
    return _verbatim(suggestions.effect_parts(view, _filled(interaction, "name"), typed))


@_for_gm
def goal(view: FightView, interaction: discord.Interaction, typed: str) -> Suggestions:
    goals = {each.name: each for each in view.goals}
    return [(f"{name}{LABEL_BREAK}{goals[name].progress}/{goals[name].needs}", name) for name in matching(goals, typed)]


@_for_gm
def stat(view: FightView, interaction: discord.Interaction, typed: str) -> Suggestions:
    return _verbatim(matching(suggestions.stats(view), typed))


@_for_gm
def when(view: FightView, interaction: discord.Interaction, typed: str) -> Suggestions:
    return _verbatim(suggestions.cue_conditions(view, typed))


@_for_gm
def then(view: FightView, interaction: discord.Interaction, typed: str) -> Suggestions:
    """Suggest a cue's actions. Text longer than a suggestion gets none, because picking one would replace it."""
    text = clean(typed)
    if len(text) > suggestions.LONGEST:
        return []
    found = _verbatim(suggestions.cue_actions(view, _filled(interaction, "when"), text))
    if found and found[0][1] == text and len(text) > suggestions.NEARLY_FULL:
        found.insert(1, (suggestions.FULL, text))
    return found


@_for_gm
def cue(view: FightView, interaction: discord.Interaction, typed: str) -> Suggestions:
    labels = {f"{each.number}{LABEL_BREAK}{described(each, view)}": each.number for each, _ in view.cues()}
    return [(label, labels[label]) for label in matching(labels, typed)]
