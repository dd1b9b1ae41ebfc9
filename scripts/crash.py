"""Kill the bot again and again in running fights, and check that no step is lost, doubled or out of order."""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.crashes import CheckFailed, crash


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
        f"None of {totals.steps} steps was lost, applied twice or out of order. {totals.kills} kills and "
        f"{totals.stops} SIGTERMs caught {totals.unstored} steps before their commit and {totals.unposted} messages "
        f"before their post, and {totals.lost_receipts} receipts were lost. Of {totals.messages} messages and "
        f"{totals.boards} boards, {totals.doubled} were posted twice. Of {totals.plans} plans, {totals.plans_played} "
        f"had played by the end, each once and in its turn, and the bot died {totals.plans_caught} times with one "
        f"unposted. There were {totals.emotes} other emotes and {totals.in_cards} results written into cards; "
        f"{totals.stale_cards} cards of ended fights kept their buttons."
    )


if __name__ == "__main__":
    main()
