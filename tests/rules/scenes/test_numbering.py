from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side
from bot.rules.moves.add_combatants import Add, JoinFight
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.encounter import Start
from bot.rules.scenes.cues import AddCue
from bot.rules.scenes.gm_effects import DealDamage
from bot.text.registry import aside
from tests.support.scripted_fight import ScriptedFight


def rats(table):
    """Their numbers in roster order; a hidden one's is negative."""
    return [int(c.name[4:]) * (-1 if c.hidden else 1) for c in table.fight.side(Side.ENEMIES)]


def nest():
    return ScriptedFight().players("Ana").enemies("Rat", count=3, hidden=True)


def test_a_visible_newcomer_takes_the_first_number_and_only_the_gm_is_told():
    table = nest().enemies("Rat", count=1)
    assert rats(table) == [-2, -3, -4, 1] and "Rat 2" not in table.said()
    for gm in (True, False):
        sight = table.view(gm)
        told = " ".join(line.text for event in sight.see_all(table.last.events) for line in aside(event, sight))
        assert ("Rat 1 is now Rat 2" in told) == gm


def test_so_it_does_when_its_number_is_typed_or_all_come_in_one_list():
    assert rats(nest().enemies("Rat 1")) == [-2, -3, -4, 1]
    hidden, visible = CombatantSpec("Rat", count=2, hidden=True), CombatantSpec("Rat", count=2)
    assert rats(ScriptedFight().do(Add([hidden, visible, hidden]))) == [-3, -4, 1, 2, -5, -6]


def test_cues_follow_those_who_are_renumbered():
    table = nest().do(AddCue("Ana at 3", "reveal Rat 1")).enemies("Rat", count=1)
    assert table.fight.cues[0].then[0].who[0].name == "Rat 2"
    assert rats(table.do(DealDamage("Ana", "1"))) == [2, -3, -4, 1]


def test_a_number_that_the_players_have_seen_is_never_given_out_again():
    by_edit = nest().do(Edit("Rat 1", hidden=False))
    by_cue = nest().do(AddCue("Ana at 3", "reveal Rat 1")).do(DealDamage("Ana", "1"))
    for table in (by_edit, by_cue):
        assert rats(table.do(Remove("Rat 1")).enemies("Rat", count=1)) == [-3, -4, 2]
    table = ScriptedFight().players("Ana").enemies("Rat", count=1).roll().do(Edit("Rat 1", hidden=True))
    assert rats(table.enemies("Rat", count=1)) == [-1, 2]


def test_one_that_left_unseen_leaves_no_gap():
    assert rats(nest().do(Remove("Rat")).enemies("Rat", count=1)) == [1]


def test_a_saved_pack_whose_hidden_members_come_first_opens_without_a_gap():
    pack = [CombatantSpec(f"Rat {number}", Side.ENEMIES, hidden=number < 3) for number in (1, 2, 3)]
    assert rats(ScriptedFight().do(Start(party=pack))) == [-2, -3, 1]


def test_a_player_cannot_take_a_hidden_ones_name():
    nest().refuses(JoinFight("Rat 1", "Eve"), "cannot be used", by=7)
