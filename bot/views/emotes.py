"""Emotes: their messages, the form for writing one, and the panel for editing or removing one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import discord

from bot.rules.core import limits
from bot.rules.core.events import Emoted, PlansBlocked
from bot.rules.core.facts import NOBODY, CombatantView
from bot.rules.view import FightView
from bot.service.drafts import Written
from bot.service.emotes import MOST_SPEAKERS, Page, PostedEmote
from bot.service.steps import SeenStep
from bot.text.combatants import name, name_of, names
from bot.text.lines import Line
from bot.views import ids
from bot.views.markup import MOST_MESSAGES, escape, escape_prose, mentions, plain, without_spoilers
from bot.views.posts import MOST_OPTIONS, Button, Field, Life, Option, Post, Select, Style, form_of, post_of, posts_of

TEXT, REST, SPEAKER = "text", "rest", "speaker"
MY_TEXTS = Button("My texts", ids.MyTexts())
KEPT = "This text is kept from earlier: check that it still fits."
UNDONE = Post(embed="*This emote was undone.*")
TAKEN_DOWN = Post(embed="*This emote was deleted.*")

_EMPHASIS = re.compile(r"\\.|(\|\||~~|\*\*|\*|(?<!\w)_|_(?!\w))")
_CHARACTERS, _BYTES = 4070, 6000  # limits of one embed, with room for the marks that a split adds
_MOST_BUTTONS = 5
_PLAIN_CHARACTERS = 1600  # leaves room in a message for two names
_BREAKS = (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?] )|(?<=[。！？])", r"(?<= )", r"(\\.|\|\||~~|\*\*|.)")


def voice(step: SeenStep) -> str | None:
    """Return the name of the step's emote author, or None if the reader sees no emote."""
    who = next((event.who for event in step.events if isinstance(event, Emoted)), None)
    return None if who is None else _speaker(step.view, who)


def parts(step: SeenStep, text: str) -> list[Post]:
    """Return an emote as embeds under the character's name, so that it cannot be mistaken for the bot's text."""
    if not text or (author := voice(step)) is None:
        return []
    emoted = next(event for event in step.events if isinstance(event, Emoted))
    if emoted.own_message:
        return []
    how = "Recorded in the game" if emoted.in_game else "Written ahead" if step.planned else "Written"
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
    """Close italics, bold, spoilers and strike-through at the end of each piece, and reopen them in the next."""
    counts = Counter(mark for piece in pieces for mark in _EMPHASIS.findall(piece) if mark)
    paired = {mark for mark, count in counts.items() if count % 2 == 0}  # an unmatched mark is a literal character
    opened: list[str] = []
    balanced = []
    for piece in pieces:
        before = "".join(opened)
        for mark in filter(paired.__contains__, _EMPHASIS.findall(piece)):
            opened = [each for each in opened if each != mark] if mark in opened else [*opened, mark]
        balanced.append(_joined(_joined(before, piece), "".join(reversed(opened))))
    return balanced


def _joined(left: str, right: str) -> str:
    """Join two texts without making an empty spoiler, which Discord would pair with the wrong mark."""
    return f"{left}\u200b{right}" if left.endswith(("|", "~")) and right.startswith(left[-1]) else left + right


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
    advice = KEPT if draft else "*Italics*, **bold** and ||spoilers|| work."
    target = ids.EmoteForm(view.encounter, page.who, view.round, page.token, draft.source if draft else 0, view.token)
    if page.speakers:
        return form_of(title, target, [_speaker_menu(page), *fields(draft, advice, required=True)])
    return form_of(plain(title, 45), target, fields(draft, f"{note} {advice}", required=True))


def _speaker_menu(page: Page) -> Field:
    """Return the menu of voices. Each label says if it ends the turn, since a closed menu shows nothing else."""
    voices = {NOBODY: page.ends_turn, **page.speakers}
    options = [
        Option(f"{_speaker(page.view, who)}{' (ends the turn)' if ends else ''}", str(who))
        for who, ends in voices.items()
    ]
    note = "The turn ends only if your choice says so." if any(voices.values()) else "It ends no turn."
    if len(page.speakers) == MOST_SPEAKERS:
        note += " For anyone else, use /emote with “as”."
    return Field(SPEAKER, "Speak as", note, filled=str(NOBODY), options=options, required=False)


def _speaker(view: FightView, who: int) -> str:
    return "The GM" if who == NOBODY else name(view, who)


def voice_question(candidates: Sequence[CombatantView], menu: ids.MessageVoiceMenu | ids.Write) -> Post:
    options = [Option(name_of(each), str(each.id)) for each in candidates[:MOST_OPTIONS]]
    return Post("**Whose emote is it?**", rows=[[Select("Pick a character…", menu, options)]])


def recorded(step: SeenStep) -> Post:
    """Return the private confirmation for a member whose own message has become an emote."""
    advice = "If you edit it, choose Use as my emote again."
    return post_of([Line(detail=f"Your message is in the story, as {voice(step)}. {advice}", icon="✅")])


def blocked_plans(step: SeenStep) -> list[Post]:
    """Ping the writers of plans that have stopped being ready. The board shows as much; the reason stays private."""
    view, event = step.view, next((event for event in step.events if isinstance(event, PlansBlocked)), None)
    if event is None:
        return []
    buttons = [Button(f"Check {name(view, who)}'s plan", ids.OpenPlan(view.encounter, who)) for who in event.who]
    if len(buttons) > _MOST_BUTTONS:
        buttons = [Button("Plan", ids.OpenPlan(view.encounter))]
    whose = names(view, event.who, _MOST_BUTTONS)
    text = f"{whose}'s plan no longer works" if len(event.who) == 1 else f"The plans for {whose} no longer work"
    posts = posts_of([Line(detail=f"{text} as written.", icon="📝", pings=event.writers)], [buttons])
    posts[-1].life = Life.ROUND
    return posts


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
        return Post("There is no emote here that you could edit or delete.")
    options = [
        Option(plain(f"{voice(each.step)}, round {each.step.view.round}"), str(each.row.number), _excerpt(each, 50))
        for each in emotes
    ]
    menu = Select("Pick an emote…", ids.EmoteMenu(emotes[0].row.encounter), options)
    return Post("**Which emote?** For an older one, hold its message and choose Apps.", rows=[[menu]])


def panel(emote: PostedEmote) -> Post:
    target = emote.row.encounter
    heading, remove = Line(f"{voice(emote.step)}:", _excerpt(emote, 200)), ids.RemoveEmote(target, emote.row.number)
    if emote.row.source:
        how = "To change it, edit your message and choose Use as my emote again. " if emote.theirs else ""
        advice = Line(detail=f"{how}Removing it from the story leaves the message in the channel.")
        return post_of([heading, advice], [[Button("Remove from the story", remove, Style.danger)]])
    edit = [Button("Edit", ids.EditEmote(target, emote.row.number), Style.primary)] if emote.theirs else []
    advice = Line(detail="Taking it down erases it from the channel and the story for good. Its result stays.")
    return post_of([heading, advice], [[*edit, Button("Delete", remove, Style.danger)]])


def edit_form(emote: PostedEmote) -> discord.ui.Modal:
    target = ids.EditEmote(emote.row.encounter, emote.row.number)
    return form_of("Edit your emote", target, fields(Written(emote.row.text), "The result stays.", required=True))


def _excerpt(emote: PostedEmote, length: int) -> str:
    return plain(" ".join(without_spoilers(emote.row.text).split()), length)
