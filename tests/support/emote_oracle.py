"""An oracle for writing ahead: who wrote which text, where it must be, and what each plan was written for."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import count

from bot.rules.core import turns
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Emoted, PartEnded, Planned
from bot.rules.core.interfaces import SIMULATION, MoveContext, Panel
from bot.rules.core.plans import ExpectedOutcome, Intent
from bot.rules.core.state import AttackResult, Side
from bot.rules.core.visibility import Reader
from bot.rules.moves.actions import Act, Strike
from bot.rules.outcomes.events import ActsAgain
from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.events import ActionUsed, Guarded, Improvised, Verdict
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.planning import PLANNING
from bot.rules.preroll.roll_preview import hits
from bot.rules.preroll.state import GuardKind, Payment
from bot.rules.scenes.events import GoalAttempted
from bot.rules.view import FightView
from bot.service import export
from bot.storage.emotes import MOST_KEPT
from bot.views import panels, status, steps
from bot.views.emotes import blocked_plans
from tests.support.service_harness import CHANNEL


def markers(*things):
    return set(re.findall(r"Quill\d+x", repr(things)))


@dataclass
class Promise:
    """A plan, as its writer was shown it."""

    intent: Intent
    stake: ExpectedOutcome
    round: int
    text: str
    announced: set  # the attacks on its character that were known
    landed: set  # those of them that had hit, if no other plan could change that


def attacks_on(fight, who, *results):
    on_them = (attack for attack in fight.attacks if attack.taken_by == who)
    return {(attack.number, attack.attacker) for attack in on_them if attack.result in (results or AttackResult)}


def won(fight):
    return not any(c.side is Side.ENEMIES and c.health and not c.hidden for c in fight.roster.values())


def story(events, fight):
    """The action among these events, and how it turned out."""
    for event in events:
        match event:
            case ActionUsed(pass_fail=True, met=[result]):
                unknown = None if fight.settings.enemy_health == "words" else False
                main = None if result.verdict is Verdict.MISS else result.outcomes[0]
                falls = not result.was_up if event.code == "heal" else main.falls if main else unknown
                return (event.code, result.target), ExpectedOutcome(main is not None, main and main.amount, falls)
            case Guarded():
                missed = event.attack.verdict is Verdict.MISS
                return (event.guard.manner, event.target), ExpectedOutcome(
                    missed, None if missed else event.attack.damage
                )
            case Improvised():
                return ("act", None), ExpectedOutcome(True, falls=won(fight), roll=event.roll + event.bonus)
            case GoalAttempted():
                return (event.goal.code, None), ExpectedOutcome(
                    event.counts, falls=event.goal.progress == event.goal.needs
                )
            case ActionUsed() if not event.fumble:
                return (event.code, next(iter(event.targets), None)), PLANNING.expected_outcome(None, None, event)
    return ("none", None), None


def counts_on_a_point(fight, promise):
    """A guard's preview includes a readied point, which is only spent as the attack lands."""
    return promise.intent.action in list(GuardKind) and bool(fight.readied)


def by_hand(who, intent):
    match intent.action:
        case "attack" | "heal" if intent.others or intent.target is None:
            pass
        case "attack":
            return Strike(intent.target, who)
        case "heal":
            return Heal(Payment.ACTION, intent.target, who)
        case "act":
            return Act("tries", who)
        case "defend" | "ward":
            return Protect(GuardKind(intent.action), Payment.ACTION, intent.target, intent.attack, who)
    return PLANNING.move(who, intent)


