"""A fight as something to put on a forum: a Markdown file, and a web page."""

from collections.abc import Set
from dataclasses import replace

from bot.service.story import StorySource
from bot.text.phrases import counted
from bot.views.posts import Post
from bot.views.story.files import files_of
from bot.views.story.outline import Chapter, Passage, Story, outline

LARGEST_FILE = 10_000_000  # Discord allows 10 MiB
_CUT = "The rest of the fight is left out, since Discord would not take a larger file."


def story_post(chronicle: StorySource, deleted: Set[int] | None = frozenset()) -> Post:
    """Slow for a long fight, so call it on a thread. `deleted` is None if the channel could not be checked."""
    story = outline(chronicle.without_emotes(deleted or frozenset()))
    said = "The story" if story.recap else "The story so far"
    said += ": a page to open in a browser, and Markdown for a forum. Neither holds a secret."
    if deleted:
        said += f" Left out: {counted(len(deleted), 'emote')} that someone deleted from the channel."
    elif deleted is None:
        said += " I could not read this channel's history, so they may hold emotes that were deleted from it."
    files, passages = files_of(story), sum(len(chapter.passages) for chapter in story.chapters)
    kept = passages
    while kept and (size := max(map(len, files.values()))) > LARGEST_FILE:
        kept = int(kept * 0.97 * LARGEST_FILE / size)
        files = files_of(_beginning(story, kept))
    return Post(said if kept == passages else f"{said} They were too large for Discord, and stop early.", files=files)


def _beginning(story: Story, passages: int) -> Story:
    chapters = []
    for chapter in story.chapters:
        if passages > 0:
            chapters.append(Chapter(chapter.heading, chapter.passages[:passages]))
        passages -= len(chapter.passages)
    return replace(story, chapters=[*chapters, Chapter("Cut short", [Passage(results=[_CUT])])])
