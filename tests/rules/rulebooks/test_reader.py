import random

import pytest

from benchmarks.full_rulebook import full_sized
from bot.rules.core import limits
from bot.rules.core.effects import Bonus, Deals, Effect, Takes
from bot.rules.core.rulebook import Aim, Amount, AmountBase, Role, Row, RowOutcome, Span, TableKind, Verb
from bot.rules.core.settings import EnemyOrder, Order
from bot.rules.rulebooks.mistakes import RulebookErrors
from bot.rules.rulebooks.odds import chances
from bot.rules.rulebooks.reader import read
from bot.rules.rulebooks.warnings import find_warnings
from bot.text.refusals import explain
from bot.text.rulebooks.warnings import warning_lines
from tests.support.random_rulebooks import random_rulebook

BASE = "Name: Ours\nAttack:\n1-10: miss\n11+: deal 1\n"
DEFINED = "\nRole Mage:\nRole Sword and Board:\nEffect Burning:\nEffect Give and Take:"


def each_told(refusal):
    return [explain(mistake) for mistake in refusal.found]


def table(text):
    return read(BASE + text + DEFINED).tables[-1]


def spans(text):
    return [(row.total.low, row.total.high, row.note) for row in table(text).rows]


def mistakes(text):
    with pytest.raises(RulebookErrors) as refused:
        read(text)
    return refused.value


def test_settings_roles_and_effects():
    book = read(
        BASE + "Health: 9\nEnemies: last\nOrder: roll\nDie: 2-19\nDamage: d4\nGuards: yes\nRevived: gain Weak\n"
        "Down: 5 rounds\nRole Tank: health 12, die d12, damage 2, +1 on heal, takes -1\nEffect Mark:\n"
        "Effect Weak: deals -1"
    )
    assert (book.name, book.health, book.enemies, book.order) == ("Ours", 9, EnemyOrder.LAST, Order.ROLL)
    assert (book.die, book.damage, book.guards, book.revived, book.down) == ("1d18+1", "1d4", True, 1, 5)
    lasting = Effect(name="Tank", parts=(Bonus("heal", 1, "heal"), Takes(-1)))
    assert book.roles == (Role(name="Tank", health=12, die="1d12", damage="2", effect=lasting),)
    assert book.effects == (Effect(name="Mark"), Effect(name="Weak", parts=(Deals(-1),)))


def test_teraths_system_brings_guards_and_needs_no_table():
    book = read("Name: T\nBased on: Terath")
    assert (book.on_terath, book.guards, book.tables) == (True, True, ())
    assert not read("Name: T\nBased on: Terath\nGuards: no\nDefence:\nany: take 1").guards


@pytest.mark.parametrize(
    ("heading", "fields"),
    [
        ("Fire Ball", {"key": "fireball", "stat": "fireball", "kind": TableKind.ACTION, "targets": 1}),
        ("Defense", {"name": "Defence", "key": "defence", "stat": "defence", "kind": TableKind.DEFENCE}),
        ("Enemy Attack (everyone)", {"stat": "attack", "kind": TableKind.ENEMY_ATTACK, "everyone": True}),
        ("2 Handed (3 targets, 2 a fight, every 4 rounds)", {"targets": 3, "uses": 2, "every": 4}),
        ("Win Over (free and once per fight, adds Charm)", {"free": True, "uses": 1, "stat": "charm"}),
        ("Role Reversal (only Sword and Board or Mage, opposed)", {"only": (0, 1), "opposed": True}),
        ("Attack (only Mage, Sword and Board)", {"key": "attack", "only": (0, 1)}),
    ],
)
def test_headings(heading, fields):
    found = table(f"{heading}:\nany: deal 1")
    assert {field: getattr(found, field) for field in fields} == fields


def test_enemies_that_never_attack_have_a_table_without_rows():
    assert table("Enemy attack: none").rows == ()
    assert table("Defence:\nany: take 1\nEnemy attack (only Mage): none").only == (0,)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('X:\n18+: "c"\n5 or less: "a"\n6-17: "b"', [(None, 5, "a"), (6, 17, "b"), (18, None, "c")]),
        ('X:\n-5 to -1: "a"\n0: "b"\n1-20: "c"', [(None, -1, "a"), (0, 0, "b"), (1, None, "c")]),
        ('X:\n-5 or less: "a"\n-4+: "b"', [(None, -5, "a"), (-4, None, "b")]),
        (
            'X:\nnatural 1: miss\n2-9: "a"\nnat 10: miss\n11-19: "b"\nnatural 20: miss',
            [(None, 10, "a"), (11, None, "b")],
        ),
        ("X:\nnatural 1-9: miss\nnatural 10+: deal 1", [(None, None, "")]),
        ('X (opposed):\nwin: "w"', [(None, 0, ""), (1, None, "w")]),
        ('X (opposed):\nwin by 5+: "w"\nlose: "l"', [(None, 0, "l"), (1, 4, ""), (5, None, "w")]),
        ('X (opposed):\nlose by 5+: "l"\ntie: "t"', [(None, -5, "l"), (-4, -1, ""), (0, 0, "t"), (1, None, "")]),
        (
            'X (opposed):\nwin by 11+: "W"\nwin by 1-10: "w"\nlose: "l"\nlose by 11+: "L"',
            [(None, -11, "L"), (-10, 0, "l"), (1, 10, "w"), (11, None, "W")],
        ),
    ],
)
def test_rows_leave_no_total_out(text, expected):
    assert spans(text) == expected


