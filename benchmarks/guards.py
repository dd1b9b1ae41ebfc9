"""Choosing a guard from the Act or React panel, which may first ask which attack to guard against."""

import re

from tests.support.standin.members import Members
from tests.support.standin.payloads import Json
from tests.support.standin.records import MENU, Message

Choice = tuple[Json, Json]  # a menu and one of its options

_GUARD_MENU = re.compile(r"defend or ward|guard|which attack", re.IGNORECASE)


def labelled(panel: Message, *starts: str) -> list[Choice]:
    """Return the choices whose label starts with one of these words."""
    return [choice for choice in _choices(panel) if choice[1]["label"].startswith(starts)]


def guard_choices(panel: Message) -> list[Choice]:
    """Return the panel's guards or, if it has none, the attacks that lead to a menu of guards."""
    return _guards(panel) or [
        (menu, option)
        for menu, option in _choices(panel)
        if _GUARD_MENU.search(menu.get("placeholder", "")) and "cannot be blocked" not in option["label"]
    ]


async def open_guards(table: Members, user: int, panel: Message, choice: Choice) -> tuple[Message, list[Choice]]:
    """Return the guards that a choice from `guard_choices` stands for, and the message that offers them.

    A guard stands for itself. An attack is picked, which makes no step, and the next menu is awaited.
    """
    if choice in _guards(panel):
        return panel, [choice]
    edits = panel.edits
    picked = await table.pick(user, panel, *choice)
    second = await table.channel.until(
        lambda: panel if panel.edits > edits else next(iter(picked.visible_replies), None)
    )
    if not (guards := _guards(second)):
        raise RuntimeError(f"Picking “{choice[1]['label']}” led to no guard: {second.text}")
    return second, guards


def _guards(panel: Message) -> list[Choice]:
    return labelled(panel, "Defend", "Ward")


def _choices(panel: Message) -> list[Choice]:
    return [(menu, option) for menu in panel.components(MENU) for option in menu["options"]]
