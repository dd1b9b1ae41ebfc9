"""A message before it is sent, and its controls. Each control's id says all that is needed to answer it."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any

import discord
from msgspec import Struct

from bot.text.lines import Line
from bot.views.markup import Text, paginate, render

Style = discord.ButtonStyle
MOST_OPTIONS = 25
_FORM_HASH = re.compile(r"^[0-9a-f]+~")


class Verb(StrEnum):
    """What a control does. Old messages carry these, so none is ever renamed."""

    JOIN = "join"
    DONE = "done"
    SKIP = "skip"
    AWAY = "away"
    BACK = "back"
    ROUND = "round"
    END = "end"
    UNDO = "undo"
    STATUS = "status"
    CHAT = "chat"
    PANEL = "panel"
    WHO = "who"
    PICK = "pick"
    REVIEW = "review"
    DRAFT = "draft"
    AIM = "aim"
    PUBLISH = "publish"
    IMPORT = "import"
    MORE = "more"
    ABSENT = "absent"
    SCALE = "scale"
    PLAN = "plan"
    WRITE = "write"
    EMOTE = "emote"
    HOLD = "hold"
    RESUME = "resume"
    NEXT = "next"
    RULEBOOK = "rulebook"
    PRIVACY = "privacy"
    CHARACTER = "character"
    ACCEPT = "accept"
    REPLACE = "replace"


class Life(IntEnum):
    """How long a public message keeps its controls."""

    TURN = 1
    ROUND = 2
    FIGHT = 3


def address(verb: Verb, encounter: int, *details: object) -> str:
    return ":".join(map(str, (verb, encounter, *details)))


def address_in(custom_id: str) -> str:
    """Return the address in a control's or a form's id, without the hash that `form_of` adds."""
    return _FORM_HASH.sub("", custom_id)


class Button(Struct, frozen=True):
    label: str
    address: str
    style: Style = Style.secondary

    def payload(self) -> dict[str, Any]:
        return {"type": 2, "style": self.style.value, "label": self.label, "custom_id": self.address}


class Option(Struct, frozen=True):
    label: str
    value: str
    description: str = ""

    @property
    def size(self) -> int:
        """About how many bytes it adds to a message."""
        return len(f"{self.label}{self.value}{self.description}".encode()) + 42

    def payload(self) -> dict[str, Any]:
        described = {"description": self.description} if self.description else {}
        return {"label": self.label, "value": self.value, **described}


class Select(Struct, frozen=True):
    title: str
    address: str
    options: Sequence[Option]
    most: int = 1

    def payload(self) -> dict[str, Any]:
        options, most = [option.payload() for option in self.options], min(self.most, len(self.options))
        return {"type": 3, "custom_id": self.address, "placeholder": self.title, "options": options, "max_values": most}


Row = Sequence[Button | Select]


class Face(Struct, frozen=True):
    """A card's controls and briefing. Without a briefing it keeps the one that it has."""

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
    briefing: int = 0  # how many lines after a card's first say how things stand
    on_card: Face | None = None  # it may be written into the card instead, which then looks so

    @property
    def text(self) -> str:
        return f"{self.content}\n{self.embed}".strip()

    def payload(self, *, editing: bool = False) -> dict[str, Any]:
        """As Discord takes it. An edit also says what is to be empty."""
        author = {"name": self.author, **({"icon_url": self.icon} if self.icon else {})}
        signed = {"author": author, "footer": {"text": self.footer}} if self.author else {}
        parts = {
            "content": self.content,
            "embeds": [{"description": self.embed, **signed}] if self.embed else [],
            "components": [{"type": 1, "components": [each.payload() for each in row]} for row in self.rows if row],
        }
        payload: dict[str, Any] = {key: part for key, part in parts.items() if part or editing}
        payload["allowed_mentions"] = {"parse": [], "users": [str(member) for member in self.pings if member]}
        if self.files:
            payload["attachments"] = [{"id": place, "filename": name} for place, name in enumerate(self.files)]
        return payload


def posts_of(texts: Iterable[Text], rows: Sequence[Row] = ()) -> list[Post]:
    """As many messages as the text needs, with the controls on the last."""
    posts = [Post(page.markdown, page.pings) for page in paginate(texts)]
    if posts:
        posts[-1].rows = rows
    return posts


def note(text: str, *, icon: str = "") -> list[Post]:
    """One plain sentence."""
    return posts_of(render([Line(detail=text, icon=icon)]))


def returned(text: str) -> Post:
    return Post("Here is your text, so that it is not lost.", files={"your-text.txt": text.encode()})


def page_size(menus: Iterable[Sequence[int]], budget: int) -> int:
    """How many options of each menu fit one message, whichever page is shown. A menu is its options' sizes."""
    sizes = [sorted(menu, reverse=True) for menu in menus]
    fitting = (count for count in range(MOST_OPTIONS, 1, -1) if sum(sum(s[:count]) for s in sizes) <= budget)
    return next(fitting, 1)


def pager(
    page: int, pages: int, verb: Verb, encounter: int, *details: object, after: Sequence[object] = ()
) -> list[Button]:
    """Buttons to the pages beside this one, whose number follows the `details` in their address."""
    buttons = []
    if page > 0:
        buttons.append(Button(f"◀ Page {page}", address(verb, encounter, *details, page - 1, *after)))
    if page + 1 < pages:
        buttons.append(Button(f"Page {page + 2} of {pages} ▶", address(verb, encounter, *details, page + 1, *after)))
    return buttons


@dataclass(frozen=True, slots=True)
class Field:
    """A form's text box, or with `options` its menu."""

    key: str
    label: str
    note: str = ""
    example: str = ""
    filled: str = ""
    long: bool = False
    required: bool = True
    options: Sequence[Option] = ()
    most: int = 1

    def item(self) -> discord.ui.Item[Any]:
        if self.options:
            options = [
                discord.SelectOption(**each.payload(), default=each.value == self.filled) for each in self.options
            ]
            return discord.ui.Select(
                custom_id=self.key,
                options=options,
                required=self.required,
                min_values=int(self.required),
                max_values=self.most,
            )
        style = discord.TextStyle.paragraph if self.long else discord.TextStyle.short
        texts = {"placeholder": self.example or None, "default": self.filled or None}
        return discord.ui.TextInput(custom_id=self.key, style=style, required=self.required, **texts)  # type: ignore[arg-type]


def form_of(title: str, form_address: str, fields: Iterable[Field]) -> discord.ui.Modal:
    """Like a button, a form is answered by its address.

    Phones cache a form by its id and show the contents that they saw first, so the id starts with a hash of them.
    """
    fields = list(fields)
    digest = hashlib.blake2b(repr((title, fields)).encode(), digest_size=5).hexdigest()
    modal = discord.ui.Modal(title=title, custom_id=f"{digest}~{form_address}", timeout=None)
    for each in fields:
        modal.add_item(discord.ui.Label(text=each.label, description=each.note or None, component=each.item()))
    modal.stop()
    return modal


def form(
    title: str, label: str, example: str, form_address: str, *, long: bool = False, filled: str | None = None
) -> discord.ui.Modal:
    """A form with one text."""
    return form_of(title, form_address, [Field("text", label, example=example, filled=filled or "", long=long)])