def test_rows_may_cover_the_die_of_their_role():
    assert len(read(BASE + "Role Imp: die d6\nJab (only Imp):\n1-3: miss\n4-6: deal 1").tables[1].rows) == 2


def test_natural_rows_stay_as_written():
    found = table("X (opposed):\nnatural 1 against 20: miss\nagainst natural 20: miss\nnatural 18-20: miss\nwin: miss")
    assert found.naturals == (
        Row(natural=Span(1, 1), against=Span(20, 20)),
        Row(against=Span(20, 20)),
        Row(natural=Span(18, 20)),
    )


@pytest.mark.parametrize(
    ("typed", "amount"),
    [
        ("2", Amount("2")),
        ("2d6 + 1 damage", Amount("2d6+1")),
        ("1-4", Amount("1d4")),
        ("the roll", Amount(base=AmountBase.ROLL)),
        ("the roll x2 - 1", Amount("-1", AmountBase.ROLL, 2)),
        ("damage + d6", Amount("1d6", AmountBase.DAMAGE)),
        ("d6 + damage", Amount("1d6", AmountBase.DAMAGE)),
        *(
            (typed, Amount("0", AmountBase.DAMAGE, 2))
            for typed in ("damage x2", "damage*2", "2 * damage", "double damage")
        ),
    ],
)
def test_amounts(typed, amount):
    assert table(f"X:\nany: deal {typed}").rows[0].outcomes == (RowOutcome(Verb.DEAL, amount),)


def test_outcomes_and_text_in_quotes():
    [row] = table('X:\nany: inflict Give and Take and Burning and defeat "Hit, and #1: it\'s over" # gone').rows
    assert row.outcomes == (
        RowOutcome(Verb.INFLICT, effect=1),
        RowOutcome(Verb.INFLICT, effect=0),
        RowOutcome(Verb.DEFEAT),
    )
    assert row.note == "Hit, and #1: it's over"


@pytest.mark.parametrize(
    ("text", "aim", "verbs"),
    [
        ("X:\nany: take 1, regain 2, gain Burning", Aim.NOBODY, (Verb.TAKE, Verb.REGAIN, Verb.GAIN)),
        ("X:\nany: take damage", Aim.OPPONENTS, (Verb.TAKE,)),
        ("X (opposed):\nwin: regain 1", Aim.OPPONENTS, (Verb.REGAIN,)),
        ("X:\nany: grant Burning, heal 1", Aim.ALLIES, (Verb.HEAL, Verb.GRANT)),
    ],
)
def test_aim(text, aim, verbs):
    assert (table(text).aim, table(text).verbs) == (aim, verbs)


TIDY = 'Name: Ours\nHealth: 6\nAttack:\n1-9: miss\n10+: deal 2, take 1 "Wild"\nDefence:\n1-10: take 1\n11+: nothing'


@pytest.mark.parametrize(
    "untidy",
    [
        "\ufeff" + TIDY.replace("\n", " \r\n\r\n\t"),
        TIDY.upper().replace("OURS", "Ours").replace("WILD", "Wild"),
        f"```text\n{TIDY}\n```",
        f"```{TIDY}```",
        *(bullet + TIDY.replace("\n", f"\n{bullet}") for bullet in ("- ", "-", "• ", "* ", "> ", "+ ")),
        *("\n".join(f"{mark}{line}{mark}" for line in TIDY.splitlines()) for mark in ("**", "__", "*", "`")),
        TIDY.replace("\n", " # it's a \"remark\n"),
        TIDY.replace("\nAttack:", "\n-----\n**Attack**"),
        *(TIDY.replace("-", dash) for dash in ("–", " - ", " to ", "—")),
        *(TIDY.replace("9:", f"9{mark}").replace("+:", f"+{mark}") for mark in (" =", " :", " ->", " -")),
        TIDY.replace('"Wild"', "“Wild”").replace("Defence", "Defense").replace(" ", "\u00a0"),
        TIDY.replace("deal 2, take 1", "deals 2 damage and takes 1 HP").replace("6", "6 HP"),
        TIDY.replace("10+", "10 or more").replace("1-9", "<10").replace("miss", "Miss."),
    ],
)
def test_harmless_differences_make_none(untidy):
    assert read(untidy) == read(TIDY)


