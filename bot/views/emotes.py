"""Emotes: their messages, the form for writing one, and the panel for editing or removing one."""

import re
from collections.abc import Iterable, Iterator, Sequence

import discord

from bot.rules.core import limits
from bot.rules.core.events import Emoted
from bot.rules.core.facts import NOBODY
from bot.service.drafts import Written
from bot.service.emotes import Page, PostedEmote
from bot.service.steps import SeenStep
from bot.text.combatants import name
from bot.text.lines import Line
from bot.views import ids
from bot.views.markup import MOST_MESSAGES, escape, escape_prose, mentions, plain
from bot.views.posts import Button, Field, Option, Post, Select, Style, form_of, post_of

TEXT, REST = "text", "rest"
MY_TEXTS = Button("My texts", ids.MyTexts())
KEPT = "This text is kept from earlier: check that it still fits."
UNDONE = Post(embed="*This emote was undone.*")
TAKEN_DOWN = Post(embed="*This emote was taken down.*")

_EMPHASIS = re.compile(r"\\.|(\*\*|\*|(?<!\w)_|_(?!\w))")
_CHARACTERS, _BYTES = 4080, 6000  # limits of one embed
_PLAIN_CHARACTERS = 1600  # leaves room in a message for two names
_BREAKS = (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?] )|(?<=[。！？])", r"(?<= )", r"(?<!\\)(?=.)")


def voice(step: SeenStep) -> str | None:
    """Return the name of the step's emote author, or None if the reader sees no emote."""
    who = next((event.who for event in step.events if isinstance(event, Emoted)), None)
    return None if who is None else "The GM" if who == NOBODY else name(step.view, who)


def parts(step: SeenStep, text: str) -> list[Post]:
    """Return an emote as embeds under the character's name, so that it cannot be mistaken for the bot's text."""
    if not text or (author := voice(step)) is None:
        return []
    in_game = any(isinstance(event, Emoted) and event.in_game for event in step.events)
    how = "Recorded in the game" if in_game else "Written ahead" if step.planned else "Written"
    footer = f"{how} by {step.view.maker}"
    return [Post(embed=piece, author=author, icon=step.portrait, footer=footer) for piece in pieces(text)]


def as_plain_text(posts: Iterable[Post], most: int = MOST_MESSAGES) -> list[Post]:
    """Return the embeds of these messages as ordinary messages, for a channel where the bot lacks Embed Links."""
    found = []
    for post in posts:
        heading = f"**{escape(post.author)}**\n" if post.author else ""
        footer = f"\n-# {escape(post.footer)}" if post.footer else ""
        found += [Post(f"{heading}{text}{footer}", author=post.author) for text in _cut(post.embed, _PLAIN_CHARACTERS)]
    if len(found) > most:
        found[most - 1].content += "\n-# The rest does not fit here, and is in the story."
    return found[:most]


def is_plain_text(content: str) -> bool:
    """Return whether a message of an emote holds its text. Beside an embed there is only a result, in small print."""
    return bool(content) and not content.startswith("-# ")


def pieces(text: str) -> list[str]:
    """Return an emote as Markdown, split into as many messages as it needs."""
    return _cut(escape_prose(text), _CHARACTERS)


def _cut(markdown: str, longest: int) -> list[str]:
    return _balance_emphasis([piece.strip() for piece in _split(markdown, _BREAKS, longest) if piece.strip()])


def _balance_emphasis(pieces: list[str]) -> list[str]:
    """Close italics and bold at the end of each piece, and reopen them in the next."""
    opened: list[str] = []
    balanced = []
    for piece in pieces:
        before = "".join(opened)
        for mark in filter(None, _EMPHASIS.findall(piece)):
            opened = [each for each in opened if each != mark] if mark in opened else [*opened, mark]
        balanced.append(f"{before}{piece}{''.join(reversed(opened))}")
    return pieces if opened else balanced  # an unmatched mark is a literal character


