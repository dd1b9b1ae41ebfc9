"""Which stat a check or a goal adds, and what is said when there is none."""

import pytest

from bot.rules.core.errors import Refusal
from bot.rules.moves.actions import Use
from bot.rules.moves.edit_combatants import Edit
from bot.rules.scenes.checks import GroupCheck
from bot.rules.scenes.gm_effects import AddEffect
from bot.rules.scenes.goals import AddGoal
from tests.support.scripted_fight import ScriptedFight

both_rule_sets = pytest.mark.parametrize("rules", ["preroll", "d20"])


def party(rules, **settings):
    """The next two dice show 10."""
    table = ScriptedFight(rules, **settings).players("Ana", "Bo").do(Edit("Ana", sheet={"stats": "wis=3, str=1"}))
    table.dice = [10, 10]
    return table


@both_rule_sets
@pytest.mark.parametrize(
    "what", ["Wisdom", "Wisdom save", "WIS saving throw vs. fear", "Perception (Wis)", "DC 12 Wisdom check to listen"]
)
def test_a_check_adds_the_stat_that_it_names_and_says_who_had_none(rules, what):
    heading, ana, bo, note, _ = party(rules).do(GroupCheck(what, 12)).said().splitlines()
    assert "adds wis" in heading and ana.endswith("= 13: passes") and bo == "Bo 10: fails"
    assert note == "Nothing was added from stats for Bo: none matches."


@both_rule_sets
@pytest.mark.parametrize("what", ["Luck", "Doubt the wisdom of it"])
def test_a_check_that_names_no_stat_says_so(rules, what):
    said = party(rules).do(GroupCheck(what)).said()
    assert said == f"Check: {what}\nAna 10\nBo 10\nNothing was added from stats for Ana and Bo: none matches."


def test_each_sheet_may_spell_an_ability_its_own_way():
    table = party("preroll").do(Edit("Bo", sheet={"stats": "wisdom=2"}))
    assert "2 of 2" in table.do(GroupCheck("Wisdom save", 12, rolls="Ana=9, Bo=10")).said()


@both_rule_sets
def test_an_effect_on_the_stat_counts_and_is_used_up(rules):
    table = party(rules).do(AddEffect("Bo", "Calm", "+2 on wisdom, next roll"))
    said = table.do(GroupCheck("Wis save", 12, "Bo", "Bo=10")).said()
    assert "1 of 1" in said and "Nothing" not in said and table.effects("Bo") == []


@both_rule_sets
def test_a_check_does_not_tell_which_stats_a_secret_sheet_has(rules):
    table = party(rules, enemy_health="words").enemies("Lich", "Rat").do(Edit("Lich", sheet={"stats": "wis=3"}))
    table.do(GroupCheck("Wisdom save", who="Lich, Rat", rolls="Lich=10, Rat=10"))
    assert table.said() == "Check: Wisdom save\nLich 13\nRat 10" and "for Rat" in table.said(gm=True)


@pytest.mark.parametrize(("rules", "rolls"), [("preroll", "Ana=10, Bo=10"), ("d20", "players=15, enemies=7")])
def test_a_goal_adds_the_stat_that_it_names_and_says_who_had_none(rules, rolls):
    table = party(rules).do(AddGoal("Seal", 3, 12, stat="Wisdom save")).roll(rolls)
    table.dice = [10, 10]
    assert "= 13, needed 12" in table.do(Use("Seal", actor="Ana")).said()
    assert "(no wis to add), needed 12" in table.next("Bo").do(Use("Seal", actor="Bo")).said()


@both_rule_sets
@pytest.mark.parametrize("what", ["Dex or Str", "Dex/Str", "Constitution save against str"])
def test_of_several_stats_a_check_adds_the_one_that_the_rollers_have(rules, what):
    heading, ana, *_ = party(rules).do(GroupCheck(what)).said().splitlines()
    assert "adds str" in heading and ana.endswith("= 11")


@both_rule_sets
def test_a_check_that_names_two_of_the_rollers_stats_is_refused(rules):
    with pytest.raises(Refusal) as refused:
        party(rules).do(GroupCheck("Str or Wisdom"))
    assert refused.value.template == "several_stats"
