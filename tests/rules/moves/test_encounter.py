import pytest

from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.encounter import ChangeSettings, End, NameAssistant
from tests.support.preroll_moves import wolf_fight
from tests.support.scripted_fight import GM, ScriptedFight


@pytest.mark.parametrize("changes", [{"hit": 12}, {"heal_min": 2}, {"crit": "double"}, {"order": "free"}])
def test_some_settings_change_only_before_round_1(changes):
    wolf_fight().do(ChangeSettings(changes)).roll().refuses(ChangeSettings(changes), "before round 1")


def test_health_and_points_apply_to_those_added_later():
    table = wolf_fight().roll("Wolf=1").do(ChangeSettings({"health": 6, "points": 0})).players("Di")
    assert [(table[name].health, table[name].points) for name in ("Ana", "Di")] == [(4, 1), (6, 0)]


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"hit": 21}, "1 to 20"), ({"remind": -1}, "0 for never"), ({"game_chat": 5}, "40 to"), ({"crit": "x"}, "double")],
)
def test_a_bad_setting_is_refused_with_its_range(changes, words):
    wolf_fight().refuses(ChangeSettings(changes), words)


@pytest.mark.parametrize("move", [ChangeSettings({"hit": 5}), NameAssistant(7), End()])
def test_only_the_gm_runs_the_encounter(move):
    wolf_fight().refuses(move, "Only the GM", "Ana")


def test_an_assistant_cannot_remove_the_gm_who_started_the_fight_and_one_gm_always_stays():
    table = wolf_fight().do(NameAssistant(7)).refuses(NameAssistant(GM, remove=True), "started", 7)
    table.do(NameAssistant(GM, remove=True)).refuses(End(), "Only the GM")
    table.refuses(NameAssistant(7, remove=True), "needs a GM", 7)


@pytest.mark.parametrize(
    ("move", "news"),
    [
        (Strike("Wolf", roll="12", damage="4"), "No enemy is left"),
        (Remove("Wolf"), "No enemy is left"),
        (Edit("Ana, Bo, Cy", health=0), "whole party is down"),
    ],
)
def test_the_bot_says_when_a_side_has_nobody_left_but_only_the_gm_ends_the_fight(move, news):
    table = wolf_fight(0).roll().do(move)
    assert news in table.said() and not table.fight.ended
    assert news not in table.roll().said()


def test_nothing_happens_after_the_end():
    wolf_fight(0).roll().do(End()).refuses(Strike("Wolf"), "is over", "Ana").refuses(End(), "is over")


def test_the_recap_counts_from_round_1_and_keeps_those_who_were_removed():
    table = ScriptedFight().players("Ana").enemies("Wolf", "Slip", health=1, attacks=0)
    table.now = 200_000
    table.roll("Ana=12").do(Strike("Wolf")).do(Remove("Wolf, Slip")).roll()
    table.now += 600
    said = table.do(End()).said()
    assert (
        "2 rounds in 10 minutes. 1 of 2 enemies defeated" in said
        and "Wolf ♡ defeated" in said
        and "Slip ♥ · left" in said
    )
