"""Cards, panels and refusals suggest only what can be done."""

import pytest

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Panel
from bot.rules.moves.actions import Act, Strike
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.turns import EndTurn, SkipTurn, TimeOut
from bot.rules.preroll.events import Improvised
from bot.rules.scenes.gm_effects import AddEffect
from bot.text.refusals import explain
from bot.text.registry import lines_of
from bot.text.story.results import story_lines
from bot.views import blocks
from tests.support.preroll_moves import heal, ward, wolf_fight
from tests.support.scripted_fight import GM, ScriptedFight


def refusal(table, move, by=GM):
    with pytest.raises(Refusal) as caught:
        table.do(move, by)
    return explain(caught.value)


def panel(table, name, kind):
    sight = table.view()
    return " ".join(line.text for line in lines_of(sight.standing(table[name].id, kind), sight))


@pytest.mark.parametrize(("wolf", "possible"), [(12, True), (4, False), (20, False)])
def test_a_guard_is_suggested_only_against_a_hit_that_can_be_guarded(wolf, possible):
    table = wolf_fight().roll(f"Ana=6, Bo=6, Wolf={wolf}>Cy").next()
    assert ("still defend or ward" in table.card()) is possible
    assert ("still defend or ward" in panel(table, "Ana", Panel.ACT)) is possible
    assert ("defend or ward" in panel(table, "Bo", Panel.ACT)) is possible
    assert ("press Act" in refusal(table, Strike("Wolf"), "Bo")) is possible
    assert ("Press React" in refusal(table, ward("Ana"), "Bo")) is possible
    assert ("Press Act" in refusal(table, ward("Ana", "action"), "Bo")) is possible
    table.do(Edit("Ana", sheet={"points": "0"}))
    assert ("still defend or ward" in refusal(table, ward("Cy"), "Ana")) is possible


def test_a_hit_on_someone_hidden_is_not_given_away_by_advice():
    table = wolf_fight().roll("Ana=6, Wolf=15>Cy").next().do(Edit("Cy", hidden=True))
    assert "guard" not in table.card()


def test_a_point_is_not_suggested_to_someone_who_may_not_ward():
    table = wolf_fight().roll("Ana=6, Wolf=15>Ana").next()
    assert [each.attack for each in blocks.on_card(table.view())] == [1]
    assert not blocks.on_card(table.do(AddEffect("Ana", "Curse", "no Ward")).view())


@pytest.mark.parametrize(("hits", "possible"), [(1, True), (2, False)])
def test_the_unconscious_are_told_to_block_only_if_that_would_leave_them_standing(hits, possible):
    table = wolf_fight(attacks=hits).do(Edit("Ana", health=1)).roll(", ".join(["Wolf=15>Ana"] * hits))
    assert ("block" in panel(table, "Ana", Panel.REACT)) is possible


@pytest.mark.parametrize("rat", [None, "hidden", "seen"])
def test_another_enemy_is_suggested_only_if_one_stands_in_sight(rat):
    table = wolf_fight(attacks=0)
    if rat:
        table.enemies("Rat", attacks=0, hidden=rat == "hidden")
    table.roll("Ana=15").do(Edit("Wolf", health=0))
    for move, by in ((Strike("Wolf"), "Ana"), (Strike("Bo"), "Ana"), (Strike("Ana", "Wolf"), GM)):
        assert ("Pick" in refusal(table, move, by)) is (rat == "seen")


@pytest.mark.parametrize("how", ["point", "action"])
def test_another_patient_is_suggested_only_if_someone_is_hurt(how):
    table = wolf_fight(attacks=0).roll("Ana=15")
    assert "Pick" not in refusal(table, heal("Bo", how), "Ana")
    assert "Pick someone who is hurt" in refusal(table.do(Edit("Cy", health=1)), heal("Bo", how), "Ana")


def test_a_ping_is_promised_only_for_a_turn_that_is_still_to_come():
    table = wolf_fight(attacks=0).roll().next()
    assert "pinged" not in refusal(table, EndTurn(), "Ana") and "pinged" in refusal(table, EndTurn(), "Cy")


@pytest.mark.parametrize("acted", [False, True])
@pytest.mark.parametrize(("move", "by"), [(TimeOut(), None), (SkipTurn(), GM)])
def test_moving_on_mentions_only_an_unused_action(move, by, acted):
    table = wolf_fight(attacks=0).roll("Ana=15")
    if acted:
        table.do(Strike("Wolf"), "Ana")
    table.do(move, by)
    assert ("still be used" in table.said()) is not acted
    assert any(line.absent for line in table.lines()) is (by is None and not acted)


def test_someone_whose_fumble_played_itself_can_still_be_marked_away():
    table = ScriptedFight(book="Attack:\n1-5: take 1\n6+: deal 1").players("Ana", "Bo").enemies("Wolf", attacks=0)
    table.roll("Ana=2").do(TimeOut(), None)
    assert table.lines()[0].absent == (table["Ana"].id,) and "still be used" not in table.said()


def test_a_menu_says_what_an_action_does_in_the_rulebooks_own_verbs():
    book = (
        "Attack:\nany: deal 2, inflict Burning, take 1\nHeal:\nany: heal 2, grant Blessed\n"
        "Storm (everyone):\nany: deal 1\nEffect Burning: take 1 a round\nEffect Blessed: +1 on rolls"
    )
    table = (
        ScriptedFight(book=book).players("Ana", "Bo").enemies("Wolf", "Rat", attacks=0).do(Edit("Bo", health=1)).roll()
    )
    menus = {key: [label.outcome for _, label in found] for key, found in table.choices("Ana", Panel.ACT).items()}
    assert menus["attack"][0] == "Deals 2 and inflicts Burning; you take 1"
    assert menus["heal"][0] == "Heals 2 and grants Blessed"
    assert menus["use"] == ["Deals 1 (Wolf and Rat)"]


def test_the_story_tells_something_else_with_or_without_a_description():
    table = wolf_fight(attacks=0).roll("Ana=17").do(Act("pulls the lever."), "Ana")
    events = [table.last.events[0], Improvised(table["Ana"].id, "", 17, given=False)]
    assert [result.text for event in events for result in story_lines(event, table.view())] == [
        "Ana: pulls the lever (rolled 17).",
        "Ana tries something else (rolled 17).",
    ]