class EmoteOracle:
    def __init__(self, outcomes):
        self.outcomes, self.numbers = outcomes, count(1)
        self.writers = {}  # by text, for all that was ever written
        self.owed = {}  # the same, for what must be standing or kept
        self.posted = {}  # texts, by step
        self.planned = {}  # by character and member
        self.carded = True

    def fresh(self, member):
        text = f"Quill{next(self.numbers)}x"
        self.writers[text] = member
        return text

    def standing(self, fight):
        """By character: the promises whose writers may still speak for them."""
        found = {}
        for (who, member), promise in self.planned.items():
            c = fight.roster.get(who)
            if c and promise.round == fight.round and c.side is Side.PLAYERS and not c.hidden:  # noqa: SIM102
                if c.owner == member or (c.owner is None and member in fight.gms):
                    found.setdefault(who, []).append(promise)
        return found

    def check_step(self, before, step):
        seen = step.seen_by(Reader.EVERYONE)
        posts = steps.public(seen)
        if step.report.planned:
            self._played_by_itself(before, step)
        self._check_words(step, posts)
        self._check_waiting(before, step)
        if steps.ends(seen) is not None:
            self.carded = False
        self.carded |= any(post.is_card for post in posts)
        self._check_turn(step)

    def _played_by_itself(self, before, step):
        who = before.fight.clock.playing[0]
        ended = any(isinstance(event, PartEnded) and event.who == (who,) for event in step.report.events)
        assert ended != (ActsAgain(who) in step.report.events)
        promise = self.planned.pop((who, step.actor))  # so it cannot play twice
        assert before.fight.get(who).owner in (step.actor, None) and promise.round == step.fight.round
        assert not before.fight.held and step.at >= before.fight.read_until - 1
        assert attacks_on(before.fight, who, AttackResult.HIT) <= promise.announced
        self.check_outcome(promise, before, step)
        assert promise.stake.falls or not getattr(story(step.report.events, before.fight)[1], "falls", None)
        assert step.words == (promise.text if step.settings.emotes == "on" else "")
        self.outcomes["played itself"] += 1
        self.outcomes["played with emotes off"] += bool(promise.text and not step.words)

    def check_outcome(self, promise, before, step):
        action, stake = story(step.seen_by(Reader.EVERYONE).events, before.fight)
        assert action == (promise.intent.action, promise.intent.target)
        assert stake in (None, promise.stake) or counts_on_a_point(before.fight, promise)

    def _check_words(self, step, posts):
        """Only the step that posts a text shows it, and only once."""
        assert bool(step.words) == any(isinstance(event, Emoted) for event in step.report.events)
        if step.words:
            assert self.owed.pop(step.words) == step.actor
            self.posted[step.number] = step.words
        if text := self.posted.pop(step.undid, None):
            self.owed[text] = self.writers[text]
            self.outcomes["emote undone"] += 1
        assert markers(posts) == markers(step.words)
        assert markers(steps.for_gm(step.seen_by(Reader.GM), step.seen_by(Reader.EVERYONE))) <= markers(step.words)
        if step.words or step.report.planned or step.rewrite:
            board = status.board(step.view(Reader.EVERYONE))
            assert not markers(step.fight, step.report, export.as_json(step), board)
        if any(isinstance(event, Planned) for event in step.report.events):
            assert all(post.is_card or post in blocked_plans(step.seen_by(Reader.EVERYONE)) for post in posts[-1:])

    def check_panels(self, step, member):
        sight = step.view(step.reader(member))
        assert not markers(status.status(sight, member))
        for kind in (Panel.ACT, Panel.REACT):
            try:
                assert not markers(panels.panel(sight, member, kind))
            except Refusal:
                continue

    def _check_waiting(self, before, step):
        """A plan that is stopped, as its turn starts or when it is to play, has a reason."""
        fight, clock, standing = step.fight, step.fight.clock, self.standing(step.fight)
        holders = {holder.id for holder in turns.holders(fight, step.rules)}
        assert set(clock.playing) <= holders & standing.keys()
        assert set(fight.ready) <= standing.keys()
        if clock.token == step.number:
            assert holders & standing.keys() == {*clock.playing, *clock.waiting}
            stopped = () if clock.playing else clock.waiting  # or the reason may be a plan that comes first
        else:
            arrived = holders - {holder.id for holder in turns.holders(before.fight, step.rules)}
            assert arrived & standing.keys() <= {*clock.playing, *clock.waiting}
            stopped = set(clock.waiting) - set(before.fight.clock.waiting) - arrived
        for who in stopped:
            assert not all(self._stands(step, who, promise) for promise in standing[who])
            self.outcomes["stopped"] += 1

    def _stands(self, step, who, promise):
        """By taking its action by hand, on a copy."""
        if not attacks_on(step.fight, who, AttackResult.HIT) <= promise.landed or counts_on_a_point(
            step.fight, promise
        ):
            return False
        if promise.intent.action == "none":
            return promise.stake == ExpectedOutcome(hits(step.fight, step.fight.get(who)), falls=won(step.fight))
        play = MoveContext(copy_of(step.fight), step.rules, None, SIMULATION)
        try:
            by_hand(who, promise.intent).apply(play)
        except Refusal:
            return False
        stake = story(FightView(step.fight, Reader.EVERYONE).see_all(play.events), step.fight)[1]
        return stake == promise.stake and bool(stake.falls) == bool(story(play.events, step.fight)[1].falls)

    def _check_turn(self, step):
        fight = step.fight
        if fight.ended or fight.turn is None or fight.held:
            return
        assert not fight.clock.playing or turns.due(fight) is not None
        assert self.carded or {c.id for c in turns.holders(fight, step.rules)} <= set(fight.clock.playing) != set()

    async def check_kept(self, venue, members):
        """Each unposted text is with its writer, once, unless it is the oldest of too many."""
        for member in members:
            rows = await venue.store.emotes.drafts(CHANNEL, member)
            found = Counter(row.text for row in rows if row.text)
            owed = {text for text, writer in self.owed.items() if writer == member}
            assert found.keys() <= owed and set(found.values()) <= {1}
            assert {(row.who, member) for row in rows if row.plan} == {key for key in self.planned if key[1] == member}
            if lost := owed - found.keys():
                assert sum(row.plan is None for row in rows) >= MOST_KEPT, lost
                self.owed = {text: writer for text, writer in self.owed.items() if text not in lost}
