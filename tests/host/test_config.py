import codecs
from pathlib import Path

import pytest

from bot.config import Config, ConfigError, load_config
from bot.storage.urls import parse_url

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def load(content):
    Path("config.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config("config.toml")


def test_the_example_holds_the_defaults_and_names_every_key():
    assert load_config(EXAMPLE) == load_config(None) == Config()
    for keys in Config().model_dump().values():
        assert all(f"{key} = " in EXAMPLE.read_text() for key in keys)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_notepads_encodings_read_alike(mark, encoding):
    config = load(mark + '[database]\r\nurl = "sqlite:///Zoë’s.db"\r\n'.encode(encoding))
    assert config.database.url == "sqlite+aiosqlite:///Zoë’s.db"


def test_the_environment_overrides_the_file_unless_empty(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", ' "SECRET"\n')
    monkeypatch.setenv("DATABASE_URL", "")
    config = load('[discord]\ntoken = "old"\n[database]\nurl = "postgres://me:SECRET@db/fights?sslmode=require"')
    assert config.discord.token.get_secret_value() == "SECRET"
    assert str(parse_url(config.database.url)) == "postgresql+asyncpg://me:***@db/fights?ssl=require"
    assert "SECRET" not in repr(config)
    assert not Config().discord.token


def test_a_shard_count_alone_means_every_shard():
    assert Config().discord.shards is None
    assert Config(discord={"shard_count": 2}).discord.shards == (2, [0, 1])
    assert Config(discord={"shard_count": 2, "shard_ids": [1]}).discord.shards == (2, [1])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('[discord]\ntokn = "SECRET"', "unknown key discord.tokn; did you mean token under [discord]?"),
        ('token = "SECRET"', "did you mean token under [discord]?"),
        ('[Discord]\ntoken = "SECRET"', "did you mean [discord]?"),
        ("[discord]\nSECRET0123456789SECRET = 1", "unknown key; config.example.toml"),
        ("[discord]\ntoken = SECRET\n", "Line 2 of config.toml"),
        ("[discord]\ntoken = “SECRET”\n", "straight quotes"),
        ('[discord]\ntoken = "SECRET', "The last line"),
        ('[discord]\ntoken = ["SECRET"]', "discord.token must be text"),
        ('discord = "SECRET"', "must be a section"),
        ("[discord]\nboard_delay = nan", "from 0 to 60"),
        ("[discord]\nshard_ids = [0]", "needs discord.shard_count"),
        ("[discord]\nshard_count = 2\nshard_ids = [2]", "from 0 to 1"),
        ('[discord]\nshard_count = 2\nshard_ids = ["a"]', "list of whole numbers"),
        ('[database]\nurl = "mysql://me:SECRET@db/x"', "must look like"),
        ('[database]\nurl = "postgresql://me:a@SECRET@db/x"', "%40"),
        ('[database]\nurl = "postgresql://me:SECRET/x"', "must look like"),
        ('[database]\nurl = "postgresql://db/x?pasword=SECRET"', "option pasword"),
        ('[database]\nurl = "postgresql://db:5432/x?password=a@SECRET"', "%40"),
        ('[database]\nurl = "postgresql://me:a@SECRET?b@db/x"', "%40"),
        ('[database]\nurl = "postgresql://db/x?gssencmode=require"', "gssencmode must be"),
        ('[database]\nurl = "postgresql://db/x?require_auth=scram-sha-256"', "cannot honour"),
        ('[database]\nurl = "postgresql://db/x?sslmode=require&sslmode=disable"', "twice"),
        ('[database]\nurl = "postgresql://db/x?connect_timeout=SECRET"', "whole number"),
        ('[database]\nurl = "postgresql://db/x?sslmode=yes"', "sslmode must be"),
        ('[database]\nurl = "postgresql://db:99999/x"', "port must be"),
        ('[database]\nurl = "sqlite:///:memory:"', "must look like"),
        ('[database]\nurl = "sqlite://preroll.db"', "must look like"),
        (b"\x89PNG\xff\x00", "not plain text"),
    ],
)
def test_a_mistake_gets_one_sentence_that_keeps_secrets(content, words):
    with pytest.raises(ConfigError) as caught:
        load(content)
    assert words in str(caught.value)
    assert "SECRET" not in str(caught.value)
    assert "\n" not in str(caught.value)


def test_the_examples_chat_log_is_valid():
    config = load(EXAMPLE.read_text().replace("# chat_log", "chat_log").replace("# poll_seconds", "poll_seconds"))
    assert (config.game.chat_log.name, config.game.poll_seconds) == ("ChatLog.log", 1)


@pytest.mark.parametrize(("value", "path"), [('""', None), ('"~/ChatLog.log"', Path.home() / "ChatLog.log")])
def test_the_chat_log_may_be_blank_or_in_the_home_folder(value, path):
    assert load(f"[game]\nchat_log = {value}").game.chat_log == path


@pytest.mark.parametrize(
    ("value", "advice"), [(r'"C:\Users\me"', "with /"), (r'"D:\temp\new.log"', "with /"), ("true", "a path in quotes")]
)
def test_a_wrong_chat_log_is_explained(value, advice):
    with pytest.raises(ConfigError, match=advice):
        load(f"[game]\nchat_log = {value}")
