"""/attack and /act."""

from bot.rules.core import limits
from bot.rules.core.effects import EVERY_ROLL
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ATTACK
from bot.rules.core.state import RollUsed, Side
from bot.rules.moves.actions import Act, Strike, acting
from bot.rules.outcomes import effects
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.names import checked
from bot.rules.parsing.numbers import whole_number
from bot.rules.preroll import actions, added_attacks, budget, sums, wishes
from bot.rules.preroll.events import Improvised
from bot.rules.preroll.state import Fighter, How, Improvising, PrerollFight
from bot.rules.scenes import fates

ACT = "act"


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
        added_attacks.by_gm(play, attacker, move.target, wish, kind, fixed)
        return
    if move.roll is not None and attacker.roll is not None:
        sums.give(attacker, wishes.granted(sums.cast_of(attacker), wish))
    actions.take(play, attacker, ATTACK, move.target, kind, fixed)


def act(play: Play[PrerollFight], move: Act) -> None:
    actor, description = acting(play, move.actor), checked(move.description, "description", limits.DESCRIPTION)
    (_by_enemy if actor.side is Side.ENEMIES else try_something)(play, actor, description)


def _by_enemy(play: Play[PrerollFight], enemy: Fighter, description: str) -> None:
    """Only its total is told, since its bonus may be secret."""
    added_attacks.require_undefeated(play.fight, enemy)
    budget.require_unbarred(enemy, ACT)
    own = wishes.roll_now(play, enemy, EVERY_ROLL, None)
    if enemy.borne:
        fates.enter(play, RollUsed((enemy.id,), EVERY_ROLL))
    play.tell(Improvised(enemy.id, description, own.total, given=False))


def require_free_hand(fight: PrerollFight, actor: Fighter) -> None:
    budget.require_turn(fight, actor)
    budget.require_unbarred(actor, ACT)


def try_something(play: Play[PrerollFight], actor: Fighter, description: str) -> None:
    require_free_hand(play.fight, actor)
    own = sums.of_character(play.fight, actor)
    with effects.telling_of_use(play, [actor]):
        improvise(play, Improvising(actor.id, own.total))
        play.conclude(Improvised(actor.id, description, own.face, own.given, own.bonus))


def improvise(play: Play[PrerollFight], deed: Improvising) -> None:
    fight = play.fight
    fight.ledger.append(deed)
    budget.pay(play, fight.get(deed.by), How.ACTION, deed.total)
    effects.use_roll(fight, fight.get(deed.by), deed.stat)
