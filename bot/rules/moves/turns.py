"""The moves that keep a fight moving: ending and giving turns, going away, and the timers."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import turns
from bot.rules.core.errors import Refusal, Unsure
from bot.rules.core.events import (
    CameBack,
    PartEnded,
    PassedOver,
    Recourse,
    Reminded,
    TimedOut,
    TurnEnded,
    TurnGiven,
    WentAway,
)
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.state import Combatant, Fight, Side, Slot
from bot.rules.moves.actions import no_character
from bot.rules.parsing.lookup import find


def require_token(fight: Fight, token: int | None) -> None:
    """Refuse a button from an earlier turn."""
    if token is None or token == fight.clock.token:
        return
    if fight.turn is None:
        raise Refusal("old_button_between_turns")
    raise Refusal("old_button", turn=turns.whose(fight, fight.turn))


def _current(play: Play, token: int | None) -> Slot:
    """The present turn, which must be the button's own."""
    require_token(play.fight, token)
    play.require_round()
    if play.fight.turn is None:
        raise Refusal("round_over")
    return play.fight.turn


def require_sure(play: Play, combatants: Iterable[Combatant]) -> None:
    """Ask before a tap takes away someone's last chance to stop the blow that downed them."""
    if not play.actor.sure and (doomed := play.rules.mechanics.last_chances(play.fight, combatants)):
        raise Unsure("sure_of_last_chance", doomed=doomed)


def _tell_passed_over(play: Play, combatants: list[Combatant], place: int, *, acted_too: bool = False) -> None:
    characters = [c for c in combatants if c.side is Side.PLAYERS and c.present and not c.bystander]
    if not acted_too:
        recourses = play.rules.mechanics.recourses(play.fight, characters)
        characters = [c for c, recourse in zip(characters, recourses, strict=True) if recourse is Recourse.ACT]
    if who := _ids(characters):
        play.events.insert(place, PassedOver(who))


def _ids(combatants: Iterable[Combatant]) -> tuple[int, ...]:
    return tuple(combatant.id for combatant in combatants)


def end_own_part(play: Play, own: list[Combatant]) -> None:
    ended = _ids(own)
    play.tell(PartEnded(ended, _ids(c for c in turns.holders(play.fight, play.rules) if c.id not in ended)))
    play.fight.written += ended
    turns.end_part(play, own)


@dataclass(frozen=True)
class EndTurn(Move):
    """/next, or Done with its card's token."""

    token: int | None = None
    part: int | None = None  # the character that a GM has just acted for, in a shared turn
    found: int | None = None  # the token of the turn that /next found on arriving

    def apply(self, play: Play) -> None:
        fight, actor, turn = play.fight, play.actor, _current(play, self.token)
        if self.found not in (None, fight.clock.token):
            raise Refusal("turn_moved_on", turn=turns.whose(fight, turn))
        holders = turns.holders(fight, play.rules)
        shared = turn is Side.PLAYERS
        for_another = shared and actor.gm and self.part is not None
        if for_another:
            own = [c for c in holders if c.id == self.part]
        else:
            own = [c for c in holders if c.owner is not None and c.owner == actor.member]
        # A GM's second press of Done must not end a shared turn for everyone: Skip and /next do that.
        pressed_twice = for_another or (shared and self.token is not None and bool(fight.owned_by(actor.member)))
        if own:
            require_sure(play, own)
            end_own_part(play, own)
        elif actor.gm and not pressed_twice:
            if shared and not actor.sure:
                raise Unsure("sure_to_end_for_all", waiting=holders)
            require_sure(play, holders)
            play.tell(TurnEnded(turn))
            if shared or fight.clock.playing:
                _tell_passed_over(play, holders, len(play.events), acted_too=True)
            turns.pass_on(play)
        elif not play.seated:
            raise no_character(fight, actor.member)
        elif not shared:
            to_come = any(c.owner == actor.member for _, takers in turns.upcoming(fight, play.rules) for c in takers)
            raise Refusal("not_your_turn", turn=turns.whose(fight, turn), to_come=to_come)
        elif actor.gm:
            raise Refusal("part_done_can_skip", waiting=holders)
        else:
            raise Refusal("part_done", waiting=holders)


