"""How the forecast plays a turn under the pre-roll rules."""

from contextlib import suppress

from bot.rules import turns, wounds
from bot.rules.actions import Strike
from bot.rules.errors import Refusal
from bot.rules.model import Result, State
from bot.rules.play import Play
from bot.rules.preroll import sums
from bot.rules.preroll.guarding import Protect
from bot.rules.preroll.healing import Heal
from bot.rules.preroll.model import NATURAL_20, Fighter, How, Manner, PrerollFight
from bot.rules.recruit import Side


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
    for attack in play.fight.attacks if fallen.points else ():
        blockable = attack.taken_by == fallen.id and attack.result is Result.HIT and attack.roll != NATURAL_20
        if blockable and wounds.foresee(fallen, attack.number, 0)[1] is State.UP:
            with suppress(Refusal):  # a guard is refused before anything is spent
                return Protect(Manner.WARD, How.POINT, fallen.id, attack.number, fallen.id).apply(play)
    healer = next((fighter for fighter in characters if fighter.up and fighter.points), None)
    return Heal(How.POINT, fallen.id, healer.id).apply(play) if healer else None


def _attack(play: Play[PrerollFight], fighter: Fighter, roll: int) -> None:
    settings = play.fight.settings
    if sums.hits(settings, roll):
        enemies = [enemy for enemy in play.fight.side(Side.ENEMIES) if enemy.up and enemy.present]
        for enemy in sorted(enemies, key=lambda enemy: enemy.health):
            if sums.damage(settings, roll, fighter.type, enemy).amount:
                return Strike(enemy.id, fighter.id).apply(play)
    return None
