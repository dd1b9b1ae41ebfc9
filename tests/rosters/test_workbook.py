import io
import re
import zipfile
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rosters import RosterError, read_file, read_text
from bot.rules.core.combatant_spec import CombatantSpec
from tests.support.sample_rosters import ENEMIES, EXPECTED, ID, PLAYERS, ROWS, recruits, saved, workbook

SHEET = "xl/worksheets/sheet1.xml"
PLAIN = saved(workbook(Roster=ROWS))


def read(data):
    return read_file("roster.xlsx", data)


def edited(data, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == SHEET else old.read(name))
    return file.getvalue()


def test_the_roster_is_found_behind_a_cover_sheet_and_a_title():
    roster = read(saved(workbook(Cover=[["Welcome"]], Roster=[["Crypt"], [], *([None, *row] for row in ROWS)])))
    assert recruits(roster) == EXPECTED
    assert [recruit.line for recruit in roster.specs] == [4, 5]
    assert roster.notes[0] == 'The worksheet "Cover" was not read.'
    assert not roster.guesses


def test_worksheets_named_after_sides_are_all_read():
    book = workbook(Players=[["Name"], ["Ana"]], Enemies=[["Name", "HP"], ["Rat", 0.1 * 3 * 10]])
    assert recruits(read(saved(book))) == [CombatantSpec("Ana", PLAYERS), CombatantSpec("Rat", ENEMIES, health=3)]


def test_a_merged_cell_holds_for_each_of_its_rows():
    book = workbook(Roster=[["Side", "Name"], ["Players", "Ana"], [None, "Bo"], ["Enemies", "Rat"]])
    book["Roster"].merge_cells("A2:A3")
    assert [recruit.side for recruit in read(saved(book)).specs] == [PLAYERS, PLAYERS, ENEMIES]


def test_a_list_in_one_column_is_read():
    assert recruits(read(saved(workbook(List=[["Enemies"], ["Rat x2"]])))) == [CombatantSpec("Rat", ENEMIES, count=2)]


@pytest.mark.parametrize("size", [b"A1:XFD1048576", b"A1"])
def test_the_declared_size_is_not_believed(size):
    assert recruits(read(edited(PLAIN, lambda xml: xml.replace(b"A1:E3", size)))) == EXPECTED


def test_a_secret_worksheet_is_honoured_and_what_the_workbook_hides_is_a_guess():
    sheets = {"Enemies": [["Name"], ["Rat"]], "Hidden enemies": [["Name"], ["Lich"]], "Spare": [["Name"], ["Imp"]]}
    book = workbook(**sheets)
    book["Spare"].sheet_state = "hidden"
    book["Enemies"].row_dimensions[2].hidden = True
    roster = read(saved(book))
    assert recruits(roster) == [CombatantSpec("Rat", ENEMIES), CombatantSpec("Lich", ENEMIES, hidden=True)]
    assert [guess.text for guess in roster.guesses] == ['"Spare"', '"row 2"']
    assert recruits(read_text(roster.text)) == recruits(roster)


def test_a_hidden_worksheet_is_left_out_for_being_hidden():
    book = workbook(Players=[["Name"], ["Ana"]], Enemies=[["Name"], ["Rat"]])
    book["Enemies"].sheet_state = "hidden"
    [guess] = read(saved(book)).guesses
    assert guess.text == '"Enemies"' and "a hidden worksheet" in guess.why


def test_a_formula_gives_its_saved_result_or_is_a_guess():
    assert "has failed" in read(saved(workbook(Roster=[["Name", "HP"], ["Ana", "#REF!"]]))).guesses[0].why
    data = saved(workbook(Roster=[["Name", "HP"], ["Ana", "=2*2"]]))
    assert "no saved result" in read(data).guesses[0].why
    cached = edited(data, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>4</v>", xml, count=1))
    assert (recruits(read(cached)), read(cached).guesses) == ([CombatantSpec("Ana", health=4)], ())


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["Name", "Owner"], ["Ana", float(ID)]], "Line 2: .* rounded"),
        ([["Name", "HP"], ["Ana", datetime(2031, 3, 4)]], "is a date"),
        ([["Name"], *([f"Rat {number}"] for number in range(2100))], "at most 500"),
        ([], "no combatants"),
    ],
)
def test_a_bad_worksheet_is_refused(rows, message):
    with pytest.raises(RosterError, match=message):
        read(saved(workbook(Roster=rows)))


def test_a_broken_workbook_is_refused():
    with pytest.raises(RosterError, match="damaged"):
        read(edited(PLAIN, lambda xml: xml[:-200]))


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.integers(0, 1500), st.text('0123456789AZ"<>/:. -', max_size=4), st.booleans())
def test_any_damage_gives_a_roster_or_a_refusal(place, noise, inside):
    def damage(data):
        return data[:place] + noise.encode() + data[place + 1 :]

    with suppress(RosterError):
        assert read(edited(PLAIN, damage) if inside else damage(PLAIN)).specs
