"""The export's log: every step of a fight from the GM's view, including undone steps."""

import gzip
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from bot.rules.core.visibility import Reader
from bot.service.steps import Step
from bot.text.catalog import VOCABULARIES
from bot.text.registry import lines_of, summary_of

_LARGEST_FILE = 6_000_000


def log_file(latest: Step, history: Iterable[Step]) -> dict[str, bytes]:
    text = log(latest, history).encode()
    return {"log.txt.gz": gzip.compress(text)} if len(text) > _LARGEST_FILE else {"log.txt": text}


def log(latest: Step, history: Iterable[Step]) -> str:
    view, entries = latest.view(Reader.GM), dict[int, list[str]]()
    for step in history:
        entries[step.number] = list(_entry(step))
        if step.report.undid in entries:
            entries[step.report.undid][0] += f" [undone in step {step.number}]"
    title = f"{view.title or 'Encounter'} ({VOCABULARIES[view.rules].title} rules). Times are UTC."
    return "\n".join([title, *(line for entry in entries.values() for line in entry), ""])


def _entry(step: Step) -> Iterator[str]:
    seen, report = step.seen_by(Reader.GM), step.report
    who = f"{report.who} ({step.actor})" if step.actor else report.who or "timer"
    when, given = datetime.fromtimestamp(step.at, UTC), " [dice set by the GM]" if report.given else ""
    yield f"\nStep {step.number}, {when:%Y-%m-%d %H:%M:%S}, {who}: {summary_of(seen.events, seen.view)}{given}"
    for line in lines_of(seen.events, seen.view):
        if line.text:
            yield f"    {line.text}{f' member {line.member}' if line.member else ''}"
    if report.dice:
        yield "    Dice rolled: " + ", ".join(f"d{sides}={face}" for sides, face in report.dice)
