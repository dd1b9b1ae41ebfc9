"""Posting an emote, which ends a turn as Done does, and the GM's Hold."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import turns
from bot.rules.core.errors import Refusal
from bot.rules.core.events import ActedFor, Emoted, Held, Resumed, TurnEnded
from bot.rules.core.facts import NOBODY
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext, rules_of
from bot.rules.core.settings import EmoteMode
from bot.rules.core.state import Combatant, Fight, Side
from bot.rules.moves.actions import no_character, speaker
from bot.rules.moves.turns import end_own_part

_CHARACTERS_READ_PER_SECOND = 20


class CanPlan(Refusal):
    """Raised when it is too soon for an emote, but the member can send a plan."""


class WhoseEmote(Refusal):
    """Raised when an emote could be that of several of the member's characters."""

    def __init__(self, candidates: list[Combatant]) -> None:
        super().__init__("say_which_acts", candidates=candidates)
        self.who = [each.id for each in candidates]


def post(ctx: MoveContext, who: int, length: int, *, own_message: bool = False) -> None:
    ctx.emit(Emoted(who, own_message=own_message))
    ctx.fight.read_until = ctx.now + length / _CHARACTERS_READ_PER_SECOND


def owes_emote(fight: Fight, combatant: Combatant) -> bool:
    """Return whether its turn has come without an emote so far, which allows one until the next roll."""
    return combatant.reached and combatant.id not in fight.written


def voice(ctx: MoveContext, ref: CombatantRef | None) -> Combatant | None:
    """Return the combatant that the member writes as, or None for narration."""
    fight = ctx.fight
    if ref is not None:
        return speaker(ctx, ref)
    holders, own = turns.holders(fight, ctx.rules), fight.owned_by(ctx.actor.member)
    due = {holder.id for holder in holders}
    if not any(c.id in due for c in own) and ctx.actor.gm and is_enemy_turn(fight):
        return None
    # Outside their turn a GM narrates, unless their own character has fallen before they could write.
    late = [c for c in own if owes_emote(fight, c) and not (ctx.actor.gm and c.up)]
    likely = [c for c in own if c.id in due] or late
    if not likely and ctx.actor.gm:
        writes_for_holder = isinstance(fight.turn, int) and not fight.held and not fight.clock.playing
        return holders[0] if writes_for_holder else None
    if not own:
        raise no_character(fight, ctx.actor.member)
    if len(likely) > 1:
        raise WhoseEmote(likely)
    return min(likely or own, key=lambda character: character.reached)


def is_enemy_turn(fight: Fight) -> bool:
    return fight.turn is Side.ENEMIES or (isinstance(fight.turn, int) and fight.get(fight.turn).is_gm_enemy)


def ends_turn(fight: Fight, who: int) -> bool:
    """Return whether the GM ends the turn by speaking as this enemy or bystander, or as NOBODY by narrating.

    One enemy does not end a turn that it shares with others, so that the GM can voice them in a row.
    """
    if not is_enemy_turn(fight):
        return False
    return who == NOBODY or [holder.id for holder in turns.holders(fight, rules_of(fight))] == [who]


@dataclass(frozen=True)
class PostEmote(Move):
    length: int
    actor: CombatantRef | None = None  # NOBODY for narration
    round: int | None = None  # the round in which the form was opened
    token: int | None = None  # the turn that narration ends; 0 ends none
    own_message: bool = False  # the member has posted the text in the channel already

    def apply(self, ctx: MoveContext) -> None:
        fight = ctx.fight
        if fight.settings.emotes is EmoteMode.OFF:
            raise Refusal("emotes_off")
        writer = None if self.actor == NOBODY else voice(ctx, self.actor)
        if self.own_message and writer is not None and writer.owner not in (None, ctx.actor.member):
            writer = None  # a GM's own message is never the emote of another member's character
        if writer is not None and writer.hidden:
            raise Refusal("hidden_cannot_speak", who=writer)
        if writer is None or not writer.is_character:
            self._narrate(ctx, writer.id if writer else NOBODY)
        else:
            self._as_character(ctx, writer)

    def _narrate(self, ctx: MoveContext, who: int) -> None:
        ctx.require_gm("narrate")
        fight = ctx.fight
        post(ctx, who, self.length, own_message=self.own_message)
        if fight.turn is not None and ends_turn(fight, who) and self.token in (None, fight.clock.token):
            ctx.emit(TurnEnded(fight.turn))
            turns.pass_on(ctx)

    def _as_character(self, ctx: MoveContext, character: Combatant) -> None:
        fight = ctx.fight
        ctx.require_round()
        if self.round not in (None, fight.round):
            raise Refusal("round_moved_on", round=self.round)
        has_turn = turns.holds(fight, ctx.rules, character)
        if not (has_turn or character.reached):
            if self.own_message:
                raise Refusal("message_too_soon", who=character)
            if ctx.rules.planning:
                raise CanPlan("emote_can_plan", who=character)
            raise Refusal("emote_too_soon", who=character)
        if not (has_turn or owes_emote(fight, character)):
            raise Refusal("emote_too_late", who=character)
        if character.owner not in (None, ctx.actor.member):
            ctx.emit(ActedFor(character.id))
        post(ctx, character.id, self.length, own_message=self.own_message)
        fight.written += (character.id,)
        if has_turn:
            end_own_part(ctx, [character])


@dataclass(frozen=True)
class SetHold(Move):
    """Pause plans and timers until the GM resumes or rolls the next round."""

    undoable = False

    held: bool = True

    def apply(self, ctx: MoveContext) -> None:
        fight = ctx.fight
        ctx.require_gm("hold")
        if fight.held == self.held:
            raise Refusal("held_already") if self.held else Refusal("not_held")
        if self.held and fight.turn is None:
            raise Refusal("nothing_to_hold")
        fight.held = self.held
        if not self.held:
            fight.clock = replace(fight.clock, since=ctx.now, plays_at=ctx.now + fight.settings.beat)
        ctx.emit(Held() if self.held else Resumed())
