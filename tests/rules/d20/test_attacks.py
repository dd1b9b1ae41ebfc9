import pytest

from bot.rules.d20.actions.maneuvers import Maneuver
from bot.rules.d20.actions.sheet import WriteSheet
from bot.rules.d20.actions.situations import SetSituation
from bot.rules.moves.actions import Act, Strike
from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.state import Payment
from bot.text.d20.charts import suggest_with
from tests.support.d20_fight import D20TestFight


def test_a_result_shows_every_term():
    arena = D20TestFight().sheet("Ana", class_="fighter", stats="str=3", damage="1d8+2").sheet("Orc", ac=7)
    arena.dice = [14, 5]
    arena.attack(using="flanking", roll=None, type="slashing")
    assert "14 + 3 Strength + 2 flanking = 19, needed 13 (AC 7): hit, 1d8+2 = 7 slashing" in arena.said()
    assert arena["Orc"].health == 92


@pytest.mark.parametrize(("calling", "stat"), [("fighter", 2), ("mage", 5), ("cleric", 3), ("none", 0)])
def test_the_class_stat_and_bonus_add_to_hit_and_not_to_damage(calling, stat):
    arena = D20TestFight().sheet("Ana", class_=calling, stats="str=1, dex=9, con=2, int=5, wis=3", bonus=-1)
    attack = arena.attack(roll="15")
    assert (attack.final, attack.damage) == (15 + stat - 1, 4)


@pytest.mark.parametrize(
    ("ac", "roll", "using", "damage"),
    [(7, 12, None, 0), (7, 13, None, 5), (-5, 19, "+6", 5), (-99, 20, None, 8), (99, 1, None, 0), (0, 19, "+1", 5)],
)
def test_armour_descends_and_only_natural_rolls_are_special(ac, roll, using, damage):
    attack = D20TestFight().sheet("Orc", ac=ac).attack(using=using, roll=str(roll), damage="3d1+2")
    assert (attack.needs, attack.damage, attack.result) == (20 - ac, damage, "hit" if damage else "miss")


def test_a_critical_rolls_a_kept_pool_twice_and_a_fumble_asks_for_a_mishap():
    arena = D20TestFight()
    arena.dice = [6, 5, 1, 2]
    assert arena.attack(roll="20", damage="2d6kh1").damage == 8
    arena.attack(roll="1")
    assert "mishap" in arena.said()


@pytest.mark.parametrize(
    ("traits", "kind", "damage"),
    [
        ({"resist": "physical"}, "piercing", 3),
        ({"resist": "physical"}, "fire", 7),
        ({"weak": "magical"}, "fire", 14),
        ({"weak": "magical"}, "slashing", 7),
        ({"weak": "magical"}, "none", 7),
        ({"weak": "fire", "resist": "magical"}, "Fire", 7),
        ({"weak": "fire", "immune": "magical"}, "fire", 0),
    ],
)
def test_traits_apply_after_the_dice(traits, kind, damage):
    assert D20TestFight().edit("Orc", **traits).attack(damage="7d1", type=kind).damage == damage


def test_damage_is_never_below_0():
    assert D20TestFight().attack(using="underwater", roll="15", damage="1d1").damage == 0


@pytest.mark.parametrize(
    ("using", "final", "needs"),
    [
        ("Flanking, flanking, HIGH ground", 14, 10),
        ("flanking, surround, perch, superior_ground", 18, 10),
        ("high-ground, lower-ground, vs-flying", 8, 10),
        ("half-cover, three-quarter-cover, concealment", 10, 14),
        ("half-cover, heavy-concealment, concealment", 4, 12),
        ("dim, storm", 6, 10),
        ("+2; −1; 3", 14, 10),
        ("flanking, dim · −1 to hit", 11, 10),
    ],
)
def test_rows_add_up_except_within_a_group(using, final, needs):
    attack = D20TestFight().attack(using=using)
    assert (attack.final, attack.needs) == (final, needs)


def test_light_and_weather_replace_their_own_kind():
    arena = D20TestFight().situation("darkness").situation("storm").situation("dim").situation("rain")
    assert arena.fight.scene == ("dim", "rain") and arena.attack().final == 9
    assert arena.situation("darkness").attack(using="bright").final == 9


@pytest.mark.parametrize(
    ("using", "kept"), [("advantage", 16), ("disadvantage", 4), ("advantage, darkness, disadvantage", 9)]
)
def test_advantage_keeps_one_of_two_dice_and_any_of_each_cancel(using, kept):
    assert D20TestFight().attack(using=using, roll="9" if kept == 9 else "4, 16").roll == kept


