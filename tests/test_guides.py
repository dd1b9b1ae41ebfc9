"""The README and the guides, played from their own Markdown so that they cannot drift from the bot.

A page's numbered steps are played in order, in one channel. Other text is not played, but its commands and its bold
labels must exist. In a step:

    press **More**, then **Undo**    presses buttons; also "Ana presses", "Ana and Bo press", "each player presses"
    pick **Ghoul 1**                 picks from the newest menu that has this choice
    type `/encounter start`          sends a command
    a fenced block                   is sent in the open form, or added to its text if the step says "at the end"
    choose **Heal Bo**               picks from that form's menu
    > Ghoul 1 is defeated            must have been shown by this step, or by the last one that did something
    after 12 hours                   lets that time pass; also in seconds

A comment is played wherever it is, for what the reader does not do: `<!-- The GM presses **Done** -->`, or
`<!-- dice: 14 5 -->`, which scripts the next dice: the rolls in order of joining, then the choices of target.
"""

import asyncio
import re
import textwrap
from pathlib import Path

import pytest
from discord.app_commands import Command

from bot.cli import main
from tests.support.screen import fields

ROOT = Path(__file__).parents[1]
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted((DOCS / "guides").glob("*.md"))]
PLAYERS = ("Ana", "Bo", "Cy", "Dee", "Eli")
READERS = {"playing.md": "Ana", "hosting.md": "admin"}  # who "you" is, if not the GM
SUBJECTS = {"the gm": ("gm",), "a server manager": ("admin",), "each player": PLAYERS}
SECONDS = {"seconds": 1, "hours": 3600}
TEXT_BOX = 4

