"""Kill the bot again and again in running fights, and check that no step is lost, doubled or out of order."""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.crash_fights import Kind
from benchmarks.crash_transcript import CheckFailed
from benchmarks.crashes import crash


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="how many times (default: 100)")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="chooses the moments")
    args = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="preroll-crash-"))
    print(f"Killing the bot {args.kills} times, with seed {args.seed}.", flush=True)
    try:
        totals = asyncio.run(crash(folder, args.kills, args.seed))
    except (CheckFailed, TimeoutError) as error:
        sys.exit(f"{str(error) or 'An answer or a post never came.'} The database and the log are in {folder}.")
    shutil.rmtree(folder)
    print(
        f"None of {totals.steps:,} steps was lost, applied twice or out of order. Each of {totals.results:,} result "
        f"lines and {totals.boards:,} boards appeared once, in {totals.messages:,} messages, of which "
        f"{totals.shared:,} held several Joins.\n"
        f"{totals.kills:,} kills and {totals.stops:,} SIGTERMs caught {totals.unstored:,} steps before their commit, "
        f"{totals.split_bursts:,} bursts partly stored and {totals.unposted:,} result lines before their post. "
        f"{totals.lost_receipts:,} receipts were lost, and {totals.stale_cards:,} cards of ended fights kept their "
        "buttons.\nPlayed:"
    )
    for kind in Kind:
        print(f"{totals.played[kind]:>8,} {kind}")


if __name__ == "__main__":
    main()
