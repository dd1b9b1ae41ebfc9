from bot.rules.core import turns
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.encounter import ChangeSettings, End
from bot.rules.moves.turns import Remind, TimeOut, timer_move
from tests.support.preroll_moves import wolf_fight


def test_one_reminder_and_then_a_skip_that_spends_nothing():
    table = wolf_fight(0, remind=5, skip=10).roll()
    assert [timer_move(table.fight, now) for now in (299, 300)] == [None, Remind()]
    table.do(Remind(), None).now = 600
    assert [timer_move(table.fight, now) for now in (599, 600)] == [None, TimeOut()]
    table.do(TimeOut(), None)
    assert (table.turn, table["Ana"].acted, table["Ana"].points, turns.due(table.fight)) == ("Bo", False, 1, 900)


def test_when_both_are_overdue_the_turn_is_just_skipped():
    assert timer_move(wolf_fight(remind=5, skip=10).roll().fight, 9999) == TimeOut()


def test_no_timer_runs_by_default_between_rounds_or_after_the_end():
    idle = [wolf_fight().roll(), wolf_fight(skip=1), wolf_fight(0, skip=1).roll().next("Cy").next()]
    assert [turns.due(table.fight) for table in [*idle, wolf_fight(skip=1).roll().do(End())]] == [None] * 4


def test_a_new_timer_counts_from_when_it_is_set_and_an_edit_does_not_restart_it():
    table = wolf_fight(0).roll()
    table.now = 1000
    table.do(ChangeSettings({"skip": 1})).now = 1030
    assert turns.due(table.do(Edit("Ana", health=2)).fight) == 1060
