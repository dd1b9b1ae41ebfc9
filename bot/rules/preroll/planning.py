"""What can be planned under the pre-roll rules, and what an emote for it takes for granted."""

from dataclasses import dataclass

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Fact
from bot.rules.core.plans import NO_ACTION, Hit, Intent, Stake
from bot.rules.core.play import AnyMove, Move, Play
from bot.rules.core.ruleset import Planning
from bot.rules.core.state import Result, Side
from bot.rules.moves.actions import Strike, acting
from bot.rules.parsing.lookup import find
from bot.rules.parsing.names import fold
from bot.rules.preroll import cards, enemy_attacks, rulebook
from bot.rules.preroll.attacks import one_enemy, try_something
from bot.rules.preroll.events import Guarded, Healed, Improvised, Struck, Verdict
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.healing import Heal
from bot.rules.preroll.state import Fighter, How, Manner, PrerollFight

ATTACK, HEAL, ACT = "attack", "heal", "act"
ACTIONS = (ATTACK, HEAL, *Manner, ACT, NO_ACTION)


@dataclass(frozen=True)
class _Improvise(Move[PrerollFight]):
    """/act without a description, since the emote says what is tried."""

    who: int

    def apply(self, play: Play[PrerollFight]) -> None:
        try_something(play, acting(play, self.who), "")


def _read(play: Play[PrerollFight], action: str | None, target: str | None) -> Intent:
    action = fold(action or ATTACK)
    if action not in ACTIONS:
        raise Refusal("plan_which_action", actions=ACTIONS)
    if action in (ACT, NO_ACTION):
        if target is not None:
            raise Refusal("plan_takes_no_target", action=action)
        return Intent(action)
    if target is not None:
        return Intent(action, (one_enemy(play, target) if action == ATTACK else find(play, target, Side.PLAYERS)).id)
    enemies = [enemy for enemy in play.fight.in_play(Side.ENEMIES) if enemy.up]
    if action != ATTACK or len(enemies) != 1:
        raise Refusal("plan_needs_target", action=action)
    return Intent(action, enemies[0].id)


def _move(who: int, intent: Intent) -> AnyMove:
    if intent.target is None:
        return _Improvise(who)
    if intent.action == ATTACK:
        return Strike(intent.target, who)
    if intent.action == HEAL:
        return Heal(How.ACTION, intent.target, who)
    return Protect(Manner(intent.action), How.ACTION, intent.target, intent.attack, who)


def _intent(outcome: Fact) -> Intent | None:
    match outcome:
        case Struck():
            return Intent(ATTACK, outcome.target)
        case Healed():
            return Intent(HEAL, outcome.patient)
        case Guarded():
            return Intent(outcome.guard.manner.value, outcome.target, outcome.attack.number)
        case Improvised():
            return Intent(ACT)
    return None


def _stake(fight: PrerollFight, fighter: Fighter, outcome: Fact | None) -> Stake:
    match outcome:
        case Struck():
            amount = outcome.damage.amount if outcome.damage else None
            return Stake(outcome.verdict is not Verdict.MISS, amount, outcome.fells)
        case Healed():
            health = outcome.after.health if outcome.after else None
            return Stake(health is not None, health and health - outcome.health_before, not outcome.was_up)
        case Guarded():
            turned = outcome.attack.verdict is Verdict.MISS
            return Stake(turned, None if turned else outcome.attack.damage)
    won = not any(enemy.up for enemy in fight.in_play(Side.ENEMIES))  # even a miss is written at somebody
    if isinstance(outcome, Improvised):
        return Stake(True, falls=won, roll=outcome.roll)
    return Stake(rulebook.hits(fight.settings, fighter.roll or 0), falls=won)


def _hits(fight: PrerollFight, fighter: Fighter, announced: bool) -> list[Hit]:
    on_them = (attack for attack in fight.attacks if attack.taken_by == fighter.id)
    return [
        (attack.number, attack.attacker)
        for attack in on_them
        if attack.result is Result.HIT or (announced and enemy_attacks.threatens(fight, attack))
    ]


PLANNING = Planning[PrerollFight, Fighter](
    actions=ACTIONS, read=_read, move=_move, intent=_intent, stake=_stake, hits=_hits, briefing=cards.own_turn
)
