import codecs
import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rosters import read_file, write_csv
from bot.rosters.words import clean
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side
from bot.rules.parsing.names import fold
from tests.support.sample_rosters import ID, PLAYERS, recruits

NAMES = [
    *(
        "=cmd",
        "+1",
        "-x",
        "-",
        "@a",
        "'quoted",
        "'=x",
        "''=x",
        "'",
        '"',
        "a;b",
        "a;=b",
        'a;"=b',
        "a;'=b",
        "a|b",
        "a,b",
        "007",
    ),
    *("3x Rat", "Wolf x2", "Rat 1", "Name", "Players", "Total", "none", "# Bo", "#REF!", "**Bo**", "```", "sep=;"),
    *("TBD", "Ghoul 1-4", "Hidden One", "✅ Ana"),
    *('="x"', "<@1>", "Zoë", "吸血鬼", "👩‍🚀"),
]
TEXTS = (
    (st.sampled_from(NAMES) | st.text("'=+-@;,|\" x1a", max_size=8) | st.text(max_size=48))
    .map(lambda text: clean(text).replace("\n", " "))
    .filter(bool)
)
RECRUITS = st.builds(
    CombatantSpec,
    name=TEXTS,
    side=st.none() | st.sampled_from(Side),
    owner=st.none() | st.integers(1, 2**63 - 1),
    health=st.none() | st.integers(1, 100_000),
    count=st.none() | st.integers(2, 500),
    attacks=st.none() | st.integers(0, 20),
    type=st.none() | TEXTS,
    weak=st.none() | TEXTS,
    hidden=st.booleans(),
    sheet=st.dictionaries(st.sampled_from(["ac", "bonus", "damage", "class", "stats", "saves", "points"]), TEXTS),
    line=st.none(),
)


def cells(data, separator=","):
    return [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator) for cell in row]


def check(party):
    data = write_csv(party)
    roster = read_file("party.csv", data)
    assert recruits(roster) == party
    assert not roster.guesses or None in (recruit.side for recruit in party)
    assert not [cell for cell in cells(data) + cells(data, ";") if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("name", NAMES)
def test_an_awkward_name_comes_back_and_cannot_run(name):
    check([CombatantSpec(name, PLAYERS), CombatantSpec(name, Side.ENEMIES, count=2)])


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(RECRUITS, min_size=1, max_size=3, unique_by=lambda recruit: fold(recruit.name)))
def test_any_party_comes_back_and_cannot_run(party):
    check(party)


def test_a_secret_written_into_an_exported_file_is_honoured():
    [lich] = read_file("party.csv", write_csv([CombatantSpec("Lich")]).replace(b"Lich", b"Lich (hidden)")).specs
    assert (lich.name, lich.hidden) == ("Lich", True)


def test_a_party_named_like_a_secret_comes_back_as_it_was():
    party = [CombatantSpec("Orc", Side.ENEMIES)]
    roster = read_file("Ambush.csv", write_csv(party))
    assert (recruits(roster), roster.guesses) == (party, ())


def test_the_file_suits_excel_and_imports_without_remarks():
    data = write_csv(
        [CombatantSpec("Zoë", PLAYERS, owner=ID, sheet={"ac": "12", "stats": "str=3, con=1", "points": "2"})]
    )
    assert data.startswith(codecs.BOM_UTF8)
    assert {"Zoë", f"<@{ID}>", "str=3, con=1", "Points"} <= set(cells(data))
    roster = read_file("party.csv", data)
    assert (roster.ignored, roster.notes, roster.guesses) == ((), (), ())
    assert roster.specs[0].sheet["points"] == "2"
