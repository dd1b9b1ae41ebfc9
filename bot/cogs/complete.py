"""Autocomplete. It skips a command's checks, so each answer is built from what this member may see."""

from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterable
from itertools import accumulate, islice
from typing import Any

import discord
from discord.app_commands import Choice

from bot.rules import turns
from bot.rules.catalog import DEFAULT
from bot.rules.errors import Refusal
from bot.rules.health import gauge, veiled
from bot.rules.model import Combatant, Fight, Result
from bot.rules.names import LABEL_BREAK, after_last_item, fold, numbered, separator
from bot.rules.recruit import Side
from bot.rules.settings import Settings
from bot.service.parties import LAST
from bot.service.steps import Step
from bot.storage.errors import StorageError
from bot.ui import help
from bot.ui.desk import Desk, caller_of
from bot.ui.markup import plain
from bot.ui.posts import MOST_OPTIONS

Completer = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[Any]]]]
Suggestions = Iterable[tuple[str, Any]]  # labels and values
_LONGEST = 100
_BYTES = 7400


def _completer(suggest: Callable[[Desk, discord.Interaction, str], Awaitable[Suggestions]]) -> Completer:
    async def complete(interaction: discord.Interaction, current: str) -> list[Choice[Any]]:
        client: Any = interaction.client
        try:
            found = await suggest(client.desk, interaction, str(current))
        except (Refusal, StorageError):
            return []
        fitting = ((label, value) for label, value in found if len(str(value)) <= _LONGEST)
        choices = [Choice(name=plain(label, gm=False), value=value) for label, value in islice(fitting, MOST_OPTIONS)]
        sizes = accumulate(len(f"{choice.name}{choice.value}".encode()) for choice in choices)
        return [choice for choice, size in zip(choices, sizes, strict=True) if size <= _BYTES]

    return complete


def of_fight(suggest: Callable[[Step, discord.Interaction, str], Suggestions]) -> Completer:
    """Suggestions from the channel's fight. A label's secrets are removed unless it has revealed them itself."""

    async def from_fight(desk: Desk, interaction: discord.Interaction, typed: str) -> Suggestions:
        return suggest(await desk.fights.current(caller_of(interaction)), interaction, typed)

    return _completer(from_fight)


def matching(suggestions: Suggestions, typed: str) -> Suggestions:
    """Those whose value holds what was typed, and first those that begin with it."""
    key = fold(typed)
    found = [(label, value) for label, value in suggestions if key in fold(str(value))]
    return sorted(found, key=lambda each: not fold(str(each[1])).startswith(key))


def names(
    choose: Callable[[Step, discord.Interaction, Combatant], bool], *, many: bool = False, groups: bool = False
) -> Completer:
    """Combatants, each with its health. With `many`, a list is completed name after name."""

    def suggest(step: Step, interaction: discord.Interaction, typed: str) -> Suggestions:
        fight, gm = step.fight, interaction.user.id in step.fight.gms
        chosen = {c.name: c for c in fight.visible(gm=gm) if choose(step, interaction, c)}
        # The comma of "Aldric, the Bold" does not end an item.
        within_name = any(fold(name).startswith(fold(typed)) for name in chosen)
        settled, rest = after_last_item(typed) if many and not within_name else ("", typed)
        listed = {fold(name) for name in settled.split(separator(settled))}
        stems = _stems(chosen) if groups else {}
        for _, name in matching(((name, name) for name in (*stems, *chosen) if fold(name) not in listed), rest):
            beside = [f"all {stems[name]}"] if name in stems else _beside(fight, chosen[name])
            yield plain(LABEL_BREAK.join([settled + name, *beside]), gm=gm), settled + name

    return of_fight(suggest)


def _beside(fight: Fight, combatant: Combatant) -> list[str]:
    return [gauge(fight, combatant), *["hidden"] * combatant.hidden, *["away"] * combatant.away]


