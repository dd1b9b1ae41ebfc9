"""/privacy: what is stored, its file, and the question before it is erased."""

from bot.service.privacy.download import MemberData
from bot.service.privacy.erasing import Stock
from bot.text import privacy as words
from bot.text.lines import Line
from bot.views import ids, privacy_file
from bot.views.markup import Text, render
from bot.views.posts import Button, Post, Style, posts_of
from bot.views.story import LARGEST_FILE

_MOST_CHANNELS = 20
_DOWNLOAD = Button("Download my data", ids.DownloadData())


def stored(stock: Stock) -> Post:
    if stock.empty:
        return told(words.NOTHING)
    lines = words.stored(stock.fights, stock.lists, stock.rows)
    return posts_of(render(lines), [[_DOWNLOAD, Button("Erase my data…", ids.AskToErase())]])[0]


def question(stock: Stock) -> Post:
    if stock.empty:
        return told(words.NOTHING)
    texts = render(words.QUESTION)
    if stock.only_gm:
        channels = " ".join(f"<#{channel}>" for channel in stock.only_gm[:_MOST_CHANNELS])
        more = " and more" if stock.only_gm[_MOST_CHANNELS:] else ""
        texts.insert(1, Text(words.ONLY_GM.format(channels=channels + more)))
    buttons = [Button("Keep it", ids.KeepData()), _DOWNLOAD, Button("Erase for good", ids.EraseData(), Style.danger)]
    return posts_of(texts, [buttons])[0]


def files(data: MemberData) -> list[Post]:
    """One text file, or several messages with a part each if Discord would not take it. Call it on a thread."""
    parts = [bytearray()]
    for line in (f"{line}\n".encode(errors="replace") for line in privacy_file.lines(data)):
        if len(parts[-1]) + len(line) > LARGEST_FILE:
            parts.append(bytearray())
        parts[-1] += line
    if len(parts) == 1:
        return [Post(words.FILE, files={"my-data.txt": bytes(parts[0])})]
    return [
        Post(f"{words.FILE} Part {number} of {len(parts)}.", files={f"my-data-{number}.txt": bytes(part)})
        for number, part in enumerate(parts, 1)
    ]


def told(*lines: Line) -> Post:
    return posts_of(render(lines))[0]
