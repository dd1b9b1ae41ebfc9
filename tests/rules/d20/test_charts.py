"""The 47 rows of the authors' three charts, under their titles. Every number here is the authors', not the table's.

An attack rolls 10 and deals 4 against AC 10, which needs 10. "+2 AC" is a benefit, so it needs 12.
"""

import pytest

from bot.rules.d20.actions.maneuvers import Maneuver
from bot.rules.d20.model import charts
from bot.rules.moves.actions import Strike
from bot.text.d20.charts import effect
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight

# The row, what to attack with, and its change to the roll and to the damage.
ON_ONE_ATTACK = [
    ("Combat Charge", "charge", +2, 0),
    ("Push / Shove", "against-obstacle", +1, 0),
    ("High Ground (Upper)", "high-ground", +2, 0),
    ("High Ground (Superior)", "superior-ground", +4, 0),
    ("Lower Ground", "lower-ground", -2, 0),
    ("Lower Ground", "far-below", -4, 0),
    ("Flanking", "flanking", +2, 0),
    ("Surround", "surround", +4, 0),
    ("Leap Strike", "leap-strike", -1, +2),
    ("Aimed Shot", "aimed", +2, 0),
    ("Quick Shot", "quick-shot", -2, 0),
    ("Suppressive Fire", "suppressive", -2, 0),
    ("Point-Blank Shot", "point-blank", +2, 0),
    ("Moving Shot", "moving-shot", -4, 0),
    ("Elevated Position (Upper)", "ranged, high-ground", +2, 0),
    ("Elevated Position (Superior)", "ranged, superior-ground", +4, 0),
    ("Firing from Lower Ground", "ranged, lower-ground", -2, 0),
    ("Firing from Lower Ground", "ranged, far-below", -4, 0),
    ("Cover Shot", "cover-shot", -2, 0),
    ("Crossfire", "crossfire", +3, 0),
    ("Long-Range Shot", "long-range", -4, 0),
    ("Long-Range Shot", "long-range, aimed", -4 + 2, 0),
    ("Close Volley", "close-volley", +1, +1),
    ("Flying Attacker vs Ground Target", "flying", +4, 0),
    ("Ground Attacker vs Flying Target", "vs-flying", -4, 0),
    ("Ground Attacker vs Flying Target", "vs-flying-high", -6, 0),
]

# The row, its key, whom it is set on, what to attack with, and its change to the roll, the target's AC and the damage.
SITUATIONS = [
    ("Half Cover", "half-cover", "Orc", "melee", 0, +2, 0),
    ("Three-Quarter Cover", "three-quarter-cover", "Orc", "melee", 0, +4, 0),
    ("Concealment", "concealment", "Orc", "melee", -2, 0, 0),
    ("Concealment", "concealment", "Orc", "half-cover", 0, +2, 0),
    ("Heavy Concealment", "heavy-concealment", "Orc", "melee", -6, 0, 0),
    ("Bright Light / Clear Air", "bright", None, "melee", 0, 0, 0),
    ("Dim Light / Twilight", "dim", None, "melee", -1, 0, 0),
    ("Darkness / Blind Fighting", "darkness", None, "advantage", -4, 0, 0),
    ("Underwater (Melee)", "underwater", None, "melee", -2, 0, -2),
    ("Underwater (Melee)", "underwater", None, "thrusting", 0, 0, 0),
    ("Underwater (Ranged)", "underwater", None, "ranged", -8, 0, 0),
    ("Underwater (Ranged)", "underwater", None, "crossbow", -2, 0, 0),
    ("High Wind (Ranged)", "high-wind", None, "ranged", -2, 0, 0),
    ("High Wind (Ranged)", "high-wind", None, "long-range", -4 - 4, 0, 0),
    ("High Wind (Ranged)", "high-wind", None, "melee", 0, 0, 0),
    ("Rain / Snow (Light)", "rain", None, "melee", -1, 0, 0),
    ("Rain / Snow (Light)", "rain", None, "dim", -1, 0, 0),
    ("Heavy Storm / Blizzard", "storm", None, "melee", -3, 0, 0),
    ("Slippery Ground", "slippery", None, "melee", -2, -2, 0),
    ("Slippery Ground", "slippery", None, "ranged", 0, -2, 0),
    ("Elevated Perch (Stable)", "perch", "Ana", "melee", +2, 0, 0),
    ("Elevated Perch (Unstable)", "unstable-perch", "Ana", "melee", +2, 0, 0),
]
BELOW = {"Weapon brace", "Shield Bash", "Defense Wall", "Guarded Step", "Rush Between", "Retreat Step"}
BELOW |= {"Braced Shot", "Volley Fire", "Distraction Shot", "Full Cover"}


def test_every_row_of_the_charts_is_here():
    assert len({row[0] for row in ON_ONE_ATTACK + SITUATIONS} | BELOW) == 47