def _stems(members: Collection[str]) -> dict[str, int]:
    """The numbered groups and their sizes. A stem that is also someone's name stands for them alone."""
    sizes, taken = Counter(part[0] for name in members if (part := numbered(name))), set(map(fold, members))
    return {stem: size for stem, size in sizes.items() if size > 1 and fold(stem) not in taken}


def _acting_side(step: Step, interaction: discord.Interaction) -> Side:
    named = fold(str(getattr(interaction.namespace, "as", None) or ""))
    likely = [c for c in step.fight.visible() if fold(c.name) == named] or step.fight.owned_by(interaction.user.id)
    if not likely and interaction.user.id in step.fight.gms:
        likely = turns.holders(step.fight, step.rules)
    return likely[0].side if likely else Side.PLAYERS


def _is_foe(step: Step, interaction: discord.Interaction, combatant: Combatant) -> bool:
    side = interaction.extras.get("side") or interaction.extras.setdefault("side", _acting_side(step, interaction))
    return combatant.side is not side and (combatant.up or combatant.side is Side.PLAYERS)


anyone = names(lambda step, interaction, c: True)
several = names(lambda step, interaction, c: True, many=True, groups=True)
character = names(lambda step, interaction, c: c.side is Side.PLAYERS)
characters = names(lambda step, interaction, c: c.side is Side.PLAYERS, many=True)
hurt = names(lambda step, interaction, c: c.side is Side.PLAYERS and c.health < c.max_health)
foe = names(_is_foe, many=True)
actor = names(lambda step, interaction, c: interaction.user.id in (c.owner, *step.fight.gms))
unowned = names(lambda step, interaction, c: c.side is Side.PLAYERS and c.owner is None)


@of_fight
def attack(step: Step, interaction: discord.Interaction, typed: str) -> Suggestions:
    """Open attacks: first those on the named target, and the hits before the misses."""
    fight, gm = step.fight, interaction.user.id in step.fight.gms
    target = fold(str(interaction.namespace.target or ""))
    attacks = [a for a in fight.attacks if a.open and str(a.number).startswith(typed.strip())]
    for each in sorted(attacks, key=lambda a: (fold(str(fight.get(a.taken_by))) != target, a.result is Result.MISS)):
        label = f"attack {each.number}: {fight.get(each.attacker)} → {fight.get(each.taken_by)}, {each.final}"
        yield plain(label, gm=gm), each.number


@of_fight
def using(step: Step, interaction: discord.Interaction, typed: str) -> Suggestions:
    return step.rules.suggest_with(typed)


@of_fight
def damage_types(step: Step, interaction: discord.Interaction, typed: str) -> Suggestions:
    """The types that this fight already uses, where the member may know of them."""
    fight, gm = step.fight, interaction.user.id in step.fight.gms
    known = [c for c in fight.visible(gm=gm) if gm or not veiled(fight, c)]
    kinds = {kind for c in known for kind in (c.type, *c.weak, *c.resist, *c.immune) if kind}
    settled, rest = after_last_item(typed)
    return [(settled + kind, settled + kind) for kind, _ in matching(((k, k) for k in [*sorted(kinds), "none"]), rest)]


@_completer
async def party(desk: Desk, interaction: discord.Interaction, typed: str) -> Suggestions:
    return matching(((each.name, each.name) for each in await desk.parties.visible(caller_of(interaction))), typed)


@_completer
async def starting_party(desk: Desk, interaction: discord.Interaction, typed: str) -> Suggestions:
    saved = [(each.name, each.name) for each in await desk.parties.visible(caller_of(interaction))]
    return matching([(f"{LAST}{LABEL_BREAK}this channel's previous players", LAST), *saved], typed)


@_completer
async def topic(desk: Desk, interaction: discord.Interaction, typed: str) -> Suggestions:
    step = await desk.fights.latest(caller_of(interaction).channel)
    rules = step.rules if step and not step.fight.ended else DEFAULT
    return matching(((name, name) for name in help.topics(rules, Settings())), typed)
