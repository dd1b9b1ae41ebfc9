"""Measure the bot over the wire, beside a bare discord.py handler. See docs/development/performance.md."""

import argparse
import asyncio
import gc
import json
import sys
from collections.abc import Callable, Coroutine, Sequence
from pathlib import Path

from benchmarks import bursts, large_fights, measures, worst_cases
from benchmarks.measures import Figure
from tests.support.standin.program import ROOT

MEASURES = {
    "latency": measures.latency,
    "throughput": measures.throughput,
    "growth": measures.growth,
    "rulebook": measures.rulebook,
    "requests": measures.requests,
    "burst": bursts.burst,
    "crowd": measures.crowd,
    "blocks": worst_cases.blocks,
    "react": large_fights.react,
    "history": large_fights.history,
    "age": measures.age,
    "disk": measures.disk,
}
GOALS = {
    "latency_ratio": "at most 1.6",
    "throughput_ratio": "at least 0.6",
    "growth_ratio": "at most 1.6",
    "requests_per_turn": "at most 3",
    "burst_ratio": "at most 3",
    "late_replies": "0",
    "memory_ratio": "at most 3",
    "block_ratio": "at most 50",
    "rulebook_ratio": "at most 1.25",
}
OTHER_GOALS = {
    "stored_ratio": "at most 30",
    "react_ratio": "at most 25",
    "late_guard_ratio": "at most 25",
    "story_ratio": "at most 15",
    "export_ratio": "at most 15",
    "erase_ratio": "at most 15",
    "erase_wait_ratio": "at most 50",
    "age_ratio": "about 1",
    "disk_bytes": "under 2,000,000",
}


def main() -> None:
    args = _arguments()
    checkouts = [ROOT, args.against] if args.against else [ROOT]
    output = sys.stderr if args.json else sys.stdout
    gc.disable()  # a pause in the stand-in would be charged to whichever bot it was timing
    results: list[list[Figure]] = []
    for name in args.only:
        for figures in measure(MEASURES[name], checkouts, args.runs):
            results.append(figures)
            print(describe(*figures), file=output, flush=True)
    if args.json:
        ours, *other = (
            {figures[place].key: _rounded(figures[place]) for figures in results if figures[0].key in GOALS}
            for place in range(len(checkouts))
        )
        print(json.dumps({**ours, "against": other[0]} if other else ours))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--json", action="store_true", help="print the nine main figures as JSON, and the rest to stderr"
    )
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES), help="run just these")
    parser.add_argument("--against", type=checkout, metavar="PATH", help="also measure this checkout, and compare")
    parser.add_argument("--runs", type=int, default=1, help="repeat each measurement, and give the median (default: 1)")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    return args


def checkout(text: str) -> Path:
    """Check that the folder holds a bot. Otherwise Python would import the installed one, and measure that twice."""
    if not Path(text, "bot", "__main__.py").is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a checkout of Preroll: it has no bot/__main__.py")
    return Path(text).resolve()


def measure(
    measurement: Callable[[Path], Coroutine[None, None, list[Figure]]], checkouts: list[Path], runs: int
) -> list[list[Figure]]:
    """Return each figure's median for each checkout. They take turns to go first, so that drift affects both alike."""
    samples: list[list[list[Figure]]] = [[] for _ in checkouts]
    order = list(zip(checkouts, samples, strict=True))
    for _ in range(runs):
        for path, found in order:
            found.append(asyncio.run(measurement(path)))
            gc.collect()
        order.reverse()
    medians = [[_median(figures) for figures in zip(*found, strict=True)] for found in samples]
    return [list(figures) for figures in zip(*medians, strict=True)]


def describe(figure: Figure, other: Figure | None = None) -> str:
    """Return a figure's line, and below it the other checkout's figure with the change from that one to this."""
    goal = f"(goal: {(GOALS | OTHER_GOALS)[figure.key]})"
    line = f"{figure.key:18}{_rounded(figure)!s:>8}  {goal:24}{figure.detail}"
    if other is None:
        return line
    change = f"(change: {figure.value / other.value - 1:+.1%})" if other.value and figure.value is not None else ""
    return f"{line}\n{'  against':18}{_rounded(other)!s:>8}  {change:24}{other.detail}"


def _median(figures: Sequence[Figure]) -> Figure:
    return sorted(figures, key=lambda figure: figure.value or 0)[len(figures) // 2]


def _rounded(figure: Figure) -> float | None:
    return figure.value and round(figure.value, 3)


if __name__ == "__main__":
    main()