def test_dice_that_the_gm_leaves_out_are_rolled_and_spare_ones_are_named():
    arena = D20TestFight()
    arena.dice = [17]
    assert arena.attack(using="advantage", roll="4").roll == 17
    assert arena.attack(roll="4, 16").roll == 4 and "16 went unused" in arena.said()


def test_all_attacks_share_one_major_action_which_stays_open_after_the_turn():
    arena = D20TestFight().edit("Ana", attacks=2).refuses(Strike("Orc", "Bo"), "not Bo's turn")
    arena.attack()
    arena.refuses(Act("casts"), "Left: 1 more attack, Minor, Movement and Reaction").next().attack(by="Ana")
    arena.refuses(Strike("Orc", "Ana"), "every attack")
    arena.do(Act("casts a spell")).refuses(Strike("Orc"), "spent this round's Major")


def test_movement_can_be_split_around_the_major_action_and_no_further():
    arena = D20TestFight().maneuver("move").refuses(Maneuver("move"), "Movement")
    arena.attack()
    arena.maneuver("move").refuses(Maneuver("move"), "Movement")
    arena.maneuver("interact").refuses(Maneuver("interact"), "Minor")
    arena.next().maneuver("dash").refuses(Maneuver("use-item"), "Major")


def test_with_advance_action_the_turn_ends_with_the_last_attack():
    arena = D20TestFight(advance="action").edit("Ana", attacks=2).maneuver("interact")
    arena.attack()
    assert arena.turn == "Ana"
    arena.attack()
    assert arena.turn == "Bo" and arena.maneuver("dash").turn == "Cy"


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (Strike("Orc", using="flankin"), "Did you mean flanking"),
        (Strike("Orc", using="brace"), "/d20 maneuver"),
        (Strike("Orc", using="charge, aimed"), "charge is for melee only"),
        (Strike("Orc", using="ranged, surround"), "surround is for melee only"),
        (Strike("Orc", using="crossbow, opportunity"), "melee only"),
        (Strike("Orc", using="melee, ranged"), "one weapon"),
        (Strike("Orc", using="charge, leap-strike"), "Movement"),
        (Strike("Orc", using="knockdown"), "shield-bash"),
        (Strike("Orc", using="+100"), "-99 to 99"),
        (Strike("Orc", using="+99, +1"), "-99 to 99"),
        (Strike("Orc", damage="2d"), "is not a dice roll"),
        (Strike("Orc", roll="15"), "Only the GM"),
        (Strike("Orc, Imp"), "one target"),
        (Strike("Bo"), "own side"),
        (Strike("Ana"), "own target"),
        (Maneuver("shove"), "needs a target"),
        (Maneuver("dash", "Bo"), "has no target"),
        (Maneuver("flanking"), "/attack with"),
        (SetSituation("dim"), "Only the GM"),
        (WriteSheet("Ana", {"ac": "1"}), "once the fight has begun"),
        (Heal(Payment.POINT, "Ana"), "/d20 heal"),
    ],
)
def test_refusals_say_why(move, words):
    D20TestFight().refuses(move, words, by="Ana")


def test_the_defeated_cannot_be_attacked():
    D20TestFight().edit("Orc", health=0).refuses(Strike("Orc"), "defeated already")


def test_with_completes_item_after_item():
    assert suggest_with("flanking, high")[0] == ("flanking, high-ground · +2 to hit", "flanking, high-ground")
    assert "flanking, flanking" not in dict(suggest_with("flanking,")).values()
    assert suggest_with("aimed, +2") == [("aimed, +2 · +2 to hit", "aimed, +2")]


def test_a_sheet_is_its_owners_before_round_1_and_keeps_what_is_not_named():
    arena = D20TestFight(first=None).refuses(WriteSheet("Bo", {"ac": "1"}), "someone else's", by="Ana")
    arena.do(WriteSheet("Ana", {"stats": "Strength +3 con: -1", "saves": "breath=2"}), by="Ana")
    arena.sheet("Ana", stats="wis=1, con=0", weapon="Crossbow", damage="D8 + 2")
    expected = {"stats": "str=3, wis=1", "saves": "breath=2", "damage": "1d8+2", "weapon": "crossbow"}
    assert arena.rules.read_sheet(arena.fight, arena["Ana"]) == expected


@pytest.mark.parametrize(
    "fields",
    [{"stats": "luck=2"}, {"stats": "str"}, {"stats": "str=100"}, {"stats": "str=1, str=2"}, {"ac": "-100"}, {}],
)
def test_a_bad_sheet_is_refused(fields):
    D20TestFight().refuses(WriteSheet("Ana", fields), ".")
