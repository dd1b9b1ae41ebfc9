"""Which tables are asked about before their rulebook is saved."""

import pytest

from bot.rules.rulebooks.reader import read
from bot.rules.rulebooks.warnings import harmless_tables
from bot.text.rulebooks.starters import STARTERS
from bot.text.rulebooks.warnings import harmless_line

ATTACK = "Attack:\nany: deal 1\n"
DEFINED = "\nRole Mage:\nEffect Cut: take 1 a round\nEffect Bold: +1 on rolls\nEffect Seen: 2 rounds"


def questions(tables):
    book = read(f"Name: Ours\n{tables}{DEFINED}")
    return [harmless_line(book, table) for table in harmless_tables(book)]


@pytest.mark.parametrize(
    ("tables", "said"),
    [
        ("Attack:\n1-8: miss\n9+: take 1", "Attack never hurts its target."),
        (
            "Attack:\nnatural 20: deal 3\n1-8: miss\n9-16: take 1\n17+: take 2",
            "Attack never hurts its target, except on a “natural” row.",
        ),
        (
            f"{ATTACK}Defence:\nnatural 1: take 2\n1-9: deal 1\n10+: nothing",
            "Defence never hurts the defender, except on a “natural” row.",
        ),
        ("Attack:\nany: deal 0", "Attack never hurts its target."),
        ("Attack (opposed):\nwin: take 1", "Attack never hurts its target."),
        ("Based on: Terath\nAttack:\nany: miss", "Attack never hurts its target."),
        ("Attack:\n1-16: take 1\n17+: take 2, inflict Cut", "Attack never deals damage."),
        (f"{ATTACK}Attack (only Mage):\nany: take 1", "Attack (only Mage) never hurts its target."),
        (f"{ATTACK}Enemy attack:\n1-9: miss\n10+: take 1", "Enemy attack never hurts its target."),
        (f"{ATTACK}Defence:\n1-9: deal 1\n10+: nothing", "Defence never hurts the defender."),
        (f"{ATTACK}Defence:\n1-9: inflict Cut\n10+: gain Bold, gain Seen", "Defence never hurts the defender."),
    ],
)
def test_a_harmless_table_is_named_with_the_likely_mix_up(tables, said):
    [line] = questions(tables)
    assert line.head == said and "“take” and “deal” mixed up" in line.detail


@pytest.mark.parametrize(
    "tables",
    [
        "Based on: Terath",
        "Attack:\n1-19: take 1\n20: defeat",
        "Attack:\n1-9: take 1\n10+: inflict Cut",
        "Attack:\nnatural 20: deal damage\nany: miss",
        f"{ATTACK}Enemy attack: none",
        f"{ATTACK}Defence:\n1-9: gain Cut\n10+: nothing",
        f"{ATTACK}Rest:\nany: regain 1",
    ],
)
def test_a_table_that_does_its_job_is_not_asked_about(tables):
    assert questions(tables) == []


@pytest.mark.parametrize("key", STARTERS)
def test_no_starter_is_asked_about(key):
    assert harmless_tables(read(STARTERS[key].text)) == []
