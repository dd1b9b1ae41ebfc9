"""Someone looking at the demo's page in headless Chromium, for the tests and the screenshots."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Locator, Page, async_playwright

PHONE_WIDTH, PHONE_HEIGHT = 390, 844
_PATIENCE_MS = 60_000
_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
# The page drops a click that comes while it is busy, as it is at first and after each resize.
_IDLE = """() => {
    const page = window.simcordPreview;
    const stage = document.querySelector("#preview-stage");
    return page?.ready && page.awaitingRevision === null && !page.pendingQuery
        && page.presentation.host.width === stage.clientWidth && page.presentation.host.height === stage.clientHeight;
}"""


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


class Viewer:
    """Each action returns once the page shows the bot's answer."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @property
    def messages(self) -> Locator:
        return self.page.locator("article.channel-message")

    @property
    def send_button(self) -> Locator:
        return self.page.get_by_role("button", name="Send", exact=True)

    @property
    def form(self) -> Locator:
        return self.page.get_by_role("dialog")

    def newest(self, text: str) -> Locator:
        return self.messages.filter(has_text=text).last

    async def become(self, member: str) -> None:
        picker = self.page.get_by_label("Viewing as")
        [chosen] = await picker.select_option(label=member)
        await self.page.wait_for_function("id => window.simcordPreview.viewerId === id", arg=chosen)
        await self.idle()

    async def press(self, label: str) -> None:
        """Press the newest button with this label."""
        await self._act(self.messages.get_by_role("button", name=label, exact=True).last)

    async def open_menu(self, title: str) -> None:
        await self.messages.get_by_role("combobox", name=title).last.click()
        await self.idle()

    async def pick(self, title: str, option: str = "") -> None:
        """In the newest menu with this title, pick the first option that holds this text."""
        await self.open_menu(title)
        await self._act(self.messages.get_by_role("option").filter(has_text=option).first)

    async def fill_form(self, emote: str, action: str | None = None) -> None:
        """Write in the open form, and pick the first action that holds this text, without submitting it."""
        if action is not None:
            await self.form.get_by_role("combobox").click()
            await self.form.get_by_role("option").filter(has_text=action).first.click()
        await self.form.get_by_role("textbox", name="Your emote").fill(emote)

    async def submit(self) -> None:
        await self._act(self.form.get_by_role("button", name="Submit"))
        await self.form.wait_for(state="hidden")

    async def wait_for(self, text: str) -> None:
        """Wait for a message that comes by itself."""
        await self.newest(text).wait_for()
        await self.idle()

    async def type_command(self, name: str) -> None:
        """Type a command's name and choose it from the list, without sending it."""
        await self.page.locator("#channel-composer-input").fill(f"/{name}")
        await self.page.get_by_role("listbox", name="Application commands").get_by_text(f"/{name}", exact=True).click()
        await self.idle()

    async def send(self) -> None:
        await self._act(self.send_button)

    async def reload(self) -> None:
        await self.page.reload()
        await self.idle()

    async def idle(self) -> None:
        await self.page.wait_for_function(_IDLE)

    async def _act(self, control: Locator) -> None:
        await self.idle()
        before = await self.page.evaluate("() => window.simcordPreview.publishedRevision")
        await control.click()
        await self.page.wait_for_function("old => window.simcordPreview.publishedRevision > old", arg=before)
        await self.idle()


@asynccontextmanager
async def open_viewer(url: str, height: int = PHONE_HEIGHT) -> AsyncIterator[Viewer]:
    """Open the page as wide as a phone."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(), args=_OFFLINE)
        try:
            page = await browser.new_page(viewport={"width": PHONE_WIDTH, "height": height})
            page.set_default_timeout(_PATIENCE_MS)
            await page.goto(url)
            viewer = Viewer(page)
            await viewer.idle()
            yield viewer
        finally:
            await browser.close()
