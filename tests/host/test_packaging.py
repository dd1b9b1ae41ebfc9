import importlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_a_wheel_finds_its_migrations(tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), "site", "zip")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    (tmp_path / "preroll.db").touch()
    program = "from bot import cli; from bot.storage import migrate; print(migrate.MIGRATIONS); cli.main()"
    out = subprocess.check_output([sys.executable, "-c", program, "erase", "1", "--yes"], text=True)
    assert out.splitlines() == [str(tmp_path / "site/bot/migrations"), "Nothing is stored for server 1."]


def test_constraints_are_names_and_versions_only():
    lines = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert lines
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []


@pytest.mark.parametrize(
    ("arguments", "extras"),
    [
        ("", set()),
        ("demo --rules d20", {"demo"}),
        ("move postgresql://db/fights", {"postgres"}),
        ("--config big.toml", {"postgres"}),
        ("backup b --config=big.toml", {"postgres"}),
    ],
)
def test_the_run_script_installs_only_what_is_needed(monkeypatch, arguments, extras):
    shutil.copy(ROOT / "config.example.toml", "config.toml")
    Path("big.toml").write_text('[database]\nurl = "postgresql://db/fights"', encoding="utf-16")
    monkeypatch.syspath_prepend(ROOT / "scripts")
    assert importlib.import_module("run").extras_for(arguments.split()) == extras
