"""Kill the bot again and again in running fights, and check that no step is lost, doubled or out of order."""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.crashes import Broken, crash


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="how many times (default: 100)")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="chooses the moments")
    args = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="preroll-crash-"))
    print(f"Killing the bot {args.kills} times, with seed {args.seed}.", flush=True)
    try:
        tally = asyncio.run(crash(folder, args.kills, args.seed))
    except (Broken, TimeoutError) as error:
        sys.exit(f"{str(error) or 'An answer or a post never came.'} The database and the log are in {folder}.")
    shutil.rmtree(folder)
    print(
        f"None of {tally.steps} steps was lost, applied twice or out of order. {tally.kills} kills and {tally.stops} "
        f"SIGTERMs caught {tally.unstored} steps before their commit and {tally.unposted} messages before their post, "
        f"and {tally.lost_receipts} receipts were lost. Of {tally.messages} messages and {tally.boards} boards, "
        f"{tally.doubled} were posted twice. Of {tally.plans} plans, {tally.plans_played} had played by the end, "
        f"each once and in its turn, and the bot died {tally.plans_caught} times with one unposted. There were "
        f"{tally.emotes} other emotes and {tally.in_cards} results written into cards; {tally.stale_cards} cards of "
        "ended fights kept their buttons."
    )


if __name__ == "__main__":
    main()
