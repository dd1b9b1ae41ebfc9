"""/attack and /act."""

from bot.rules.core import health, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play, Ref
from bot.rules.core.state import Blow, Result, Side
from bot.rules.moves.actions import Act, Strike, acting
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.lookup import find_many
from bot.rules.parsing.names import checked
from bot.rules.parsing.numbers import whole_number
from bot.rules.parsing.set_rolls import given_d20s
from bot.rules.preroll import budget, enemy_attacks, rulebook
from bot.rules.preroll.enemy_attacks import MayFire
from bot.rules.preroll.events import AttackAdded, ExtraAttack, Improvised, Struck
from bot.rules.preroll.state import AddedAttack, Fighter, How, Improvising, PrerollFight, Striking


def strike(play: Play[PrerollFight], move: Strike) -> None:
    if move.using is not None:
        raise Refusal("with_is_d20")
    attacker = acting(play, move.actor)
    play.require_round()
    given = given_d20s(play, move.roll)
    if len(given) > 1:
        raise Refusal("one_roll")
    fixed = None
    if move.damage is not None:
        play.require_gm("set_damage")
        fixed = whole_number("damage", move.damage, 0, limits.HEALTH)
    kind = attacker.type if move.type is None else damage_type(move.type)
    attack = _by_enemy if attacker.side is Side.ENEMIES else _by_character
    attack(play, attacker, move.target, given[0] if given else None, kind, fixed)


def one_enemy(play: Play[PrerollFight], ref: Ref) -> Fighter:
    target, *others = find_many(play, ref, Side.ENEMIES)
    if others:
        raise Refusal("one_enemy", candidates=[target, *others])
    if target.side is not Side.ENEMIES:
        raise Refusal("own_side", who=target)
    return target


def _by_character(
    play: Play[PrerollFight], attacker: Fighter, ref: Ref, given: int | None, kind: str | None, fixed: int | None
) -> None:
    roll, target = budget.turn_roll(play.fight, attacker), one_enemy(play, ref)
    if not target.up:
        raise Refusal("defeated_already", who=target)
    if given is not None:
        attacker.roll, attacker.given, roll = given, True, given
    make_strike(play, Striking(attacker.id, target.id, roll, kind, fixed))


def make_strike(play: Play[PrerollFight], deed: Striking) -> None:
    fight, settings = play.fight, play.fight.settings
    attacker, target = fight.get(deed.by), fight.get(deed.target)
    fight.ledger.append(deed)
    budget.pay(play, attacker, How.ACTION)
    damage = None
    if rulebook.hits(settings, deed.roll):
        damage = rulebook.damage(settings, deed.roll, deed.type, target, deed.fixed)
        health.change(play, Blow(target.id, damage.amount, attacker.id))
    play.conclude(
        Struck(
            attacker=attacker.id,
            target=target.id,
            roll=deed.roll,
            given=attacker.given,
            verdict=rulebook.verdict(settings, deed.roll),
            damage=damage,
            fells=not target.up,
        ),
        target.id,
    )
    if damage is not None:
        play.show_health(target)


def _by_enemy(
    play: Play[PrerollFight], enemy: Fighter, ref: Ref, given: int | None, kind: str | None, fixed: int | None
) -> None:
    fight, first = play.fight, len(play.fight.attacks) + 1
    if not enemy.up:
        raise Refusal("attacker_defeated", who=enemy)
    targets = find_many(play, ref, Side.PLAYERS)
    play.foretell(ExtraAttack(targets[0].id, first))
    roll = given or play.roll()
    play.tell(AttackAdded(enemy.id))
    for target in targets:
        enemy_attacks.require_target(target)
        attack = enemy_attacks.make(fight, enemy, target, roll, given=given is not None, added=True)
        attack.type, attack.fixed, attack.die = kind, fixed, first
        land_added(play, AddedAttack(attack.number))
        play.show_health(fight.get(attack.taken_by), alert=attack.result is Result.HIT)


def land_added(play: Play[PrerollFight], deed: AddedAttack, may_fire: MayFire = enemy_attacks.always) -> None:
    play.fight.ledger.append(deed)
    enemy_attacks.land(play, play.fight.attacks[deed.attack - 1], may_fire)


def act(play: Play[PrerollFight], move: Act) -> None:
    try_something(play, acting(play, move.actor), checked(move.description, "description", limits.DESCRIPTION))


def try_something(play: Play[PrerollFight], actor: Fighter, description: str) -> None:
    roll = budget.turn_roll(play.fight, actor)
    improvise(play, Improvising(actor.id))
    play.conclude(Improvised(actor.id, description, roll, actor.given))


def improvise(play: Play[PrerollFight], deed: Improvising) -> None:
    play.fight.ledger.append(deed)
    budget.pay(play, play.fight.get(deed.by), How.ACTION)
