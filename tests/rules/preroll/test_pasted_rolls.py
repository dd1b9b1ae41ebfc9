"""Reading rolls from a game's chat."""

import pytest

from bot.rules.moves.rounds import DraftRound
from bot.rules.preroll.pasted_rolls import ReadRolls
from tests.support.scripted_fight import ScriptedFight

D20_LINES = [
    "{} rolls 13 with 1 x 20-sided die.",
    "{} rolls 13 out of 1 - 20.",
    "{} obtient 13 avec 1 dé à 20 faces.",
    "{} lance 13 sur 1 - 20",
    "{} hat mit 1 20-seitigen Würfel 13 gewürfelt.",
    "{} würfelt eine 13 von 1 – 20",
    "{} rolls 13 (1-20)",
    "{} obtient un 13 (1-20).",
    "{} würfelt. Ergebnis: 13 (1-20)",
    "Random! {} rolls a 13 (out of 20).",
    "Lancer d'un dé 20\u00a0! {} obtient un 13\u202f!",
    "{} hat mit dem 20-seitigen Würfel eine 13 gewürfelt!",
    "{} 13",
]
PREFIXES = [
    "",
    "[20:14] ",
    "20:14:05 ",
    "[8:14 p.m.]",
    "[20:14] [Raid] ",
    "[System] ",
    "🎲 ",
    "\ue03e",
    "|t9:9:d.dds|t",
]


def party(*names, book=None):
    return ScriptedFight(book=book).players(*(names or ("Maren Holt", "Oskel", "Tavi"))).enemies("Ogre")


def read(table, text):
    table.do(move := ReadRolls(text))
    return move.result


@pytest.mark.parametrize("joint", ["\n", "\r\n", " "])
@pytest.mark.parametrize("line", D20_LINES)
def test_every_format_with_every_prefix(line, joint):
    table = party("Maren Holt", "Oskel")
    for prefix in PREFIXES:
        if line == "{} 13" and joint == " " and ":14" not in prefix and prefix:
            continue  # typed rolls have no icons between them
        found = read(table, joint.join(prefix + line.format(name) for name in ("Maren Holt", "Oskel")))
        assert (found.rolls, found.needs_review, found.doubtful) == ("Maren Holt=13;Oskel=13;", False, []), prefix


@pytest.mark.parametrize(
    ("roster", "line"),
    [
        ("Maren", "Maren-Silvermoon rolls 13 (1-20)"),
        ("Maren Holt", "Maren-Argent Dawn rolls 13 (1-20)"),
        ("Maren", "[20:14] [Maren] rolls 13 (1-20)"),
        ("Maren", "Maren Holt rolls 13 out of 1 - 20."),
        ("Maren", "@maren rolls 13 out of 1 - 20."),
        ("Maren (@holt77)", "@holt77 rolls 13 out of 1 - 20."),
        ("Maren Holt", "Random! Maren Holt\ue05dBalmung rolls a 13 (out of 20)."),
        ("Lifts-Her-Tail", "Lifts-Her-Tail rolls 13 out of 1 - 20."),
        ("Aldric, the Bold", "Aldric, the Bold 13"),
        ("Guard 2", "Guard 2 13"),
        ("Guard 2", "Guard 2 rolls 13 (1-20)"),
        ("Maren Holt", "holt 13"),
    ],
)
def test_names_as_the_games_write_them(roster, line):
    table = party(roster)
    assert table.roll(read(table, line).rolls)[roster].roll == 13 and table[roster].given


@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize(
    "fake",
    [
        "Tavi: Oskel rolls 20 (1-20)",
        "[Raid] [Tavi]: Oskel rolls 20 (1-20)",
        "Tavi says: [20:15] Oskel rolls 20 (1-20)",
        "Tavi: [Raid] Oskel rolls 20 (1-20)",
        "[Tavi] Oskel rolls 20 (1-20)",
        "(Tavi Ash) Random! Oskel rolls a 20 (out of 20).",
        "[FC]<Tavi Ash> Random! Oskel rolls a 20 (out of 20).",
        "Tavi Ash >> Random! Oskel rolls a 20 (out of 20).",
        "Tavi: Oskel rolls 20 (1-20) Oskel rolls 20 (1-20)",
        "[20:15] Tavi: look Oskel rolls 20 (1-20)",
        "[20:15] Tavi laughs as Oskel rolls 20 (1-20)",
        "[20:15] Oskel rolls 20 (1-20) in his dreams",
        "[20:15] Tavi: Oskel 20",
        "[20:15] Oskel: 20",
        "[20:15] Tavi: Oskel=20",
        "2025-01-04T22:01:15.125-05:00 0,Tavi,Oskel rolls 20 (1-20)",
    ],
)
def test_chat_cannot_fake_a_roll(fake, joint):
    stamp = "22:02" if fake.startswith("2025") else "[22:02]"
    found = read(party("Oskel", "Tavi"), f"{fake}{joint}{stamp} Oskel rolls 4 (1-20)")
    assert (found.rolls, found.repeated, found.unmatched) == ("Oskel=4;", [], [])


