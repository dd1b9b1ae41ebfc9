"""The private messages of Follow my game."""

from bot.text.lines import Line
from bot.views import ids
from bot.views.markup import Text
from bot.views.posts import Button, Post, Style, post_of

NOTICE = "Your emotes in this fight are being recorded and posted in Discord. Ask the GM to take any of them down."
STOPPED = Post("✅ I have stopped reading your chat log. Emotes that were waiting still play on their turns.")

_TAGS = "A tag such as [Ghoul 2] or [heals Bo] plays the action. Without one, use Enter round."
_ROLLING = "After a round, your last line to paste rolls the next one when you send it."


def roll_line(round: int, code: str) -> str:
    return f"Rolling round {round} ({code})"


def control(encounter: int, *, following: bool) -> tuple[Line, Button]:
    """Return the button that starts or stops following, and the line that explains it."""
    if following:
        button = Button("Stop following", ids.StopFollowing(encounter))
        return Line(button.label, "stops reading ESO's chat log."), button
    button = Button("Follow my game", ids.FollowGame(encounter), Style.primary)
    return Line(button.label, "records the players' emotes from ESO's chat log, and plays their turns."), button


def offer(encounter: int) -> Post:
    line, button = control(encounter, following=False)
    return post_of([line, Line(detail="Type /chatlog in the game first. The button is also under More.")], [[button]])


def started(encounter: int, *, on_clipboard: bool) -> Post:
    if on_clipboard:
        lines = "Each line to paste is put on your clipboard once you have sent the one before. The first is there now:"
    else:
        lines = "I cannot use this PC's clipboard, so the lines to paste come here and by direct message. Paste this:"
    how = f"{_TAGS} {_ROLLING}" if on_clipboard else _TAGS
    texts: list[Line | Text] = [Line("I am following your game.", how, "✅"), Line(detail=lines), Text(f"`{NOTICE}`")]
    return post_of(texts, [[control(encounter, following=True)[1]]])
