"""The subprocess that reads one file. It takes a pickled name and bytes, and returns a Roster or RosterError."""

import pickle
import sys

from bot.rosters import RosterError, read_file
from bot.rosters.reader import MAX_MEMORY

if sys.platform == "linux":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
try:
    pickle.dump(read_file(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
except RosterError as error:
    pickle.dump(error, sys.stdout.buffer)
