"""The GM's list of a fight's cues."""

from bot.rules.view import FightView
from bot.service.parties import Party
from bot.text.lines import Line
from bot.text.phrases import counted
from bot.text.scenes.cues import describe_missing, described, skipped_action
from bot.views.markup import all_pages, render
from bot.views.posts import Post, posts_of

_MOST_MESSAGES = 3


def listing(view: FightView) -> list[Post]:
    misfires = [skipped_action(each, view) for each in view.misfires()]
    if not (cues := view.cues()):
        return posts_of([Line(icon="🎬", hint="No cue is waiting. Add one with /cue add."), *misfires])
    head = Line(f"{counted(len(cues), 'cue')} waiting", "· each is secret until it triggers", "🎬")
    lines = []
    for cue, lacking in cues:
        lines.append(Line(f"Cue {cue.number}:", described(cue, view)))
        if lacking:
            lines.append(Line(detail=f"It {describe_missing(lacking)}", icon="⚠️"))
    return _posts(head, [*lines, *misfires])


def brought(party: Party, view: FightView) -> list[Post]:
    """Show the cues of someone else's party to the GM who has loaded it, including any that fired at once."""
    if not (party.unvetted.everything and party.scene and party.scene.cues):
        return []
    head = Line(
        f"Someone else wrote the cues of {party.name}.", icon="🎬", hint="Look them over; /cue remove drops one."
    )
    return _posts(head, [Line(detail=f"• {described(cue, view)}") for cue in party.scene.cues])


def _posts(head: Line, lines: list[Line]) -> list[Post]:
    """Return the lines as messages, or as a file if they would need too many."""
    if len(all_pages(texts := render([head, *lines]))) <= _MOST_MESSAGES:
        return posts_of(texts)
    files = {"cues.txt": "\n\n".join(line.text for line in lines).encode()}
    return posts_of([head, Line(detail="They are too long for a message, so they are in this file.")], files=files)
