"""Posting an emote, which ends a turn as Done does; and the GM's Hold."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import turns
from bot.rules.core.errors import Refusal
from bot.rules.core.events import ActedFor, Emoted, Held, Resumed, TurnEnded
from bot.rules.core.facts import NOBODY
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.settings import Emotes
from bot.rules.core.state import Combatant, Fight, Side
from bot.rules.moves.actions import no_character, speaker
from bot.rules.moves.turns import end_own_part

_READ_A_SECOND = 20  # characters


class CanPlan(Refusal):
    """It is too soon for an emote, but not for a plan."""


def post(play: Play, who: int, length: int) -> None:
    play.tell(Emoted(who))
    play.fight.read_until = play.now + length / _READ_A_SECOND


def owes_emote(fight: Fight, combatant: Combatant) -> bool:
    """Its turn has gone by without its player ending it, so one emote may follow."""
    return combatant.reached and combatant.id not in fight.written


def voice(play: Play, ref: Ref | None) -> Combatant | None:
    """Whom the member writes as, or None for a GM who narrates. Of several, a tap takes the first."""
    fight = play.fight
    if ref is not None:
        return speaker(play, ref)
    holders, own = turns.holders(fight, play.rules), fight.owned_by(play.actor.member)
    due = {holder.id for holder in holders}
    if not any(c.id in due for c in own) and play.actor.gm and _enemies_are_up(fight):
        return None
    likely = [c for c in own if c.id in due] or [c for c in own if owes_emote(fight, c)]
    if not likely and play.actor.gm:
        stands_in = isinstance(fight.turn, int) and not fight.held and not fight.clock.playing
        return holders[0] if stands_in else None
    if not own:
        raise no_character(fight, play.actor.member)
    if len(likely) > 1 and play.actor.sure:
        raise Refusal("say_which_acts", candidates=likely)
    return min(likely or own, key=lambda character: character.reached)


def _enemies_are_up(fight: Fight) -> bool:
    return fight.turn is Side.ENEMIES or (isinstance(fight.turn, int) and fight.get(fight.turn).side is Side.ENEMIES)


@dataclass(frozen=True)
class Write(Move):
    length: int
    actor: Ref | None = None  # NOBODY for narration
    round: int | None = None  # in which its form was opened
    token: int | None = None  # of the turn that narration is to end; with 0 it ends none

    def apply(self, play: Play) -> None:
        fight = play.fight
        if fight.settings.emotes is Emotes.OFF:
            raise Refusal("emotes_off")
        writer = None if self.actor == NOBODY else voice(play, self.actor)
        if writer is not None and writer.hidden:
            raise Refusal("hidden_has_no_turn", who=writer)
        if writer is None or writer.side is Side.ENEMIES:
            self._narrate(play, writer)
        else:
            self._as_character(play, writer)

    def _narrate(self, play: Play, enemy: Combatant | None) -> None:
        play.require_gm("narrate")
        fight = play.fight
        post(play, enemy.id if enemy else NOBODY, self.length)
        in_its_turn = _enemies_are_up(fight) and (enemy is None or fight.turn in (enemy.id, Side.ENEMIES))
        if fight.turn is not None and in_its_turn and self.token in (None, fight.clock.token):
            play.tell(TurnEnded(fight.turn))
            turns.pass_on(play)

    def _as_character(self, play: Play, character: Combatant) -> None:
        fight = play.fight
        play.require_round()
        if self.round not in (None, fight.round):
            raise Refusal("round_moved_on", round=self.round)
        is_up = turns.holds(fight, play.rules, character)
        if not (is_up or character.reached):
            if play.rules.planning:
                raise CanPlan("emote_can_plan", who=character)
            raise Refusal("emote_too_soon", who=character)
        if not (is_up or owes_emote(fight, character)):
            raise Refusal("emote_too_late", who=character)
        if character.owner not in (None, play.actor.member):
            play.tell(ActedFor(character.id))
        post(play, character.id, self.length)
        if is_up:
            end_own_part(play, [character])
        else:
            fight.written += (character.id,)


@dataclass(frozen=True)
class Hold(Move):
    """No plan plays and no timer runs, until the GM resumes or rolls the next round."""

    undoable = False

    held: bool = True

    def apply(self, play: Play) -> None:
        fight = play.fight
        play.require_gm("hold")
        if fight.held == self.held:
            raise Refusal("held_already") if self.held else Refusal("not_held")
        if self.held and fight.turn is None:
            raise Refusal("nothing_to_hold")
        fight.held = self.held
        if not self.held:
            fight.clock = replace(fight.clock, since=play.now, plays_at=play.now + fight.settings.beat)
        play.tell(Held() if self.held else Resumed())
