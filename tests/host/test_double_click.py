"""scripts/start-windows.bat, beside a run.py that only reports how it was started."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/start-windows.bat"
STAYS_OPEN = "Preroll is not running"

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs cmd.exe")


def double_click(folder="Preroll (1) & more!", code=0, python=True, whole=True):
    """Return the exit code and the output. `py` on the PATH fails as the Microsoft Store's shortcuts do."""
    (scripts := Path(folder, "scripts").absolute()).mkdir(parents=True)
    shutil.copy(SCRIPT, scripts)
    if whole:
        (scripts / "run.py").write_text(f"import os; print('ran beside', *os.listdir()); raise SystemExit({code})")
    (stubs := Path("stubs").absolute()).mkdir()
    (stubs / "py.bat").write_text("@echo Python was not found\n@exit /b 9009\n")
    path = os.pathsep.join([str(stubs), str(Path(sys.executable).parent) if python else ""])
    command = f'"{os.environ["COMSPEC"]}" /d /c ""{scripts / SCRIPT.name}""'
    environment = os.environ | {"PATH": path}
    result = subprocess.run(command, env=environment, input="\n", capture_output=True, text=True, errors="replace")
    return result.returncode, result.stdout


def test_the_file_is_ascii_with_windows_line_ends():
    data = SCRIPT.read_bytes()
    assert (data.isascii(), data.count(b"\n")) == (True, data.count(b"\r\n"))


@on_windows
@pytest.mark.parametrize("code", [0, 78])
def test_it_runs_in_the_project_folder_and_stays_open_only_on_an_error(code):
    result, output = double_click(code=code)
    assert (result, "ran beside scripts" in output, STAYS_OPEN in output) == (code, True, bool(code))


@on_windows
@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ({"python": False}, "python.org/downloads"),
        ({"whole": False}, "Extract All"),
        ({"folder": "Temp/Rar$EXa1.2/preroll"}, "Extract All"),
        ({"folder": "Temp/7zO4A/preroll"}, "Extract All"),
    ],
)
def test_it_says_why_it_cannot_start(trouble, words):
    result, output = double_click(**trouble)
    assert (result, words in output, STAYS_OPEN in output, "ran beside" in output) == (1, True, True, False)