def test_every_row_reads_whole_in_a_menu():
    for words in map(effect, charts.ROWS):
        assert 0 < len(words) <= 100 and "{" not in words and "None" not in words


@pytest.mark.parametrize(("title", "using", "to_hit", "damage"), ON_ONE_ATTACK)
def test_a_row_on_one_attack(title, using, to_hit, damage):
    attack = D20TestFight().attack(using=using, roll="18")
    assert (attack.final, attack.needs, attack.damage) == (18 + to_hit, 10, 4 + damage)


@pytest.mark.parametrize("lasting", [True, False])
@pytest.mark.parametrize(("title", "key", "on", "using", "to_hit", "ac", "damage"), SITUATIONS)
def test_a_situation(title, key, on, using, to_hit, ac, damage, lasting):
    arena = D20TestFight().situation(key, on) if lasting else D20TestFight()
    attack = arena.attack(using=using if lasting else f"{key}, {using}", roll="19")
    assert (attack.final, attack.needs, attack.damage) == (19 + to_hit, 10 + ac, 4 + damage)
    if lasting:
        arena.situation(key, on, remove=True)
    after = arena.attack()
    assert (after.final, after.needs) == (10, 10)


def test_a_charge_costs_movement_and_opens_the_flanks_until_the_next_turn():
    arena = D20TestFight()
    arena.attack(using="charge")
    arena.attack(using="charge")
    assert arena.spent("Ana") == {"Major", "Movement"} and arena.ac("Ana") == 10
    arena.next("Orc")
    assert [arena.attack("Ana", using, "2").needs for using in (None, "flanking", "surround")] == [10, 9, 9]
    assert arena.roll().next("Orc").attack("Ana", "flanking").needs == 10


def test_weapon_brace_adds_4_damage_to_the_first_attack_of_the_next_turn():
    arena = D20TestFight().maneuver("brace")
    assert arena.spent("Ana") == {"Major", "Movement"}
    assert [arena.roll().attack().damage, arena.attack().damage] == [8, 4]


def test_a_brace_is_lost_by_moving_or_waiting():
    assert D20TestFight().maneuver("brace").roll().maneuver("move").attack().damage == 4
    assert D20TestFight().maneuver("brace").maneuver("guarded-step").roll().attack().damage == 4
    assert D20TestFight().maneuver("brace").roll().attack(using="charge").damage == 4
    assert D20TestFight().maneuver("brace").roll().roll().attack().damage == 4


@pytest.mark.parametrize(("rolls", "news"), [("9, 10", "driven back"), ("8, 10", "fails"), ("2, 10", "fails")])
def test_a_shove_is_opposed_strength_and_takes_the_action_either_way(rolls, news):
    arena = D20TestFight().sheet("Ana", stats="str=2").maneuver("shove", "Orc", roll=rolls)
    assert news in arena.said() and arena.spent("Ana") == {"Major"}


@pytest.mark.parametrize(("rolls", "prone"), [("8, 11, 10", True), ("8, 10, 10", False), ("7, 20, 1", False)])
def test_shield_bash_is_2_to_hit_and_may_knock_down(rolls, prone):
    arena = D20TestFight().edit("Orc", weak="bludgeoning")
    arena.dice = [3]
    attack = arena.attack(using="shield-bash, knockdown", roll=rolls)
    assert attack.final == attack.roll + 2 and ("prone" in arena["Orc"].conditions) == prone
    assert (attack.damage, arena.last.dice) == ((6, [(4, 3)]) if attack.roll == 8 else (0, []))


def test_a_defense_wall_is_4_ac_while_two_are_up_in_it():
    arena = D20TestFight().refuses(Maneuver("defense-wall", "Ana"), "at least two")
    arena.refuses(Maneuver("defense-wall", "Orc"), "allies").maneuver("defense-wall", "Bo")
    assert [arena.ac(name) for name in ("Ana", "Bo", "Cy")] == [6, 6, 10] and not arena.spent("Ana")
    assert arena.edit("Bo", health=0).ac("Ana") == 10
    assert arena.edit("Bo", health=1).roll().ac("Ana") == 6


def test_a_wall_is_left_by_moving_or_by_saying_so():
    arena = D20TestFight().maneuver("defense-wall", "Bo, Cy").maneuver("move")
    assert [arena.ac(name) for name in ("Ana", "Bo", "Cy")] == [10, 6, 6]
    assert arena.situation("defense-wall", remove=True, by="Bo").ac("Cy") == 10


def test_a_guarded_step_costs_the_minor_action_and_changes_no_number():
    arena = D20TestFight().maneuver("guarded-step")
    assert arena.spent("Ana") == {"Minor"} and arena.ac("Ana") == 10


