"""A line of text, before Discord's Markdown."""

import re

from msgspec import Struct

COMMAND_SLASH = re.compile(r"(?<![^\s(])/(?=[a-z][a-z\d]*(?![\w/]))")
"""The slash of a word that may be a command, unlike those in "3/5", "and/or" and a file's path."""


class Line(Struct, frozen=True):
    """A line whose head is shown in bold. The fields from `react` on tell the view which buttons to add."""

    head: str = ""
    detail: str = ""
    icon: str = ""
    pings: tuple[int, ...] = ()  # members to ping
    member: int | None = None  # a member to show at the end, without a ping
    hint: str = ""  # the bot's own advice; only here can commands be tapped, and game chat leaves it out
    react: bool = False  # offer React
    act: bool = False  # offer Act
    write: bool = False  # offer Write, for someone who gets no card
    end: bool = False  # offer End fight
    resume: bool = False  # offer Resume
    absent: tuple[int, ...] = ()  # offer to mark these timed-out characters away
    back: int | None = None  # offer Back for this combatant
    menu: int | None = None  # repeat the card's menu for this combatant
    proposal: int | None = None  # offer to accept the sheet with this token
    attack: int | None = None  # the attack that it reports; a card omits the line, as its briefing covers it

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.head, self.detail, self.hint)))


def literal(typed: str) -> str:
    """Prepare a member's text for use in a hint: a zero-width space keeps it from being read as a command."""
    return COMMAND_SLASH.sub("/\u200b", typed)
