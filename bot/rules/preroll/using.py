"""/use and /heal, by a character or by an enemy. The GM has an enemy do so at any time, with a die of its own."""

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ATTACK, Aim
from bot.rules.core.state import Side
from bot.rules.moves.actions import Use, acting
from bot.rules.preroll import actions, added_attacks, budget, targets, wishes
from bot.rules.preroll.state import Fighter, PrerollFight
from bot.rules.preroll.wishes import Wish


def use(play: Play[PrerollFight], move: Use) -> None:
    on_table(play, acting(play, move.actor), actions.key_of(play.fight, move.action), move.target)


def on_table(play: Play[PrerollFight], fighter: Fighter, key: str, ref: targets.Targets) -> None:
    if fighter.side is Side.PLAYERS:
        actions.take(play, fighter, key, ref, fighter.type)
    elif key != ATTACK:
        _by_enemy(play, fighter, key, ref)
    elif isinstance(ref, str | int):
        play.require_round()
        added_attacks.by_gm(play, fighter, ref, Wish(), fighter.type, None)
    else:
        raise Refusal("needs_target", action="Attack")


def _by_enemy(play: Play[PrerollFight], enemy: Fighter, key: str, ref: targets.Targets) -> None:
    """Its uses are not counted. What it aims at characters is an attack like any other, which they can guard."""
    fight = play.fight
    table = actions.table_for(fight, enemy, key)
    added_attacks.require_undefeated(fight, enemy)
    budget.require_unbarred(enemy, table.name)
    chosen = targets.chosen(play, enemy, table, ref)
    if table.aim is Aim.OPPONENTS:
        play.require_round()
        added_attacks.make(play, enemy, chosen, Wish(), enemy.type, None, table=table)
    else:
        own, deed = wishes.roll_now(play, enemy, table.stat, None), actions.deed_of(fight, enemy, table, chosen)
        actions.perform(play, replace(deed, own=own, free=True, nth=play.step))
