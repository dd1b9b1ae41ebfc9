import base64
import codecs
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rosters import MAX_BYTES, RosterError, read_file, read_text
from bot.rules.core import limits
from tests.support.sample_rosters import CLEAN, EXPECTED, ROWS, recruits, saved, separated, workbook

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
FILES = {
    "plain": CLEAN.encode(),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "big-endian mark": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    **{repr(end): CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r", "\r\r\n")},
    **{repr(separator): separated(separator).encode() for separator in ";\t|"},
    "sep line": ("sep=;\n" + separated(";")).encode(),
    "odd sep line": ("sep=^\n" + separated("^")).encode(),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
    "stray spaces": separated(" ;\xa0").replace("ë d", "ë\xa0 \u200bd").encode(),
    "end-of-file mark": CLEAN.encode() + b"\x1a",
    "rows of separators": (CLEAN + ",,,,\n" * 5000).encode(),
}


@pytest.mark.parametrize("form", FILES)
def test_every_way_to_save_a_file_gives_the_same_roster(form):
    assert recruits(read_file("roster.csv", FILES[form])) == EXPECTED


def test_a_file_is_read_by_its_content():
    assert recruits(read_file("roster.xls", CLEAN.encode())) == EXPECTED
    assert recruits(read_file("roster.csv", saved(workbook(Roster=ROWS)))) == EXPECTED


@pytest.mark.parametrize(
    ("filename", "data", "cause"),
    [
        ("a.csv", b"", "no combatants"),
        ("a.csv", b"Name,HP\n", "no combatants"),
        ("a.csv", b"x" * (MAX_BYTES + 1), "1 MB"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls"),
        ("a.ods", b"PK\x03\x04", "damaged"),
        ("a", b"%PDF-1.7", "not text"),
        ("a.csv", PICTURE, "not text"),
        ("a.csv", b"ab\x01\x02cd", "not text"),
        ("a.csv", b'[{"name": "Ana"}]', "JSON"),
        ("a.csv", b"<!DOCTYPE html>", "web page"),
        ("a.docx", b"PK\x03\x04", "no workbook"),
        ("a.csv", CLEAN.encode("utf-16")[:-1], "damaged"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_is_no_roster_is_told_why(filename, data, cause):
    with pytest.raises(RosterError, match=cause):
        read_file(filename, data)


@pytest.mark.parametrize("header", ["Name,HP\n", ""])
def test_the_largest_fight_is_read_and_one_more_is_refused(header):
    text = header + "".join(f"Rat {number},2 hp\n" for number in range(limits.COMBATANTS))
    assert len(read_text(text).specs) == limits.COMBATANTS
    with pytest.raises(RosterError, match="at most 500"):
        read_text(text + "Wolf,2 hp")


WORDS = (
    "Name|HP|Max HP|Side|Type|Player|Qty|STR|Stats|Hidden|Weak|Players|Enemies|Notes|Total|Ana|the|and|3|4.0|1,000|3/4"
    "|x2|3x|hp|ac|weak:|1d6|<@1>|@|1E+17|sep=|```|**|- |1. |#|(|)|[|:|'|\"|=|\\n|---|²|٣|\ud800|\x00|\u0301"
)
TEXTS = st.lists(st.sampled_from(WORDS.split("|")) | st.sampled_from(",,;|\t\n\n  ") | st.text(max_size=2), max_size=40)
FUZZ = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def is_sound(roster):
    return roster.specs and all(recruit.name and recruit.line >= 1 for recruit in roster.specs)


@FUZZ
@given(st.sampled_from(["", "Name,HP,Player,Stats,Weak\n", "Players:\n- Ana "]), TEXTS)
def test_any_text_gives_a_roster_or_a_refusal(start, words):
    with suppress(RosterError):
        assert is_sound(read_text(start + "".join(words)))


@FUZZ
@given(st.sampled_from([b"", *FILES.values()]), st.integers(0, 200), st.binary(max_size=30))
def test_any_bytes_give_a_roster_or_a_refusal(data, place, noise):
    with suppress(RosterError):
        assert is_sound(read_file("roster.csv", data[:place] + noise + data[place:300]))
