from bot.rules.core.events import Removed
from bot.rules.core.facts import health_view_of
from bot.rules.core.interfaces import Panel
from bot.rules.core.visibility import Reader, redact, secrets_from
from bot.rules.d20.actions.areas import Area
from bot.rules.d20.actions.reactions import React
from bot.rules.d20.model.state import ReactionKind, Save
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import JoinFight
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.turns import MarkAway
from bot.rules.view import FightView
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight
from tests.support.preroll_moves import ward, wolf_fight


def public(table):
    return secrets_from(Reader.EVERYONE, table.fight)


def test_of_a_hidden_combatant_nothing_is_left_but_that_something_is_there():
    table = wolf_fight().enemies("Spy", hidden=True, type="fire", weak="silver")
    figure = redact(table["Spy"], public(table))
    assert (figure.name, figure.owner, figure.health_view, figure.type, figure.traits) == (None,) * 5
    assert redact(health_view_of(table["Spy"]), public(table)) is None
    assert redact(table["Spy"], secrets_from(Reader.GM, table.fight)).name == "Spy"


def test_the_hidden_drop_out_of_a_list_and_take_an_empty_one_with_them():
    table = wolf_fight().enemies("Spy", hidden=True)
    wolf, spy = table["Wolf"].id, table["Spy"].id
    assert [redact(Removed(who), public(table)) for who in [(wolf, spy), (spy,)]] == [Removed((wolf,)), None]


def test_in_words_an_enemy_keeps_its_name_and_state_and_a_character_everything():
    table = wolf_fight(enemy_health="words").do(Edit("Wolf, Ana", health=1, weak="silver"))
    wolf, ana = (redact(table[name], public(table)) for name in ("Wolf", "Ana"))
    assert (wolf.name, wolf.health_view.hurt, wolf.health_view.health, wolf.traits) == (
        "Wolf",
        "nearly_spent",
        None,
        None,
    )
    assert (ana.health_view.health, ana.traits.weak) == (1, ("silver",))


def test_a_standing_target_is_the_gms_alone():
    table = wolf_fight().do(Edit("Wolf", sheet={"target": "Ana"}))
    assert (table.said(), table.said(gm=True)) == ("", "Wolf: always attacks Ana")


def test_under_both_rule_sets_a_blow_on_the_hidden_is_untold_and_one_from_hiding_is_nameless():
    for table in (wolf_fight(0).enemies("Orc", attacks=0).roll("Ana=12, Bo=12").next("Cy"), D20TestFight().next("Orc")):
        table.do(Edit("Ana", hidden=True))
        assert table.do(Strike("Ana", "Orc", roll="15")).said() == ""
        assert table.view().attacks() == [] and table.view(gm=True).attacks()
        assert table.do(Strike("Orc", "Ana", roll="15")).said().startswith("Something unseen hits Orc.")


def test_an_attack_on_the_hidden_is_refused_like_one_that_was_never_made():
    table = wolf_fight().roll("Wolf=15>Ana").do(Edit("Ana", hidden=True))
    arena = D20TestFight(ENEMIES_FIRST)
    arena.attack("Ana")
    for number in (1, 2):
        table.refuses(ward("Bo", attack=number), f"There is no attack {number} this round.", "Bo")
        arena.edit("Ana", hidden=True).refuses(React(ReactionKind.DODGE, number), f"There is no attack {number} ", "Bo")


def test_a_choices_id_tells_nothing_of_a_secret():
    def ids(**enemy):
        table = (
            wolf_fight(0, enemy_health="words").do(Edit("Ana", type="fire")).do(Edit("Wolf", **enemy)).roll("Ana=12")
        )
        sight = FightView(table.fight, Reader.GM)
        return [choice.id for choice in sight.choices(list(sight.menus(table["Ana"].id, Panel.CARD)[0].offers))]

    assert ids(health=1) == ids(weak="fire") == ids(immune="fire")


def test_the_gm_alone_is_reminded_of_reinforcements_when_the_last_enemy_falls():
    table = wolf_fight(0).enemies("Bat", hidden=True).roll().do(Edit("Wolf", health=0))
    assert "Bat" not in table.said() and "Still hidden: Bat." in table.said(gm=True)


def test_a_hidden_characters_player_is_told_why_they_cannot_play():
    table = wolf_fight(0).roll().do(Edit("Bo", hidden=True))
    for move in (Strike("Wolf"), JoinFight(None, "bo"), MarkAway()):
        table.refuses(move, "The GM has hidden your character", "Bo")


def test_in_words_an_enemys_area_keeps_its_dice_and_type():
    arena = D20TestFight(ENEMIES_FIRST, enemy_health="words").do(
        Area("Ana", "2d1+1", Save.BREATH, 99, "void", actor="Orc")
    )
    assert "3 damage" in arena.said() and "2d1+1 = 3 void" in arena.said(gm=True) and "void" not in arena.said()
