import pytest

from bot.rules.core import engine
from bot.rules.core.errors import Refusal
from bot.rules.core.state import Side
from bot.rules.moves.actions import Act, Strike
from bot.rules.moves.add_combatants import JoinFight
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.parsing.lookup import find, find_many
from bot.rules.scenes.cues import AddCue
from bot.rules.scenes.gm_effects import DealDamage
from bot.text.refusals import explain
from tests.support.preroll_moves import wolf_fight
from tests.support.scripted_fight import ScriptedFight


@pytest.fixture(scope="module")
def play():
    table = ScriptedFight().players(
        "Daniel", "Dan", "Éowyn", "Aldric, the Bold", "Aldric", "; or else", "Сергей", "美玲"
    )
    return table.enemies("Rat", count=12).enemies("Rat King").last


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("dan", "Dan"),
        ("dani", "Daniel"),
        (" EOW ", "Éowyn"),
        ("E\u0301owyn", "Éowyn"),
        ("rat1", "Rat 1"),
        ("rat\u00a0 k", "Rat King"),
        ("СЕР", "Сергей"),
        ("美", "美玲"),
        ("Rat 2 · ♥♥♥♥", "Rat 2"),
    ],
)
def test_a_name_matches_exactly_or_by_a_unique_prefix_whatever_its_case_accents_or_spacing(play, typed, name):
    assert find(play, typed).name == name


@pytest.mark.parametrize(("typed", "words"), [("Da", "Daniel or Dan"), ("Danyel", "Pick from Daniel"), (" ", "Nobody")])
def test_otherwise_the_candidates_are_listed(play, typed, words):
    with pytest.raises(Refusal) as caught:
        engine.run(play, Remove(typed))
    assert words in explain(caught.value)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Dan, eow,, dan", ["Dan", "Éowyn"]),
        ("Aldric, the Bold; Dan", ["Aldric, the Bold", "Dan"]),
        ("Aldric, the Bold", ["Aldric, the Bold"]),
        ("Dan, Aldric, the Bold, Aldric", ["Dan", "Aldric, the Bold", "Aldric"]),
        ("; or else", ["; or else"]),
        ("rat", [f"Rat {number}" for number in range(1, 13)]),
    ],
)
def test_lists_and_groups(play, typed, names):
    assert [found.name for found in find_many(play, typed)] == names


def test_a_prefix_is_tried_on_the_likely_side_first():
    assert wolf_fight(0).enemies("Ant", attacks=0).roll("Ana=12").do(Strike("An"), "Ana")["Ant"].health == 3


def test_a_hidden_combatant_is_to_a_player_as_if_it_were_not_there():
    table = wolf_fight(0).enemies("Wolverine", hidden=True)
    assert table.said() == "" and "Wolverine" in table.said(gm=True)
    table.roll("Ana=12").refuses(Strike("Wolverine"), "Nobody here has that name. Pick from Wolf.", "Ana")
    table.refuses(Strike(table["Wolverine"].id), "no longer in this fight", "Ana")
    assert table.do(Strike("Wol"), "Ana")["Wolf"].health == 3
    assert "Wolverine" not in table.do(Strike("Ana", "Wolverine")).said()
    assert "Wolverine appears" in table.do(Edit("Wolverine", hidden=False)).said()


def test_players_act_for_their_own_characters_and_the_gm_for_anyone():
    table = wolf_fight(0).roll().next("Cy").refuses(Act("waves", "Ana"), "not your character", "Bo")
    table.refuses(Act("waves"), "no character", 999).do(Act("waves", "Ana")).do(Act("waves"))
    assert [table[name].acted for name in ("Ana", "Bo", "Cy")] == [True, False, True]


def test_a_member_with_two_characters_acts_for_the_one_whose_turn_it_is():
    table = wolf_fight(0).do(JoinFight("Pet", "ana"), "Ana").roll().next().refuses(Act("waves"), "Ana or Pet", "Ana")
    assert table.next("Pet").do(Act("waves"), "Ana")["Pet"].acted


@pytest.mark.parametrize(
    ("typed", "name"),
    [("matron", "Blood Matron"), ("ghoul 2", "Elder Ghoul 2"), ("Bold", "Aldric, the Bold"), ("king", "Kingfisher")],
)
def test_a_word_of_a_name_is_tried_last(typed, name):
    table = ScriptedFight().enemies("Blood Matron", "Aldric, the Bold", "Rat King", "Kingfisher")
    assert find(table.enemies("Elder Ghoul", count=2).last, typed).name == name


def test_a_word_must_be_whole_fit_only_one_and_not_be_hidden():
    table = ScriptedFight().players("Ana").enemies("Elder Ghoul", count=2).enemies("Blood Matron", hidden=True)
    table.roll().next()
    for typed, words in (("Ghoul", "Elder Ghoul 1"), ("2", "Elder"), ("houl", "Elder"), ("Matron", "Elder")):
        table.refuses(Strike(typed), words, "Ana")


def test_a_word_on_the_expected_side_beats_a_prefix_on_the_other_and_works_in_cues():
    table = ScriptedFight().players("Matrona").enemies("Blood Matron", "Old Troll")
    assert find(table.last, "Matron", Side.ENEMIES).name == "Blood Matron"
    table.do(AddCue("Troll at half", "Troll regains 1; say Again.")).roll().do(DealDamage("Troll", "2"))
    assert table.health("Old Troll") == (3,)
