"""Goals, and their clock."""

from bot.rules.core import limits
from bot.rules.core.interfaces import Panel
from bot.rules.moves.actions import Use
from bot.rules.moves.edit_combatants import Edit
from bot.rules.preroll.amendments import Amend
from bot.rules.scenes.goals import AddGoal, RemoveGoal, SetGoal
from tests.support.scene_moves import lich_fight


def goal(table):
    return table.fight.goals[0].progress, table.fight.goals[0].state


def test_a_total_of_its_dc_adds_1_and_spends_the_action():
    table = (
        lich_fight()
        .do(AddGoal("Ritual", 2, stat="lore"))
        .do(Edit("Ana", sheet={"stats": "lore=3"}))
        .roll("Ana=7, Bo=9")
    )
    assert "your 7 + 3 = 10 adds 1" in table.card() and table.choices("Ana", Panel.CARD)["goal"]
    table.do(Use("rit"), "Ana").refuses(Use("Ritual"), "used this round's action", "Ana")
    assert goal(table.next().do(Use("Ritual"), "Bo")) == (1, "open") and table["Bo"].acted


def test_its_dc_is_by_default_half_the_dies_highest_number():
    assert lich_fight(book="Die: 1-999\nAttack:\nany: deal 1").do(AddGoal("Gate", 1)).fight.goals[0].dc == 499


def test_its_clock_counts_a_round_that_is_under_way():
    table = lich_fight().roll().do(AddGoal("Gate", 1, rounds=2)).next().next().do(AddGoal("Door", 1, rounds=2))
    assert [each.state for each in table.roll().fight.goals] == ["open", "open"] and "last round!" in table.said()
    assert [each.state for each in table.roll().fight.goals] == ["failed", "open"] and "Gate has failed" in table.said()
    table.refuses(Use("Gate"), "is over", "Ana")


def test_an_amendment_takes_back_the_progress_with_the_action():
    table = lich_fight().do(AddGoal("Gate", 1)).roll("Ana=15").do(Use("Gate"), "Ana")
    assert goal(table) == (1, "done") and "Gate is done!" in table.said()
    assert goal(table.do(Amend(actor="Ana", cancel=True))) == (0, "open") and not table["Ana"].acted


def test_the_gm_sets_and_removes_it():
    table = (
        lich_fight()
        .do(AddGoal("Gate", 3))
        .refuses(SetGoal("Gate", 4), "from 0 to 3")
        .refuses(SetGoal("Gaet", 1), "Gate")
    )
    assert goal(table.do(SetGoal("Gate", 3))) == (3, "done") and goal(table.do(SetGoal("Gate", 1))) == (1, "open")
    assert table.do(RemoveGoal("gate")).fight.goals == ()


def test_a_wrong_goal_is_refused():
    table = lich_fight().refuses(AddGoal("Heal", 1), "already").refuses(AddGoal("Gate", 0), "must be from 1")
    for number in range(limits.GOALS):
        table.do(AddGoal(f"Gate {number}", 1))
    table.refuses(AddGoal("Door", 1), "up to 10 goals").roll().refuses(
        Use("Gate 1", None, "Lich"), "goals are the players'"
    )
