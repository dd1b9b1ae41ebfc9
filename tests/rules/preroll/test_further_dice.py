"""A roller's further dice: advantage and disadvantage, the outcome `again`, and setting them with "&"."""

import pytest

from bot.forecast.trial import play_out
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.engine import simulation
from bot.rules.core.interfaces import Panel
from bot.rules.core.plans import ExpectedOutcome, Intent, Plan
from bot.rules.core.state import Side
from bot.rules.moves.actions import Act, Strike, Use
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.game_emotes import PlayGameEmote
from bot.rules.moves.round_entry import EnterRound, form_lines
from bot.rules.moves.rounds import DraftRound, RollRound
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.pasted_rolls import ReadRolls
from bot.rules.scenes.checks import GroupCheck
from bot.rules.scenes.gm_effects import AddEffect
from bot.rules.scenes.goals import AddGoal
from bot.text.registry import chat_of
from tests.support.preroll_moves import ward
from tests.support.scripted_fight import GM, ScriptedFight

EFFECTS = """
Effect Blessed: advantage
Effect Cursed: disadvantage
Effect Keen: advantage on attack
Effect Lucky: advantage, next roll
"""
TERATH = f"Based on: Terath\n{EFFECTS}"
FLURRY = f"""Health: 10
Guards: yes
Attack:
1: take 1
2-9: miss
10-19: deal 1
20: deal 2, again
Duel (opposed):
win: deal 1, again
Blast:
any: deal d1000, again
{EFFECTS}"""
DEFENCE = f"Health: 10\nAttack:\nany: deal 1\nDefence:\n1-9: take 1\n10+: nothing\n{EFFECTS}"


def fight(book=FLURRY, attacks=0, health=20, effects=(), **settings):
    table = ScriptedFight(book=book, **settings).players("Ana", "Bo")
    table.enemies("Ogre", attacks=attacks, health=health).enemies("Troll", attacks=0, health=health)
    for bearer, name in effects:
        table.do(AddEffect(bearer, name))
    return table


def in_game(rolls):
    table = ScriptedFight(book=FLURRY, mode="eso", enemies="last")
    table.do(Add([CombatantSpec(name, Side.PLAYERS) for name in ("Ana", "Bo")]))
    return table.enemies("Ogre", health=20).roll(rolls)


# Advantage and disadvantage


@pytest.mark.parametrize(
    ("effects", "shown", "left"),
    [
        ((), "Rolled 4 (set", 20),
        (("Blessed",), "20 (better of 4 and 20)", 18),
        (("Keen",), "20 (better of 4 and 20)", 18),
        (("Cursed",), "4 (worse of 4 and 20)", 20),
        (("Blessed", "Keen", "Cursed"), "Rolled 4 (set", 20),
    ],
)
def test_the_die_that_counts_follows_effects_gained_after_the_roll(effects, shown, left):
    table = fight(TERATH).roll("Ana=4&20")
    for name in effects:
        table.do(AddEffect("Ana", name))
    assert shown in table.do(Strike("Ogre"), "Ana").said() and table.health("Ogre") == (left,)
    assert table.totals("Ana").twenties == (left == 18)


def test_the_roll_list_the_card_and_the_menu_show_both_dice():
    table = fight(TERATH, effects=[("Ana", "Blessed")]).do(Edit("Ana", sheet={"bonus": "2"})).roll("Ana=4&15")
    [(_, label), _] = table.choices("Ana", Panel.CARD)["attack"]
    assert "15 (better of 4 and 15) + 2 = 17" in table.said()
    assert all("15 (better of 4 and 15)" in text for text in (table.card(), str(label)))


def test_a_twenty_that_does_not_count_is_not_in_the_recap():
    table = fight(TERATH, attacks=1, effects=[("Ana", "Cursed"), ("Ogre", "Cursed")]).roll("Ana=20&3, Ogre=20&12>Bo")
    assert (table.totals("Ana").twenties, table.totals("Ogre").twenties, table.health("Bo")) == (0, 0, (3,))


def test_a_spent_action_keeps_the_dice_that_it_had():
    table = fight(TERATH, effects=[("Ana", "Lucky")]).roll("Ana=4&20, Bo=3&20").do(Strike("Ogre"), "Ana")
    assert not table.effects("Ana") and "You rolled 20 (better of 4 and 20)" in table.card()
    table.next().do(Strike("Ogre"), "Bo").do(AddEffect("Bo", "Blessed"))
    assert "You rolled 3 (set" in table.card() and [table.totals(each).twenties for each in ("Ana", "Bo")] == [1, 0]


