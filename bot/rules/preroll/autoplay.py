"""How the forecast plays a turn under the pre-roll rules."""

from bot.rules.core import turns
from bot.rules.core.errors import allowed
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Play
from bot.rules.core.state import Result, Side
from bot.rules.preroll import attacks, guards, healing, rulebook
from bot.rules.preroll.state import Fighter, Guard, Guarding, How, Manner, PrerollFight, Striking, Treating


def autoplay(play: Play[PrerollFight]) -> None:
    """Points save the fallen; then each character attacks the weakest enemy that it can hurt."""
    fight = play.fight
    characters = [fighter for fighter in fight.side(Side.PLAYERS) if fighter.present]
    for fallen in characters:
        if not fallen.health and any(fighter.points for fighter in characters):
            _rescue(play, fallen, characters)
    for fighter in turns.holders(fight, play.rules):
        if fighter.side is Side.PLAYERS and fighter.up and not fighter.acted and fighter.roll is not None:
            _attack(play, fighter, fighter.roll)


def _rescue(play: Play[PrerollFight], fallen: Fighter, characters: list[Fighter]) -> None:
    """The fallen block the blow with their own point if that works; otherwise an ally's point heals them."""
    fight, block = play.fight, Guard(fallen.id, Manner.WARD, How.POINT)
    hits = [a for a in fight.attacks if a.taken_by == fallen.id and a.result is Result.HIT] if fallen.points else []
    for attack in hits:
        past = Hindsight(fight)
        if past.would_stand(fallen, attack.number, 0) and allowed(guards.require_possible, fight, attack, block, past):
            guards.make_guard(play, Guarding(attack.number, fallen.id, block))
            return
    if healer := next((fighter for fighter in characters if fighter.up and fighter.points), None):
        healing.treat(play, Treating(healer.id, fallen.id, How.POINT))


def _attack(play: Play[PrerollFight], fighter: Fighter, roll: int) -> None:
    settings = play.fight.settings
    if not rulebook.hits(settings, roll):
        return
    enemies = [enemy for enemy in play.fight.side(Side.ENEMIES) if enemy.up and enemy.present]
    for enemy in sorted(enemies, key=lambda enemy: enemy.health):
        if rulebook.damage(settings, roll, fighter.type, enemy).amount:
            attacks.make_strike(play, Striking(fighter.id, enemy.id, roll, fighter.type, None))
            return
