"""The d20 rules, as the shared engine calls on them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.rules.d20 import attacking, dying, effects, initiative, keys, manual, offers, policy, sheet, showing, sums
from bot.rules.d20.model import HEALTH, KEY, Condition, Creature, D20Fight, Swing
from bot.rules.d20.rolls import D20s
from bot.rules.d20.row import Until
from bot.rules.errors import Refusal
from bot.rules.model import State
from bot.rules.play import Play
from bot.rules.settings import Changes, Order, Settings


class D20:
    key = KEY
    title = "d20"
    fight_type = D20Fight
    pointer = (
        "Use /attack, /act, or a /d20 command: /d20 react to dodge or parry, /d20 heal to heal. /undo mends a slip."
    )
    sheet_fields: tuple[str, ...] = sheet.FIELDS
    unused_settings: tuple[str, ...] = ("points", "hit", "heal_min", "crit", "enemies")

    write_sheet = staticmethod(sheet.write)
    read_sheet = staticmethod(sheet.read)
    cast = staticmethod(initiative.cast)
    open_round = staticmethod(initiative.open_round)
    strike = staticmethod(attacking.strike)
    act = staticmethod(attacking.act)
    autoplay = staticmethod(policy.autoplay)
    badges = staticmethod(showing.badges)
    briefing = staticmethod(showing.briefing)
    scene = staticmethod(showing.scene)
    standing = staticmethod(showing.standing)
    menus = staticmethod(offers.menus)
    suggest_with = staticmethod(keys.suggest_with)
    help = staticmethod(manual.pages)

    def adopt(self, defaults: Settings) -> Settings:
        """A server's `health` is meant for the pre-roll scale, where a hit deals 1."""
        unused = {name: getattr(Settings(), name) for name in self.unused_settings}
        order = Order.ROSTER if defaults.order is Order.ROLL else defaults.order
        return replace(defaults, **unused, health=HEALTH, order=order)

    def check_settings(self, changes: Changes) -> None:
        if changes.get("order") == Order.ROLL:
            raise Refusal("Under the d20 rules the sides roll, not the players. Use order:roster or order:free.")

    def new_combatant(self, fight: D20Fight, **shared: Any) -> Creature:
        return Creature(**shared)

    def arrive(self, play: Play[D20Fight], combatant: Creature) -> None:
        """There is nothing to roll: a newcomer goes with its side."""

    def depart(self, play: Play[D20Fight], combatant: Creature) -> None:
        effects.leave_wall(play, combatant)
        effects.release(play.fight, combatant, made_before=play.fight.round + 1)

    def abandon_round(self, play: Play[D20Fight]) -> None:
        """Nothing is pending: every attack has landed."""

    def takers(self, fight: D20Fight, members: Sequence[Creature]) -> list[Creature]:
        return [member for member in members if initiative.takes_turn(member)]

    def begin_turn(self, play: Play[D20Fight], members: Sequence[Creature], *, taken: bool) -> None:
        for member in members:
            if taken:
                member.budget.forfeit = False  # the GM has handed the turn back
            if not member.reached:
                effects.lapse(member, Until.NEXT_TURN)
                if member.health and member.present and Condition.STUNNED in member.conditions:
                    play.say(f"{member} is stunned,", "and is passed over.", icon="🌀")

    def end_turn(self, play: Play[D20Fight], members: Sequence[Creature]) -> None:
        for member in members:
            if dying.dying(member) and not (member.budget.dying_roll or member.away):
                dying.roll(play, member, D20s(play))
            effects.turn_ends(play, member)

    def state_changed(self, play: Play[D20Fight], combatant: Creature, before: State) -> None:
        if combatant.health:
            combatant.successes = combatant.failures = 0

    def export_combatant(self, fight: D20Fight, combatant: Creature) -> dict[str, Any]:
        return {
            "ac": sums.armour(fight, combatant),
            "conditions": sorted(combatant.conditions),
            "successes": combatant.successes,
            "failures": combatant.failures,
            "effects": [row.key for row in effects.rows_on(combatant)],
            "spent": combatant.budget.spent,
            "sheet": sheet.read(combatant),
        }

    def export_attack(self, attack: Swing) -> dict[str, Any]:
        return {"needs": attack.needs, "ranged": attack.ranged, "set_by_gm": attack.given}
