"""The moves that keep a fight moving: ending and giving turns, going away, and the timers."""

from dataclasses import dataclass

from bot.rules import turns
from bot.rules.errors import Refusal
from bot.rules.lookup import find
from bot.rules.model import Combatant, Fight
from bot.rules.play import Move, Play, Ref
from bot.rules.recruit import Side
from bot.rules.wording import Line, counted, listed


def require_token(fight: Fight, token: int | None) -> None:
    """Refuse a button from an earlier turn."""
    if token is not None and token != fight.clock.token:
        now = "It is nobody's turn" if fight.turn is None else f"Now up: {turns.slot_name(fight, fight.turn)}"
        raise Refusal(f"That button is from an earlier turn, so nothing changed. {now}. /status has fresh buttons.")


def _current(play: Play, token: int | None) -> str:
    """The name of the present turn, which must be the button's own."""
    require_token(play.fight, token)
    play.require_round()
    if play.fight.turn is None:
        raise Refusal("The round is over. The GM rolls the next one with /preroll or Next round.")
    return turns.slot_name(play.fight, play.fight.turn)


@dataclass(frozen=True)
class EndTurn(Move):
    """/next, or Done with its card's token."""

    token: int | None = None
    part: int | None = None  # the character that a GM has just acted for, in a shared turn

    def apply(self, play: Play) -> None:
        fight, name = play.fight, _current(play, self.token)
        holders = turns.holders(fight, play.rules)
        own = [c for c in holders if c.owner is not None and c.owner == play.member]
        shared = fight.turn is Side.PLAYERS
        for_another = shared and play.gm and self.part is not None
        if for_another:
            own = [c for c in holders if c.id == self.part]
        # A GM's second press of Done must not end a shared turn for everyone: Skip and /next do that.
        pressed_twice = for_another or (shared and self.token is not None and bool(fight.owned_by(play.member)))
        if own:
            play.summary = f"{listed(own)} ended their turn."
            if waiting := [c for c in holders if c not in own]:
                play.say(f"{listed(own)}: done.", f"Waiting for {listed(waiting, 6)}.", icon="✅")
            turns.end_part(play, own)
        elif play.gm and not pressed_twice:
            play.summary = f"Ended the turn of {name}."
            turns.pass_on(play)
        elif shared:
            skip = " Skip ends it for all." if play.gm else ""
            raise Refusal(f"You owe nothing more this turn. It is waiting for {listed(holders, 6)}.{skip}")
        else:
            raise Refusal(f"It is not your turn. Now up: {name}. You will be pinged for yours.")


@dataclass(frozen=True)
class SkipTurn(Move):
    """The GM ends the turn for all who hold it."""

    token: int | None = None

    def apply(self, play: Play) -> None:
        play.require_gm("skip a turn")
        play.summary = f"Skipped {_current(play, self.token)}."
        turns.pass_on(play)


@dataclass(frozen=True)
class GiveTurn(Move):
    """/next to."""

    to: Ref

    def apply(self, play: Play) -> None:
        play.require_gm("give the turn to someone")
        play.require_round()
        chosen = find(play, self.to)
        chosen.away = False
        slot = turns.slot_of(play.fight, chosen)
        if slot is None:
            raise Refusal(f"{chosen} has no turn until the next round. Pick someone else.")
        if chosen.hidden or not play.rules.takers(
            play.fight, [chosen] if slot is Side.PLAYERS else play.fight.members(slot)
        ):
            raise Refusal(f"{chosen} cannot take a turn now, and would be passed over. Pick someone else.")
        play.summary = f"Gave the turn to {chosen}."
        done = [other for other in play.fight.done if other != chosen.id] if slot == play.fight.turn else []
        turns.give(play, slot)
        play.fight.done = done


@dataclass(frozen=True)
class MarkAway(Move):
    """/away, for one's own characters, or the Away button, with which the GM marks whoever is up."""

    away: bool = True
    token: int | None = None
    who: int | None = None  # whom a GM means; anyone else means their own

    def apply(self, play: Play) -> None:
        chosen = [combatant for combatant in self._whom(play) if combatant.away != self.away]
        if not chosen:
            if play.gm and self.who is not None:
                raise Refusal("That has been done already. Press Status to see who is away.")
            raise Refusal(
                "You are marked away already. Act, or use /away back:true." if self.away else "You are not away."
            )
        for combatant in chosen:
            combatant.away = self.away
        if self.away:
            detail = "Passed over until they act or press Back."
            play.lines.append(Line(f"{listed(chosen)}: away.", detail, "🚪", back=chosen[0].id))
        else:
            play.say(f"{listed(chosen)}: back.", icon="👋")

    def _whom(self, play: Play) -> list[Combatant]:
        fight = play.fight
        require_token(fight, self.token)
        if play.gm and self.who is not None and (meant := find(play, self.who)).owner != play.member:
            return [meant]
        if self.who is None and self.token is not None and play.gm and isinstance(fight.turn, int):
            return fight.members(fight.turn)
        if own := fight.owned_by(play.member):
            return own
        hint = "Mark someone with /combatant edit away:true" if play.gm else "Press Join, or use /join"
        raise Refusal(f"You have no character in this fight. {hint}.")


@dataclass(frozen=True)
class Remind(Move):
    """The reminder timer has run out."""

    undoable = False

    def apply(self, play: Play) -> None:
        play.summary = f"Reminded {_current(play, None)}."
        play.fight.clock.reminded = True


@dataclass(frozen=True)
class TimeOut(Move):
    """The skip timer has run out."""

    def apply(self, play: Play) -> None:
        name, fight = _current(play, None), play.fight
        late = listed(turns.holders(fight, play.rules), 6) if fight.turn is Side.PLAYERS else name
        kept = "" if fight.turn is Side.ENEMIES else " An unused action stays open until the next round."
        play.say(f"Moving on from {late}", f"after {counted(fight.settings.skip, 'minute')}.{kept}", icon="⏭️")
        turns.pass_on(play)


def timer_move(fight: Fight, now: float) -> Remind | TimeOut | None:
    """The timer that has run out, if any. When both have, there is nobody left to remind."""
    due = turns.due(fight)
    if due is None or now < due:
        return None
    skip = fight.settings.skip
    return TimeOut() if skip and now >= fight.clock.since + 60 * skip else Remind()
