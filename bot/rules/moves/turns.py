"""Moves on turns: ending, skipping and giving them, going away, and the timers."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import events, turns
from bot.rules.core.errors import NeedsConfirmation, Refusal
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext, Panel
from bot.rules.core.offer_checks import has_unused_hit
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


def _current(ctx: MoveContext, token: int | None) -> Slot:
    """Return the current turn, refusing a button from another one."""
    require_token(ctx.fight, token)
    ctx.require_round()
    if ctx.fight.turn is None:
        raise Refusal("round_over")
    return ctx.fight.turn


def confirm_last_chances(ctx: MoveContext, combatants: Iterable[Combatant]) -> None:
    """Ask for confirmation before a button ends someone's last chance to stop the attack that downed them."""
    if not ctx.actor.sure and (doomed := ctx.rules.mechanics.last_chances(ctx.fight, combatants)):
        raise NeedsConfirmation("sure_of_last_chance", doomed=doomed)


def _confirm_unused_hits(ctx: MoveContext, own: list[Combatant]) -> None:
    """Ask first if a player has several characters, since one press of Done ends a shared turn for them all."""
    if ctx.actor.sure or len(ctx.fight.owned_by(ctx.actor.member)) < 2:
        return
    if unused := [c for c in own if has_unused_hit(ctx.rules.presentation.menus(ctx.fight, c, Panel.CARD, ""))]:
        raise NeedsConfirmation("sure_of_unused_hit", unused=unused)


def _emit_passed_over(ctx: MoveContext, combatants: list[Combatant], index: int, *, acted_too: bool = False) -> None:
    characters = [c for c in combatants if c.is_character and c.present]
    if not acted_too:
        options = ctx.rules.mechanics.remaining_options(ctx.fight, characters)
        characters = [c for c, option in zip(characters, options, strict=True) if option is events.RemainingOption.ACT]
    if who := _ids(characters):
        ctx.events.insert(index, events.PassedOver(who))


def _ids(combatants: Iterable[Combatant]) -> tuple[int, ...]:
    return tuple(combatant.id for combatant in combatants)


def request_card(ctx: MoveContext, who: tuple[int, ...]) -> None:
    """Ask for a turn card for these combatants, and restart the timers from now."""
    ctx.fight.clock = replace(ctx.fight.clock, since=ctx.now)
    ctx.emit(events.CardDue(who))


def end_own_part(ctx: MoveContext, own: list[Combatant]) -> None:
    ended = _ids(own)
    ctx.emit(events.PartEnded(ended, _ids(c for c in turns.holders(ctx.fight, ctx.rules) if c.id not in ended)))
    turns.end_part(ctx, own)


@dataclass(frozen=True)
class EndTurn(Move):
    """/next, or Done with its card's token."""

    token: int | None = None
    part: int | None = None  # the character that a GM has just acted for, in a shared turn
    found: int | None = None  # the turn's token at the time that /next arrived

    def apply(self, ctx: MoveContext) -> None:
        fight, actor, turn = ctx.fight, ctx.actor, _current(ctx, self.token)
        if self.found not in (None, fight.clock.token):
            raise Refusal("turn_moved_on", turn=turns.whose(fight, turn))
        holders = turns.holders(fight, ctx.rules)
        shared = turn is Side.PLAYERS
        for_another = shared and actor.gm and self.part is not None
        if for_another:
            own = [c for c in holders if c.id == self.part]
        else:
            own = [c for c in holders if c.owner is not None and c.owner == actor.member]
        # A GM's second press of Done must not end a shared turn for everyone: Skip and /next do that.
        pressed_twice = for_another or (shared and self.token is not None and bool(fight.owned_by(actor.member)))
        if own:
            confirm_last_chances(ctx, own)
            if shared and not for_another:
                _confirm_unused_hits(ctx, own)
            end_own_part(ctx, own)
        elif actor.gm and not pressed_twice:
            if shared and not actor.sure:
                raise NeedsConfirmation("sure_to_end_for_all", waiting=holders)
            confirm_last_chances(ctx, holders)
            ctx.emit(events.TurnEnded(turn))
            if shared or fight.clock.playing:
                _emit_passed_over(ctx, holders, len(ctx.events), acted_too=True)
            turns.pass_on(ctx)
        elif not ctx.seated:
            raise no_character(fight, actor.member)
        elif not shared:
            to_come = any(c.owner == actor.member for _, takers in turns.upcoming(fight, ctx.rules) for c in takers)
            raise Refusal("not_your_turn", turn=turns.whose(fight, turn), to_come=to_come)
        elif actor.gm:
            raise Refusal("part_done_can_skip", waiting=holders)
        else:
            raise Refusal("part_done", waiting=holders)


@dataclass(frozen=True)
class SkipTurn(Move):
    """The GM ends the turn for all who hold it."""

    token: int | None = None

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("skip_turn")
        ctx.emit(events.TurnEnded(_current(ctx, self.token), skipped=True))
        holders = turns.holders(ctx.fight, ctx.rules)
        confirm_last_chances(ctx, holders)
        _emit_passed_over(ctx, holders, len(ctx.events), acted_too=True)
        turns.pass_on(ctx)


def _anyone_can_take_a_turn(ctx: MoveContext) -> bool:
    fight = ctx.fight
    return any(ctx.rules.mechanics.takers(fight, fight.members(slot)) for slot in fight.order if slot != fight.turn)


