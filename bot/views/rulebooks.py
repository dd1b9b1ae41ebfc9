"""Messages about saved rulebooks: their pages, the list, the form, and texts that were not saved."""

from collections.abc import Iterator, Sequence
from functools import partial

import discord

from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import Rulebook, TableKind
from bot.rules.rulebooks.odds import chances
from bot.rules.rulebooks.warnings import find_warnings
from bot.rules.rulebooks.wording import wording_warnings
from bot.service.rulebooks import NONE, RulebookChange, SavedRulebook, SaveQuestion
from bot.text.lines import Line, literal
from bot.text.phrases import counted, dotted, listed
from bot.text.refusals import explain
from bot.text.rulebooks import display
from bot.text.rulebooks.starters import STARTERS
from bot.text.rulebooks.warnings import harmless_line, warning_lines
from bot.views import ids
from bot.views.markup import EMBED, Text, all_pages, render
from bot.views.posts import Button, Field, Post, Style, fits_a_form, form_of, pager, posts_of, returned

_EXAMPLE = "Name: Our Rules\nHealth: 6\n\nAttack:\n1-9: miss\n10-19: deal 1\n20: deal 2"
_SECTION = (EMBED[0] - 10, EMBED[1] - 10)  # leaves room for the blank line before it

_MOST_WARNINGS = 10
_MOST_HARMLESS = 3  # so that the question is one message


def rulebook_form(text: str | None = None) -> discord.ui.Modal:
    fields = [
        Field(
            "text", "It is saved under its Name line", example=_EXAMPLE, filled=text or "", long=True, required=False
        ),
        Field("file", "Or a plain text file", "It is used in place of the text above.", required=False, upload=True),
    ]
    return form_of("Write a rulebook", ids.RulebookForm(), fields)


def starters() -> list[Post]:
    lines = [Line("Pick the closest to your guild's rules.", "It opens in a form: change what differs.", "📖")]
    lines += [Line(f"{each.title}:", each.description) for each in STARTERS.values()]
    return posts_of(lines, [[Button(each.title, ids.RulebookStarter(key))] for key, each in STARTERS.items()])


def page(entry: SavedRulebook, number: int = 0) -> Post:
    """Return one page of a rulebook. A table is split only if it is longer than a page."""
    sections = (part for lines in _sections(entry.book) for part in all_pages(lines, _SECTION))
    pages = all_pages((Text(f"\n{part.markdown}") for part in sections), EMBED)
    number = min(number, len(pages) - 1)
    buttons = pager(number, len(pages), partial(ids.RulebookPage, entry.id))
    if fits_a_form(entry.text):
        buttons.append(Button("Edit", ids.EditRulebook(entry.id)))
    [heading] = render([Line(entry.book.name, "as I read it. Chances are for the plain die, with no bonus.", "📖")])
    return Post(heading.markdown, embed=pages[number].markdown, rows=[buttons])


def shown(entry: SavedRulebook) -> Post:
    post = page(entry)
    post.files = {"rulebook.txt": entry.text.encode()}
    return post


def saved(change: RulebookChange) -> list[Post]:
    entry, name = change.entry, change.entry.book.name
    lines = [Line(f"Saved {name}.", icon="💾", hint=f"Play it with /encounter start rulebook:{literal(name)}")]
    if entry.by_default:
        lines.append(Line(hint="It is this server's default, so a plain /encounter start uses it too."))
    if change.in_play:
        lines.append(Line(detail="The open fight here keeps the old version, as does its Next fight."))
    found = [*wording_warnings(entry.text), *find_warnings(entry.book)]
    lines += [line for warning in found[:_MOST_WARNINGS] for line in warning_lines(warning)]
    if more := found[_MOST_WARNINGS:]:
        lines.append(Line(detail=f"And {counted(len(more), 'more warning')}."))
    if change.replaced is None or change.replaced.text == entry.text:
        return [page(entry), *posts_of(lines)]
    lines.append(Line(hint="It replaces the text in this file, which /rulebook save can bring back."))
    return [page(entry), *posts_of(lines, files={"old-rulebook.txt": change.replaced.text.encode()})]


