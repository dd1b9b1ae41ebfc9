"""The GM's effects, damage and healing under the d20 rules."""

import pytest

from bot.rules.core.interfaces import Panel
from bot.rules.core.state import State
from bot.rules.d20.actions.areas import Area
from bot.rules.d20.actions.checks import Check, SavingThrow
from bot.rules.d20.actions.healing import D20Heal
from bot.rules.d20.actions.reactions import React
from bot.rules.d20.model.state import Ability, ReactionKind, Save
from bot.rules.moves.actions import Strike
from bot.rules.scenes.gm_effects import AddEffect, DealDamage, RemoveEffect, Restore
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight


def bearing(target, does, first=None, **settings):
    arena = D20TestFight(None, **settings).do(AddEffect(target, "Hex", does))
    return arena.roll(first) if first else arena.roll()


def dodge(arena, attack):
    return arena.do(React(ReactionKind.DODGE, attack, roll="19"))


def shields(arena):
    return [borne.shield for borne in arena["Ana"].effects]


@pytest.mark.parametrize(
    ("on", "counts"),
    [
        ("rolls", "attack check save dodge"),
        ("attack", "attack"),
        ("defense", "dodge"),
        ("str", "attack check dodge"),
        ("Strength", "attack check dodge"),
        ("poison", "save"),
        ("stealth", ""),
    ],
)
def test_a_bonus_is_named_in_the_rolls_that_it_is_on(on, counts):
    arena = bearing("Ana", f"+2 on {on}", ENEMIES_FIRST).sheet("Ana", class_="fighter", stats="str=1")
    arena.attack("Ana")
    moves = {
        "attack": Strike("Orc", "Ana"),
        "check": Check(Ability.STRENGTH, "Ana"),
        "save": SavingThrow(Save.POISON, "Ana"),
        "dodge": React(ReactionKind.DODGE, 1),
    }
    arena.next("Ana")
    assert [name for name, move in moves.items() if "+ 2 Hex" in arena.do(move).said()] == counts.split()


def test_menus_count_effects_and_cards_show_them():
    arena = bearing("Ana", "+2 on rolls, deals +1").do(AddEffect("Orc", "Bark", "absorbs 3"))
    outcome = arena.choices("Ana", Panel.ACT)["attack"][0][1].outcome
    assert outcome == "65% to hit AC 10; 4d1 + 1 Hex · a hit leaves 97/99"
    assert "Hex: +2 on rolls, deals +1" in arena.card()


def test_traits_come_before_takes_and_shields_last():
    arena = bearing("Orc", "weak to fire, takes -1, absorbs 3").do(AddEffect("Ana", "Rage", "deals +1"))
    assert arena.attack(type="fire").damage == 6
    assert "weak to it, −1 Hex, 3 absorbed: 6" in arena.said() and arena.effects("Orc") == []


def test_an_area_counts_deals_before_the_save_and_spares_the_untouchable():
    arena = bearing("Ana", "deals +2, next roll").do(AddEffect("Imp", "Mist", "untouchable"))
    arena.do(Area("enemies", "6", Save.BREATH, 10, actor="Ana", rolls="Orc=15, Imp=2"))
    assert arena.health("Orc", "Imp") == (95, 99) and arena.effects("Ana") == []


def test_next_roll_waits_for_a_roll_that_it_changes():
    arena = bearing("Ana", "+5 on attack, next roll").do(Check(Ability.WISDOM, "Ana"))
    assert [arena.attack().final, arena.attack().final] == [15, 10]


@pytest.mark.parametrize("order", ["roster", "free"])
def test_a_poison_ticks_once_a_round_even_on_a_turn_that_is_jumped_or_given_back(order):
    arena = bearing("Bo", "take 1 a round, 2 rounds", order=order).next("Orc").next("Bo")
    assert arena.health("Bo") == (9,)
    assert arena.roll().roll().roll().health("Bo") == (8,) and arena.effects("Bo") == []


