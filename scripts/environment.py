"""Set up .venv with the pinned packages, using only the standard library.

On its own, it installs the extras named: python3 scripts/environment.py check
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
STAMP = VENV / "preroll-installed.txt"  # a fingerprint, then the extras installed under it
OLDEST_PYTHON = (3, 11)


def prepare(extras: set[str]) -> None:
    """Install the project with these extras, unless that has been done and nothing has changed."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Preroll needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    stamp = STAMP.read_text(encoding="utf-8").split() if STAMP.exists() and PYTHON.exists() else []
    if stamp[:1] == [_fingerprint()] and extras <= set(stamp[1:]):
        return
    try:
        _install(sorted(extras.union(stamp[1:])))
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted; run this again to finish it.")


def run(arguments: list[str]) -> NoReturn:
    """Replace this process with the environment's Python, so that it gets the signals and sets the exit code."""
    command = [str(PYTHON), *arguments]
    if sys.platform == "win32":  # which has no real exec, and sends Ctrl-C to both processes
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def _fingerprint() -> str:
    # An editable install points at this folder, so moving it calls for a new one too.
    parts = [os.fsencode(ROOT), (ROOT / "pyproject.toml").read_bytes(), (ROOT / "constraints.txt").read_bytes()]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def _install(extras: list[str]) -> None:
    print("Installing Preroll's packages in .venv; this can take a minute or two.", file=sys.stderr, flush=True)
    if not _has_pip() and subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit(f"Could not create {VENV}; on Debian or Ubuntu, install python3-venv first.")
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", "constraints.txt", "--editable", project], cwd=ROOT):
        sys.exit("Could not install the packages; check the internet connection and the messages above.")
    STAMP.write_text("\n".join([_fingerprint(), *extras]), encoding="utf-8")


def _has_pip() -> bool:
    return PYTHON.exists() and subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0


if __name__ == "__main__":
    prepare(set(sys.argv[1:]))
