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
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+(; python_version .+)?", line)] == []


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


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module("environment")


NOT_FOUND = "ERROR: No matching distribution found for msgspec<1,>=0.20"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (NOT_FOUND, "msgspec has no ready-made build for Python 3."),
        ("The conflict is caused by:\n  The user requested (constraint) pillow==13.0.0", "pillow has no ready-made"),
        (f"WARNING: Retrying after connection broken by 'NewConnectionError'\n{NOT_FOUND}", "internet connection"),
        ("ERROR: No matching distribution found for hatchling", "internet connection"),
        (f"connection broken by 'SSLError([SSL: CERTIFICATE_VERIFY_FAILED])'\n{NOT_FOUND}", "certificate"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [WinError 5] Zugriff verweigert", "read-only or in use"),
        ("HINT: This system does not have Windows Long Path support enabled.", "too long"),
        ("The virtual environment was not created successfully because ensurepip is not\navailable.", "python3-venv"),
        ("ERROR: something new", "the messages above"),
    ],
)
def test_a_failed_install_names_its_cause(environment, output, cause):
    explanation = environment.explain_failure(output)
    assert cause in explanation
    assert ("internet" in explanation) == ("internet" in cause)


def test_a_package_without_a_wheel_is_named_and_not_built(environment, tmp_path, monkeypatch):
    """Run the real pip on a project whose one dependency has only a source archive."""
    (tmp_path / "needs_compiler-1.0.tar.gz").touch()
    (tmp_path / "constraints.txt").write_text("needs-compiler==1.0")
    (tmp_path / "pyproject.toml").write_text(
        '[build-system]\nrequires = ["needs-compiler"]\nbuild-backend = "needs_compiler"'
    )
    for name, value in {"ROOT": tmp_path, "PYTHON": Path(sys.executable), "STAMP": tmp_path / "stamp"}.items():
        monkeypatch.setattr(environment, name, value)
    monkeypatch.setattr(environment, "VENV", tmp_path / ".venv")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    with pytest.raises(SystemExit, match="Could not install the packages: needs-compiler has no ready-made build"):
        environment.prepare(set())
    assert not environment.STAMP.exists()
