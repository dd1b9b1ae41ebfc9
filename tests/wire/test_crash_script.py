"""The crash script passes a healthy run, and exits non-zero if a channel shows a result twice, late or never."""

import runpy
import sys
import tempfile

import pytest

from benchmarks.crash_fights import Kind
from benchmarks.crashes import crash
from tests.support.standin.program import ROOT
from tests.support.standin.records import Channel

WORDS = "House rules changed"


async def test_kills_at_random_moments_lose_and_double_nothing(tmp_path):
    totals = await crash(tmp_path, kills=12, seed=1)  # raises at the first problem
    assert totals.steps > totals.kills == 12
    assert totals.stops == 1
    assert totals.boards == totals.played[Kind.FIGHT] >= 4
    assert [kind for kind in Kind if not totals.played[kind]] == []


@pytest.fixture
def run_script(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "argv", ["crash.py", "--kills", "1", "--seed", "1"])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda: runpy.run_path(str(ROOT / "scripts" / "crash.py"), run_name="__main__")


def test_a_healthy_run_reports_how_many_of_each_kind_were_played(run_script, capsys):
    run_script()
    rows = [line.split(maxsplit=1) for line in capsys.readouterr().out.partition("Played:\n")[2].splitlines()]
    played = {kind: int(number) for number, kind in rows}
    assert list(played) == list(Kind)
    assert played[Kind.UNDO] == played[Kind.ENTERED_ROUND] == 2 * played[Kind.FIGHT] >= 8


@pytest.mark.parametrize(
    ("contents", "problem"),
    [
        pytest.param(lambda text: [text, text], "was posted twice", id="a doubled post"),
        pytest.param(lambda text: [f"{text}\n{text}"], "was posted twice", id="a line doubled within a post"),
        pytest.param(lambda text: ["Something else"], f"when '{WORDS}' was due", id="a lost result"),
    ],
)
def test_the_script_exits_non_zero_on(run_script, monkeypatch, contents, problem):
    create = Channel.create

    def faulty_create(channel, body):
        text = body.get("content") or ""
        bodies = [body | {"content": each} for each in contents(text)] if WORDS in text else [body]
        return [create(channel, each) for each in bodies][-1]

    monkeypatch.setattr(Channel, "create", faulty_create)
    with pytest.raises(SystemExit) as ending:
        run_script()
    assert problem in ending.value.code  # a text makes the exit status 1
