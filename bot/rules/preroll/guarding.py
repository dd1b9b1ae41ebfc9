"""/defend and /ward."""

from dataclasses import dataclass

from bot.rules import wounds
from bot.rules.errors import Refusal
from bot.rules.health import gauge
from bot.rules.lookup import acting, find, find_attack, find_many
from bot.rules.model import Result, State
from bot.rules.play import Move, Play, Ref
from bot.rules.preroll import budget, landing, sums, telling
from bot.rules.preroll.model import (
    KEY,
    MOST_WARDED,
    NATURAL_20,
    PASSIVE_WARD,
    EnemyAttack,
    Fighter,
    Guard,
    How,
    Manner,
    PrerollFight,
    Readied,
)
from bot.rules.recruit import Side
from bot.rules.wording import listed


@dataclass(frozen=True, slots=True)
class Plan:
    """What a guard would do to an attack."""

    guard: Guard
    final: int
    taker: Fighter
    damage: int | None  # None if the attack would miss


def affordable(fight: PrerollFight, fighter: Fighter, manner: Manner, how: How) -> Guard:
    """The guard that this character can pay for so."""
    if how is How.POINT:
        budget.require_point(fighter)
        return Guard(fighter.id, manner, how)
    return Guard(fighter.id, manner, how, budget.action_roll(fight, fighter, early=True) // 2)


def plan(fight: PrerollFight, attack: EnemyAttack, guard: Guard) -> Plan:
    """Work a guard out without making it, or refuse it."""
    if obstacle := _obstacle(fight, attack) or landing.room_for(attack, guard.manner, guard.how):
        raise Refusal(f"Attack {attack.number} {obstacle}. Nothing was spent.")
    fighter = fight.roster[guard.by]
    taker = fighter if guard.manner is Manner.DEFEND else fight.roster[attack.taken_by]
    final = sums.final_roll(attack, guard)
    damage = telling.attack_damage(fight, attack, taker).amount if sums.hits(fight.settings, final) else None
    if not fighter.up:
        standing = wounds.foresee(fighter, attack.number, damage or 0)[1] is State.UP
        if attack.taken_by != fighter.id or not standing:
            raise Refusal(
                f"{fighter} is unconscious, and can only block a hit on themself that would leave them standing. "
                "Someone else can guard or heal them."
            )
    return Plan(guard, final, taker, damage)


def _obstacle(fight: PrerollFight, attack: EnemyAttack) -> str | None:
    if attack.result is Result.CANCELLED:
        return "was cancelled"
    if attack.roll == NATURAL_20:
        return "is a natural 20, which nothing can block; heal the wound instead"
    if not sums.hits(fight.settings, attack.final):
        return "misses already"
    if attack.closed:
        return "is closed, since its target's health has been restored or set"
    return None if landing.threatens(fight, attack) else "will not land, since its attacker is out"


@dataclass(frozen=True)
class Protect(Move[PrerollFight]):
    rules = KEY
    manner: Manner
    how: How
    target: Ref | tuple[int, ...]
    attack: int | None = None
    actor: Ref | None = None

    def apply(self, play: Play[PrerollFight]) -> None:
        fighter = acting(play, self.actor)
        budget.require_character(fighter)
        several = self.manner is Manner.WARD and self.how is How.PASSIVE
        if several or isinstance(self.target, tuple):
            targets = find_many(play, self.target, Side.PLAYERS)
        else:
            targets = [find(play, self.target, Side.PLAYERS)]
        if enemies := [target for target in targets if target.side is Side.ENEMIES]:
            raise Refusal(f"{enemies[0]} is an enemy. The target is whom you protect: pick a character.")
        if self.how in (How.ACTION, How.POINT):
            return self._guard(play, fighter, targets[0])
        if self.attack is not None:
            raise Refusal("Only an action or a point goes on a numbered attack. Leave out the attack.")
        budget.require_up(fighter)
        return (
            self._ready(play, fighter, targets[0]) if self.how is How.READY else self._passive(play, fighter, targets)
        )

    def _guard(self, play: Play[PrerollFight], fighter: Fighter, target: Fighter) -> None:
        fight = play.fight
        if not fight.round:
            raise Refusal("No attack is coming yet. Before round 1, use how:ready or how:passive.")
        guard = affordable(fight, fighter, self.manner, self.how)
        attack = self._choose(fight, target, guard)
        if self.how is How.POINT:
            budget.spend_point(play, fighter)
            cost = f"with a point: {telling.points_left(fighter)}."
        else:
            budget.spend_action(play, fighter)
            cost = f"with their action: half of {fighter.roll} is {guard.amount}."
        landing.add_guard(play, attack, guard)
        if play.quiet:
            return
        whom, told = ("themself", []) if target is fighter else (target, [target])
        play.say(f"{fighter} {self.manner}s {whom}", cost, icon="🛡️", tell=told)
        play.lines.append(telling.attack_line(fight, attack))
        touched = {c.id: c for c in (target, fight.get(attack.taken_by))}.values()
        play.say("", " · ".join(f"{c}: {gauge(fight, c)}" for c in touched))

    def _choose(self, fight: PrerollFight, target: Fighter, guard: Guard) -> EnemyAttack:
        if self.attack is not None:
            attack = find_attack(fight, self.attack)
            if attack.taken_by != target.id:
                taker = fight.get(attack.taken_by)
                raise Refusal(
                    f"Attack {attack.number} falls on {taker}, not {target}. Press React to see the open ones."
                )
            plan(fight, attack, guard)
            return attack
        candidates, refusals = [], []
        for attack in (attack for attack in fight.attacks if attack.taken_by == target.id):
            try:
                plan(fight, attack, guard)
                candidates.append(attack)
            except Refusal as refusal:
                refusals.append((landing.threatens(fight, attack), attack.number, refusal))
        if len(candidates) > 1:
            choices = listed((f"{a.number} ({fight.get(a.attacker)}, {a.final})" for a in candidates), last="or")
            raise Refusal(f"Which attack on {target}: {choices}? Add the option “attack”, or press React.")
        if candidates:
            return candidates[0]
        if refusals:
            raise max(refusals)[2]
        raise Refusal(f"No attack falls on {target} now, so nothing was spent. Press React to see the open ones.")

    def _ready(self, play: Play[PrerollFight], fighter: Fighter, target: Fighter) -> None:
        budget.require_point(fighter)
        budget.withdraw_readied(play.fight, fighter)
        play.fight.readied.append(Readied(fighter.id, self.manner, target.id))
        head = f"{fighter} stands ready to {self.manner} {'themself' if target is fighter else target}."
        play.say(head, "The Defense Point is spent when the next hit comes.", icon="🛡️", about=fighter)

    def _passive(self, play: Play[PrerollFight], fighter: Fighter, targets: list[Fighter]) -> None:
        if play.fight.round:
            raise Refusal("A passive guard is declared before round 1. Now use the action or the point.")
        if self.manner is Manner.DEFEND:
            fighter.covers = targets[0].id
            play.say(f"{fighter} stands guard over {targets[0]}.", "It changes no roll.", icon="🛡️", about=fighter)
            return
        if len(targets) > MOST_WARDED:
            raise Refusal(f"A passive ward covers up to {MOST_WARDED} characters, not {len(targets)}. Pick fewer.")
        before, fighter.wards = fighter.wards, [target.id for target in targets]
        dropped = [play.fight.roster[warded] for warded in before if warded not in fighter.wards]
        detail = f"Attacks on them roll {PASSIVE_WARD} lower in round 1."
        detail += f" This replaces the ward on {listed(dropped)}." if dropped else ""
        play.say(f"{fighter} wards {listed(targets)}.", detail, icon="🔮", about=fighter)
