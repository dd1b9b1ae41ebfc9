"""/attack and /act."""

from bot.rules.core import limits
from bot.rules.core.effects import EVERY_ROLL
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play, Ref
from bot.rules.core.rulebook import ATTACK, Kind
from bot.rules.core.state import Result, Side
from bot.rules.moves.actions import Act, Strike, acting
from bot.rules.outcomes import effects
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.lookup import find_many
from bot.rules.parsing.names import checked
from bot.rules.parsing.numbers import whole_number
from bot.rules.preroll import actions, budget, enemy_attacks, rulebook, sums, wishes
from bot.rules.preroll.enemy_attacks import MayFire
from bot.rules.preroll.events import AttackAdded, ExtraAttack, Improvised
from bot.rules.preroll.state import AddedAttack, Fighter, How, Improvising, PrerollFight


def strike(play: Play[PrerollFight], move: Strike) -> None:
    if move.using is not None:
        raise Refusal("with_is_d20")
    attacker = acting(play, move.actor)
    play.require_round()
    wish, fixed = wishes.of_attack(play, attacker, move.roll), None
    if move.damage is not None:
        play.require_gm("set_damage")
        fixed = whole_number("damage", move.damage, 0, limits.HEALTH)
    kind = attacker.type if move.type is None else damage_type(move.type)
    if attacker.side is Side.ENEMIES:
        _by_enemy(play, attacker, move.target, wish, kind, fixed)
        return
    if move.roll is not None and attacker.roll is not None:
        sums.give(attacker, wishes.granted(sums.cast_of(attacker), wish))
    actions.take(play, attacker, ATTACK, move.target, kind, fixed)


def require_attacker(fight: PrerollFight, enemy: Fighter) -> None:
    if not enemy.up:
        raise Refusal("attacker_defeated", who=enemy)
    if effect := effects.barring(enemy, ATTACK):
        raise Refusal("cannot_attack", who=enemy, effect=effect.name)
    if not rulebook.enemy_table(fight, enemy).rows:
        raise Refusal("never_attacks", who=enemy, book=fight.book.name)


def _by_enemy(
    play: Play[PrerollFight], enemy: Fighter, ref: Ref, wish: wishes.Wish, kind: str | None, fixed: int | None
) -> None:
    """One roll serves all its targets, unless it is they who roll."""
    fight, first = play.fight, len(play.fight.attacks) + 1
    require_attacker(fight, enemy)
    targets = find_many(play, ref, Side.PLAYERS)
    play.foretell(ExtraAttack(targets[0].id, first))
    shared = None if rulebook.enemy_table(fight, enemy).kind is Kind.DEFENCE else wishes.cast(play, enemy, wish)
    play.tell(AttackAdded(enemy.id))
    for target in targets:
        enemy_attacks.require_target(target)
        die = shared or wishes.cast(play, enemy, wish)
        attack = enemy_attacks.make(fight, enemy, target, die, added=True, shares=first if shared else None)
        attack.type, attack.fixed = kind, fixed
        land_added(play, AddedAttack(attack.number))
        play.show_health(fight.get(attack.taken_by), alert=attack.result is Result.HIT)


def land_added(play: Play[PrerollFight], deed: AddedAttack, may_fire: MayFire = enemy_attacks.always) -> None:
    play.fight.ledger.append(deed)
    enemy_attacks.land(play, play.fight.attacks[deed.attack - 1], may_fire)


def act(play: Play[PrerollFight], move: Act) -> None:
    try_something(play, acting(play, move.actor), checked(move.description, "description", limits.DESCRIPTION))


def try_something(play: Play[PrerollFight], actor: Fighter, description: str) -> None:
    budget.require_turn(play.fight, actor)
    own = sums.of_character(play.fight, actor)
    improvise(play, Improvising(actor.id))
    play.conclude(Improvised(actor.id, description, own.face, own.given, own.bonus))


def improvise(play: Play[PrerollFight], deed: Improvising) -> None:
    fight = play.fight
    fight.ledger.append(deed)
    budget.pay(play, fight.get(deed.by), How.ACTION)
    effects.use_roll(fight, fight.get(deed.by), EVERY_ROLL)