@dataclass(frozen=True)
class GiveTurn(Move):
    """/next to."""

    to: CombatantRef

    def apply(self, ctx: MoveContext) -> None:
        hand_over = ctx.rules.mechanics.hand_over
        if hand_over is None:
            ctx.require_gm("give_turn")
        ctx.require_seat_or_gm("give_turn")
        ctx.require_round()
        fight, chosen = ctx.fight, find(ctx, self.to)
        if hand_over is not None and not ctx.actor.gm:
            hand_over(ctx, chosen)
            return
        chosen.away = False
        if chosen.hidden:
            raise Refusal("hidden_has_no_turn", who=chosen)
        slot = turns.slot_of(fight, chosen)
        if slot is None:
            raise Refusal("no_turn_this_round", who=chosen, other=_anyone_can_take_a_turn(ctx))
        members = [chosen] if slot is Side.PLAYERS else fight.members(slot)
        if not ctx.rules.mechanics.takers(fight, members):
            raise Refusal("cannot_take_turn", who=chosen, other=_anyone_can_take_a_turn(ctx))
        ctx.emit(events.TurnGiven(chosen.id))
        done = [other for other in fight.done if other != chosen.id] if slot == fight.turn else []
        index, waiting = len(ctx.events), [c for c in fight.roster.values() if not c.reached]
        turns.give(ctx, slot)
        fight.done = done
        due = turns.holders(fight, ctx.rules)
        _emit_passed_over(ctx, [c for c in waiting if c.reached and c not in due], index)


@dataclass(frozen=True)
class MarkAway(Move):
    """/away, for one's own characters, or the Away button, with which the GM marks whoever is up."""

    away: bool = True
    token: int | None = None
    who: int | None = None  # the combatant that a GM marks; players always mark their own

    def apply(self, ctx: MoveContext) -> None:
        chosen = [combatant for combatant in self._combatants(ctx) if combatant.away != self.away]
        if not chosen and ctx.actor.gm and self.who is not None:
            raise Refusal("marked_already")
        if not chosen:
            raise Refusal("away_already") if self.away else Refusal("not_away")
        for combatant in chosen:
            combatant.away = self.away
            if self.away:
                ctx.rules.mechanics.went_away(combatant, combatant.owner == ctx.actor.member)
        ctx.emit(events.WentAway(_ids(chosen)) if self.away else events.CameBack(_ids(chosen)))

    def _combatants(self, ctx: MoveContext) -> list[Combatant]:
        fight, actor = ctx.fight, ctx.actor
        require_token(fight, self.token)
        if actor.gm and self.who is not None and (meant := find(ctx, self.who)).owner != actor.member:
            return [meant]
        if actor.gm and self.who is None and self.token is not None and isinstance(fight.turn, int):
            return fight.members(fight.turn)
        if own := fight.owned_by(actor.member):
            due = turns.holders(fight, ctx.rules)
            if self.token is not None and not actor.sure and not any(combatant in due for combatant in own):
                raise NeedsConfirmation("sure_to_go_away", own=own)
            return own
        raise Refusal("no_character_to_mark") if actor.gm else no_character(fight, actor.member)


@dataclass(frozen=True)
class Remind(Move):
    """The reminder timer has run out."""

    undoable = False

    def apply(self, ctx: MoveContext) -> None:
        ctx.emit(events.Reminded(ctx.fight.turn))
        ctx.fight.clock = replace(ctx.fight.clock, reminded=True)


@dataclass(frozen=True)
class TimeOut(Move):
    """The skip timer has run out."""

    def apply(self, ctx: MoveContext) -> None:
        turn = _current(ctx, None)
        late = _ids(c for c in turns.holders(ctx.fight, ctx.rules) if c.is_character)
        ctx.emit(events.TimedOut(turn, late, tuple(who for who in late if who in ctx.fight.clock.newcomers)))
        turns.pass_on(ctx)


def timer_move(fight: Fight, now: float) -> Remind | TimeOut | None:
    """Return the move for the timer that has run out, if any. If both have, the turn is skipped."""
    due = turns.due(fight)
    if due is None or now < due:
        return None
    deadline = turns.deadline(fight)
    return TimeOut() if deadline is not None and now >= deadline else Remind()


def renew_deadline(ctx: MoveContext, before: Fight) -> None:
    """Ask for a new card if the step has changed the deadline that the turn's card shows."""
    fight = ctx.fight
    if turns.deadline(fight) == turns.deadline(before) or fight.held or fight.clock.token != before.clock.token:
        return
    waiting = _ids(c for c in turns.holders(fight, ctx.rules) if c.id not in fight.clock.playing)
    if waiting and not any(isinstance(event, events.CardDue) for event in ctx.events):
        ctx.emit(events.CardDue(waiting))


@dataclass(frozen=True)
class RemoveMember(Move):
    """Pass a turn that was waiting for an erased member to the GM, with a new card."""

    undoable = False

    played: Container[int]  # the combatants that they acted for

    def apply(self, ctx: MoveContext) -> None:
        fight = ctx.fight
        held = (c.id for c in turns.holders(fight, ctx.rules) if c.id in self.played and c.owner is None)
        if who := tuple(each for each in held if each not in fight.clock.playing):
            request_card(ctx, who)
