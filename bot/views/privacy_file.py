"""The text file that /privacy gives. What members typed is indented, so that it cannot pass for a heading."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from bot.service.privacy.download import MemberData, OwnFight
from bot.text.catalog import VOCABULARIES
from bot.text.privacy import KINDS
from bot.text.registry import lines_of, summary_of


def lines(data: MemberData) -> Iterator[str]:
    yield "What Preroll stores about you on this server"
    yield f"Your id: {data.member}. The server's id: {data.guild}. Times are UTC."
    yield "Other members' data, and secrets of fights in which you are not a GM, are left out."
    sections = {
        KINDS["characters"]: _characters(data),
        KINDS["drafts"]: _texts(data),
        KINDS["imports"]: (
            line for names, text in data.imports for line in _entry("An import", ", ".join(names), text)
        ),
        KINDS["parties"]: (line for name, members in data.parties for line in _entry(name, ", ".join(members))),
        KINDS["rulebooks"]: (line for name, text in data.rulebooks for line in _entry(name, text)),
        KINDS["rulebook_drafts"]: (line for text in data.rulebook_drafts for line in _entry("A text", text)),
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
        said = [line.text for line in lines_of(seen.events, seen.view)]
        yield from _entry(head, *said, *([f"Your emote:\n{emote}"] if (emote := emotes.pop(seen.number, "")) else []))
    for number, emote in emotes.items():  # a GM played their plan
        yield from _entry(f"Step {number}", f"Your emote:\n{emote}") if emote else ()
