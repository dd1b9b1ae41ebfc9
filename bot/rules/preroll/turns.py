"""What happens as a turn starts, and as people come and go."""

from collections.abc import Sequence

from bot.rules.core.errors import allowed
from bot.rules.core.events import RemainingOption
from bot.rules.core.health_history import HealthHistory
from bot.rules.core.interfaces import MoveContext, TurnArrival
from bot.rules.core.settings import EnemyOrder
from bot.rules.core.state import AttackResult, Side
from bot.rules.outcomes.effects import blocking_effect
from bot.rules.preroll import enemy_attacks, guards, resources, roll_preview, upkeep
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
        and not (member.stunned if member.reached else member.effects and blocking_effect(member))
    ]
    if able and able[0].side is Side.ENEMIES and fight.settings.enemies is not EnemyOrder.MIXED:
        armed = {attack.attacker for attack in fight.attacks if attack.result is not AttackResult.CANCELLED}
        return [enemy for enemy in able if enemy.id in armed]
    # Someone healed during the players' shared turn has missed its start, and wakes next round.
    return [member for member in able if member.up or fight.turn is not Side.PLAYERS]


def begin_turn(ctx: MoveContext[PrerollFight], members: Sequence[Fighter], passage: TurnArrival) -> None:
    enemies = tuple(member.id for member in members if member.side is Side.ENEMIES)
    # One who is passed over is down, and so does not wake, unless an amendment comes to say otherwise.
    in_turn = [] if passage is TurnArrival.JUMPED else [member for member in members if member.side is Side.PLAYERS]
    characters = tuple(member.id for member in in_turn if member.present)
    fresh = tuple(member.id for member in members if not (member.reached or member.never_seen))
    if enemies and ctx.live and ctx.fight.cues:
        _volley_among_cues(ctx, enemies, fresh)
    elif enemies or characters or fresh:
        start_turn(ctx, TurnStart(enemies, characters, fresh))
    for member in in_turn:
        if not member.hidden and (
            member.left_after_roll and not member.reached if member.away else passage is TurnArrival.TAKEN
        ):
            roll_preview.play_fumble(ctx, member)


def _volley_among_cues(ctx: MoveContext[PrerollFight], enemies: tuple[int, ...], fresh: tuple[int, ...]) -> None:
    """One who falls to a poison or a riposte keeps its attacks if a cue raises it, so they are cancelled last."""
    fight = ctx.fight
    start_turn(ctx, TurnStart((), (), fresh))
    ctx.fire_cues()
    while waiting := [attack for attack in enemy_attacks.incoming(fight.attacks) if attack.attacker in enemies]:
        start_turn(ctx, TurnStart(enemies, (), patient=any(enemy_attacks.can_strike(fight, each) for each in waiting)))
        ctx.fire_cues()


def start_turn(ctx: MoveContext[PrerollFight], decision: TurnStart, may_fire: MayFire = enemy_attacks.always) -> None:
    fight, enemies = ctx.fight, set(decision.enemies)
    upkeep.start(ctx, decision)
    if not enemies:
        return
    for attack in enemy_attacks.incoming([attack for attack in fight.attacks if attack.attacker in enemies]):
        if enemy_attacks.can_strike(fight, attack):
            enemy_attacks.land(ctx, attack, may_fire)
        elif not decision.patient:
            enemy_attacks.cancel(ctx, attack, enemy_attacks.hindrance(fight, attack))


def end_turn(ctx: MoveContext[PrerollFight], members: Sequence[Fighter]) -> None:
    if members:
        upkeep.end(ctx, TurnEnd(tuple(member.id for member in members)))


def went_away(fighter: Fighter, by_its_player: bool) -> None:
    fighter.left_after_roll = by_its_player


def remaining_options(fight: PrerollFight, fighters: Sequence[Fighter]) -> list[RemainingOption | None]:
    past = HealthHistory(fight)
    return [_remaining_option(fight, fighter, past) for fighter in fighters]


def _remaining_option(fight: PrerollFight, fighter: Fighter, past: HealthHistory) -> RemainingOption | None:
    if allowed(resources.require_turn, fight, fighter):
        return RemainingOption.ACT
    return RemainingOption.REACT if guards.can_save_self(fight, fighter, past) else None


def abandon_round(ctx: MoveContext[PrerollFight]) -> None:
    for attack in enemy_attacks.incoming(ctx.fight.attacks):
        enemy_attacks.cancel(ctx, attack, Cause.CUT_SHORT)


def depart(ctx: MoveContext[PrerollFight], fighter: Fighter) -> None:
    fight, who = ctx.fight, fighter.id
    for attack in enemy_attacks.incoming([a for a in fight.attacks if who in (a.attacker, a.taken_by)]):
        enemy_attacks.cancel(ctx, attack, Cause.ATTACKER_LEFT if attack.attacker == who else Cause.TARGET_LEFT)
    fight.readied = tuple(readied for readied in fight.readied if who not in (readied.by, readied.target))
