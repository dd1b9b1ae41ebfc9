"""/privacy: what is stored, its file, and the question before it is erased."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from bot.service.privacy.download import MemberData, OwnFight
from bot.service.privacy.erasing import Stock
from bot.text import privacy as words
from bot.text.catalog import VOCABULARIES
from bot.text.registry import lines_of, summary_of
from bot.views import ids
from bot.views.markup import Text, render, tappable
from bot.views.posts import Button, Post, Style, post_of
from bot.views.story import LARGEST_FILE

_MOST_CHANNELS = 20
_DOWNLOAD = Button("Download my data", ids.DownloadData())


def stored(inventory: Stock) -> Post:
    if inventory.empty:
        return post_of([words.NOTHING])
    lines = words.stored(inventory.fights, inventory.lists, inventory.rows)
    return post_of(lines, [[_DOWNLOAD, Button("Erase my data…", ids.AskToErase())]])


def question(inventory: Stock) -> Post:
    if inventory.empty:
        return post_of([words.NOTHING])
    texts = render(words.QUESTION)
    if inventory.only_gm:
        channels = " ".join(f"<#{channel}>" for channel in inventory.only_gm[:_MOST_CHANNELS])
        more = " and more" if inventory.only_gm[_MOST_CHANNELS:] else ""
        texts.insert(1, Text(tappable(words.ONLY_GM.format(channels=channels + more))))
    buttons = [Button("Keep it", ids.KeepData()), _DOWNLOAD, Button("Erase for good", ids.EraseData(), Style.danger)]
    return post_of(texts, [buttons])


def files(data: MemberData) -> list[Post]:
    """Return the data as one text file, or several if it is too large. This is slow, so call it on a thread."""
    parts = [bytearray()]
    for line in (f"{line}\n".encode(errors="replace") for line in _file_lines(data)):
        if len(parts[-1]) + len(line) > LARGEST_FILE:
            parts.append(bytearray())
        parts[-1] += line
    if len(parts) == 1:
        return [Post(words.FILE, files={"my-data.txt": bytes(parts[0])})]
    return [
        Post(f"{words.FILE} Part {number} of {len(parts)}.", files={f"my-data-{number}.txt": bytes(part)})
        for number, part in enumerate(parts, 1)
    ]


def _file_lines(data: MemberData) -> Iterator[str]:
    """Yield the lines of the file. Members' text is indented, so that it cannot be mistaken for a heading."""
    yield "What Preroll stores about you on this server"
    yield f"Your id: {data.member}. The server's id: {data.guild}. Times are UTC."
    yield "Other members' data, and secrets of fights in which you are not a GM, are left out."
    sections = {
        words.KINDS["characters"]: _characters(data),
        words.KINDS["drafts"]: _texts(data),
        words.KINDS["imports"]: (
            line for names, text in data.imports for line in _entry("An import", ", ".join(names), text)
        ),
        words.KINDS["parties"]: (line for name, members in data.parties for line in _entry(name, ", ".join(members))),
        words.KINDS["rulebooks"]: (line for name, text in data.rulebooks for line in _entry(name, text)),
        words.KINDS["rulebook_drafts"]: (line for text in data.rulebook_drafts for line in _entry("A text", text)),
        "Your characters in other members' parties": (line for name in data.in_parties for line in _entry(name)),
    }
    for heading, section in sections.items():
        if body := list(section):
            yield from ("", heading, *body)
    if data.in_imports:
        yield from ("", f"Other members' unfinished imports that have your id: {data.in_imports}")
    for fight in data.fights:
        yield from _fight(fight)


def _entry(head: str, *texts: str) -> Iterator[str]:
    yield f"  {head}"
    yield from (f"    {line}".rstrip() for text in texts for line in text.splitlines())


def _fields(sheet: Mapping[str, str]) -> list[str]:
    return [f"{name}: {text}" for name, text in sheet.items()]


def _characters(data: MemberData) -> Iterator[str]:
    for name, portrait, saved in data.characters:
        details = [f"{label}: {text}" for label, text in (("Damage type", saved.type), ("Portrait", portrait)) if text]
        details += [f"Former name: {former}" for former in saved.former_names]
        for rules, sheet in saved.sheets.items():
            title = f"{VOCABULARIES[rules].title} " if rules in VOCABULARIES else ""
            details += [title + field for field in _fields(sheet)]
        yield from _entry(name or "Your last character form that was refused", *details)


def _texts(data: MemberData) -> Iterator[str]:
    for each in data.texts:
        kind = f"A plan for round {each.plan.round} (action: {each.plan.intent.action})" if each.plan else "A text"
        writer = f", as {each.display_name}" if each.display_name else ""
        yield from _entry(f"{kind} in channel {each.channel}{writer}", each.text)


def _fight(fight: OwnFight) -> Iterator[str]:
    view = fight.view()
    title = f": {view.title}" if fight.attended and view.title else ""
    yield from ("", f"A fight in channel {fight.channel}{title}")
    if view.gm:
        yield "  You are one of its GMs."
    for name, sheet in fight.characters():
        yield from _entry(f"Your character: {name}", *_fields(sheet))
    emotes = dict(fight.emotes)
    for step in fight.steps():
        seen, when = step.seen, datetime.fromtimestamp(step.at, UTC)
        head = f"Step {seen.number}, {when:%Y-%m-%d %H:%M:%S}, as {seen.view.maker}"
        if summary := summary_of(seen.events, seen.view):
            head += f": {summary}"
        texts_shown = [line.text for line in lines_of(seen.events, seen.view)]
        if emote := emotes.pop(seen.number, ""):
            texts_shown.append(f"Your emote:\n{emote}")
        yield from _entry(head, *texts_shown)
    for number, emote in emotes.items():  # a GM played their plan
        yield from _entry(f"Step {number}", f"Your emote:\n{emote}") if emote else ()
