from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.rounds import DraftRound, Retarget, RollRound
from tests.support.preroll_moves import wolf_fight
from tests.support.scripted_fight import ScriptedFight


def publish(table):
    return RollRound(checksum=table.fight.draft.checksum)


def test_only_the_gm_rolls_and_only_with_someone_in_the_fight():
    wolf_fight().refuses(RollRound(), "Only the GM", "Ana").refuses(DraftRound(), "Only the GM", "Ana")
    ScriptedFight().refuses(RollRound(), "Nobody is in this fight")


def test_next_round_rolls_once():
    table = wolf_fight(0).roll().next("Cy").next()
    button = RollRound(token=table.fight.clock.token)
    assert table.do(button).refuses(button, "earlier turn").fight.round == 2


def test_a_draft_changes_nothing_and_says_nothing_until_it_is_published():
    table = wolf_fight().do(DraftRound("Ana=7, Wolf=16>Ana"))
    assert (table.fight.round, table["Ana"].roll, table["Ana"].health, table.said()) == (0, None, 4, "")
    button = publish(table)
    table.do(button).refuses(button, "changed or published")
    assert (table.last.dice, table["Ana"].roll, table["Ana"].health, table.fight.draft) == ([], 7, 3, None)


def test_asking_again_rolls_only_for_those_who_have_joined_since():
    table = wolf_fight(3).do(DraftRound())
    dice = table.fight.draft.dice
    assert (table.do(DraftRound()).fight.draft.dice, table.last.dice) == (dice, [])
    assert table.players("Di").do(DraftRound()).fight.draft.dice[:-1] == dice


def test_a_plain_preroll_keeps_the_drafts_dice():
    assert wolf_fight().do(DraftRound("Ana=7")).do(RollRound())["Ana"].roll == 7


def test_retargeting_keeps_the_die_and_makes_the_old_buttons_stale():
    table = wolf_fight().do(DraftRound("Wolf=16>Ana"))
    old = publish(table)
    table.do(Retarget(old.checksum, 1, table["Bo"].id)).refuses(old, "has changed").do(publish(table))
    assert (table[1].roll, table["Bo"].health) == (16, 3)


def test_a_draft_follows_the_roster():
    table = wolf_fight().enemies("Bat").do(DraftRound("Wolf=16>Ana")).do(Remove("Ana, Cy")).do(Edit("Bat", health=0))
    table.refuses(publish(table), "has changed").do(DraftRound(again=True))
    assert [(a.roll, a.target) for a in table.do(publish(table)).fight.attacks] == [(16, table["Bo"].id)]


def test_a_forced_draft_lends_its_force_to_publish_alone():
    table = wolf_fight().roll().refuses(DraftRound(), "force:true").do(DraftRound(force=True)).do(DraftRound())
    assert table.refuses(RollRound(), "force:true").do(publish(table)).fight.round == 2


def test_a_draft_follows_a_new_standing_target():
    table = (
        ScriptedFight().players("Ana", "Bo").enemies("Wolf").do(Edit("Wolf", sheet={"target": "Bo"})).do(DraftRound())
    )
    table.do(Edit("Wolf", sheet={"target": "Ana"})).do(RollRound())
    assert table[1].target == table["Ana"].id


def test_a_draft_spreads_its_attacks_over_those_who_join():
    table = (
        ScriptedFight().players("Ana").enemies("Wolf", attacks=3).do(DraftRound()).players("Bo", "Cy").do(RollRound())
    )
    assert table[1].target == table["Ana"].id and len({attack.target for attack in table.fight.attacks}) == 3


def test_a_draft_keeps_the_dice_of_an_enemy_who_is_out_for_a_while():
    table = ScriptedFight().players("Ana", "Bo").enemies("Wolf", attacks=2).do(DraftRound("Wolf=19>Bo, Wolf=3>Bo"))
    for change in ({"attacks": 1}, {"hidden": True}, {"hidden": False, "attacks": 2}):
        table.do(Edit("Wolf", **change)).do(DraftRound())
    table.do(RollRound())
    assert [(a.roll, a.target) for a in table.fight.attacks] == [(19, table["Bo"].id), (3, table["Bo"].id)]


def test_rolls_without_their_commas_are_refused_as_such():
    ScriptedFight().players("Ana", "Bo").refuses(RollRound("Ana=5 Bo=6"), "with commas")