def _split(text: str, breaks: Sequence[str], longest: int) -> Iterator[str]:
    """Split at the first kind of break, and use the finer kinds only for chunks that are still too long."""
    if not breaks or _fits(len(text), _json_size(text), longest):
        yield text
        return
    part, size = "", 0
    for piece in (each for chunk in re.split(breaks[0], text) for each in _split(chunk, breaks[1:], longest)):
        if not _fits(len(part) + len(piece), size + _json_size(piece), longest):
            yield part
            part, size = "", 0
        part, size = part + piece, size + _json_size(piece)
    yield part


def _fits(characters: int, size: int, longest: int) -> bool:
    return characters <= longest and size <= _BYTES


def _json_size(text: str) -> int:
    """Return the text's size in bytes when encoded as JSON."""
    return len(text.encode()) + sum(map(text.count, '\\"\n'))


def fields(draft: Written | None, note: str, *, required: bool) -> list[Field]:
    """Return the form's text box, or two if the draft is too long for one."""
    text = draft.text if draft else ""
    first = Field(TEXT, "Your emote", note, filled=text[: limits.EMOTE], long=True, required=required)
    if len(text) <= limits.EMOTE:
        return [first]
    advice = f"An emote holds {limits.EMOTE:,} characters. Shorten the two boxes until they do together."
    return [first, Field(REST, "The rest of it", advice, filled=text[limits.EMOTE :], long=True, required=False)]


def form(page: Page) -> discord.ui.Modal:
    view, draft = page.view, page.draft
    title = "Narrate" if page.who == NOBODY else f"Write as {name(view, page.who)}"
    note = "Sending it ends your turn." if page.ends_turn else "It is posted at once, and ends no turn."
    advice = KEPT if draft else "*Italics* and **bold** work."
    target = ids.EmoteForm(view.encounter, page.who, view.round, page.token, draft.source if draft else 0)
    return form_of(plain(title, 45), target, fields(draft, f"{note} {advice}", required=True))


def texts(unposted: Sequence[str]) -> Post:
    if not unposted:
        return Post("I hold no unposted text of yours in this channel.")
    message = "What you have written here and I have not posted, the latest first."
    return Post(message, files={"your-texts.txt": "\n\n----------\n\n".join(unposted).encode()})


def blocked(step: SeenStep, first: Post) -> Post:
    """Return the replacement for an emote that Discord blocks: its result, and a notice to its writer."""
    writer = () if step.writer is None else (step.writer,)
    message = f"{mentions(writer)} Discord blocked your emote. Its text is kept: reword it, and post it yourself."
    return Post(f"{first.content}\n{message}".strip(), (*first.pings, *writer), rows=[[MY_TEXTS]])


def chooser(emotes: Sequence[PostedEmote]) -> Post:
    if not emotes:
        return Post("There is no emote here that you could mend or take down.")
    options = [
        Option(plain(f"{voice(each.step)}, round {each.step.view.round}"), str(each.row.number), _excerpt(each, 50))
        for each in emotes
    ]
    menu = Select("Pick an emote…", ids.EmoteMenu(emotes[0].row.encounter), options)
    return Post("**Which emote?** For an older one, hold its message and choose Apps.", rows=[[menu]])


def panel(emote: PostedEmote) -> Post:
    target = emote.row.encounter
    edit = [Button("Mend", ids.EditEmote(target, emote.row.number), Style.primary)] if emote.theirs else []
    remove = Button("Take down", ids.RemoveEmote(target, emote.row.number), Style.danger)
    lines = [
        Line(f"{voice(emote.step)}:", _excerpt(emote, 200)),
        Line(detail="Taking it down erases it from the channel and the story for good. Its result stays."),
    ]
    return post_of(lines, [[*edit, remove]])


def edit_form(emote: PostedEmote) -> discord.ui.Modal:
    target = ids.EditEmote(emote.row.encounter, emote.row.number)
    return form_of("Mend your emote", target, fields(Written(emote.row.text), "The result stays.", required=True))


def _excerpt(emote: PostedEmote, length: int) -> str:
    return plain(" ".join(emote.row.text.split()), length)
