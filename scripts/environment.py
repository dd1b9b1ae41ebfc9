"""Set up .venv with the pinned packages, using only the standard library.

On its own, it installs the extras named: python3 scripts/environment.py check
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
STAMP = VENV / "preroll-installed.txt"  # a fingerprint, then the extras installed under it
OLDEST_PYTHON = (3, 11)

# Patterns in the output of venv or pip. They go before _NO_WHEEL: pip says the same of a package it could not look up.
_CAUSES = {
    r"ensurepip is not": "Python's venv module is missing. On Debian or Ubuntu, install python3-venv.",
    r"No space left|not enough space|quota exceeded": "the disk is full. Free some space and try again.",
    r"Permission denied|Access is denied|Read-only file system|\[WinError (5|32)\]": (
        "a file is read-only or in use. Close any running Preroll, or move its folder into your own documents."
    ),
    r"Long Path|\[WinError 206\]": "the folder's path is too long for Windows. Move the folder to C:\\Preroll.",
    r"CERTIFICATE_VERIFY_FAILED": (
        "pypi.org's certificate could not be verified. Check this computer's date, and any antivirus or proxy."
    ),
    # hatchling is fetched first and runs on every system, so it is missing only if the index does not answer.
    r"connection broken by|timed out|HTTP error|distribution found for hatchling": (
        "they could not be downloaded. Check the internet connection and try again."
    ),
}
_NO_WHEEL = re.compile(r"(?:No matching distribution found for|The user requested \(constraint\)) ([\w.-]+)")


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


def explain_failure(output: str) -> str:
    """Return the cause of a failed install, and what to do about it, from the output of venv or pip."""
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, output):
            return cause
    if missing := _NO_WHEEL.search(output):
        return (
            f"{missing[1]} has no ready-made build for Python {platform.python_version()} on "
            f"{sysconfig.get_platform()}. Replace this Python with an earlier 64-bit one (3.11 or later), "
            f"delete the folder {VENV}, and try again."
        )
    return "the messages above give the reason."


def _fingerprint() -> str:
    # An editable install points at this folder, so moving it calls for a new one. So may another Python.
    parts = [os.fsencode(ROOT), str(sys.version_info[:2]).encode()]
    parts += [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def _install(extras: list[str]) -> None:
    print("Installing Preroll's packages in .venv; this can take a minute or two.", file=sys.stderr, flush=True)
    if not _has_pip():
        _create_venv()
    project = f".[{','.join(extras)}]" if extras else "."
    # Wheels only: building a package would need a compiler, and without one fails slowly and obscurely.
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--only-binary", ":all:"]
    _set_up_with([*pip, "--constraint", "constraints.txt", "--editable", project], "install the packages")
    STAMP.write_text("\n".join([_fingerprint(), *extras]), encoding="utf-8")


def _create_venv() -> None:
    # If this script filled it before, its Python has been removed, and its packages do not suit another.
    clear = ["--clear"] if STAMP.exists() else []
    _set_up_with([sys.executable, "-m", "venv", *clear, str(VENV)], f"create {VENV}")


def _set_up_with(command: list[str], purpose: str) -> None:
    """Run a command quietly. If it fails, show its output and exit with the cause."""
    done = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    if done.returncode:
        sys.exit(f"{done.stdout}\nCould not {purpose}: {explain_failure(done.stdout)}")


def _has_pip() -> bool:
    return PYTHON.exists() and subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0


if __name__ == "__main__":
    prepare(set(sys.argv[1:]))
