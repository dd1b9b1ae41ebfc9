"""Reading an upload in a process of its own, since a small workbook can take minutes or gigabytes."""

import logging
import pickle
import subprocess
import sys
from pathlib import Path

from bot.rosters.errors import RosterError
from bot.rosters.roster import Roster

log = logging.getLogger(__name__)

MAX_SECONDS = 5.0
MAX_MEMORY = 500 * 2**20


def read_apart(filename: str, data: bytes) -> Roster:
    """As `read_file`, within the limits on time and memory. This blocks until the process ends."""
    # Starting beside this package keeps anything called "bot" in the host's folder from being run instead.
    command, home, job = [sys.executable, "-m", "bot.rosters"], Path(__file__).parents[2], (filename, data)
    try:
        done = subprocess.run(
            command, input=pickle.dumps(job), capture_output=True, cwd=home, timeout=MAX_SECONDS, check=True
        )
    except subprocess.SubprocessError as error:
        log.warning("A roster file was not read: %s", error)
        raise RosterError(
            "That file takes too much time or memory to read, or is damaged. Copy just the roster into a new file."
        ) from None
    result: Roster | RosterError = pickle.loads(done.stdout)
    if isinstance(result, RosterError):
        raise result
    return result
