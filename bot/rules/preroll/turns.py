"""What happens as a turn starts, and as people come and go."""

from collections.abc import Sequence

from bot.rules.core.errors import allowed
from bot.rules.core.events import Recourse
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Play
from bot.rules.core.ruleset import Passage
from bot.rules.core.settings import EnemyOrder
from bot.rules.core.state import Result, Side
from bot.rules.outcomes.effects import barring
from bot.rules.preroll import budget, enemy_attacks, guards, prospects, upkeep
from bot.rules.preroll.enemy_attacks import MayFire
from bot.rules.preroll.events import Cause
from bot.rules.preroll.state import Fighter, PrerollFight, TurnEnd, TurnStart


def takers(fight: PrerollFight, members: Sequence[Fighter]) -> list[Fighter]:
    able = [
        member
        for member in members
        if member.present
        and not member.bystander
        and (member.health or (not member.reached and upkeep.gets_up(fight, member)))
        and not (member.stunned if member.reached else member.borne and barring(member))
    ]
    if able and able[0].side is Side.ENEMIES and fight.settings.enemies is not EnemyOrder.MIXED:
        armed = {attack.attacker for attack in fight.attacks if attack.result is not Result.CANCELLED}
        return [enemy for enemy in able if enemy.id in armed]
    # Someone healed during the players' shared turn has missed its start, and wakes next round.
    return [member for member in able if member.up or fight.turn is not Side.PLAYERS]


def begin_turn(play: Play[PrerollFight], members: Sequence[Fighter], passage: Passage) -> None:
    enemies = tuple(member.id for member in members if member.side is Side.ENEMIES)
    # One who is passed over is down, and so does not wake, unless an amendment comes to say otherwise.
    in_turn = [] if passage is Passage.JUMPED else [member for member in members if member.side is Side.PLAYERS]
    characters = tuple(member.id for member in in_turn if member.present)
    fresh = tuple(member.id for member in members if not (member.reached or member.unheard_of))
    if enemies and play.live and play.fight.cues:
        _volley_among_cues(play, enemies, fresh)
    elif enemies or characters or fresh:
        start_turn(play, TurnStart(enemies, characters, fresh))
    for member in in_turn:
        if not member.hidden and (member.ducked and not member.reached if member.away else passage is Passage.TAKEN):
            prospects.play_fumble(play, member)


def _volley_among_cues(play: Play[PrerollFight], enemies: tuple[int, ...], fresh: tuple[int, ...]) -> None:
    """One who falls to a poison or a riposte keeps its attacks if a cue raises it, so they are cancelled last."""
    fight = play.fight
    start_turn(play, TurnStart((), (), fresh))
    play.catch_up()
    while waiting := [attack for attack in enemy_attacks.incoming(fight.attacks) if attack.attacker in enemies]:
        start_turn(play, TurnStart(enemies, (), patient=any(enemy_attacks.can_strike(fight, each) for each in waiting)))
        play.catch_up()


def start_turn(play: Play[PrerollFight], deed: TurnStart, may_fire: MayFire = enemy_attacks.always) -> None:
    fight, enemies = play.fight, set(deed.enemies)
    upkeep.start(play, deed)
    if not enemies:
        return
    for attack in enemy_attacks.incoming([attack for attack in fight.attacks if attack.attacker in enemies]):
        if enemy_attacks.can_strike(fight, attack):
            enemy_attacks.land(play, attack, may_fire)
        elif not deed.patient:
            enemy_attacks.cancel(play, attack, enemy_attacks.hindrance(fight, attack))


def end_turn(play: Play[PrerollFight], members: Sequence[Fighter]) -> None:
    if members:
        upkeep.end(play, TurnEnd(tuple(member.id for member in members)))


def went_away(fighter: Fighter, by_its_player: bool) -> None:
    fighter.ducked = by_its_player


def recourses(fight: PrerollFight, fighters: Sequence[Fighter]) -> list[Recourse | None]:
    past = Hindsight(fight)
    return [_recourse(fight, fighter, past) for fighter in fighters]


def _recourse(fight: PrerollFight, fighter: Fighter, past: Hindsight) -> Recourse | None:
    if allowed(budget.require_turn, fight, fighter):
        return Recourse.ACT
    return Recourse.REACT if guards.can_save_self(fight, fighter, past) else None


def abandon_round(play: Play[PrerollFight]) -> None:
    for attack in enemy_attacks.incoming(play.fight.attacks):
        enemy_attacks.cancel(play, attack, Cause.CUT_SHORT)


def depart(play: Play[PrerollFight], fighter: Fighter) -> None:
    fight, who = play.fight, fighter.id
    for attack in enemy_attacks.incoming([a for a in fight.attacks if who in (a.attacker, a.taken_by)]):
        enemy_attacks.cancel(play, attack, Cause.ATTACKER_LEFT if attack.attacker == who else Cause.TARGET_LEFT)
    fight.readied = tuple(readied for readied in fight.readied if who not in (readied.by, readied.target))
