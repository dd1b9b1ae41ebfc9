"""The pre-roll rules, as the shared engine calls on them."""

from bot.rules.core.choices import Panel
from bot.rules.core.ruleset import Mechanics, Presentation, RuleSet
from bot.rules.core.state import Side
from bot.rules.preroll import attacks, cards, choices, enemy_attacks, guards, sheet, turns
from bot.rules.preroll.autoplay import autoplay
from bot.rules.preroll.planning import PLANNING
from bot.rules.preroll.round import arrive, open_round, roll_dice
from bot.rules.preroll.state import KEY, Fighter, PrerollFight

PREROLL = RuleSet[PrerollFight, Fighter](
    key=KEY,
    fight_type=PrerollFight,
    sheet=sheet.FIELDS,
    sides_with_attacks=(Side.ENEMIES,),
    mechanics=Mechanics(
        new_combatant=sheet.new_fighter,
        arrive=arrive,
        change_side=sheet.change_side,
        depart=turns.depart,
        roll_dice=roll_dice,
        abandon_round=turns.abandon_round,
        open_round=open_round,
        takers=turns.takers,
        begin_turn=turns.begin_turn,
        strike=attacks.strike,
        act=attacks.act,
        recourses=turns.recourses,
        feats=enemy_attacks.feats,
    ),
    presentation=Presentation(
        badges=cards.badges,
        briefing=cards.briefing,
        loose_ends=cards.loose_ends,
        opening_panels=(Panel.REACT,),
        look_ahead=guards.look_ahead,
        scene=cards.scene,
        standing=cards.standing,
        menus=choices.menus,
        sheet_news=sheet.news,
        export_combatant=lambda fight, each: {"points": each.points, "roll": each.roll, "acted": each.acted},
        export_attack=lambda attack: {"set_by_gm": attack.given},
    ),
    planning=PLANNING,
    autoplay=autoplay,
)