def test_with_no_line_breaks_or_times_a_roll_after_chat_counts_with_a_warning():
    table = party()
    found = read(table, "Maren rolls 13 (1-20) [Raid] Tavi: one moment Oskel-Realm rolls 4 (1-20) Tavi 7")
    assert (found.rolls, found.doubtful) == ("Maren Holt=13;Oskel=4;Tavi=7;", [(table["Oskel"].id, 4)])
    found = read(table, "Tavi: Oskel rolls 20 (1-20) Oskel rolls 4 (1-20)")
    assert (found.rolls, found.doubtful) == ("Oskel=4;", [(table["Oskel"].id, 4)])


@pytest.mark.parametrize(
    "line",
    [
        "Random! You roll an 11 (out of 20).",
        "Lancer d'un dé 20 ! Vous obtenez un 11 !",
        "Vous jetez les dés et obtenez 11 !",
        "Du hast mit dem 20-seitigen Würfel eine 11 gewürfelt!",
        "Du würfelst eine 11.",
    ],
)
def test_ones_own_line_names_nobody(line):
    found = read(party("Young Tom", "Duncan", "Voussa"), line)
    assert not found.rolls and [face for _, face in found.unmatched] == [11]


@pytest.mark.parametrize(
    ("line", "die"),
    [
        ("Oskel rolls 14 out of 1 - 100.", "1-100"),
        ("Oskel rolls 14 (10-20)", "10-20"),
        ("Oskel rolls 15 with 2 x 10-sided dice +2.", "2d10+2"),
        ("Random! Oskel rolls a 5.", "0-999"),
        ("Oskel jette les dés et obtient 573 !", "0-999"),
        ("Oskel würfelt eine 573.", "0-999"),
        ("Lancer d'un dé 12 ! Oskel obtient un 3 !", "1-12"),
    ],
)
def test_the_wrong_die_is_refused(line, die):
    party().refuses(ReadRolls(line), f"Oskel rolled {die}, which is the wrong die. Their die is 1-20.")


def test_the_die_is_the_rulebooks():
    table = party(book="Die: 2d10\nAttack:\n2-10: miss\n11+: deal 1")
    assert read(table, "Oskel rolls 15 with 2 x 10-sided dice.").rolls == "Oskel=15;"
    table.refuses(ReadRolls("Oskel rolls 15 (1-20)"), "Their die is 2d10")
    table.refuses(ReadRolls("Oskel rolls 15 (2-20)"), "Their die is 2d10")


def test_the_first_roll_of_the_right_die_counts():
    table = party("Oskel")
    found, oskel = read(table, "Oskel rolls 77 (1-100)\nOskel rolls 4 (1-20)\nOskel rolls 19 (1-20)"), table["Oskel"].id
    assert (found.rolls, found.wrong_die, found.repeated) == ("Oskel=4;", [(oskel, 77)], [(oskel, 19)])


def test_a_typed_roll_may_follow_time_stamped_chat():
    found = read(party(), "[20:14] Oskel rolls 4 (1-20) [20:15] Tavi rolls 9 (1-20) Maren 13")
    assert found.rolls == "Oskel=4;Tavi=9;Maren Holt=13;"


def test_a_stranger_with_a_similar_name_takes_nobodys_roll():
    found = read(party("Anabel"), "Ana rolls 20 (1-20)\nOg rolls 2 (1-20)\nAnabel rolls 3 (1-20)")
    assert (found.rolls, sorted(found.unmatched)) == ("Anabel=3;", [("Ana", 20), ("Og", 2)])


def test_a_second_paste_adds_to_the_draft():
    table = party("Oskel", "Tavi")
    table.do(DraftRound(read(table, "Oskel rolls 4 (1-20)\nOgre=16>Tavi").rolls))
    assert not read(table, "Tavi rolls 9 (1-20)").needs_review
    assert read(table, "Oskel 5").replaced == [(table["Oskel"].id, 4)]
    assert (table.roll("Tavi=9")["Oskel"].roll, table[1].taken_by) == (4, table["Tavi"].id)


@pytest.mark.parametrize("text", ["Oskel=14, Ogre=17>Tavi", "Oskel", "Oskel= 14", "Oskel 3, Tavi=4", "Ogre=>Guard 2"])
def test_the_options_own_syntax_is_passed_on(text):
    found = read(party(), text)
    assert (found.rolls, found.from_chat) == (text, False)
