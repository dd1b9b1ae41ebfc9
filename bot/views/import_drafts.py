"""An import's draft: what was left out, what Add would do, and the controls that correct it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.rosters import Guess, Roster
from bot.rosters.changes import can_move
from bot.rosters.listing import side_of
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side
from bot.rules.parsing.names import clean
from bot.service.steps import SeenStep
from bot.text.lines import Line
from bot.text.phrases import counted, listed
from bot.views import imports
from bot.views.ids import DraftCommand, ImportDraft
from bot.views.markup import plain
from bot.views.posts import Button, Option, Post, Row, Select, Style, page_size, paged, pager, posts_of

_MOST_QUOTED = 100  # for one reason
_MENU_BYTES = 6_000
_MESSAGE_BYTES = 6_800  # of text and options together


def draft(step: SeenStep, roster: Roster, shown: ImportDraft, *, stale: bool = False) -> list[Post]:
    """Return the draft's messages. Set `stale` if the pressed control belonged to an earlier revision."""
    total, guesses = sum(len(group.who) for group in imports.groups_in(step)), imports.guesses_in(roster, step)
    lines = [Line("The draft had changed, so that did nothing.", "Here it is as it stands.", "⚠️")] * stale
    heading = f"Check these {counted(total, 'combatant')}." if total > 1 else "Check this."
    lines.append(Line(heading, "Nothing has been added or posted yet.", "📝"))
    lines += _reasons((guess for guess in guesses if guess.omitted and not guess.harmless), "⚠️")
    lines += imports.rows(step, roster)
    lines += _reasons((guess for guess in guesses if not guess.omitted), "❓")
    lines += _reasons((guess for guess in guesses if guess.harmless), "💬")
    add = Button("Add", replace(shown, command=DraftCommand.ADD), Style.success)
    return _with_controls(lines + imports.remarks(step, roster), roster, shown, [add])


def cannot_add(roster: Roster, shown: ImportDraft, errors: Sequence[str]) -> list[Post]:
    """Return a draft that the fight would refuse, with its controls so that it can be corrected."""
    lines = [Line("This draft cannot be added as it stands.", icon="⚠️")]
    lines += [Line(detail=clean(error)) for error in errors or ["Nobody is left in it. Press Edit to add someone."]]
    return _with_controls(lines, roster, shown, [])


def which_event(roster: Roster, shown: ImportDraft) -> list[Post]:
    options = []
    for place, event in enumerate(roster.events):
        names = [spec.name for spec in roster.specs if spec.line in event.lines]
        about = f"{len(names)}: {listed(names, 5)}" if names else "Nobody is coming"
        options.append(Option(plain(clean(event.title)) or "No title", str(place), plain(clean(about), 60)))
    pages = paged(options, _MENU_BYTES)
    menu = Select("Event…", replace(shown, command=DraftCommand.EVENT), pages[min(shown.page, len(pages) - 1)])
    question = f"This holds {counted(len(options), 'event')}. Which one is this fight?"
    return posts_of([Line(question, "Nothing is added yet.", "📝")], [[menu], _pager(shown, len(pages))])


def as_file(text: str) -> Post:
    advice = "The list is too long for the form. Edit this file, and attach it to /combatant import."
    return Post(advice, files={"roster.txt": f"{text}\n".encode()})


def _reasons(guesses: Iterable[Guess], icon: str) -> list[Line]:
    reasons = defaultdict(list)
    for guess in guesses:
        reasons[guess.why].append(clean(guess.text) + (f" (line {guess.line})" if guess.line else ""))
    return [Line(f"{why}:", listed(quoted, _MOST_QUOTED), icon) for why, quoted in reasons.items()]


def _with_controls(lines: list[Line], roster: Roster, shown: ImportDraft, add: list[Button]) -> list[Post]:
    """Put the controls on the last message, or on a separate one if any page of the menus would not fit."""
    options = [_options(place, spec) for place, spec in enumerate(roster.specs)]
    weights = sorted((sum(option.size for option in each.values()) for each in options), reverse=True)
    size = page_size([weights], _MENU_BYTES)
    pages = max(1, -(-len(options) // size))
    shown = replace(shown, page=min(shown.page, pages - 1))
    titles = {
        DraftCommand.MOVE: "Move to the other side…",
        DraftCommand.HIDE: "Hide or unhide…",
        DraftCommand.DROP: "Drop…",
    }
    place = f" (page {shown.page + 1} of {pages})" * (pages > 1)
    rows: list[Row] = [
        [Select(title + place, replace(shown, command=action), menu, most=size)]
        for action, title in titles.items()
        if (menu := [each[action] for each in options[shown.page * size :][:size] if action in each])
    ]
    swap = Button("Swap sides", replace(shown, command=DraftCommand.SWAP, swapped=not shown.swapped))
    edit = Button("Edit", replace(shown, command=DraftCommand.EDIT))
    rows += [_pager(shown, pages), [*add, swap, edit] if options else [edit]]
    posts = posts_of(lines)
    if len(posts[-1].content.encode()) + sum(weights[:size]) > _MESSAGE_BYTES:
        posts.append(Post("Correct the draft above, or add it."))
    posts[-1].rows = rows
    return posts


def _options(place: int, spec: CombatantSpec) -> dict[DraftCommand, Option]:
    """Return a combatant's option in each menu that applies to it."""
    label = plain(clean(spec.name), 48) + (f" x{spec.count}" if (spec.count or 1) > 1 else "") or "No name"
    options = {
        DraftCommand.HIDE: Option(label, str(place), "unhide" * spec.hidden),
        DraftCommand.DROP: Option(label, str(place)),
    }
    other = Side.ENEMIES if side_of(spec) is Side.PLAYERS else Side.PLAYERS
    return options | ({DraftCommand.MOVE: Option(label, str(place), f"to the {other}")} if can_move(spec) else {})


def _pager(shown: ImportDraft, pages: int) -> list[Button]:
    return pager(shown.page, pages, lambda page: replace(shown, command=DraftCommand.PAGE, page=page))
