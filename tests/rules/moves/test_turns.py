import pytest

from bot.rules.core import turns
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.events import TurnBegan
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.turns import EndTurn, GiveTurn, MarkAway, SkipTurn
from tests.support.preroll_moves import heal, ward, wolf_fight
from tests.support.scripted_fight import GM, ScriptedFight


def rest_of_round(table):
    names = []
    while table.turn:
        names.append(table.turn.removeprefix("the "))
        table.do(SkipTurn())
    return " ".join(names)


def begun(**settings):
    table = ScriptedFight(**settings).players("Ana").enemies("Wolf").players("Bo", "Cy")
    return table.roll("Ana=4, Bo=18, Cy=4, Wolf=2>Ana")


@pytest.mark.parametrize(
    ("order", "enemies", "expected", "with_a_newcomer"),
    [
        ("roster", "first", "enemies Ana Bo Cy", "enemies Ana Bo Cy Di"),
        ("roster", "last", "Ana Bo Cy enemies", "Ana Bo Cy Di enemies"),
        ("roster", "mixed", "Ana Wolf Bo Cy", "Ana Wolf Bo Cy Di"),
        ("roll", "first", "enemies Bo Ana Cy", "enemies Bo Ana Cy Di"),
        ("roll", "last", "Bo Ana Cy enemies", "Bo Ana Cy Di enemies"),
        ("roll", "mixed", "Bo Wolf Ana Cy", "Bo Wolf Ana Cy Di"),
        ("free", "first", "enemies players", "enemies players"),
        ("free", "last", "players enemies", "players enemies"),
        ("free", "mixed", "players Wolf", "players Wolf"),
    ],
)
def test_the_orders(order, enemies, expected, with_a_newcomer):
    assert rest_of_round(begun(order=order, enemies=enemies)) == expected
    table = begun(order=order, enemies=enemies)
    table.dice = [20]
    assert rest_of_round(table.players("Di")) == with_a_newcomer


@pytest.mark.parametrize("order", ["roster", "free"])
def test_who_joins_during_the_last_turn_still_gets_one(order):
    table = ScriptedFight(order=order, enemies="last").players("Ana").enemies("Wolf").roll().next()
    assert rest_of_round(table.players("Di")) == "enemies Di"


@pytest.mark.parametrize("move", [Edit("Bo", health=0), Edit("Bo", away=True), Edit("Bo", hidden=True), Remove("Bo")])
def test_the_down_away_hidden_and_removed_are_passed_over(move):
    table = begun().next().do(move)
    assert [takers[0].name for _, takers in turns.upcoming(table.fight, table.rules)] == ["Cy"]
    assert TurnBegan() not in table.last.events and rest_of_round(table) == "Ana Cy"


@pytest.mark.parametrize("move", [Remove("Ana"), Edit("Ana", away=True), Edit("Ana", hidden=True)])
def test_taking_out_whoever_is_up_passes_the_turn_on(move):
    assert begun().next().do(move).turn == "Bo"


def test_a_turn_is_ended_by_its_owner_or_the_gm():
    table = begun().refuses(EndTurn(), "not your turn", "Ana").next().refuses(EndTurn(), "not your turn", "Bo")
    table.do(EndTurn(), "Ana").next().next().refuses(EndTurn(), "round is over")
    wolf_fight().refuses(EndTurn(), "not begun")


def test_done_belongs_to_one_turn():
    table = begun()
    done = EndTurn(table.fight.clock.token)
    assert table.do(done).refuses(done, "earlier turn").turn == "Ana"


def test_next_to_lands_the_enemy_turns_jumped_over_and_play_goes_on_from_there():
    table = ScriptedFight(enemies="mixed").players("Ana").enemies("Wolf").players("Bo", "Cy").roll("Wolf=12>Ana")
    table.refuses(GiveTurn("Bo"), "Only the GM", "Ana").next("Cy")
    assert (table.turn, table["Ana"].health) == ("Cy", 3)
    assert (rest_of_round(table.next("Ana")), table["Ana"].health) == ("Ana Wolf Bo Cy", 3)


def test_next_to_reopens_a_finished_round_but_not_for_the_fallen():
    table = begun().next("Cy").next().do(Edit("Ana", health=0)).refuses(GiveTurn("Ana"), "cannot take a turn")
    assert rest_of_round(table.next("Bo")) == "Bo Cy"


@pytest.mark.parametrize(
    ("name", "position", "now", "later"),
    [("Cy", 1, "Ana Cy Bo", "Cy Ana Bo"), ("Ana", 3, "Ana Bo Cy", "Bo Cy Ana")],
)
def test_nobody_gains_or_loses_a_turn_by_being_moved(name, position, now, later):
    table = wolf_fight(0).roll().do(Edit(name, position=position))
    assert (rest_of_round(table), rest_of_round(table.roll())) == (now, later)


def test_a_position_counts_within_the_side_or_the_whole_roster_when_mixed():
    assert rest_of_round(begun().do(Edit("Cy", position=2)).roll("Wolf=1")) == "enemies Ana Cy Bo"
    assert rest_of_round(begun(enemies="mixed").do(Edit("Cy", position=2))) == "Ana Cy Wolf Bo"
    begun().refuses(Edit("Cy", position=4), "from 1 to 3").refuses(Edit("Cy, Wolf", position=1), "one side")


def test_in_free_order_each_ends_their_own_part():
    table = wolf_fight(0, order="free").roll("Cy=12").do(Strike("Wolf"), "Cy").do(EndTurn(), "Cy")
    table.refuses(EndTurn(), "waiting for Ana and Bo", "Cy").players("Di").do(EndTurn(), "Ana").do(MarkAway(), "Bo")
    assert table.do(Strike("Wolf"), "Di").turn == "the players"
    assert table.do(EndTurn(), "Di").turn is None


def test_in_free_order_the_gms_next_ends_their_own_part_and_then_everyones():
    table = wolf_fight(0, order="free").do(Add([CombatantSpec("Guide", owner=GM)])).roll().next()
    assert table.turn == "the players"
    assert table.refuses(EndTurn(table.fight.clock.token), "this turn is done").next().turn is None


def test_advance_action_ends_only_the_actors_own_turn():
    table = wolf_fight(2, advance="action").roll("Wolf=19>Ana, Wolf=12>Bo").next()
    assert table.do(ward("Ana", "action"), "Cy").do(heal("Bo"), "Ana").turn == "Ana"
    assert table.do(Strike("Wolf"), "Ana").turn == "Bo"


def test_advance_action_ends_ones_part_of_a_shared_turn():
    table = wolf_fight(0, advance="action", order="free").roll().do(Strike("Wolf"), "Bo")
    assert [holder.name for holder in turns.holders(table.fight, table.rules)] == ["Ana", "Cy"]


def test_a_player_marks_only_themself_away_and_acting_brings_them_back():
    table = wolf_fight(0).roll().refuses(Edit("Bo", away=True), "Only the GM", "Ana").do(Edit("Ana", away=True), "Ana")
    assert table.turn == "Bo" and not table.do(Strike("Wolf"), "Ana")["Ana"].away


def test_the_pace_counts_a_shared_turn_once_for_each_player_and_forgives_a_long_break():
    table = begun(order="free")
    table.now = 86_400
    table.next().now += 300
    assert (table.next().fight.turns_taken, table.fight.turn_seconds) == (4, 3900)