def test_nothing_ticks_on_an_enemy_that_has_yet_to_come_in():
    arena = D20TestFight(None).enemies("Lurker", hidden=True).do(AddEffect("Lurker", "Hex", "take 1 a round, 1 round"))
    assert arena.roll().roll().health("Lurker") == (10,) and arena.effects("Lurker") == ["Hex"]


def test_no_action_bars_reactions_and_costs_the_turn():
    arena = bearing("Ana", "no action, 1 round", ENEMIES_FIRST)
    arena.attack("Ana")
    arena.refuses(React(ReactionKind.DODGE, 1), "until Hex ends").next().next()
    assert arena.turn == "Bo" and "Ana loses this turn to Hex" in arena.said()
    arena.refuses(Strike("Orc", "Ana"), "lost this round's turn").refuses(
        React(ReactionKind.DODGE, 1), "cannot react to it"
    )
    assert arena.roll().turn == "Ana"


def test_a_barred_action_is_neither_offered_nor_allowed():
    arena = bearing("Ana", "no Heal, no Attack").edit("Bo", health=2)
    arena.refuses(Strike("Orc"), "Hex").refuses(D20Heal("Bo", "1"), "Hex")
    menus = arena.choices("Ana", Panel.ACT)
    assert not menus.get("attack") and not menus.get("heal")


def test_more_attacks_count_from_the_next_round():
    arena = D20TestFight().edit("Ana", attacks=1).do(AddEffect("Ana", "Haste", "attacks +1"))
    arena.attack()
    arena.refuses(Strike("Orc"), "every attack").roll()
    assert [arena.attack().number, arena.attack().number] == [1, 2]
    arena.refuses(Strike("Orc"), "every attack")


def test_a_dodge_gives_the_shield_back_and_later_hits_meet_it():
    arena = bearing("Ana", "absorbs 5", ENEMIES_FIRST)
    assert [arena.attack("Ana").damage, arena.attack("Ana").damage] == [0, 3]
    dodge(arena, 1)
    assert (arena.health("Ana"), shields(arena), arena[2].damage, arena["Ana"].hurts) == ((10,), [1], 0, ())
    assert "Hex (absorbs 1)" in arena.said()


def test_the_downed_can_dodge_a_hit_that_only_wore_their_shield():
    arena = bearing("Ana", "absorbs 4", ENEMIES_FIRST).edit("Ana", health=3)
    arena.attack("Ana")
    arena.do(DealDamage("Ana", "5"))
    assert "if so, 2/10" in arena.choices("Ana", Panel.REACT)["answer"][0][1].outcome
    assert dodge(arena, 1).health("Ana") == (2,)


def test_a_shield_that_has_since_run_out_or_been_removed_or_renewed_is_not_given_back():
    def hit(does):
        arena = bearing("Ana", does, ENEMIES_FIRST)
        arena.attack("Ana")
        return arena

    assert shields(dodge(hit("absorbs 4, 1 round").next("Bo"), 1)) == []
    assert shields(dodge(hit("absorbs 5").do(RemoveEffect("Ana", "Hex")), 1)) == []
    assert shields(dodge(hit("absorbs 4").do(AddEffect("Ana", "Hex", "absorbs 2")), 1)) == [2]


def test_the_gms_damage_counts_traits_only_with_a_type():
    arena = D20TestFight().edit("Orc", resist="all").edit("Imp", weak="fire")
    assert arena.do(DealDamage("enemies", "6")).health("Orc", "Imp") == (93, 93)
    assert arena.do(DealDamage("enemies", "6", "fire")).health("Orc", "Imp") == (90, 81)
    assert "3 (6 ÷ 2 resists fire)" in arena.said() and "12 (6 × 2 weak to fire)" in arena.said()


def test_the_gms_damage_can_kill_the_dying_and_the_dead_are_not_restored():
    arena = D20TestFight().do(DealDamage("Ana, Bo", "10")).do(DealDamage("Ana", "10")).do(DealDamage("Bo", "9"))
    assert [arena[name].state for name in ("Ana", "Bo")] == [State.DEAD, State.DOWN]
    assert arena.do(Restore("everyone", "3")).health("Ana", "Bo") == (0, 3)
