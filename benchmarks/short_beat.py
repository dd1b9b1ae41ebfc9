"""Run the bot with a very short delay before a plan plays, so that plans play between the crash test's kills."""

import runpy

from bot.rules.core import turns
from bot.rules.core.state import Fight

_BEAT = 0.05  # seconds
_usual = turns.due


def _due(fight: Fight) -> float | None:
    due = _usual(fight)
    return fight.clock.since + _BEAT if due is not None and fight.clock.playing else due


if __name__ == "__main__":
    turns.due = _due
    runpy.run_module("bot", run_name="__main__")
