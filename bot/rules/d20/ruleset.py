"""The d20 rule set: the hooks that the shared engine calls."""

from typing import Any

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Mechanics, Presentation, RuleSet
from bot.rules.core.settings import Changes, Order, Settings, used_by
from bot.rules.d20 import cards, choices, scene_hooks
from bot.rules.d20.actions import attacks, dying, reactions, sheet, turns
from bot.rules.d20.autoplay import autoplay
from bot.rules.d20.mechanics import action_budget, lasting_rows, roll_terms
from bot.rules.d20.model.state import HEALTH, KEY, D20Attack, D20Combatant, D20Fight
from bot.rules.parsing.damage_types import FAMILIES
from bot.rules.scenes import cues


def _adopt(defaults: Settings) -> Settings:
    """Return a fight's settings from the server's. Those have health on the pre-roll scale, so it is replaced."""
    used = Settings(**{name: getattr(defaults, name) for name in used_by(KEY)})
    return replace(used, health=HEALTH, order=Order.ROSTER if defaults.order is Order.ROLL else defaults.order)


def _check_settings(changes: Changes) -> None:
    if changes.get("order") == Order.ROLL:
        raise Refusal("sides_roll")


def _use(ctx: object, move: object) -> None:
    raise Refusal("no_goal_to_use")


def _export_combatant(fight: D20Fight, combatant: D20Combatant) -> dict[str, Any]:
    rows = [row.key for row in lasting_rows.rows_on(combatant)]
    return {
        "ac": roll_terms.armour_of(fight, combatant).ac,
        "conditions": sorted(combatant.conditions),
        "successes": combatant.successes,
        "failures": combatant.failures,
        "effects": rows + sorted(active.effect.name for active in combatant.effects),
        "spent": [cost.title() for cost in combatant.budget.spent],
        "sheet": D20.read_sheet(fight, combatant),
    }


def _export_attack(attack: D20Attack) -> dict[str, Any]:
    return {"needs": attack.needs, "ranged": attack.ranged, "set_by_gm": attack.given}


D20: RuleSet[D20Fight, D20Combatant] = RuleSet(
    key=KEY,
    open_sheets=True,
    fight_type=D20Fight,
    sheet=sheet.FIELDS,
    has_death=True,
    damage_families=FAMILIES,
    adopt=_adopt,
    settings_used=lambda book: used_by(KEY),
    check_settings=_check_settings,
    mechanics=Mechanics(
        new_combatant=lambda fight, shared: D20Combatant(**shared),
        depart=turns.depart,
        roll_dice=turns.roll_dice,
        open_round=turns.open_round,
        takers=turns.able_to_take_turn,
        begin_turn=turns.begin_turn,
        end_turn=turns.end_turn,
        strike=attacks.strike,
        use=_use,
        fire_cues=cues.fire,
        take_damage=scene_hooks.take_damage,
        restore=scene_hooks.restore,
        before_healing=scene_hooks.before_healing,
        sweep=attacks.attack_for_cue,
        check=scene_hooks.check,
        attempt=scene_hooks.attempt,
        require_stat=scene_hooks.require_stat,
        act=attacks.act,
        state_changed=dying.state_changed,
        remaining_options=turns.remaining_options,
        has_acted=action_budget.has_acted,
        last_chances=reactions.savable,
        hand_over=turns.hand_over,
    ),
    presentation=Presentation(
        badges=cards.badges,
        briefing=cards.briefing,
        unused_options=cards.unused_options,
        scene=cards.scene,
        standing=cards.standing,
        menus=choices.menus,
        sheet_news=sheet.change_events,
        sheet_warnings=lambda fight, combatant: sheet.sheet_warnings(combatant),
        has_situations=lambda fight, each: bool(fight.scene if each is None else each.lasting_rows or each.wall),
        has_conditions=lambda combatant: bool(combatant.afflictions),
        export_combatant=_export_combatant,
        export_attack=_export_attack,
    ),
    autoplay=autoplay,
)
