"""An import's draft: what was left out, what Add would do, and the controls that correct it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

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
from bot.views.imports import Action
from bot.views.markup import plain, render
from bot.views.posts import Button, Option, Post, Row, Select, Style, Verb, address, page_size, pager, posts_of

_MOST_QUOTED = 100  # for one reason
_MENU_BYTES = 6_000
_MESSAGE_BYTES = 6_800  # of text and options together


class Shown(NamedTuple):
    """The details of a draft's control: which draft its message shows, and how. Older buttons have only the first."""

    token: int
    swapped: int = 0
    revision: int = 0
    page: int = 0


def draft(step: SeenStep, roster: Roster, shown: Shown, *, stale: bool = False) -> list[Post]:
    """`stale` says that the control which was used belongs to an earlier revision."""
    total, guesses = sum(len(group.who) for group in imports.groups_in(step)), imports.guesses_in(roster, step)
    lines = [Line("The draft had changed, so that did nothing.", "Here it is as it stands.", "⚠️")] * stale
    heading = f"Check these {counted(total, 'combatant')}." if total > 1 else "Check this."
    lines.append(Line(heading, "Nothing has been added or posted yet.", "📝"))
    lines += _reasons((guess for guess in guesses if guess.omitted and not guess.harmless), "⚠️")
    lines += imports.rows(step, roster)
    lines += _reasons((guess for guess in guesses if not guess.omitted), "❓")
    lines += _reasons((guess for guess in guesses if guess.harmless), "💬")
    add = Button("Add", address(Verb.IMPORT, step.view.encounter, Action.ADD, *shown), Style.success)
    return _with_controls(lines + imports.remarks(step, roster), step.view.encounter, roster, shown, [add])


def cannot_add(encounter: int, roster: Roster, shown: Shown, faults: Sequence[str]) -> list[Post]:
    """A draft that the fight would refuse keeps its controls, so that it can be corrected."""
    lines = [Line("This draft cannot be added as it stands.", icon="⚠️")]
    lines += [Line(detail=clean(fault)) for fault in faults or ["Nobody is left in it. Press Edit to add someone."]]
    return _with_controls(lines, encounter, roster, shown, [])


def which_event(encounter: int, roster: Roster, shown: Shown) -> list[Post]:
    options = []
    for place, event in enumerate(roster.events):
        names = [spec.name for spec in roster.specs if spec.line in event.lines]
        about = f"{len(names)}: {listed(names, 5)}" if names else "Nobody is coming"
        options.append(Option(plain(clean(event.title)) or "No title", str(place), plain(clean(about), 60)))
    size = page_size([[option.size for option in options]], _MENU_BYTES)
    menu = Select("Event…", address(Verb.IMPORT, encounter, Action.EVENT, *shown), options[shown.page * size :][:size])
    question = Line(
        f"This holds {counted(len(options), 'event')}. Which one is this fight?", "Nothing is added yet.", "📝"
    )
    return posts_of(render([question]), [[menu], _pager(encounter, shown, -(-len(options) // size))])


def as_file(text: str) -> Post:
    advice = "The list is too long for the form. Edit this file, and attach it to /combatant import."
    return Post(advice, files={"roster.txt": f"{text}\n".encode()})


def _reasons(guesses: Iterable[Guess], icon: str) -> list[Line]:
    reasons = defaultdict(list)
    for guess in guesses:
        reasons[guess.why].append(clean(guess.text) + (f" (line {guess.line})" if guess.line else ""))
    return [Line(f"{why}:", listed(quoted, _MOST_QUOTED), icon) for why, quoted in reasons.items()]


def _with_controls(lines: list[Line], encounter: int, roster: Roster, shown: Shown, add: list[Button]) -> list[Post]:
    """The controls go on the last message, or on one of their own if any page of the menus would overfill it."""
    options = [_options(place, spec) for place, spec in enumerate(roster.specs)]
    weights = sorted((sum(option.size for option in each.values()) for each in options), reverse=True)
    size = page_size([weights], _MENU_BYTES)
    pages = max(1, -(-len(options) // size))
    shown = shown._replace(page=min(shown.page, pages - 1))
    titles = {Action.MOVE: "Move to the other side…", Action.HIDE: "Hide or unhide…", Action.DROP: "Drop…"}
    place = f" (page {shown.page + 1} of {pages})" * (pages > 1)
    rows: list[Row] = [
        [Select(title + place, address(Verb.IMPORT, encounter, action, *shown), menu, most=size)]
        for action, title in titles.items()
        if (menu := [each[action] for each in options[shown.page * size :][:size] if action in each])
    ]
    other_way = shown._replace(swapped=int(not shown.swapped))
    swap = Button("Swap sides", address(Verb.IMPORT, encounter, Action.SWAP_DRAFT, *other_way))
    edit = Button("Edit", address(Verb.IMPORT, encounter, Action.EDIT, *shown))
    rows += [_pager(encounter, shown, pages), [*add, swap, edit] if options else [edit]]
    posts = posts_of(render(lines))
    if len(posts[-1].content.encode()) + sum(weights[:size]) > _MESSAGE_BYTES:
        posts.append(Post("Correct the draft above, or add it."))
    posts[-1].rows = rows
    return posts


def _options(place: int, spec: CombatantSpec) -> dict[Action, Option]:
    """Return a recruit's option in each menu that has one."""
    label = plain(clean(spec.name), 48) + (f" x{spec.count}" if (spec.count or 1) > 1 else "") or "No name"
    options = {
        Action.HIDE: Option(label, str(place), "unhide" * spec.hidden),
        Action.DROP: Option(label, str(place)),
    }
    other = Side.ENEMIES if side_of(spec) is Side.PLAYERS else Side.PLAYERS
    return options | ({Action.MOVE: Option(label, str(place), f"to the {other}")} if can_move(spec) else {})


def _pager(encounter: int, shown: Shown, pages: int) -> list[Button]:
    return pager(shown.page, pages, Verb.IMPORT, encounter, Action.PAGE, *shown[:-1])
