"""The process that reads one file: its name and bytes come in, and a roster or a refusal goes out."""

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
except RosterError as refusal:
    pickle.dump(refusal, sys.stdout.buffer)
