"""Rolling a round, at once or through a draft that the GM reviews."""

import zlib
from collections import Counter
from dataclasses import dataclass

from bot.rules import turns, wounds
from bot.rules.errors import Refusal
from bot.rules.lookup import find
from bot.rules.model import Cast, Draft, Fight
from bot.rules.pacing import require_token
from bot.rules.play import Move, Play
from bot.rules.recap import removed
from bot.rules.recruit import Side


def draft_seal(fight: Fight) -> int:
    """A number that changes whenever the draft does."""
    return zlib.crc32(repr((fight.round, fight.draft)).encode())


def lay_out(play: Play, casts: list[Cast]) -> None:
    """Close the last round's books and set out the next, short of its first turn."""
    fight = play.fight
    for combatant in fight.roster.values():
        combatant.ledger, combatant.reached = None, False
    fight.started, fight.retired = fight.started if fight.round else play.now, removed(fight)
    fight.round += 1
    fight.attacks, fight.departed, fight.draft, fight.turn, fight.rolled_at = [], {}, None, None, play.step
    play.given = any(cast.given for cast in casts)
    play.rules.open_round(play, casts)


def _recast(play: Play, rolls: str | None, draft: Draft) -> Draft:
    """The draft for the roster as it is now. No die in it is ever rolled again."""
    earlier = [*draft.casts, *draft.spare]
    casts, spare = play.rules.cast(play, rolls, earlier), []
    in_use = Counter(cast.who for cast in casts)
    for old in earlier:
        in_use[old.who] -= 1
        if in_use[old.who] < 0 and isinstance(old.who, int):
            spare.append(old)
    return Draft(casts, draft.forced, spare)


def _require_ready(play: Play, *, force: bool, of_draft: bool) -> None:
    play.require_gm("roll a round")
    fight = play.fight
    if not any(fight.visible()):
        raise Refusal("Nobody is in this fight yet. Let players /join, and add enemies with /combatant add.")
    if fight.turn is not None and not force and not (of_draft and fight.draft and fight.draft.forced):
        raise Refusal(
            f"Round {fight.round} is not over. Now up: {turns.slot_name(fight, fight.turn)}. "
            "Finish it with /next, or cut it short with /preroll force:true."
        )


def _require_draft(play: Play, seal: int) -> Draft:
    play.require_gm("review a round")
    if play.fight.draft is None or seal != draft_seal(play.fight):
        raise Refusal(
            "That draft has been changed or published, so nothing changed. /preroll review:true shows it anew."
        )
    return play.fight.draft


@dataclass(frozen=True)
class RollRound(Move):
    """/preroll, Next round (with its token) or Publish (with its draft's seal). A draft's dice always stand."""

    rolls: str | None = None
    force: bool = False
    token: int | None = None
    seal: int | None = None

    def apply(self, play: Play) -> None:
        fight = play.fight
        play.require_gm("roll a round")
        require_token(fight, self.token)
        if self.seal is not None:
            _require_draft(play, self.seal)
        _require_ready(play, force=self.force, of_draft=self.seal is not None)
        if fight.turn is not None:
            play.rules.abandon_round(play)
            turns.give(play, None)
        lay_out(play, _recast(play, self.rolls, fight.draft or Draft([])).casts)
        play.summary = f"Rolled round {fight.round}."
        wounds.announce(play)
        turns.begin_round(play)


@dataclass(frozen=True)
class DraftRound(Move):
    """/preroll review:true. Asking again only rolls for those who have joined since."""

    undoable = False
    rolls: str | None = None
    force: bool = False
    token: int | None = None
    seal: int | None = None  # from a button on a draft, which must not start another

    def apply(self, play: Play) -> None:
        if self.seal is not None:
            _require_draft(play, self.seal)
        _require_ready(play, force=self.force, of_draft=True)
        require_token(play.fight, self.token)
        play.fight.draft = _recast(play, self.rolls, play.fight.draft or Draft([]))
        play.fight.draft.forced |= self.force
        play.summary = f"Drafted round {play.fight.round + 1}."


def aimed_casts(draft: Draft) -> list[Cast]:
    """The draft's attacks, in the order of their numbers."""
    return [cast for cast in draft.casts if cast.target is not None]


@dataclass(frozen=True)
class Retarget(Move):
    """Aim one attack of the draft at someone else."""

    undoable = False
    seal: int
    attack: int
    target: int

    def apply(self, play: Play) -> None:
        draft = _require_draft(play, self.seal)
        cast, target = aimed_casts(draft)[self.attack - 1], find(play, self.target, Side.PLAYERS)
        if target.side is not Side.PLAYERS:
            raise Refusal(f"{target} is an enemy, and enemies attack the players' side. Pick a character.")
        cast.target, cast.aimed = target.id, True
        play.fight.draft = _recast(play, None, draft)
        play.summary = f"Aimed attack {self.attack} of the draft at {target}."
