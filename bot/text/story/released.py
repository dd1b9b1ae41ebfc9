"""The story's wording of events that are stored as finished text."""

from bot.rules.core.events import TextLine, plain_text
from bot.rules.view import FightView
from bot.text.story.results import StoryLine, story_lines


@story_lines.register
def _(event: TextLine, view: FightView) -> list[StoryLine]:
    if not (text := plain_text(event.story)):
        return []
    return [StoryLine(text, key=("attack", event.attack), corrects=True) if event.settles_attack else StoryLine(text)]
