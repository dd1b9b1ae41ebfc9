"""Take the manual's pictures, as wide as a phone, from real rounds of the demo. Needs the test extra and Chromium."""

import asyncio
import io
import random
import sys
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import partial
from itertools import cycle
from pathlib import Path

from PIL import Image
from playwright.async_api import FloatRect, Locator

from bot.demo.demo_fights import PLAYERS
from bot.demo.server import open_demo
from bot.rules.core.interfaces import Roller
from bot.rules.core.settings import Mode
from tests.support.browser import PHONE_WIDTH, Viewer, find_chromium, open_viewer

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
_WHOLE_CHANNEL = 6000  # pixels, so that nothing scrolls out of a picture
_MARGIN = 8
_FIRST_ROUND_DICE = (14, 12, 5, 15, 3, 11, 1, 1)  # the characters' rolls, the enemies', and their targets
# Hides the simulator's own controls, and shows an open menu in full.
_STYLE = """
.messages-sidebar, .message-context-actions { display: none !important; }
.channel-message { background: none !important; margin-bottom: 8px !important; }
.select-list, .select-options { max-height: none !important; }
"""
_ADD_STYLE = "css => { const s = new CSSStyleSheet(); s.replaceSync(css); document.adoptedStyleSheets = [s]; }"


async def first_round() -> None:
    """A new fight under Terath's rules alone, since the demo's own has a goal and cues."""
    async with _demo("preroll", _scripted(_FIRST_ROUND_DICE)) as viewer:
        for command in ("encounter end", "encounter start"):
            await viewer.type_command(command)
            await viewer.send()
        for player in PLAYERS:
            await viewer.become(player)
            await viewer.press("Join")
        await viewer.become("GM")
        await viewer.press("Add enemies")
        await viewer.form.get_by_role("textbox").fill("2x Ghoul, 1 hp\nOgre, 3 hp")
        await viewer.submit()
        await viewer.press("Roll round 1")
        await viewer.press("Done")
        await viewer.become("Ash")
        await _save(viewer, "card", viewer.newest("You're up"))
        await _save(viewer, "board", viewer.newest("standing"))

        await viewer.become("Bryn")
        await viewer.press("Plan")
        await viewer.press("Write plan")
        await viewer.fill_form("*Bryn kneels, and binds Cora's arm with a strip of her cloak.*", "Heal Cora")
        await viewer.submit()
        await _save(viewer, "plan", viewer.newest("Plan Bryn's turn"))

        await viewer.become("Cora")
        await viewer.press("React")
        await _save(viewer, "panel", viewer.newest("React as"))


async def d20_round() -> None:
    async with _demo("d20", _seeded(11)) as viewer:
        for label in ("Roll round 1", "Done", "Done"):
            await viewer.press(label)
        await viewer.pick("Attack", "Ash")
        await viewer.become("Ash")
        await viewer.press("React")
        await viewer.pick("Dodge or parry", "Dodge")
        await viewer.become("GM")
        await viewer.press("Done")
        await viewer.become("Ash")
        await viewer.pick("Attack", "Ogre")
        await viewer.become("Bryn")  # who does not see Ash's private panel
        await _save(viewer, "d20", viewer.messages.filter(has_text="hits Ash").first, viewer.messages.last)


async def night_in_a_game() -> None:
    async with _demo("preroll", _seeded(3), Mode.ESO) as viewer:
        await viewer.press("Roll round 1")
        await viewer.press("Enter round")
        box = viewer.form.get_by_role("textbox")
        lines = (await box.input_value()).splitlines()
        targets = cycle(("Matron", "Ghoul 1", "Ghoul 2", "Ghoul 2", "Matron", "Matron", "Ghoul 1", "Matron"))
        await box.fill("\n".join(f"{line.strip()} {next(targets)}" for line in lines))
        await viewer.submit()
        await _save(viewer, "game", viewer.newest("Press Next round"), viewer.messages.last)


def _seeded(seed: int) -> Roller:
    return partial(random.Random(seed).randint, 1)


def _scripted(faces: Iterable[int]) -> Roller:
    dice = iter(faces)
    return lambda _: next(dice)


@asynccontextmanager
async def _demo(rules: str, roller: Roller, mode: Mode = Mode.DISCORD) -> AsyncIterator[Viewer]:
    async with (
        open_demo(rules, roller=roller, mode=mode) as preview,
        open_viewer(preview.url, _WHOLE_CHANNEL) as viewer,
    ):
        await viewer.page.evaluate(_ADD_STYLE, _STYLE)
        yield viewer


async def _save(viewer: Viewer, name: str, *parts: Locator) -> None:
    """Save a screenshot of the part of the channel that holds all of these elements."""
    await viewer.page.mouse.move(0, 0)
    boxes = [box for part in parts if (box := await part.bounding_box())]
    top, bottom = min(box["y"] for box in boxes) - _MARGIN, max(box["y"] + box["height"] for box in boxes) + _MARGIN
    strip = FloatRect(x=0, y=top, width=PHONE_WIDTH, height=bottom - top)
    picture = Image.open(io.BytesIO(await viewer.page.screenshot(clip=strip, animations="disabled")))
    file = IMAGES / f"{name}.png"
    picture.convert("RGB").quantize(256, dither=Image.Dither.NONE).save(file, optimize=True)
    print(f"{file.name}: {picture.width} × {picture.height}, {file.stat().st_size // 1000} kB")


if __name__ == "__main__":
    if find_chromium() is None:
        sys.exit("The pictures are taken with Chromium, and there is no chromium on PATH.")
    IMAGES.mkdir(exist_ok=True)
    for scene in (first_round, d20_round, night_in_a_game):
        asyncio.run(scene())