def test_a_second_die_that_nobody_set_is_fair_and_matches_its_preview():
    faces = set()
    for seed in range(150):
        table = fight(TERATH, seed=seed, effects=[("Ana", "Blessed")]).roll("Ana=1")
        face = int(table.card().split("You rolled ")[1].split()[0])
        assert f"Rolled {face} (better of 1 and {face})" in table.do(Strike("Ogre"), "Ana").said()
        faces.add(face)
    assert faces == set(range(1, 21))


@pytest.mark.parametrize("move", [Act("climbs"), Use("Door"), ward("Bo", "action")])
@pytest.mark.parametrize(("effect", "shown"), [("Blessed", "16 (better of 4 and 16)"), ("Keen", " 4 ")])
def test_advantage_reaches_every_use_of_the_action_unless_it_names_a_stat(move, effect, shown):
    table = fight(TERATH, attacks=1, effects=[("Ana", effect)]).do(AddGoal("Door", 3))
    assert shown in table.roll("Ana=4&16, Ogre=15>Bo").next().do(move, "Ana").said()
    assert table["Ana"].used == (16 if effect == "Blessed" else 4)


def test_each_check_rolls_two_new_dice():
    table = fight(TERATH, effects=[("Ana", "Cursed")])
    table.dice = [12, 5, 9, 17]
    assert "5 (worse of 12 and 5)\n" in table.do(GroupCheck("luck", who="Ana")).said()
    assert "9 (worse of 9 and 17)\n" in table.do(GroupCheck("luck", who="Ana")).said()
    assert "2 (worse of 8 and 2) (set" in table.do(GroupCheck("luck", who="Ana", rolls="Ana=8&2")).said()
    table.refuses(GroupCheck("luck", who="Bo", rolls="Bo=8&2"), "Bo can use only 1 die")


def test_an_enemys_attack_changes_when_it_gains_disadvantage():
    table = fight(TERATH, attacks=1, enemies="last").roll("Ogre=15&4>Ana").do(AddEffect("Ogre", "Cursed"))
    assert "4 (worse of 15 and 4) (set by the GM): will miss" in table.said()
    assert table.next().next().health("Ana") == (4,)


def test_an_enemys_two_dice_are_as_secret_as_its_bonus():
    table = fight(TERATH, attacks=1, enemy_health="words", effects=[("Ogre", "Blessed")]).roll("Ogre=3&15>Ana")
    assert "better of" not in table.said() and "better of 3 and 15" in table.said(gm=True)


@pytest.mark.parametrize("effect", ["Blessed", "Lucky"])
def test_an_amended_roll_is_the_die_that_counts(effect):
    table = fight(TERATH, attacks=1, effects=[("Ogre", effect)]).roll("Ogre=3&15>Ana")
    assert table.health("Ana") == (3,) and table.do(Amend(1, roll=4)).health("Ana") == (4,)


def test_defence_and_opposing_rolls_have_two_dice():
    table = fight(DEFENCE, attacks=2, effects=[("Ana", "Blessed")]).roll("Ogre=>Ana/3&12, Ogre=>Bo/3&12")
    assert table.health("Ana", "Bo") == (10, 9) and "12 (better of 3 and 12)" in table.said()
    assert table.do(Strike("Ana", "Ogre", roll="2&15")).health("Ana") == (10,)
    table = fight(effects=[("Ogre", "Cursed")]).roll("Ana=10/15&6").do(Use("Duel", "Ogre"), "Ana")
    assert "against 6 (worse of 15 and 6)" in table.said() and table.health("Ogre") == (19,)


# Again


def test_again_gives_one_further_die_and_promises_no_third():
    table = fight(advance="action").roll("Ana=20&20").do(Strike("Ogre"), "Ana")
    assert "Ana gets to act again" in table.said() and "Ana's second roll is 20: deal 2 (" in table.said()
    assert table.turn == "Ana" and any(line.menu == table["Ana"].id for line in table.lines())
    labels = [label.outcome for _, label in table.choices("Ana", Panel.CARD)["attack"]]
    assert not any("act again" in text for text in (table.card(), *labels))
    assert "again" not in table.do(Strike("Troll"), "Ana").said()
    assert (table.turn, table.health("Ogre", "Troll"), table.totals("Ana").twenties) == ("Bo", (18, 18), 2)
    table.refuses(Strike("Ogre"), "has used this round's action", "Ana")
    assert not table.roll("Ana=20&5").do(Strike("Ogre"), "Ana")["Ana"].acted


def test_a_row_with_only_again_is_a_miss_the_second_time():
    table = fight("Attack:\n1-9: again\n10+: deal 1").roll("Ana=3&4").do(Strike("Ogre"), "Ana")
    assert "second roll is 4: miss" in table.said() and not table.choices("Ana", Panel.CARD)["use"]


