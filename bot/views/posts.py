"""Unsent messages, and their buttons, menus and forms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import discord
from msgspec import Struct

from bot.rules.core import limits
from bot.text.lines import Line
from bot.views import ids
from bot.views.markup import MOST_MESSAGES, Text, mentioned, paginate, plain_commands

Style = discord.ButtonStyle
MOST_OPTIONS = 25

_MOST_MENTIONS = 100
_SILENT = discord.MessageFlags(suppress_notifications=True).value


class Life(IntEnum):
    """How long a public message keeps its controls."""

    TURN = 1
    ROUND = 2
    FIGHT = 3


class Button(Struct, frozen=True):
    label: str
    id: ids.ComponentId
    style: Style = Style.secondary

    def payload(self) -> dict[str, Any]:
        return {"type": 2, "style": self.style.value, "label": self.label, "custom_id": ids.encode(self.id)}


class Option(Struct, frozen=True):
    label: str
    value: str
    description: str = ""

    @property
    def size(self) -> int:
        """The approximate number of bytes that it adds to a message."""
        return len(f"{self.label}{self.value}{self.description}".encode()) + 42

    def payload(self) -> dict[str, Any]:
        payload = {"label": self.label, "value": self.value}
        if self.description:
            payload["description"] = self.description
        return payload


class Select(Struct, frozen=True):
    title: str
    id: ids.ComponentId
    options: Sequence[Option]
    most: int = 1

    def payload(self) -> dict[str, Any]:
        menu = {"options": [each.payload() for each in self.options], "max_values": min(self.most, len(self.options))}
        return {"type": 3, "custom_id": ids.encode(self.id), "placeholder": self.title, **menu}


Row = Sequence[Button | Select]


class Face(Struct, frozen=True):
    """A card's controls and briefing. An empty briefing leaves the card's own unchanged."""

    rows: Sequence[Row] = ()
    briefing: tuple[str, ...] = ()


@dataclass(slots=True)
class Post:
    content: str = ""
    pings: tuple[int, ...] = ()
    embed: str = ""
    rows: Sequence[Row] = ()
    files: dict[str, bytes] = field(default_factory=dict)
    author: str = ""  # of the embed, which makes it an emote
    icon: str = ""  # the link to its author's portrait
    footer: str = ""
    life: Life = Life.TURN
    fallback: "Post | None" = None  # for when Discord blocks it
    is_card: bool = False
    heading: int = 0  # the index of a card's heading among its lines
    briefing: int = 0  # how many lines after a card's heading are its briefing
    on_card: Face | None = None  # if set, it may be appended to the card, which then gets this face

    @property
    def text(self) -> str:
        return plain_commands(f"{self.content}\n{self.embed}".strip())

    def payload(self, *, editing: bool = False) -> dict[str, Any]:
        """Return the JSON for Discord. A new message that pings nobody is silent.

        An edit includes the empty parts, to clear them. It never pings, and allows every mention in its text, because
        one that is not allowed may show as an unknown user.
        """
        author = {"name": self.author, **({"icon_url": self.icon} if self.icon else {})}
        signed = {"author": author, "footer": {"text": self.footer}} if self.author else {}
        parts = {
            "content": self.content,
            "embeds": [{"description": self.embed, **signed}] if self.embed else [],
            "components": [{"type": 1, "components": [each.payload() for each in row]} for row in self.rows if row],
        }
        payload: dict[str, Any] = {key: part for key, part in parts.items() if part or editing}
        allowed = mentioned(self.content)[:_MOST_MENTIONS] if editing else filter(None, self.pings)
        payload["allowed_mentions"] = {"parse": [], "users": (users := list(map(str, allowed)))}
        if not (editing or users):
            payload["flags"] = _SILENT
        if self.files:
            payload["attachments"] = [{"id": place, "filename": name} for place, name in enumerate(self.files)]
        return payload


def posts_of(
    lines: Iterable[Line | Text],
    rows: Sequence[Row] = (),
    *,
    files: Mapping[str, bytes] = {},
    most: int = MOST_MESSAGES,
) -> list[Post]:
    """Return as many messages as the lines need, up to `most`, with the controls and files on the last."""
    posts = [Post(page.markdown, page.pings) for page in paginate(lines, most)]
    if posts:
        posts[-1].rows, posts[-1].files = rows, dict(files)
    return posts


def post_of(lines: Iterable[Line | Text], rows: Sequence[Row] = ()) -> Post:
    """Return a single message that pings nobody, such as a panel. Lines that do not fit are left out."""
    return Post(paginate(lines)[0].markdown, rows=rows)


def note(text: str, *, icon: str = "") -> list[Post]:
    """Return a message of one plain sentence in the bot's own words."""
    return posts_of([Line(icon=icon, hint=text)])