@pytest.mark.parametrize(("key", "ac", "cost"), [("rush-between", -3, "Movement"), ("retreat-step", +2, "Major")])
def test_a_step_changes_ac_until_the_next_turn_starts(key, ac, cost):
    arena = D20TestFight().maneuver(key)
    assert arena.spent("Ana") == {cost}
    assert arena.next().next("Ana").roll(ENEMIES_FIRST).attack("Ana").needs == 10 + ac
    assert arena.next("Ana").ac("Ana") == 10


def test_an_aimed_shot_takes_the_minor_action_and_standing_still():
    arena = D20TestFight()
    arena.attack(using="aimed")
    assert arena.spent("Ana") == {"Major", "Minor", "Movement"}
    D20TestFight().maneuver("move").refuses(Strike("Orc", using="aimed"), "Movement")


def test_a_braced_shot_is_4_to_hit_and_2_off_ac_until_it_is_fired():
    arena = D20TestFight().maneuver("braced-shot")
    assert arena.ac("Ana") == 12
    assert arena.roll().attack().final == 10 and arena.ac("Ana") == 12
    assert arena.attack(using="aimed").final == 10 + 4 + 2 and arena.ac("Ana") == 10
    assert arena.attack(using="ranged").final == 10
    assert D20TestFight().maneuver("braced-shot").roll().roll().ac("Ana") == 10
    assert D20TestFight().maneuver("braced-shot").maneuver("move").ac("Ana") == 10


@pytest.mark.parametrize(("sides", "smaller"), [(12, 10), (10, 8), (8, 6), (6, 4), (4, 4)])
def test_a_quick_shot_rolls_a_die_one_size_down(sides, smaller):
    arena = D20TestFight()
    arena.attack(using="quick-shot", roll="15", damage=f"1d{sides}")
    assert [die for die, _ in arena.last.dice] == [smaller]


def test_quick_shots_allow_one_more_attack_only_if_all_are_quick():
    arena = D20TestFight().edit("Ana, Bo", attacks=1)
    arena.attack(using="quick-shot")
    arena.refuses(Strike("Orc"), "add with:quick-shot").attack(using="quick-shot")
    arena.refuses(Strike("Orc", using="quick-shot"), "every attack").next().attack()
    arena.refuses(Strike("Orc", using="quick-shot"), "every attack")


def test_volley_fire_is_2_for_each_attacker_after_the_first():
    arena = D20TestFight().next("Orc")
    finals = [arena.attack("Imp", "volley", by=name).final for name in ("Ana", "Ana", "Bo", "Cy")]
    assert finals == [10, 10, 12, 14] and arena.attack("Ana", "volley").final == 10
    assert arena.roll().attack(using="volley").final == 10


def test_suppressive_fire_is_2_off_the_targets_ac_through_the_next_turn_unless_prone():
    arena = D20TestFight()
    assert arena.attack(using="suppressive", roll="2").needs == 10
    arena.next().attack(using="suppressive")
    assert arena.ac("Orc") == 12 and arena.condition("Orc", "prone").ac("Orc") == 10
    assert arena.condition("Orc", "prone", remove=True).roll().next().ac("Orc") == 12
    assert arena.next().ac("Orc") == 10


def test_a_point_blank_shot_says_that_it_provokes():
    arena = D20TestFight()
    arena.attack(using="point-blank")
    assert "provokes a melee reaction" in arena.said()


def test_a_cover_shot_keeps_2_ac_that_does_not_add_to_cover():
    arena = D20TestFight()
    arena.attack(using="cover-shot")
    assert arena.ac("Ana") == 8 and arena.situation("half-cover", "Ana").ac("Ana") == 8
    assert arena.attack(using="cover-shot, concealment").final == 10 - 2 - 2
    assert arena.situation("half-cover", "Ana", remove=True).roll().ac("Ana") == 10


def test_a_distraction_shot_is_2_off_the_next_roll_only():
    arena = D20TestFight().maneuver("distraction", "Orc").next().maneuver("distraction", "Orc").next("Orc")
    assert arena["Orc"].health == 99
    assert [arena.attack("Ana").final, arena.attack("Ana").final] == [8, 10]


def test_full_cover_cannot_be_targeted():
    D20TestFight().refuses(Strike("Orc", using="full-cover"), "full cover")
    D20TestFight().situation("full-cover", "Orc").refuses(Strike("Orc"), "full cover")


def test_darkness_gives_disadvantage_even_where_heavy_concealment_stands_for_it():
    arena = D20TestFight().situation("darkness")
    assert arena.attack(roll="18, 14").final == 14 - 4
    assert arena.attack(using="heavy-concealment", roll="18, 14").final == 14 - 6


def test_an_unstable_perch_is_2_off_ac_and_risks_a_fall():
    arena = D20TestFight().situation("unstable-perch", "Ana")
    arena.attack(roll="1")
    assert "fall" in arena.said() and arena.ac("Ana") == 12