@pytest.mark.parametrize("move", [Act("climbs"), Use("Door"), ward("Bo", "action")])
def test_the_second_use_may_be_anything(move):
    table = fight(attacks=1).do(AddGoal("Door", 3)).roll("Ana=20&14, Ogre=15>Bo").next().do(Strike("Troll"), "Ana")
    assert table.do(move, "Ana")["Ana"].used == 14 and table["Ana"].acted and table.health("Troll") == (18,)


@pytest.mark.parametrize(("effect", "second"), [("Blessed", "12 (better of 5 and 12)"), ("Lucky", "5: miss")])
def test_dice_are_used_in_order(effect, second):
    table = fight(effects=[("Ana", effect)]).roll("Ana=3&20&5&12").do(Strike("Ogre"), "Ana")
    assert f"second roll is {second}" in table.said()


def test_the_second_use_has_its_own_damage_and_opposing_dice():
    table = fight(health=9999).roll("Ana=5&5").do(Use("Blast", "Ogre"), "Ana").do(Use("Blast", "Troll"), "Ana")
    assert table["Ogre"].health != table["Troll"].health
    table = fight().roll("Ana=10&10/3&17").do(Use("Duel", "Ogre"), "Ana")
    assert "against 17" in table.do(Use("Duel", "Ogre"), "Ana").said() and table.health("Ogre") == (19,)
    table = fight().roll("Ana=20&10/3").do(Strike("Ogre"), "Ana")
    assert "against 3" in table.do(Use("Duel", "Ogre"), "Ana").said()


def test_a_second_fumble_is_not_previewed_and_plays_at_once():
    table = fight(advance="action").roll("Ana=20&1")
    offers = next(iter(table.view().menus(table["Ana"].id, Panel.CARD))).offers
    assert all(each.who != table["Ana"].id for choice in table.view().choices(list(offers)) for each in choice.after)
    assert "Ana fumbles!" in table.do(Strike("Ogre"), "Ana").said() and "still has an action" not in table.said()
    assert (table.health("Ana"), table.turn) == ((9,), "Ana")
    table.refuses(Act("runs"), "has fumbled", "Ana")
    assert table.do(Amend(actor="Ana", target="Troll", attack=1)).health("Ana", "Troll") == (9, 18)
    assert table.do(Amend(actor="Ana", cancel=True)).health("Ana", "Troll") == (10, 18) and not table["Ana"].acted


def test_a_fumble_with_again_plays_and_leaves_the_action():
    table = fight("Attack:\n1-5: take 1, again\n6+: deal 1").roll("Ana=2&9, Bo=2&3").do(Strike("Ogre"), "Ana").next()
    assert table.health("Ana", "Bo", "Ogre") == (3, 2, 19)
    assert table.do(Amend(actor="Ana", target="Troll")).health("Ana", "Bo", "Troll") == (3, 2, 19)
    assert table.do(Amend(actor="Ana", attack=1, cancel=True)).health("Ana", "Troll") == (4, 19)


def test_again_does_nothing_for_an_enemy():
    table = fight("Attack:\nany: deal 1, again\nRoar:\nany: regain 1, again", attacks=1).roll("Ogre=5>Ana")
    assert table.health("Ana") == (3,) and len(table.fight.attacks) == 1
    assert "again" not in table.do(Use("Roar", None, "Ogre")).said()


def twice():
    return fight().roll("Ana=20&12").do(Strike("Ogre"), "Ana").do(Strike("Troll"), "Ana")


def test_cancelling_takes_back_the_latest_use_first():
    table = twice().do(Amend(actor="Ana", cancel=True))
    assert table.health("Ogre", "Troll") == (18, 20) and "You rolled 12" in table.card()
    assert table.do(Amend(actor="Ana", cancel=True)).health("Ogre") == (20,) and "You rolled 20" in table.card()


def test_either_use_can_be_amended():
    assert twice().do(Amend(actor="Ana", target="Ogre")).health("Ogre", "Troll") == (17, 20)
    assert twice().do(Amend(1, "Troll", actor="Ana")).health("Ogre", "Troll") == (20, 17)
    table = twice().do(Amend(1, cancel=True, actor="Ana"))
    assert table.health("Ogre", "Troll") == (20, 19) and table["Ana"].acted
    twice().refuses(Amend(actor="Ana", target="Troll"), "add attack:1").refuses(Amend(3, "Ogre", actor="Ana"), "twice")


def duel_that_only_the_ogre_loses(rolls, target):
    table = fight().do(Edit("Troll", sheet={"stats": "defence=30"})).roll(rolls)
    return table.do(Use("Duel", target), "Ana")


def test_a_new_target_can_give_again_or_take_it_away():
    table = duel_that_only_the_ogre_loses("Ana=10&12/3", "Troll").do(Amend(actor="Ana", target="Ogre"))
    assert "second roll is 12" in table.said() and not table["Ana"].acted
    table.do(Strike("Ogre"), "Ana").do(Amend(1, "Troll", actor="Ana"))
    assert table.health("Ogre") == (19,) and "gives no second one" in table.said(gm=True)
    table = duel_that_only_the_ogre_loses("Ana=10&1/3", "Troll").do(Amend(actor="Ana", target="Ogre"))
    assert table.health("Ana") == (9,) and table["Ana"].fumbled


