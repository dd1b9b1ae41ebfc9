"""Measure the bot over the wire, beside a bare discord.py handler. docs/performance.md explains each figure."""

import argparse
import asyncio
import gc
import json
import sys

from benchmarks import measures, worst_cases
from benchmarks.measures import Figure

MEASURES = {
    "latency": measures.latency,
    "throughput": measures.throughput,
    "growth": measures.growth,
    "rulebook": measures.rulebook,
    "requests": measures.requests,
    "crowd": measures.crowd,
    "blocks": worst_cases.blocks,
    "age": measures.age,
    "disk": measures.disk,
}
GOALS = {
    "latency_ratio": "at most 1.6",
    "throughput_ratio": "at least 0.6",
    "growth_ratio": "at most 1.6",
    "requests_per_turn": "at most 3",
    "late_replies": "0",
    "memory_ratio": "at most 3",
    "block_ratio": "at most 50",
    "rulebook_ratio": "at most 1.25",
}
OTHER_GOALS = {
    "stored_ratio": "at most 30",
    "age_ratio": "about 1",
    "disk_bytes": "under 2,000,000",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--json", action="store_true", help="print the eight main figures as JSON, and the rest to stderr"
    )
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES), help="run just these")
    args = parser.parse_args()
    gc.disable()  # a pause in the stand-in would be charged to whichever bot it was timing
    figures: list[Figure] = []
    for name in args.only:
        for figure in asyncio.run(MEASURES[name]()):
            figures.append(figure)
            print(_line(figure), file=sys.stderr if args.json else sys.stdout, flush=True)
        gc.collect()
    if args.json:
        print(json.dumps({figure.key: _rounded(figure) for figure in figures if figure.key in GOALS}))


def _rounded(figure: Figure) -> float | None:
    return figure.value and round(figure.value, 3)


def _line(figure: Figure) -> str:
    goal = f"(goal: {(GOALS | OTHER_GOALS)[figure.key]})"
    return f"{figure.key:18}{_rounded(figure)!s:>8}  {goal:24}{figure.detail}"


if __name__ == "__main__":
    main()
