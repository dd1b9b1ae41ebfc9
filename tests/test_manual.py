"""The manual and the command tree, kept in step with the code and within Discord's limits."""

import re
from pathlib import Path

import pytest

from scripts import reference

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("name", reference.PAGES)
def test_a_generated_page_is_current(name):
    assert (reference.DOCS / name).read_text(encoding="utf-8") == reference.PAGES[name](), "run scripts/reference.py"


def prose(page):
    """The page without its code blocks, where a # starts no heading."""
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each link or picture that stays within the project."""
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', prose(page)):
        file, _, anchor = link.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_pictures_lead_somewhere(page):
    broken = [
        (target, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def example(heading):
    """The commands in the block under a heading of the page on scenes."""
    block = (reference.DOCS / "scenes.md").read_text(encoding="utf-8").partition(f"## {heading}\n")[2].split("```")[1]
    for line in block.strip().splitlines():
        command, *parts = re.split(r" ([a-z_]+):(?=\S)", line.removeprefix("/"))
        values = (int(text) if text.isdigit() else {"true": True}.get(text, text) for text in parts[1::2])
        yield command, dict(zip(parts[::2], values, strict=True))


async def test_the_boss_fight_is_prepared_in_under_ten_commands_and_run_by_taps(guild):
    commands = list(example("Example"))
    assert len(commands) < 10
    for command, options in commands:
        await guild.run("gm", command, **options)
    await guild.run("gm", "encounter end")
    guild.log.clear()
    await guild.run("gm", "encounter start", party="The bog")
    for player in ("ana", "bo", "cy"):
        await guild.press(player, "Join")
    guild.dispatcher.fights.roller = lambda sides: min(sides, 15)

    await guild.press("gm", "Roll round 1")
    for _ in range(30):
        card = next(message for message in reversed(guild.messages()) if message.rows and not message.is_embed)
        if "End fight" in card.buttons:
            break
        if "Next round" in card.buttons:
            await guild.press("gm", "Next round", card)
            continue
        who = re.search(r"(\w+) (?:is|are) up", guild.board.text)[1]
        if who == "enemies":
            await guild.press("gm", "Done")
            continue
        menus = (await guild.press(who, "Act")).panel.menus
        offers = [(title, each.partition(":")[0]) for title, choices in menus.items() for each in choices]
        beacon = [offer for offer in offers if offer[1].startswith("Light the beacon")]
        if wanted := beacon or [offer for offer in offers if offer[0].startswith("Attack")]:
            await guild.pick(who, *wanted[-1])
        if not any("End fight" in message.buttons for message in guild.messages()):
            await guild.press(who, "Done")
    await guild.press("gm", "End fight")

    told = "\n".join(message.text for message in guild.log if message.reader is None)
    beats = ["Light the beacon is done!", "The mist burns away.", "loses Mist", "Leech 1 appears", "gains Enraged"]
    assert sorted(beats, key=told.index) == beats and told.index("Leech") > told.index("loses Mist")
    fight = await guild.export()
    assert fight["ended"] and [c["health"] for c in fight["combatants"] if c["side"] == "enemies"] == [0, 0, 0]


def characters(part):
    """As Discord counts a command: its names, descriptions and choices, at every level."""
    inner = [*part.get("options", []), *part.get("choices", [])]
    assert len(inner) <= 25 and len(part.get("description", "")) <= 100 and len(part["name"]) <= 100
    assert not part.get("description", "").endswith("…"), "discord.py cut it short, or it has none"
    return sum(len(str(part.get(key, ""))) for key in ("name", "description", "value")) + sum(map(characters, inner))


async def test_every_command_is_within_8000_characters(guild):
    tree = guild.env.bot.tree
    sizes = {command.name: characters(command.to_dict(tree)) for command in tree.get_commands()}
    assert 0 < max(sizes.values()) <= 8000
