"""The next fight at the same table."""

from dataclasses import dataclass

from bot.rules.core.events import AssistantNamed, Continued
from bot.rules.core.play import Move, Play
from bot.rules.core.recruit import Recruit
from bot.rules.core.ruleset import AnyRules
from bot.rules.core.state import Fight, Side
from bot.rules.moves.carrying import with_wounds
from bot.rules.moves.encounter import open_fight
from bot.rules.moves.joining import Add, as_recruit
from bot.rules.moves.vetting import AddParty, Unvetted, still_waiting


def party_of(rules: AnyRules, fight: Fight, *, wounds: bool) -> list[Recruit]:
    """Its characters, as they would enter another."""
    party = [(as_recruit(rules, fight, each), each) for each in fight.side(Side.PLAYERS) if not each.bystander]
    return [with_wounds(recruit, rules, fight, each) if wounds else recruit for recruit, each in party]


@dataclass(frozen=True)
class StartNext(Move):
    """The first step of a fight with the characters, owners, GMs and settings of the `last`. Points come back."""

    undoable = False
    enlarges = True

    last: Fight
    title: str | None = None
    wounds: bool = False

    def apply(self, play: Play) -> None:
        fight, last = play.fight, self.last
        fight.settings, fight.gms = last.settings, last.gms
        starter = last.starter if last.starter in last.gms else play.actor.member
        open_fight(play, self.title, starter)
        play.events += [AssistantNamed(gm, removed=False) for gm in last.gms if gm != starter]
        play.tell(Continued(self.wounds))
        if recruits := party_of(play.rules, last, wounds=self.wounds):
            AddParty(Add(recruits, lenient=True), Unvetted(waiting=still_waiting(last))).apply(play)
