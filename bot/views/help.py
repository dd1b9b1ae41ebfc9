"""A page of /help, with the menu of topics under it."""

from collections.abc import Mapping

from bot.text.help import heading
from bot.text.lines import Line
from bot.views import ids
from bot.views.posts import Option, Post, Select, posts_of


def help_posts(page: list[Line], topics: Mapping[str, str]) -> list[Post]:
    options = [Option(heading(topic), topic, about) for topic, about in topics.items()]
    return posts_of(page, [[Select("More help…", ids.HelpMenu(), options)]])
