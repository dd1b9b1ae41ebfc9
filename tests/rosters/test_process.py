import sys

import pytest

from bot.rosters import RosterError, read_in_subprocess, reader
from tests.support.sample_rosters import EXPECTED, ROWS, recruits, saved, workbook


def test_a_roster_and_a_refusal_both_come_back():
    assert recruits(read_in_subprocess("roster.xlsx", saved(workbook(Roster=ROWS)))) == EXPECTED
    with pytest.raises(RosterError, match="Line 2") as refusal:
        read_in_subprocess("roster.csv", b"Name,HP\nBo,lots")
    assert refusal.value.text == "Name,HP\nBo,lots"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")
def test_a_small_workbook_that_would_fill_the_memory_is_refused():
    book = workbook(Roster=ROWS)
    book["Roster"]["ALL20000"] = "far away"  # twenty million cells
    with pytest.raises(RosterError, match="too much time or memory"):
        read_in_subprocess("roster.xlsx", saved(book))


def test_a_reading_that_overruns_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_SECONDS", 0)
    with pytest.raises(RosterError, match="too much time or memory"):
        read_in_subprocess("roster.csv", b"Ana")