@dataclass(frozen=True)
class SkipTurn(Move):
    """The GM ends the turn for all who hold it."""

    token: int | None = None

    def apply(self, play: Play) -> None:
        play.require_gm("skip_turn")
        play.tell(TurnEnded(_current(play, self.token), skipped=True))
        holders = turns.holders(play.fight, play.rules)
        require_sure(play, holders)
        _tell_passed_over(play, holders, len(play.events), acted_too=True)
        turns.pass_on(play)


def _anyone_can_take_a_turn(play: Play) -> bool:
    fight = play.fight
    return any(play.rules.mechanics.takers(fight, fight.members(slot)) for slot in fight.order if slot != fight.turn)


@dataclass(frozen=True)
class GiveTurn(Move):
    """/next to."""

    to: Ref

    def apply(self, play: Play) -> None:
        hand_over = play.rules.mechanics.hand_over
        if hand_over is None:
            play.require_gm("give_turn")
        play.require_seat_or_gm("give_turn")
        play.require_round()
        fight, chosen = play.fight, find(play, self.to)
        if hand_over is not None and not play.actor.gm:
            hand_over(play, chosen)
            return
        chosen.away = False
        if chosen.hidden:
            raise Refusal("hidden_has_no_turn", who=chosen)
        slot = turns.slot_of(fight, chosen)
        if slot is None:
            raise Refusal("no_turn_this_round", who=chosen, other=_anyone_can_take_a_turn(play))
        members = [chosen] if slot is Side.PLAYERS else fight.members(slot)
        if not play.rules.mechanics.takers(fight, members):
            raise Refusal("cannot_take_turn", who=chosen, other=_anyone_can_take_a_turn(play))
        play.tell(TurnGiven(chosen.id))
        done = [other for other in fight.done if other != chosen.id] if slot == fight.turn else []
        place, waiting = len(play.events), [c for c in fight.side(Side.PLAYERS) if not c.reached]
        turns.give(play, slot)
        fight.done = done
        due = turns.holders(fight, play.rules)
        _tell_passed_over(play, [c for c in waiting if c.reached and c not in due], place)


@dataclass(frozen=True)
class MarkAway(Move):
    """/away, for one's own characters, or the Away button, with which the GM marks whoever is up."""

    away: bool = True
    token: int | None = None
    who: int | None = None  # whom a GM means; anyone else means their own

    def apply(self, play: Play) -> None:
        chosen = [combatant for combatant in self._whom(play) if combatant.away != self.away]
        if not chosen and play.actor.gm and self.who is not None:
            raise Refusal("marked_already")
        if not chosen:
            raise Refusal("away_already") if self.away else Refusal("not_away")
        for combatant in chosen:
            combatant.away = self.away
            if self.away:
                play.rules.mechanics.went_away(combatant, combatant.owner == play.actor.member)
        play.tell(WentAway(_ids(chosen)) if self.away else CameBack(_ids(chosen)))

    def _whom(self, play: Play) -> list[Combatant]:
        fight, actor = play.fight, play.actor
        require_token(fight, self.token)
        if actor.gm and self.who is not None and (meant := find(play, self.who)).owner != actor.member:
            return [meant]
        if actor.gm and self.who is None and self.token is not None and isinstance(fight.turn, int):
            return fight.members(fight.turn)
        if own := fight.owned_by(actor.member):
            due = turns.holders(fight, play.rules)
            if self.token is not None and not actor.sure and not any(combatant in due for combatant in own):
                raise Unsure("sure_to_go_away", own=own)
            return own
        raise Refusal("no_character_to_mark") if actor.gm else no_character(fight, actor.member)


@dataclass(frozen=True)
class Remind(Move):
    """The reminder timer has run out."""

    undoable = False

    def apply(self, play: Play) -> None:
        play.tell(Reminded(_current(play, None)))
        play.fight.clock = replace(play.fight.clock, reminded=True)


@dataclass(frozen=True)
class TimeOut(Move):
    """The skip timer has run out."""

    def apply(self, play: Play) -> None:
        turn = _current(play, None)
        play.tell(TimedOut(turn, _ids(c for c in turns.holders(play.fight, play.rules) if c.side is Side.PLAYERS)))
        turns.pass_on(play)


def timer_move(fight: Fight, now: float) -> Remind | TimeOut | None:
    """The timer that has run out, if any. When both have, there is nobody left to remind."""
    due = turns.due(fight)
    if due is None or now < due:
        return None
    skip = fight.settings.skip
    return TimeOut() if skip and now >= fight.clock.since + 60 * skip else Remind()