NAME = "|".join(PLAYERS)
WHO = rf"{'|'.join(SUBJECTS)}|(?:(?:{NAME})(?:, | and ))*(?:{NAME})"
BOLD = re.compile(r"\*\*([^*]+)\*\*")
STEP = re.compile(r"(?m)^\d+\. .*\n(?:(?:   .*)?\n)*|<!--(?s:.*?)-->")
INSTRUCTION = re.compile(
    rf"""\b(?:(?P<who>{WHO.replace(" ", r"[ ]")})\s+)?(?:
        press(?:es)?\s+(?P<buttons>\*\*[^*]+\*\*(?:,\s+then\s+\*\*[^*]+\*\*)*)
        | picks?\s+\*\*(?P<choice>[^*]+)\*\*
        | types?\s+`/(?P<command>[^`]+)`)
    | \bchoose\s+\*\*(?P<action>[^*]+)\*\*
    | ```\n(?P<block>(?s:.*?))```
    | ^[ ]*>[ ](?P<quote>.+)
    | dice:(?P<dice>[\d ]+)
    | after[ ](?P<wait>\d+)[ ](?:more[ ])?(?P<unit>hours|seconds)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def parse_command(line):
    """Split a command as it is typed into its name and its options."""
    name, *parts = re.split(r" ([a-z_]+):", line)
    values = (int(text) if text.isdigit() else {"true": True, "false": False}.get(text, text) for text in parts[1::2])
    return name, dict(zip(parts[::2], values, strict=True))


class Reader:
    """Follows a page's steps on the simulated server."""

    def __init__(self, guild, name):
        self.guild, self.name = guild, name
        self.form = None  # the last form that opened, with the member who has it
        self.shown = ""

    async def follow(self, step):
        first_message, action = len(self.guild.log), None
        for found in INSTRUCTION.finditer(step):
            if found["quote"]:
                assert found["quote"] in self.shown, f"{step}\nThe bot showed:\n{self.shown}"
            elif found["dice"]:
                self.guild.dice(*map(int, found["dice"].split()))
            elif found["wait"]:
                await self.guild.wait(int(found["wait"]) * SECONDS[found["unit"]] + 1)
            elif found["action"]:
                action = found["action"]
            elif found["block"]:
                await self._send(textwrap.dedent(found["block"]).strip(), action, append="at the end" in step)
            else:
                subject = found["who"] or ""
                for who in SUBJECTS.get(subject.lower()) or re.findall(NAME, subject) or [self.name]:
                    await self._act(who, found)
            self.shown = "\n".join(map(str, self.guild.log[first_message:])) or self.shown
        refusals = [message.text for message in self.guild.log[first_message:] if message.text.startswith("⚠️")]
        assert not refusals, step

    async def _act(self, who, found):
        if found["command"]:
            name, options = parse_command(found["command"])
            seen = await self.guild.run(who, name, **options)
        elif found["choice"]:
            seen = await self._pick(who, found["choice"])
        else:
            for label in BOLD.findall(found["buttons"]):
                seen = await self.guild.press(who, label, self._newest_with(who, label))
        if seen.form:
            self.form = who, seen.form

    def _newest_with(self, who, label):
        """Require the whole label, since `Guild.press` also accepts its first letters."""
        messages = [message for message in self.guild.messages(who) if label in message.buttons]
        assert messages, f"{who} sees no button “{label}”"
        return messages[-1]

    async def _pick(self, who, label):
        for message in reversed(self.guild.messages(who)):
            for title, choices in message.menus.items():
                if any(choice.startswith(label) for choice in choices):
                    return await self.guild.pick(who, title, label, on=message)
        raise AssertionError(f"{who} sees no choice “{label}”")

    async def _send(self, text, action, *, append):
        who, form = self.form
        if append:
            [box] = (field for field in fields(form).values() if field["type"] == TEXT_BOX)
            text = f"{box['value']}\n\n{text}"
        await self.guild.submit(who, text, action)


@each_page
async def test_the_steps_can_be_followed(guild, page):
    reader = Reader(guild, READERS.get(page.name, "gm"))
    for step in STEP.findall(page.read_text(encoding="utf-8")):
        await reader.follow(step)
    assert guild.log, "no step was played"


@each_page
async def test_every_command_and_option_exists(guild, page):
    commands = {each.qualified_name: each for each in guild.env.bot.tree.walk_commands() if isinstance(each, Command)}
    for line in re.findall(r"`/([^`]+)`", page.read_text(encoding="utf-8")):
        name, options = parse_command(line)
        assert set(options) <= {option.display_name for option in commands[name].parameters}, line


@each_page
def test_every_bold_label_is_in_the_bot(page):
    """Bold is kept for buttons and choices. This covers those that no step presses or picks."""
    source = "\n".join(file.read_text(encoding="utf-8") for file in (ROOT / "bot").rglob("*.py"))
    labels = BOLD.findall(STEP.sub(lambda step: INSTRUCTION.sub("", step[0]), page.read_text(encoding="utf-8")))
    assert [label for label in labels if f'"{" ".join(label.split())}"' not in source] == []


def read_guide(name):
    return (DOCS / "guides" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("line", re.findall(r"(?m)^\| `(.+?)` \|", read_guide("inside-a-game.md")))
async def test_each_line_of_an_entered_round_is_played(guild, line):
    await guild.run("gm", "encounter start", mode="eso")
    await guild.run("gm", "combatant add", name="Ana, Bo, Cy", side="players")
    await guild.run("gm", "combatant add", name="Ogre")
    await guild.run("gm", "preroll", rolls="Ana=14, Bo=5, Cy=12, Ogre=15>Bo")
    await guild.press("gm", "Done")
    await guild.press("gm", "Enter round")
    seen = await guild.submit("gm", line)
    assert line.removesuffix(" with point").replace(">", "hits") in seen.public


async def test_the_backup_command_writes_its_file(guild, tmp_path, monkeypatch):
    arguments = re.search(r"run\.py (backup .+)", read_guide("hosting.md"))[1].split()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", "sqlite:///fight.db")
    assert await asyncio.to_thread(main, arguments) == 0
    assert (tmp_path / arguments[-1]).read_bytes().startswith(b"SQLite")


def test_the_readme_lists_every_page():
    text = README.read_text(encoding="utf-8")
    assert [page.name for page in DOCS.rglob("*.md") if f"({page.relative_to(ROOT).as_posix()})" not in text] == []


def test_every_picture_is_used():
    text = "".join(page.read_text(encoding="utf-8") for page in [README, *DOCS.rglob("*.md")])
    assert [file.name for file in (DOCS / "images").iterdir() if f"images/{file.name}" not in text] == []
