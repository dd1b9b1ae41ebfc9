"""The self-test's results, as messages for a phone and as a file for a bug report."""

import platform
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from importlib.metadata import version

import discord

from bot.text.lines import Line
from bot.text.phrases import counted
from bot.views.markup import Text
from bot.views.posts import Post, posts_of

_PACKAGES = ("preroll-bot", "discord.py", "aiohttp")


class Status(Enum):
    PASSED = "✅"
    WARNING = "⚠️"
    FAILED = "❌"
    SKIPPED = "➖"


@dataclass(frozen=True, slots=True)
class Result:
    name: str
    status: Status
    seconds: float
    detail: str  # for the file: a measurement, Discord's error, or why it was skipped
    advice: str = ""


def headline(results: Sequence[Result]) -> str:
    passed = sum(result.status is Status.PASSED for result in results)
    return f"Self-test: {passed} of {counted(len(results), 'check')} passed."


def summary(results: Sequence[Result], left_behind: Sequence[Text]) -> list[Post]:
    """Return each piece of advice once, then a short line for each check, then the posts that were not deleted."""
    lines: list[Line | Text] = [Line(headline(results))]
    # Advice may end in a line that several checks share, such as how to grant a permission. That goes after them all.
    steps = [step for result in results for step in result.advice.splitlines()]
    if steps:
        lines += [Line(), Line("What to do"), *(Line(hint=step, icon="👉") for step in _last_of_each(steps))]
        lines += [Line(hint="Then run /selftest again."), Line()]
    for result in results:
        reason = f" (not tried: {result.detail})" if result.status is Status.SKIPPED else ""
        lines.append(Line(detail=result.name + reason, icon=result.status.value))
    if left_behind:
        lines += [Line(), Line("Left behind"), *left_behind]
    return posts_of(lines)


def _last_of_each(steps: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(reversed(steps)))[::-1]


def bug_report(results: Sequence[Result], interaction: discord.Interaction) -> str:
    """Return the text for a bug report. It names no member, server or channel."""
    channel = interaction.channel
    lines = [
        headline(results),
        f"Started: {interaction.created_at:%Y-%m-%d %H:%M:%S} UTC",
        f"Took: {sum(result.seconds for result in results):.1f} s",
        f"Versions: {', '.join(f'{name} {version(name)}' for name in _PACKAGES)}, Python {platform.python_version()}",
        f"System: {platform.system()} {platform.release()} {platform.machine()}",
        f"Channel type: {channel.type.name if channel else 'unknown'}",
        f"The bot's permissions there: {interaction.app_permissions.value}",
        "",
    ]
    for result in results:
        lines.append(f"{result.status.name:<8}{result.seconds:6.2f} s  {result.name}")
        lines += (f"{'':18}{line}" for line in result.detail.splitlines())
    return "\n".join(lines) + "\n"


def attached(text: str) -> Post:
    note = "If you report a problem, attach this file. It holds no token, and nothing that a member wrote."
    return Post(note, files={"selftest.txt": text.encode()})
