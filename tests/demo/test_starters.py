import pytest

from bot.demo.server import open_demo
from bot.rules.core.settings import Mode
from bot.rules.core.visibility import Reader
from bot.rules.rulebooks.reader import read
from bot.text.rulebooks.starters import STARTERS


@pytest.mark.parametrize("key", STARTERS)
async def test_the_demo_opens_under_a_starter_and_rolls(key):
    async with open_demo("preroll", starter=key) as preview:
        await preview.viewers[0].slash(preview.channel, "preroll")
        sight = (await preview.env.bot.dispatcher.fights.latest(preview.channel.id)).view(Reader.GM)
        assert (sight.book, sight.round, len(sight.roster())) == (read(STARTERS[key].text), 1, 6)
        assert preview.env.errors == []


async def test_the_demo_of_a_games_mode_has_only_characters_without_players():
    async with open_demo("preroll", mode=Mode.ESO) as preview:
        await preview.viewers[0].slash(preview.channel, "preroll")
        view = (await preview.env.bot.dispatcher.fights.latest(preview.channel.id)).view(Reader.GM)
        assert (sum(view.is_played_in_game(each.id) for each in view.roster()), len(view.roster())) == (14, 18)
        assert (view.settings.game_chat, view.round, preview.env.errors) == (350, 1, [])
