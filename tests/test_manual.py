"""The manual and the command tree, kept in step with the code and within Discord's limits."""

import re
from pathlib import Path

import pytest

from scripts import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(reference.DOCS.glob("*.md"))]


@pytest.mark.parametrize("name", reference.PAGES)
def test_a_generated_page_is_current(name):
    assert (reference.DOCS / name).read_text(encoding="utf-8") == reference.PAGES[name](), "run scripts/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', text):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text(encoding="utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], link
    assert page == PAGES[0] or f"docs/{page.name}" in PAGES[0].read_text(encoding="utf-8")


def characters(part):
    """As Discord counts a command: its names, descriptions and choices, at every level."""
    inner = [*part.get("options", []), *part.get("choices", [])]
    assert len(inner) <= 25 and len(part.get("description", "")) <= 100 and len(part["name"]) <= 100
    assert not part.get("description", "").endswith("…"), "discord.py cut it short, or it has none"
    return sum(len(str(part.get(key, ""))) for key in ("name", "description", "value")) + sum(map(characters, inner))


async def test_every_command_is_within_8000_characters(guild):
    tree = guild.env.bot.tree
    sizes = {command.name: characters(command.to_dict(tree)) for command in tree.get_commands()}
    assert max(sizes.values()) == sizes["d20"] <= 8000