@pytest.mark.parametrize(
    ("added", "line", "said"),
    [
        ("Helth: 10", 5, "Health: 10"),
        ("Health: lots", 5, "whole number"),
        ("Name: Again", 5, "line 1"),
        ("Order: any", 5, "roster, roll"),
        ("Die: 6", 5, "not a die"),
        ("Down: ages", 5, "number of rounds"),
        ("Based on: Gygax", 5, "Based on: Terath"),
        ("Revived: gain Shaky", 5, "Effect Shaky:"),
        ("Have fun", 5, "put # before it"),
        ("Roles:", 5, "no rows"),
        ("Role Tank: helth 8\nX (only Tank):\nany: miss", 5, "health 8"),
        ("Role Tank: 2 rounds", 5, "A role can hold"),
        ("Role Tank health 8\nX (only Tank):\nany: miss", 5, "colon after the name"),
        ("Role A:\nRole a:", 6, "already"),
        ("Role A, B:", 5, "commas"),
        ("Efect Hot: deals +1\nX:\nany: inflict Hot", 5, "“Effect Hot: deals +1”"),
        ("Effect Hot: takes 1\nX:\nany: inflict Hot", 5, "take 1 a round"),
        ("Effect Burning:\n\nX:\nany: inflict Burnin", 8, "Did you mean Burning"),
        ("Effect Hot: deals +1\nX:\nany: Hot", 7, "inflict Hot"),
        ("X (only Tank):\nany: miss", 5, "Role Tank:"),
        ("X (2 a fihgt):\nany: miss", 5, "2 a fight"),
        ("X (2 targets, everyone):\nany: miss", 5, "earlier option"),
        ("X (free:\nany: miss", 5, "brackets"),
        ("X (99 targets):\nany: miss", 5, "1 to 25"),
        ("Smite\nany: miss", 5, "colon"),
        ("Potion (free): regain 2", 5, "any:"),
        ("Ward:\nany: miss", 5, "another name"),
        ("attack:\nany: miss", 5, "line 2"),
        ("Heal: none", 5, "Enemy attack: none"),
        ("Defence (free):\nany: miss", 5, "“free”"),
        ("Defence (opposed):\nwin: miss", 5, "“opposed”"),
        ("Enemy attack (1 a fight):\nany: miss", 5, "uses"),
        ("Defence:\nany: miss\nEnemy attack: none", 7, "Keep one"),
        ("Guards: yes\nDefence:\nany: miss", 6, "Guards: no"),
        ("Defence:\nany: heal 1", 6, "regain"),
        ("X:\n1-9: heal 1\n10+: deal 1", 7, "two tables"),
        ("X:\n1-9: take damage\n10+: heal 1", 6, "a number"),
        ("Health: 3\n21: miss\n22: miss", 6, "under no table"),
        ("X:\n1-9: miss\n13+: miss", 7, "10 to 12"),
        ("X:\n3-20: miss", 6, "1 to 2"),
        ("X:\n1-17: miss\nnatural 20: miss", 6, "18 to 19"),
        ("X:\n1-10: miss\n9+: miss", 7, "9 to 10"),
        ("X:\nany: miss\n9+: miss", 7, "“any”"),
        ("X:\n10-1: miss\n11+: miss", 6, "“1-10”"),
        ("X:\n1-5: miss\n6-1O: miss\n11+: miss", 7, "6-1O"),
        ("X:\n1-5: miss\n6-10 deal 1\n11+: miss", 7, "“6-10:”"),
        ("X:\nwin: miss\nlose: miss", 6, "X (opposed):"),
        ("X (opposed):\n1-10: miss\n11+: miss", 6, "“win”"),
        ("X (opposed):\nwin: miss\nwin by 1+: miss", 7, "same margin"),
        ("X (opposed):\nwin by 1-3: miss\nwin by 7+: miss", 7, "4 to 6"),
        ("X:\nany:", 6, "“nothing”"),
        ("X:\nany: dael 1", 6, "mean “deal 1”"),
        ("X:\nany: deal", 6, "how much"),
        ("X:\nany: deal d6*2", 6, "“d6 x2” is not an amount"),
        ("X:\nany: regain 4 Mana", 6, "“Pool Mana:”"),
        ("X:\nany: deal 2 then take 1", 6, "before “take 1”"),
        ("X:\nany: deal 1 a round", 6, "how long or how often"),
        ("X:\nany: deal 2 to everyone", 6, "“(everyone)”"),
        ("X:\nany: the target takes 2", 6, "“deal 2” if the roller's opponent"),
        ("X:\nany: inflict -1 on rolls", 6, "“Effect Marked: -1 on rolls”"),
        ("Effect Hot:\nX:\nany: inflict Hot for 2 rounds", 7, "how long"),
        ("Health:", 5, "nothing after the colon"),
        ("Damage: 2 fire", 5, "only a number or dice"),
        ("X:\n1-10: miss, 11+: deal 1", 6, "new line at “11+”"),
        ("X:\n| 1-20 | miss |", 6, "“1-20:”"),
        ("X:\n1-20: miss\nDamage: 2\nnatural 20: deal 1", 8, "has ended “X”"),
        ("X (adds str + dex):\nany: miss", 5, "one stat"),
        ("Effect Slow: -1 on attack 2 rounds", 5, "comma before “2 rounds”"),
        ("Effect Dry: resists fire (2 rounds)", 5, "comma before “2 rounds”"),
        ("Effect Keen: +2 on attack next roll", 5, "comma before “next roll”"),
        ("Role Medic: +2 on heal deals +1", 5, "comma before “deals +1”"),
        ('X:\nany: miss "Oh', 6, "not closed"),
        (f'X:\nany: "{"o" * 101}"', 6, "100 characters"),
        ("X:\nany: " + "deal 1, " * 9, 6, "8 outcomes"),
        ("X" * 33 + ":\nany: miss", 5, "32 characters"),
    ],
)
def test_one_slip_is_one_mistake_with_its_line_and_its_cure(added, line, said):
    [told] = each_told(mistakes(BASE + added))
    assert f"line {line}:" in told and said in told


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Attack:\nany: miss", "needs a name"),
        ("Nmae: Ours\nAttack:\nany: miss", "mean “Name: Ours”"),
        ("Name: Ours", "needs an Attack table"),
        ("Name: Ours\nAtack:\nany: miss", "“Atack”"),
        ("Name: Ours\n## Attack:\n1-9: miss\n10+: miss", "no # before it"),
        ("Name: Ours\nBased on: Terat", "Based on: Terath"),
        ("Name: Ours\nDie: d6x\nAttack:\n1-6: miss", "not a dice roll"),
    ],
)
def test_what_is_missing_is_told_once(text, said):
    [told] = each_told(mistakes(text))
    assert said in told


