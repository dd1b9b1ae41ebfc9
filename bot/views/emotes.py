"""An emote as the channel sees it, the form that it is written in, and the panel to mend it or take it down."""

import re
from collections.abc import Iterator, Sequence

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
from bot.views.markup import escape_prose, mentions, plain, render
from bot.views.posts import Button, Field, Option, Post, Select, Style, form_of, posts_of

TEXT, REST = "text", "rest"
MY_TEXTS = Button("My texts", ids.MyTexts())
KEPT = "This text is kept from earlier: check that it still fits."
UNDONE = Post(embed="*This emote was undone.*")
TAKEN_DOWN = Post(embed="*This emote was taken down.*")

_EMPHASIS = re.compile(r"\\.|(\*\*|\*|(?<!\w)_|_(?!\w))")
_CHARACTERS, _BYTES = 4080, 6000  # of one message's part
_BREAKS = (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?] )|(?<=[。！？])", r"(?<= )", r"(?<!\\)(?=.)")


def voice(step: SeenStep) -> str | None:
    """Whose emote the step has, if the reader may know."""
    who = next((event.who for event in step.events if isinstance(event, Emoted)), None)
    return None if who is None else "The GM" if who == NOBODY else name(step.view, who)


def parts(step: SeenStep, text: str) -> list[Post]:
    """In an embed under the character's name, where it cannot pass for the bot's own lines."""
    if not text or (author := voice(step)) is None:
        return []
    footer = f"Written {'ahead ' if step.planned else ''}by {step.view.maker}"
    return [Post(embed=piece, author=author, icon=step.portrait, footer=footer) for piece in pieces(text)]


def pieces(text: str) -> list[str]:
    """Return an emote as Markdown, split into as many messages as it needs."""
    return _carried_over([piece.strip() for piece in _split(escape_prose(text), _BREAKS) if piece.strip()])


def _carried_over(pieces: list[str]) -> list[str]:
    """Italics and bold that span a split are closed before it, and opened again after."""
    opened: list[str] = []
    mended = []
    for piece in pieces:
        before = "".join(opened)
        for mark in filter(None, _EMPHASIS.findall(piece)):
            opened = [each for each in opened if each != mark] if mark in opened else [*opened, mark]
        mended.append(f"{before}{piece}{''.join(reversed(opened))}")
    return pieces if opened else mended  # a stray mark is only a character


def _split(text: str, breaks: Sequence[str]) -> Iterator[str]:
    """At paragraphs; and only a paragraph that is too long by itself at lines, sentences or words."""
    if not breaks or _fits(len(text), _weight(text)):
        yield text
        return
    part, weight = "", 0
    for piece in (each for chunk in re.split(breaks[0], text) for each in _split(chunk, breaks[1:])):
        if not _fits(len(part) + len(piece), weight + _weight(piece)):
            yield part
            part, weight = "", 0
        part, weight = part + piece, weight + _weight(piece)
    yield part


def _fits(characters: int, weight: int) -> bool:
    return characters <= _CHARACTERS and weight <= _BYTES


def _weight(text: str) -> int:
    """As JSON."""
    return len(text.encode()) + sum(map(text.count, '\\"\n'))


def fields(draft: Written | None, note: str, *, required: bool) -> list[Field]:
    """A text that was too long for one box is shown whole, in two."""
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
    where = ids.EmoteForm(view.encounter, page.who, view.round, page.token, draft.source if draft else 0)
    return form_of(plain(title, 45), where, fields(draft, f"{note} {advice}", required=True))


def texts(unposted: Sequence[str]) -> Post:
    if not unposted:
        return Post("I hold no unposted text of yours in this channel.")
    said = "What you have written here and I have not posted, the latest first."
    return Post(said, files={"your-texts.txt": "\n\n----------\n\n".join(unposted).encode()})


def blocked(step: SeenStep, first: Post) -> Post:
    """In place of an emote that Discord will not take: its result, and a word to its writer."""
    writer = () if step.writer is None else (step.writer,)
    said = f"{mentions(writer)} Discord blocked your emote. Its text is kept: reword it, and post it yourself."
    return Post(f"{first.content}\n{said}".strip(), (*first.pings, *writer), rows=[[MY_TEXTS]])


def chooser(emotes: Sequence[PostedEmote]) -> Post:
    if not emotes:
        return Post("There is no emote here that you could mend or take down.")
    options = [
        Option(plain(f"{voice(each.step)}, round {each.step.view.round}"), str(each.row.number), _start(each, 50))
        for each in emotes
    ]
    menu = Select("Pick an emote…", ids.EmoteMenu(emotes[0].row.encounter), options)
    return Post("**Which emote?** For an older one, hold its message and choose Apps.", rows=[[menu]])


def panel(emote: PostedEmote) -> Post:
    where = emote.row.encounter
    mend = [Button("Mend", ids.EditEmote(where, emote.row.number), Style.primary)] if emote.theirs else []
    remove = Button("Take down", ids.RemoveEmote(where, emote.row.number), Style.danger)
    lines = [
        Line(f"{voice(emote.step)}:", _start(emote, 200)),
        Line(detail="Taking it down erases it from the channel and the story for good. Its result stays."),
    ]
    return posts_of(render(lines), [[*mend, remove]])[0]


def mending(emote: PostedEmote) -> discord.ui.Modal:
    where = ids.EditEmote(emote.row.encounter, emote.row.number)
    return form_of("Mend your emote", where, fields(Written(emote.row.text), "The result stays.", required=True))


def _start(emote: PostedEmote, length: int) -> str:
    return plain(" ".join(emote.row.text.split()), length)
