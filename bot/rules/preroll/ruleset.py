"""The pre-roll rules, as the shared engine calls on them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.rules import limits, wounds
from bot.rules.errors import Refusal
from bot.rules.lookup import find
from bot.rules.model import Mending, Result, State
from bot.rules.names import fold, whole_number
from bot.rules.play import Play
from bot.rules.preroll import attacking, budget, landing, manual, offers, policy, rolling, showing, telling
from bot.rules.preroll.model import KEY, EnemyAttack, Fighter, PrerollFight
from bot.rules.recruit import Side
from bot.rules.settings import Changes, EnemyOrder, Settings
from bot.rules.wording import counted, secret


class Preroll:
    key = KEY
    title = "pre-roll"
    fight_type = PrerollFight
    pointer = "Use /attack, /defend, /ward, /heal or /act, or start a fight with /encounter start rules:d20."
    sheet_fields: tuple[str, ...] = ("points", "target")
    unused_settings: tuple[str, ...] = ()

    cast = staticmethod(rolling.cast)
    open_round = staticmethod(rolling.open_round)
    strike = staticmethod(attacking.strike)
    act = staticmethod(attacking.act)
    autoplay = staticmethod(policy.autoplay)
    badges = staticmethod(showing.badges)
    briefing = staticmethod(showing.briefing)
    scene = staticmethod(showing.scene)
    standing = staticmethod(showing.standing)
    menus = staticmethod(offers.menus)
    help = staticmethod(manual.pages)

    def adopt(self, defaults: Settings) -> Settings:
        return defaults

    def check_settings(self, changes: Changes) -> None:
        """Every setting has a meaning here."""

    def new_combatant(self, fight: PrerollFight, **shared: Any) -> Fighter:
        return Fighter(**shared, points=fight.settings.points if shared["side"] is Side.PLAYERS else 0)

    def write_sheet(self, play: Play[PrerollFight], combatant: Fighter, name: str, typed: str) -> str:
        if name == "points":
            points = whole_number("Points", typed, 0, limits.POINTS)
            if points and combatant.side is Side.ENEMIES:
                raise Refusal(f"{combatant} is an enemy, and enemies have no Defense Points. Leave out points.")
            combatant.points = points
            if not points:
                budget.withdraw_readied(play.fight, combatant)
            return counted(points, "Defense Point")
        if combatant.side is not Side.ENEMIES:
            raise Refusal(f"Only an enemy has a standing target. {combatant} picks one each turn.")
        if fold(typed) == "none":
            combatant.target = None
            return secret("no standing target")
        target = find(play, typed, Side.PLAYERS)
        attacking.require_target(target)
        combatant.target = target.id
        return secret(f"hunts {target}")

    def read_sheet(self, combatant: Fighter) -> dict[str, str]:
        """Points return with each encounter, and a standing target belongs to one."""
        return {}

    def arrive(self, play: Play[PrerollFight], combatant: Fighter) -> None:
        rolling.take_roll(combatant, play.roll())
        play.lines.append(replace(telling.roll_line(play.fight, combatant), chat=""))

    def depart(self, play: Play[PrerollFight], combatant: Fighter) -> None:
        fight, gone = play.fight, combatant.id
        for attack in _incoming(fight):
            if gone in (attack.attacker, attack.taken_by):
                landing.cancel(play, attack, f"{combatant} has left")
        fight.readied = [readied for readied in fight.readied if gone not in (readied.by, readied.target)]
        for other in fight.roster.values():
            other.wards = [warded for warded in other.wards if warded != gone]
            other.covers = None if other.covers == gone else other.covers

    def abandon_round(self, play: Play[PrerollFight]) -> None:
        for attack in _incoming(play.fight):
            landing.cancel(play, attack, "the round was cut short")

    def takers(self, fight: PrerollFight, members: Sequence[Fighter]) -> list[Fighter]:
        able = [member for member in members if member.health and member.present]
        if able and able[0].side is Side.ENEMIES and fight.settings.enemies is not EnemyOrder.MIXED:
            armed = {attack.attacker for attack in fight.attacks if attack.result is not Result.CANCELLED}
            return [enemy for enemy in able if enemy.id in armed]
        # Someone healed during the players' shared turn has missed its start, and wakes next round.
        return [member for member in able if member.up or fight.turn is not Side.PLAYERS]

    def begin_turn(self, play: Play[PrerollFight], members: Sequence[Fighter], *, taken: bool) -> None:
        for member in members:
            if taken and member.state is State.WAKING and member.present:
                wounds.heal(play, member, Mending(0, if_unconscious=0, wakes=True, ceiling=member.max_health))
        enemies = {member.id for member in members if member.side is Side.ENEMIES}
        for attack in _incoming(play.fight) if enemies else ():
            if attack.attacker in enemies:
                if landing.can_strike(play.fight, attack):
                    landing.land(play, attack)
                else:
                    landing.cancel(play, attack, "its attacker is out")

    def end_turn(self, play: Play[PrerollFight], members: Sequence[Fighter]) -> None:
        """Nothing ends with a turn: the action stays open until the next round."""

    def state_changed(self, play: Play[PrerollFight], combatant: Fighter, before: State) -> None:
        """Nothing follows at once: a defeated enemy's attacks are cancelled when its turn comes."""

    def suggest_with(self, typed: str) -> list[tuple[str, str]]:
        """An attack has no modifiers here."""
        return []

    def export_combatant(self, fight: PrerollFight, combatant: Fighter) -> dict[str, Any]:
        return {"points": combatant.points, "roll": combatant.roll, "acted": combatant.acted}

    def export_attack(self, attack: EnemyAttack) -> dict[str, Any]:
        return {"set_by_gm": attack.given}


def _incoming(fight: PrerollFight) -> list[EnemyAttack]:
    return [attack for attack in fight.attacks if attack.result is Result.INCOMING]
