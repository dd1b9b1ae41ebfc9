"""The pre-roll rules, as the shared engine calls on them."""

from typing import Any

from bot.rules.core.interfaces import Mechanics, Presentation, RuleSet
from bot.rules.core.rulebook import DEFENCE
from bot.rules.core.state import Side
from bot.rules.preroll import (
    action_moves,
    added_attacks,
    attack_rolls,
    cards,
    choices,
    corrections,
    incoming,
    numbered_attacks,
    resources,
    roll_preview,
    round_log,
    sheet,
    table_lookup,
    targets,
    turn_effects,
    turns,
)
from bot.rules.preroll.autoplay import autoplay
from bot.rules.preroll.final_events import final_events
from bot.rules.preroll.planning import PLANNING
from bot.rules.preroll.round import arrive, open_round, roll_dice
from bot.rules.preroll.state import KEY, Fighter, PrerollFight, SideChanged
from bot.rules.scenes import cues


def _export_combatant(fight: PrerollFight, fighter: Fighter) -> dict[str, Any]:
    return {
        "points": fighter.points,
        "pools": {level.name: level.left for level in resources.levels(fight, fighter)},
        "roll": None if fighter.roll is None else roll_preview.shown_roll(fight, fighter).face,
        "acted": fighter.acted or (fighter.stunned and fighter.roll is not None),
        "sheet": PREROLL.read_sheet(fight, fighter),
    }


PREROLL: RuleSet[PrerollFight, Fighter] = RuleSet(
    key=KEY,
    takes_rulebook=True,
    fight_type=PrerollFight,
    sheet=sheet.FIELDS,
    sides_with_attacks=(Side.ENEMIES,),
    settings_used=table_lookup.settings_used,
    mechanics=Mechanics(
        new_combatant=sheet.new_fighter,
        added=sheet.added,
        arrive=arrive,
        change_side=sheet.change_side,
        cross_over=lambda ctx, character: round_log.apply(ctx, SideChanged(character.id)),
        depart=turns.depart,
        roll_dice=roll_dice,
        abandon_round=turns.abandon_round,
        open_round=open_round,
        takers=turns.takers,
        begin_turn=turns.begin_turn,
        end_turn=turns.end_turn,
        went_away=turns.went_away,
        after_move=turns.after_move,
        refresh=attack_rolls.refresh_after_move,
        reporting_attack_changes=incoming.reporting_attack_changes,
        adds_defence=lambda fight: DEFENCE in sheet.added_stats(fight),
        sheet_health=sheet.health_of,
        state_changed=turn_effects.state_changed,
        strike=action_moves.strike,
        use=action_moves.use,
        with_resources=resources.with_resources,
        restore_resources=resources.restore_resources,
        fire_cues=cues.fire,
        take_damage=action_moves.take_damage,
        restore=action_moves.restore,
        sweep=added_attacks.by_cue,
        require_armed=added_attacks.require_armed,
        check=action_moves.check,
        attempt=action_moves.attempt,
        act=action_moves.act,
        remaining_options=turns.remaining_options,
        has_acted=lambda fighter: fighter.acted and not fighter.fumbled,
        recap_counts=numbered_attacks.recap_counts,
    ),
    presentation=Presentation(
        badges=cards.badges,
        briefing=cards.briefing,
        unused_options=cards.unused_options,
        blocks=choices.blocks,
        panels=choices.panels,
        actions=targets.named_actions,
        corrections=corrections.correctable,
        look_ahead=incoming.look_ahead,
        scene=cards.scene,
        standing=cards.standing,
        menus=choices.menus,
        sheet_news=sheet.news,
        sheet_warnings=sheet.warnings,
        standing_target=lambda fighter: fighter.target,
        export_combatant=_export_combatant,
        export_attack=lambda attack: {"set_by_gm": attack.given},
        final_events=final_events,
    ),
    planning=PLANNING,
    autoplay=autoplay,
)