def returned(text: str) -> Post:
    return Post("Here is your text, so that it is not lost.", files={"your-text.txt": text.encode()})


def page_size(menus: Iterable[Sequence[int]], budget: int) -> int:
    """Return how many options per menu fit in one message on any page. Each menu is a list of option sizes."""
    sizes = [sorted(menu, reverse=True) for menu in menus]
    fitting = (count for count in range(MOST_OPTIONS, 1, -1) if sum(sum(s[:count]) for s in sizes) <= budget)
    return next(fitting, 1)


def paged(options: Sequence[Option], budget: int) -> list[list[Option]]:
    """Split a menu's options into pages of at most `budget` bytes. There is always a first page."""
    size = page_size([[option.size for option in options]], budget)
    return [list(options[start : start + size]) for start in range(0, len(options), size)] or [[]]


def pager(page: int, pages: int, id_of_page: Callable[[int], ids.ComponentId]) -> list[Button]:
    """Return the buttons to the previous and the next page, where they exist."""
    buttons = [Button(f"◀ Page {page}", id_of_page(page - 1))] if page > 0 else []
    if page + 1 < pages:
        buttons.append(Button(f"Page {page + 2} of {pages} ▶", id_of_page(page + 1)))
    return buttons


@dataclass(frozen=True, slots=True)
class Field:
    """A form's text box, with `options` its menu, or with `upload` its place for a file."""

    key: str
    label: str
    note: str = ""
    example: str = ""
    filled: str = ""
    long: bool = False
    required: bool = True
    options: Sequence[Option] = ()
    most: int = 1
    upload: bool = False

    def item(self) -> discord.ui.Item[Any]:
        if self.upload:
            return discord.ui.FileUpload(custom_id=self.key, required=self.required, min_values=int(self.required))
        if self.options:
            menu = discord.ui.Select[Any](
                custom_id=self.key, required=self.required, min_values=int(self.required), max_values=self.most
            )
            for each in self.options:
                menu.add_option(**each.payload(), default=each.value == self.filled)
            return menu
        style = discord.TextStyle.paragraph if self.long else discord.TextStyle.short
        texts = {"placeholder": self.example or None, "default": self.filled or None}
        return discord.ui.TextInput(custom_id=self.key, style=style, required=self.required, **texts)  # type: ignore[arg-type]


def form_of(title: str, form_id: ids.ComponentId, fields: Iterable[Field]) -> discord.ui.Modal:
    fields = list(fields)
    custom_id = ids.encode(form_id, form_contents=repr((title, fields)))
    modal = discord.ui.Modal(title=title, custom_id=custom_id, timeout=None)
    for each in fields:
        modal.add_item(discord.ui.Label(text=each.label, description=each.note or None, component=each.item()))
    modal.stop()
    return modal


def form(
    title: str, label: str, example: str, form_id: ids.ComponentId, *, long: bool = False, filled: str | None = None
) -> discord.ui.Modal:
    """Return a form with one text box."""
    return form_of(title, form_id, [Field("text", label, example=example, filled=filled or "", long=long)])


def fits_a_form(text: str) -> bool:
    return limits.form_length(text) <= limits.FORM
