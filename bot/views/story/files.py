"""The story's two files. Each template escapes every value that it is given."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.views.story.emote_markdown import Paragraph
from bot.views.story.outline import Story

_MARKUP = re.compile(r"[\\*_~|`\[\]#]|^[-+=:]|:(?=/)|(?<=www)\.|@", re.IGNORECASE)
_LIST = re.compile(r"^(\d+)([.)])")
_ENTITY = re.compile(r"&(?=\\?#?\w+;)")


class _Markdown(str):
    """Text that has been escaped."""


def _escaped(value: object) -> str:
    """Escape Markdown. Angle brackets become entities, because some forums ignore a backslash before them."""
    if isinstance(value, _Markdown):
        return value
    text = _LIST.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", str(value)))
    return _ENTITY.sub("&amp;", text).replace("<", "&lt;").replace(">", "&gt;")


def _paragraph(pieces: Paragraph) -> _Markdown:
    parts = (_escaped(p.text) if p.kind == "text" else "  \n" if p.kind == "break" else p.text for p in pieces)
    return _Markdown("".join(parts))


_HTML = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_MARKDOWN = _HTML.overlay(autoescape=False, finalize=_escaped)


def files_of(story: Story) -> dict[str, bytes]:
    return {
        "story.html": _HTML.get_template("story.html.jinja").render(story=story).encode(),
        "story.md": _MARKDOWN.get_template("story.md.jinja").render(story=story, paragraph=_paragraph).encode(),
    }