def test_mistakes_come_together_in_order():
    told = explain(mistakes("Name: Ours\nAttack:\n1-5: mis\n9+: deal 1\nColour: blue\nHealth: 0")).splitlines()
    assert [line.partition(":")[0] for line in told] == [
        "In Attack, line 3",
        "In Attack, line 4",
        "On line 5",
        "On line 6",
    ]
    many = mistakes(BASE + "what\n" * 60)
    assert len(many.found) == 50 and "more mistakes" in explain(many)
    assert explain(many).count("A line is a setting") == 1


@pytest.mark.parametrize(
    ("line", "room", "said"),
    [
        ("T{}:\nany: miss\n", limits.TABLES - 1, "25 tables"),
        ("natural {}: miss\n", limits.ROWS - 2, "50 rows"),
        ("Role R{}:\n", limits.ROLES, "25 roles"),
        ("Effect E{}:\n", limits.BOOK_EFFECTS, "50 effects"),
        ("#", limits.RULEBOOK - len(BASE), "16,000 characters"),
    ],
)
def test_limits(line, room, said):
    assert read(BASE + "".join(map(line.format, range(room)))).name == "Ours"
    [told] = each_told(mistakes(BASE + "".join(map(line.format, range(room + 1)))))
    assert said in told


def test_the_full_sized_one_is_at_the_limits():
    book = read(full_sized())
    assert (len(book.tables), len(book.roles), len(book.effects)) == (25, 25, 50) and len(full_sized()) > 15_000


def test_random_rulebooks_are_valid_and_use_every_verb():
    books = [read(random_rulebook(random.Random(seed))) for seed in range(100)]
    assert {verb for book in books for each in book.tables for verb in each.verbs} == set(Verb)


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_a_whole_rulebook_or_mistakes(seed):
    rng = random.Random(seed)
    scraps = [*'\n\n:,()"#-+*= 019İſ²\0\ud800', " and ", "natural ", "any", "Role ", "none", "only ", "9" * 12]
    for _ in range(150):
        text = random_rulebook(rng)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 1, 5, 30]) :]
        try:
            book = read(text)
        except RulebookErrors as refused:
            assert 1 <= len(explain(refused).splitlines()) <= 51
            continue
        assert all(warning_lines(doubt) for doubt in find_warnings(book))
        for each in book.tables:
            assert each.rows or each.kind is TableKind.ENEMY_ATTACK
            assert [row.total.low for row in each.rows[1:]] == [row.total.high + 1 for row in each.rows[:-1]]
            assert not each.rows or sum(chances(book, each) or [1]) == pytest.approx(1)
