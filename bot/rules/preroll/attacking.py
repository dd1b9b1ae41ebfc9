"""/attack, /act and /amend."""

from dataclasses import dataclass, replace

from bot.rules import limits, wounds
from bot.rules.actions import Act, Strike
from bot.rules.errors import Refusal
from bot.rules.health import veil
from bot.rules.lookup import acting, find, find_attack, find_many
from bot.rules.model import Blow, Result
from bot.rules.names import checked, damage_type, whole_number
from bot.rules.play import Move, Play, Ref
from bot.rules.preroll import budget, landing, sums, telling
from bot.rules.preroll.model import KEY, NATURAL_20, EnemyAttack, Fighter, How, PrerollFight
from bot.rules.recruit import Side
from bot.rules.wording import GIVEN, listed


def strike(play: Play[PrerollFight], move: Strike) -> None:
    if move.using is not None:
        raise Refusal("The option “with” belongs to the d20 rules. Leave it out.")
    attacker = acting(play, move.actor)
    play.require_round()
    given = play.given_d20s(move.roll)
    if len(given) > 1:
        raise Refusal("An attack has one roll under these rules. Give one number from 1 to 20.")
    fixed = None
    if move.damage is not None:
        play.require_gm("set the damage")
        fixed = whole_number("Damage", move.damage, 0, limits.HEALTH)
    kind = attacker.type if move.type is None else damage_type(move.type)
    resolve = _extra_attack if attacker.side is Side.ENEMIES else _character_attack
    resolve(play, attacker, move.target, given[0] if given else None, kind, fixed)


def _character_attack(
    play: Play[PrerollFight], attacker: Fighter, ref: Ref, given: int | None, kind: str | None, fixed: int | None
) -> None:
    fight = play.fight
    roll = budget.turn_roll(fight, attacker)
    targets = find_many(play, ref, Side.ENEMIES)
    if len(targets) > 1:
        raise Refusal(f"A character attacks one enemy at a time. Pick {listed(targets, last='or')}.")
    [target] = targets
    if target.side is not Side.ENEMIES:
        raise Refusal(f"{target} is on your side. Pick an enemy.")
    if not target.up:
        raise Refusal(f"{target} is defeated already. Pick another enemy.")
    if given is not None:
        attacker.tally.twenties += (given == NATURAL_20) - (roll == NATURAL_20)
        attacker.roll, attacker.given, roll = given, True, given
    budget.spend_action(play, attacker)
    hit = sums.hits(fight.settings, roll)
    damage = sums.damage(fight.settings, roll, kind, target, fixed)
    if hit:
        wounds.hurt(play, target, Blow(damage.amount, attacker.id))
    if play.quiet:
        return
    rolled = f"Rolled {roll}{GIVEN if attacker.given else ''}, needed {fight.settings.hit}"
    if hit:
        verb = "critically hits" if roll == NATURAL_20 else "hits"
        detail = f"{rolled}{veil(fight, target, f': damage {damage}')}."
        play.say(f"{attacker} {verb} {target}.", detail, icon="⚔️", about=attacker)
        if not attacker.hidden:
            play.say_health(target)
    else:
        play.say(f"{attacker} misses {target}.", f"{rolled}.", icon="💨", about=attacker)


def _extra_attack(
    play: Play[PrerollFight], enemy: Fighter, ref: Ref, given: int | None, kind: str | None, fixed: int | None
) -> None:
    if not enemy.up:
        raise Refusal(f"{enemy} is defeated. Pick another attacker with “as”.")
    targets = find_many(play, ref, Side.PLAYERS)
    roll = given or play.roll()
    enemy.tally.twenties += roll == NATURAL_20
    play.summary = f"An extra attack by {enemy}."
    for target in targets:
        require_target(target)
        attack = landing.make(play.fight, enemy, target, roll, given=given is not None)
        attack.type, attack.fixed = kind, fixed
        landing.land(play, attack)
        play.say_health(play.fight.get(attack.taken_by))


def require_target(target: Fighter) -> None:
    if target.side is not Side.PLAYERS:
        raise Refusal(f"{target} is an enemy, and enemies attack the players' side. Pick a character.")


def act(play: Play[PrerollFight], move: Act) -> None:
    actor = acting(play, move.actor)
    roll = budget.turn_roll(play.fight, actor)
    description = checked(move.description, "A description", limits.DESCRIPTION)
    budget.spend_action(play, actor)
    play.summary = f"{actor} used their action."
    detail = f"{description} · Rolled {roll}{GIVEN if actor.given else ''}; the GM judges."
    play.say(f"{actor}:", detail, icon="🎭", about=actor)


@dataclass(frozen=True)
class Amend(Move[PrerollFight]):
    """Correct one open enemy attack, and keep what came after it."""

    rules = KEY
    attack: int
    target: Ref | None = None
    roll: int | None = None
    damage: int | None = None
    cancel: bool = False

    def apply(self, play: Play[PrerollFight]) -> None:
        play.require_gm("amend an attack")
        fight, attack = play.fight, find_attack(play.fight, self.attack)
        if not attack.open:
            raise Refusal(f"Attack {attack.number} is cancelled or closed. Use /combatant edit or /undo instead.")
        if self.cancel == ((self.target, self.roll, self.damage) != (None, None, None)):
            raise Refusal("Give a new target, roll or damage, or else cancel:true alone.")
        before = fight.get(attack.taken_by)
        play.summary = f"Amended attack {attack.number}."
        play.say(f"The GM amends attack {attack.number}.", icon="✏️", tell=[before])
        if self.cancel:
            landing.cancel(play, attack, "the GM's call")
            landing.drop_guards(play, attack, (How.ACTION,))
        else:
            self._correct(play, attack)
        for affected in dict.fromkeys([before.id, attack.taken_by]):
            play.say_health(fight.get(affected))

    def _correct(self, play: Play[PrerollFight], attack: EnemyAttack) -> None:
        fight = play.fight
        if self.damage is not None:
            attack.fixed = limits.within("Damage", self.damage, 0, limits.HEALTH)
        if self.roll is not None:
            limits.within("A d20", self.roll, 1, 20)
            fight.get(attack.attacker).tally.twenties += (self.roll == NATURAL_20) - (attack.roll == NATURAL_20)
            attack.roll, attack.given, play.given = self.roll, True, True
        target = fight.get(attack.target) if self.target is None else find(play, self.target, Side.PLAYERS)
        require_target(target)
        retargeted = self.target is not None and not target.id == attack.target == attack.taken_by
        if retargeted or (attack.roll == NATURAL_20 and attack.guards):
            if target.id not in fight.roster:
                raise Refusal(f"{target} has left the fight. Give the attack a new target too.")
            landing.drop_guards(play, attack, (How.ACTION, How.POINT))
            if target.id != attack.taken_by:
                landing.lift(play, attack)
                landed, attack.result = attack.result is not Result.INCOMING, Result.INCOMING
                landing.aim(fight, attack, target)
                if landed:
                    return landing.land(play, attack)
            landing.aim(fight, attack, target)
        landing.rework(play, attack)
        unguarded = sums.final_roll(replace(attack, guards=[]))
        stopped = sums.hits(fight.settings, unguarded) and not sums.hits(fight.settings, attack.final)
        landing.credit(fight, attack, attack.guards[-1].by if stopped else None)
        return play.lines.append(telling.attack_line(fight, attack))
