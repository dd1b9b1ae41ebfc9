"""How players write in the game's chat: emotes in parts, [tags] and ((remarks))."""

import re

from bot.rules.core import limits

_MOST_TAGS = 4
_KEPT_ENDING = 500  # characters of an emote that is too long, since its tag comes last
_CLOSED_REMARK = re.compile(r"(?<!\()\(\(++(?:(?!\(\().)*?\)\)+")
_REMARK = re.compile(r"\(\(.*?(?:\)\)+|$)")
_TAG = re.compile(r"\[([^\[\]]*)\]")
_SET_APART = re.compile(r"""(?:^|(?<=[.!?…"”*]))\s*(?:\[[^\[\]]*\]\s*)+|\[\s*\]|(?:\[[^\[\]]*\]\s*){1,4}$""")
_MORE_FOLLOWS = ">+"


def part_of(text: str) -> tuple[str, bool]:
    """Return a line without its remarks and continuation marks, and whether more follows."""
    text = _CLOSED_REMARK.sub(" ", text).strip()
    return text.strip(f"{_MORE_FOLLOWS} "), text.endswith(tuple(_MORE_FOLLOWS))


def joined(earlier: str, part: str) -> str:
    """Add a part. The middle of an emote that gets too long is left out."""
    text = f"{earlier} {part}".strip()
    return text if len(text) <= limits.EMOTE else f"{text[: limits.EMOTE - _KEPT_ENDING - 1]}…{text[-_KEPT_ENDING:]}"


def prose_and_tags(text: str) -> tuple[str, tuple[str, ...]]:
    """Split off the tags. One within a sentence also stays in the prose, which would not read without it."""
    text = _REMARK.sub(" ", text).strip()
    tags = [tag.strip() for tag in _TAG.findall(text) if tag.strip()]
    return " ".join(_SET_APART.sub(" ", text).split()), tuple(tags[:_MOST_TAGS])
