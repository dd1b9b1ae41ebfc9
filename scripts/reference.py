"""Write the manual's two generated pages: the commands from the command tree, and the d20 charts from their table."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from discord import app_commands

from bot.app import COGS
from bot.rules.core.settings import SETTINGS, Settings
from bot.rules.d20.model import charts
from bot.rules.d20.model.charts import ChartRow, ChartUse
from bot.text.d20.charts import CONDITIONS, WORDS, effect, note
from bot.text.settings import MEANINGS, ZEROES

DOCS = Path(__file__).resolve().parents[1] / "docs" / "reference"
_GENERATED = "<!-- Written by scripts/reference.py: change the code, and run that. -->"

_EVERYWHERE = """\
[Buttons](fights.md#buttons) do most of this too, and [emotes](writing.md#emotes) have two message commands.
A **bold** option is required.

- A name matches whatever its case, accents or spacing, and so do its first letters or any word of it, if they
  fit only one. Saving and deleting take the whole name.
- Separate a list with commas, or with semicolons if a name has a comma. "Rat" stands for Rat 1, Rat 2 and so on.
- `as` says who acts. Left out, it is your character; for a GM without one, whoever is up.
- A refusal is private and changes nothing. Dice that the GM sets are marked so, in the channel and the log."""


def _table(heads: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _commands() -> Iterator[app_commands.Command[Any, ..., Any]]:
    for cog in COGS:
        for command in cog.__cog_app_commands__:
            found = command.walk_commands() if isinstance(command, app_commands.Group) else [command]
            yield from (each for each in found if isinstance(each, app_commands.Command))


def _command(command: app_commands.Command[Any, ..., Any]) -> str:
    lines = [f"### /{command.qualified_name}", f"{command.description}."]
    house_rules = SETTINGS.keys() <= {option.name for option in command.parameters} | {"enemies"}
    if house_rules:
        lines.append("- any of the [settings](#settings)")
    for option in command.parameters:
        if not (house_rules and option.name in SETTINGS):
            name = f"**`{option.display_name}`**" if option.required else f"`{option.display_name}`"
            values = ", ".join(f"`{choice.value}`" for choice in option.choices)
            lines.append(f"- {name}: {option.description}{f' ({values})' if values else ''}")
    return "\n".join(lines)


def _setting(name: str) -> list[object]:
    setting = SETTINGS[name]
    values = ", ".join(f"`{choice}`" for choice in setting.choices or ()) or "{:,} to {:,}".format(*setting.span)
    values += f"; 0 is {ZEROES[name]}" if setting.optional else ""
    meaning = f"{MEANINGS[name]}. Fixed from round 1" if setting.early else MEANINGS[name]
    return [f"`{name}`", getattr(Settings(), name), values, meaning]


def commands_page() -> str:
    settings = _table(["name", "default", "values", "meaning"], map(_setting, SETTINGS))
    parts = ["# Commands", _GENERATED, _EVERYWHERE, "## Settings", settings, "## Every command"]
    return "\n\n".join([*parts, *map(_command, _commands())]) + "\n"


def _chart(rows: Iterable[ChartRow]) -> str:
    cells = ([f"`{row.key}`", effect(row.key), row.group.value if row.group else "", note(row.key)] for row in rows)
    return _table(["key", "effect", "group", "for the GM to judge"], cells)


def charts_page() -> str:
    parts = [
        "# The d20 charts",
        _GENERATED,
        "Spaces, hyphens and case do not matter in a key. See [how rows add up](d20.md#how-the-charts-add-up).",
        "## On one attack: `/attack with:`",
        _chart(charts.ATTACKS),
        "`with` also takes a number such as `+2`, any situation below for that attack only, and these:",
        _table(["key", "effect"], ([f"`{word}`", words] for word, words in WORDS.items())),
        "## In place of an attack: `/d20 maneuver`",
        _chart(charts.MANEUVERS),
        "## On a combatant: `/d20 situation target:`",
        _chart(row for row in charts.SITUATIONS if row.use is not ChartUse.SCENE),
        "Heavy concealment replaces concealment, and stands in for the penalty of darkness.",
        "## On the scene: `/d20 situation`",
        _chart(row for row in charts.SITUATIONS if row.use is ChartUse.SCENE),
        "Bright, dim and darkness replace each other, as do rain and storm.",
        "## Conditions",
        _table(["condition", "effect"], CONDITIONS.items()),
    ]
    return "\n\n".join(parts) + "\n"


PAGES = {"commands.md": commands_page, "d20-charts.md": charts_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (DOCS / file).write_text(page(), encoding="utf-8")
