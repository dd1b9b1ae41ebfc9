"""Rolling a round, at once or through a draft that the GM reviews."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import msgpack
from msgspec.structs import replace

from bot.rules.core import health, ledger, recap, turns
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal, Unsure
from bot.rules.core.events import DraftAimed, RoundDrafted, RoundRolled
from bot.rules.core.play import REHEARSAL, Move, Play
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.state import Die, Draft, Fight, Side
from bot.rules.moves.turns import require_sure, require_token
from bot.rules.parsing.lookup import find
from bot.rules.scenes import cues
from bot.rules.scenes.events import CueToCome


class DraftChanged(Refusal):
    """Another GM, or a change to the roster, has overtaken the draft that a button belongs to."""


@dataclass(frozen=True)
class RollRound(Move):
    """/preroll, Next round (with its token) or Publish (with its draft's checksum). A draft's dice always stand."""

    rolls: str | None = None
    force: bool = False
    token: int | None = None
    checksum: int | None = None

    def apply(self, play: Play) -> None:
        fight = play.fight
        play.require_gm("roll_round")
        require_token(fight, self.token)
        forced = self.force
        if self.checksum is not None:
            forced |= _require_draft(play, self.checksum).forced
        _require_ready(play, forced=forced)
        if not (play.actor.sure or fight.round or fight.party()):
            raise Unsure("sure_without_players")
        require_sure(play, fight.in_play(Side.PLAYERS))
        play.tell(RoundRolled(fight.round + 1))
        if fight.turn is not None:
            play.rules.mechanics.abandon_round(play)
            turns.give(play, None)
        pending = cues.before_roll(play)
        health.announce(play)
        dice = play.rules.mechanics.roll_dice(play, self.rolls, _dice_so_far(fight.draft))
        _lay_out(play, dice, fight.draft.seed if fight.draft else play.entropy)
        cues.after_roll(play, pending)
        health.announce(play)
        turns.begin_round(play)


@dataclass(frozen=True)
class DraftRound(Move):
    """/preroll review:true. Asking again only rolls for those who have joined since."""

    undoable = False

    rolls: str | None = None
    force: bool = False
    token: int | None = None
    checksum: int | None = None  # from a button on a draft, which must still be that draft
    again: bool = False  # there must be a draft already, though it may have changed

    def apply(self, play: Play) -> None:
        fight = play.fight
        if self.checksum is not None or self.again:
            _require_draft(play, self.checksum)
        play.require_gm("roll_round")
        draft = fight.draft or Draft(seed=play.entropy)
        _require_ready(play, forced=self.force or draft.forced)
        require_token(fight, self.token)
        _redraft(play, self.rolls, replace(draft, forced=self.force or draft.forced))
        play.tell(RoundDrafted(fight.round + 1))


@dataclass(frozen=True)
class Retarget(Move):
    """Aim one attack of the draft at someone else."""

    checksum: int
    attack: int
    target: int

    def apply(self, play: Play) -> None:
        draft = _require_draft(play, self.checksum)
        target = find(play, self.target, Side.PLAYERS)
        if target.side is not Side.PLAYERS:
            raise Refusal("enemies_attack_players", who=target)
        dice = list(draft.dice)
        places = [place for place, die in enumerate(dice) if die.target is not None]
        if self.attack > len(places):
            raise Refusal("shares_its_die", number=self.attack)
        place = places[self.attack - 1]
        dice[place] = replace(dice[place], target=target.id, aimed=True)
        _redraft(play, None, replace(draft, dice=tuple(dice)))
        play.tell(DraftAimed(self.attack, target.id))


def draft_before(retargeted: Draft, before: Draft, present: Draft) -> Draft:
    """The present draft with one retargeting taken back. Any dice rolled since stay."""
    earlier = {new: old for old, new in zip(before.dice, retargeted.dice, strict=False) if old != new}
    dice = tuple(earlier.pop(die, die) for die in present.dice)
    return before if present == retargeted else replace(present, dice=dice, checksum=present.checksum ^ 1)


def rehearse_draft(fight: Fight, rules: AnyRules) -> Play:
    """The drafted round, laid out on a copy by the real rules."""
    play = _rehearsal(copy_of(fight), rules)
    assert fight.draft is not None  # and it holds all the dice that a round needs
    play = _at_the_roll(play)
    _lay_out(play, fight.draft.dice, fight.draft.seed)
    return play


def _at_the_roll(play: Play) -> Play:
    """With the fight as the round's dice will find it: on a copy, if a cue is to fire first."""
    if not cues.wait_for_roll(play.fight):
        return play
    ahead = Play(copy_of(play.fight), play.rules, play.roller, play.actor, dice=play.dice, live=True)
    pending = cues.before_roll(ahead)
    ahead.events += [CueToCome(replace(cue, then=cue.then[first:])) for cue, first in pending]
    ahead.live = False
    return ahead


def _rehearsal(fight: Fight, rules: AnyRules) -> Play:
    return Play(fight, rules, lambda sides: sides, REHEARSAL)


def _lay_out(play: Play, dice: Sequence[Die], seed: int) -> None:
    """Close the last round's books and set out the next, short of its first turn."""
    fight = play.fight
    ledger.close_books(fight, play.rules)
    fight.retired, fight.departed = recap.retired(fight), {}
    for combatant in fight.roster.values():
        combatant.reached, combatant.worn_off = False, ()
    if not fight.round:
        fight.started = play.now
    fight.round += 1
    fight.draft, fight.turn, fight.rolled_at, fight.seed = None, None, play.step, seed
    play.given = any(die.given or (die.wish, die.against) != (None, None) for die in dice)
    play.rules.mechanics.open_round(play, dice)


def _dice_so_far(draft: Draft | None) -> tuple[Die, ...]:
    return draft.dice + draft.spare if draft else ()


def _redraft(play: Play, rolls: str | None, draft: Draft) -> None:
    """Fit the draft to the roster as it is now. No die in it is ever rolled again."""
    fight, earlier = play.fight, _dice_so_far(draft)
    dice, spare = play.rules.mechanics.roll_dice(_at_the_roll(play), rolls, earlier), []
    in_use = Counter(die.who for die in dice)
    for old in earlier:
        in_use[old.who] -= 1
        if in_use[old.who] < 0 and isinstance(old.who, int):
            spare.append(old)
    new = Draft(tuple(dice), draft.forced, tuple(spare), seed=draft.seed)
    if fight.draft is None or new != replace(fight.draft, checksum=0):
        fight.draft = replace(new, checksum=zlib.crc32(msgpack.encode((fight.round, new))))


def _require_ready(play: Play, *, forced: bool) -> None:
    fight = play.fight
    if not any(fight.in_play()):
        raise Refusal("empty_fight")
    if fight.turn is not None and not forced:
        raise Refusal("round_not_over", round=fight.round, turn=turns.whose(fight, fight.turn))


def _require_draft(play: Play, checksum: int | None) -> Draft:
    play.require_gm("review_round")
    draft = play.fight.draft
    if draft is None:
        raise Refusal("draft_gone")
    if checksum is not None and not (checksum == draft.checksum and _still_stands(play, draft)):
        raise DraftChanged("draft_changed")
    return draft


def _still_stands(play: Play, draft: Draft) -> bool:
    """Whether publishing would make just the attacks that the draft shows. A late player's own roll changes none."""
    dice = play.rules.mechanics.roll_dice(_at_the_roll(_rehearsal(play.fight, play.rules)), None, draft.dice)
    return [die for die in dice if die.target is not None] == [die for die in draft.dice if die.target is not None]