def deleted(change: RulebookChange) -> list[Post]:
    entry = change.entry
    lines = [Line(entry.book.name, hint="is deleted. This file can bring it back with /rulebook save.")]
    if entry.by_default:
        lines.append(Line(detail="It was this server's default, so new fights are under Terath's rules again."))
    if change.in_play:
        lines.append(Line(detail="The open fight here keeps its rules to the end."))
    return posts_of(lines, files={"rulebook.txt": entry.text.encode()})


def listing(entries: Sequence[SavedRulebook]) -> list[Post]:
    lines = []
    for entry in entries:
        actions = dict.fromkeys(table.name for table in entry.book.tables if table.kind is TableKind.ACTION)
        contents = listed([*(["Terath's system"] if entry.book.on_terath else []), *actions], 4)
        detail = dotted(contents, "the server's default" if entry.by_default else "", "saved by")
        lines.append(Line(f"{entry.book.name}:", detail, member=entry.saver))
    return posts_of(lines or [Line(hint="No rulebook is saved yet. Start one with /rulebook new.")])


def default(entry: SavedRulebook | None) -> Line:
    """Return the line for the server's default rulebook in /settings."""
    if entry is None:
        return Line(f"rulebook: {NONE}", "· Pre-roll fights are under Terath's rules")
    own = listed(f"{name} {value}" for name, value in entry.book.settings.items())
    return Line(f"rulebook: {entry.book.name}", f"· The rules of pre-roll fights{own and f'. It sets {own}'}")


def refused(refusal: Refusal, text: str, token: int | None) -> list[Post]:
    """Report why a text was not saved. Offer it behind a button if it was kept, or else as a file."""
    lines = [Line("Nothing was saved.", icon="⚠️"), *(Line(hint=error) for error in explain(refusal).splitlines())]
    if token is not None:
        lines.append(Line(detail="Your text is kept. Press Edit to correct it."))
        return posts_of(lines, [[Button("Edit", ids.EditRulebookDraft(token), Style.primary)]])
    if not text.strip():
        return posts_of(lines)
    back = returned(text)
    return posts_of([*lines, Line(detail=back.content)], files=back.files)


def set_aside(text: str) -> Post:
    """Return the text of a form that also had a file."""
    return Post("The form's file is used in place of its text, which is attached here.", files=returned(text).files)


def question(asked: SaveQuestion, text: str, token: int) -> list[Post]:
    """Ask whether to save anyway. The text is attached too, because only a member's last few drafts are kept."""
    book = asked.book
    lines = [Line(f"{book.name} is not saved yet.", "Save it anyway?", "📖")]
    lines += [harmless_line(book, table) for table in asked.harmless[:_MOST_HARMLESS]]
    if more := asked.harmless[_MOST_HARMLESS:]:
        lines.append(Line(detail=f"And {counted(len(more), 'more table')} like that."))
    if asked.replaces:
        lines.append(Line(detail="The rulebook that is saved under this name stays as it is until you save."))
    buttons = [Button("Save anyway", ids.SaveRulebookAnyway(token, asked.replaces))]
    if fits_a_form(text):
        buttons.insert(0, Button("Edit", ids.EditRulebookDraft(token), Style.primary))
    else:
        lines.append(Line(hint="It is too long for a form. To edit it, change this file and use /rulebook save."))
    return posts_of(lines, [buttons], files=returned(text).files)


def _sections(book: Rulebook) -> Iterator[list[Line]]:
    yield [*display.basis(book), *display.settings(book), *display.numbers(book), display.enemies(book)]
    for table in book.tables:
        meanings = [*display.who_loses_health(table), *display.special_outcomes([table])]
        yield [*display.table(book, table, chances(book, table)), *meanings]
    if book.roles:
        yield [Line("Roles", icon="🎭"), *display.roles(book)]
    if book.effects:
        yield [Line("Effects", icon="🌀"), *map(display.effect, book.effects)]
