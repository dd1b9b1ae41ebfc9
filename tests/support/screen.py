"""Messages as a member sees them, and Discord's limits on them."""

import json
import re
from copy import deepcopy
from dataclasses import dataclass, field

BUTTON, MENU = 2, 3
LARGEST_PAYLOAD = 9000  # bytes; Discord is reported to fail from about 12,000


@dataclass(frozen=True)
class Message:
    """A message as it stood at one moment. Its controls can be pressed later, as on a phone that still shows them."""

    id: int
    channel: int
    reader: str | None  # the one member who sees it; None if it is public
    markdown: str
    text: str  # without escapes or emphasis, and with mentions as @name or /command
    rows: list
    files: dict
    pings: frozenset  # names; only a new public message has any
    edited: bool
    is_embed: bool  # the board, or a status
    author: str | None  # of an emote
    added: str = ""  # the lines that an edit has written into a card

    def controls(self, kind):
        return [control for row in self.rows for control in row["components"] if control["type"] == kind]

    @property
    def buttons(self):
        return [button["label"] for button in self.controls(BUTTON)]

    @property
    def menus(self):
        """Each menu's title, with its choices as "label: description"."""
        return {
            menu["placeholder"]: [
                ": ".join(filter(None, (option["label"], option.get("description")))) for option in menu["options"]
            ]
            for menu in self.controls(MENU)
        }

    def __str__(self):
        menus = [f"[{title} ▾]" + "".join(f"\n    {c}" for c in choices) for title, choices in self.menus.items()]
        buttons = " ".join(f"[{label}]" for label in self.buttons)
        return "\n".join(filter(None, [self.text, *menus, buttons]))


@dataclass
class Seen:
    """What one action put on people's screens."""

    messages: list = field(default_factory=list)
    form: dict | None = None

    @property
    def posts(self):
        """The new public messages, the board aside."""
        return [m for m in self.messages if m.reader is None and not m.edited and not m.is_embed]

    @property
    def public(self):
        """What the channel has newly been told, in new messages or in a card."""
        told = (m.added if m.edited else m.text for m in self.messages if m.reader is None and not m.is_embed)
        return "\n".join(filter(None, told))

    @property
    def private(self):
        return "\n".join(message.text for message in self.messages if message.reader)

    @property
    def pinged(self):
        return {name for message in self.messages for name in message.pings}

    @property
    def card(self):
        """The last new message, or else the card that was written into."""
        return (self.posts or [message for message in self.messages if message.added])[-1]

    @property
    def panel(self):
        """The one private message."""
        [message] = [message for message in self.messages if message.reader]
        return message


def snapshot(stored, names, reader, files, *, before):
    edited = before is not None
    markdown = "\n".join(filter(None, [stored.content, *(embed.get("description", "") for embed in stored.embeds)]))
    text = re.sub(r"\\(.)|<(/[\w ]+):\d+>|\*\*|\u200b", lambda found: found[1] or found[2] or "", markdown)
    text = re.sub(r"<@(\d+)>", lambda found: f"@{names.get(int(found[1]), found[1])}", text)
    pings = frozenset(() if edited or reader else (names[member] for member in stored.ping_user_ids))
    rows = deepcopy(stored.components)
    author = next((embed["author"]["name"] for embed in stored.embeds if "author" in embed), None)
    is_embed = bool(stored.embeds) and author is None and not (before and before.author)
    results = text.split("\n\n")[before.text.count("\n\n") + 1 :] if edited and not reader else []
    added = "\n".join(results)
    return Message(
        stored.id, stored.channel_id, reader, markdown, text, rows, files, pings, edited, is_embed, author, added
    )


def fields(form):
    """A form's boxes and menus by their keys, each with the note above it."""
    return {
        part["component"]["custom_id"]: part["component"] | {"note": part.get("description")}
        for part in form["components"]
    }


def check_message(stored):
    assert not stored.mention_everyone and not stored.ping_role_ids
    assert len(stored.content) <= 2000
    assert len(stored.ping_user_ids) <= 100
    assert sum(len(embed["description"]) for embed in stored.embeds) <= 4096
    assert len(stored.components) <= 5
    controls = [control for row in stored.components for control in row["components"]]
    assert len({control["custom_id"] for control in controls}) == len(controls)
    for row in stored.components:
        kinds = [control["type"] for control in row["components"]]
        assert kinds == [MENU] or (set(kinds) == {BUTTON} and len(kinds) <= 5)
    for control in controls:
        assert len(control["custom_id"]) <= 100
        if control["type"] == BUTTON:
            assert 1 <= len(control["label"]) <= 80
            continue
        options = control["options"]
        assert len(control["placeholder"]) <= 150
        assert 1 <= len({option["value"] for option in options}) == len(options) <= 25
        assert all(1 <= len(o[key]) <= 100 for o in options for key in ("label", "value", "description") if key in o)
    payload = json.dumps([stored.content, stored.embeds, stored.components], ensure_ascii=False, separators=",:")
    assert len(payload.encode()) <= LARGEST_PAYLOAD
    assert not re.search(r"\\u00(0e|0f|1a)", payload), "the marks of a secret were sent"
    assert "\\u0001" not in payload, "the marks of a command were sent"


def check_choices(choices):
    assert len(choices) <= 25
    assert all(1 <= len(str(choice[key])) <= 100 for choice in choices for key in ("name", "value"))
    assert len(json.dumps(choices, ensure_ascii=False, separators=",:").encode()) <= LARGEST_PAYLOAD
