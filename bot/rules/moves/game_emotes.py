"""Emotes that are read from a game's chat. Each is a plan of the GM's, whose [tags] are read when it plays."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import structs

from bot.rules.core import engine, turns
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.events import Emoted, Planned
from bot.rules.core.interfaces import Action, Actor, Move, MoveContext, rules_of
from bot.rules.core.plans import Plan
from bot.rules.core.settings import EmoteMode
from bot.rules.core.state import Combatant, Fight
from bot.rules.moves import emotes, planning
from bot.rules.moves.actions import acting
from bot.rules.moves.projection import planning_of
from bot.rules.moves.turns import end_own_part
from bot.rules.parsing.names import fold

_WORD = re.compile(r"\w+")
_FILLERS = {"the", "and"}


def read_tag(ctx: MoveContext, character: Combatant, tag: str) -> Action:
    """Read a tag, which may start with the character's own name. Its writer is a player, so it finds nobody hidden."""
    reader = planning_of(ctx.rules).line_reader(structs.replace(ctx, actor=Actor(ctx.actor.member, gm=False)))
    if allowed(reader.line, tag) and (line := reader.line(tag)).who == character.id:
        action = line.action
    else:
        action = reader.action(character, tag)
    if action is None:
        raise Refusal("line_needs_target", action="Attack")
    return action


def tag_refused(ctx: MoveContext, character: Combatant, tag: str, refusal: Refusal) -> Refusal:
    refusal = Refusal("tag_refused", who=character, tag=tag, reason=engine.prepare_refusal(refusal, ctx))
    return engine.redact_refusal(refusal, ctx.secrets)


def is_reaction(character: Combatant, action: Action) -> bool:
    """Return whether an action should not wait for the character's turn, which one who is down does not get."""
    return action.with_point or (action.guards and not character.up)


def is_due(fight: Fight, plan: Plan) -> bool:
    return not fight.held and (fight.turn is None or planning.is_due(fight, fight.get(plan.who)))


def players_have_begun(fight: Fight, plans: Iterable[Plan]) -> bool:
    """Return whether the enemies are up, and a character who is next after them has emoted already."""
    waiting = {plan.who for plan in plans}
    ahead = (takers for _, takers in turns.upcoming(fight, rules_of(fight)) if takers[0].is_character)
    return emotes.is_enemy_turn(fight) and not fight.held and any(each.id in waiting for each in next(ahead, ()))


def named_enemy(fight: Fight, character: Combatant, text: str) -> Combatant | None:
    """Return the standing enemy whose name fits the text better than any other's."""
    words = [fold(word) for word in _WORD.findall(text)]
    spaced, used = f" {' '.join(words)} ", set(words)

    def fit(enemy: Combatant) -> tuple[bool, int]:
        name = [fold(word) for word in _WORD.findall(enemy.name)]
        telling = {word for word in name if len(word) > 2} - _FILLERS
        return f" {' '.join(name)} " in spaced, len(telling & used)

    fits = {enemy.id: fit(enemy) for enemy in fight.in_play(character.side.other) if enemy.up}
    best = max(fits.values(), default=(False, 0))
    found = [who for who, each in fits.items() if each == best]
    return fight.get(found[0]) if any(best) and len(found) == 1 else None


def _play_tags(ctx: MoveContext, character: Combatant, tags: Iterable[str], refused: list[Refusal]) -> None:
    for tag in tags:
        try:
            move = read_tag(ctx, character, tag).move
        except Refusal as unreadable:
            refused.append(tag_refused(ctx, character, tag, unreadable))
            continue
        if refusal := engine.attempt(ctx, move):
            refused.append(tag_refused(ctx, character, tag, refusal))


@dataclass(frozen=True)
class NoteGameEmote(Move):
    """Record that an emote has arrived, and play its reactions. Applying it fills in `refused`."""

    who: int
    reactions: tuple[str, ...]
    target: int | None  # the enemy that it names
    refused: list[Refusal] = field(default_factory=list, compare=False)

    def apply(self, ctx: MoveContext) -> None:
        character = ctx.fight.get(self.who)
        if character.away:
            acting(ctx, self.who)  # brings them back, so that their turn is not passed over
        if self.target is not None:
            planning_of(ctx.rules).suggest_target(character, self.target)
        _play_tags(ctx, character, self.reactions, self.refused)
        if not ctx.events:
            ctx.emit(Planned(self.who, withdrawn=False))


@dataclass(frozen=True)
class PlayGameEmote(Move):
    """Play an emote's tags, post it, and end its turn if that is under way. Applying it fills in `refused`."""

    plan: Plan
    refused: list[Refusal] = field(default_factory=list, compare=False)

    def apply(self, ctx: MoveContext) -> None:
        fight, plan = ctx.fight, self.plan
        character = fight.get(plan.who)
        _play_tags(ctx, character, plan.tags, self.refused)
        if plan.length and fight.settings.emotes is EmoteMode.ON:
            ctx.emit(Emoted(plan.who, in_game=True))
        finished = plan.length and not planning.acts_again(ctx, character)
        if finished and plan.who not in fight.written:
            fight.written += (plan.who,)
        if finished and turns.holds(fight, ctx.rules, character):
            end_own_part(ctx, [character])
        if not ctx.events:
            ctx.emit(Planned(plan.who, withdrawn=True))