def test_the_forecast_takes_the_second_action():
    book = "Enemy attack: none\nAttack:\nany: deal 1{}"
    rounds = [play_out(fight(book.format(more), health=4).fight, 0).round for more in ("", ", again")]
    assert rounds == [4, 2]


def test_enter_round_plays_a_characters_two_lines_in_order():
    table = in_game("Ana=20&14, Bo=20&12, Ogre=15>Bo").do(move := EnterRound("Ana > Ogre\nAna wards Bo\nBo > Ogre"))
    assert not move.result.refused and table.health("Ogre", "Bo") == (16, 10)
    assert form_lines(simulation(table.fight), "", suggest=True) == ["Bo (12) > Ogre"]
    assert any("Bo's second roll is 12: deal 1" in entry.text for entry in chat_of(table.last.events, table.view()))


@pytest.mark.parametrize(("tags", "turn", "left"), [(("Ogre",), "Ana", 18), (("Ogre", "Ogre"), "Bo", 17)])
def test_a_games_emote_ends_the_turn_once_both_actions_are_taken(tags, turn, left):
    table, stake = in_game("Ana=20&14, Bo=5"), ExpectedOutcome(True)
    plan = Plan(who=table["Ana"].id, member=GM, round=1, intent=Intent(), stake=stake, hits=(), length=9, tags=tags)
    assert (table.do(PlayGameEmote(plan)).turn, table["Ogre"].health) == (turn, left)


# Setting further dice


@pytest.mark.parametrize(
    ("book", "rolls", "words"),
    [
        (TERATH, "Ana=4&15&6", "Ana can use only 2 dice there, and you gave 3"),
        (FLURRY, "Ana=1&2&3&4&5", "only 4 dice"),
        (FLURRY, "Ogre=1&2&3>Ana", "Ogre can use only 2 dice"),
        (DEFENCE, "Ogre=>Ana/1&2&3", "Ana can use only 2 dice"),
        (DEFENCE, "Ogre=>Ana/3&", "a number on each side"),
        (TERATH, "Ana=&4", "a number on each side"),
        (TERATH, "Ana=4&21", "20"),
        (TERATH, "Ana=4&Bo", "Bo"),
        (TERATH, "Ana=4&5/6", "Nobody rolls against"),
        (FLURRY, "Ana=4/7&15/9", "two slashes"),
    ],
)
def test_dice_that_cannot_be_used_are_refused(book, rolls, words):
    fight(book, attacks=1).refuses(RollRound(rolls), words)


def test_names_may_hold_an_ampersand():
    table = ScriptedFight(book=DEFENCE).players("Salt & Pepper").enemies("R&D").do(AddEffect("Salt & Pepper", "Cursed"))
    assert "3 (worse of 12 and 3)" in table.roll("Salt & Pepper = 4 & 15, R&D=>Salt & Pepper / 12 & 3").said()
    assert table.next().do(Act("hums"), "Salt & Pepper")["Salt & Pepper"].used == 4


def test_a_draft_keeps_further_dice():
    table = fight(effects=[("Ana", "Blessed")]).do(DraftRound("Ana=4&15")).do(DraftRound("Ana=6"))
    assert "15 (better of 6 and 15)" in table.roll().said()


def test_the_roll_option_sets_the_dice_that_are_next():
    table = fight().roll("Ana=5, Bo=5").do(Strike("Ogre", "Ana", roll="20&3")).do(Strike("Ogre", "Ana", roll="12"))
    assert table.health("Ogre") == (17,)
    table.refuses(Strike("Ana", "Ogre", roll="4&15"), "Ogre can use only 1 die")
    assert table.do(AddEffect("Ogre", "Blessed")).do(Strike("Ana", "Ogre", roll="4&15")).health("Ana") == (9,)
    fight(TERATH).roll().refuses(Strike("Ogre", "Ana", roll="4&15"), "Ana can use only 1 die")


def test_a_paste_counts_two_rolls_only_of_someone_with_advantage():
    table = fight(TERATH, effects=[("Ana", "Keen")])
    rolls = [("Ana", 4), ("Bo", 5), ("Ana", 15), ("Bo", 16), ("Ana", 19)]
    table.do(move := ReadRolls("\n".join(f"{who} rolls {face} (1-20)" for who, face in rolls)))
    assert move.result.rolls == "Ana=4&15;Bo=5;"
    assert move.result.repeated == [(table["Ana"].id, 19), (table["Bo"].id, 16)]
