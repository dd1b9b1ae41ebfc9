"""The host's settings: config.toml, overridden by DISCORD_TOKEN and DATABASE_URL."""

import os
import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Self

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings

from bot.decoding import decode
from bot.storage.errors import StorageError
from bot.storage.urls import parse_url


class ConfigError(Exception):
    """The settings cannot be used. The message is one sentence and never quotes a value."""


class TokenError(ConfigError):
    """The bot token is missing or not valid."""


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class DiscordConfig(_Section):
    """The [discord] section."""

    token: SecretStr = SecretStr("")
    board_delay: float = Field(default=2.0, ge=0, le=60, strict=True)
    shard_count: int | None = Field(default=None, ge=1, strict=True)
    shard_ids: list[int] | None = None

    @field_validator("token")
    @classmethod
    def _trim(cls, token: SecretStr) -> SecretStr:
        # Docker's env files and Windows' `set` keep the quotes.
        return SecretStr(token.get_secret_value().strip().strip("\"'").removeprefix("Bot "))

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        if (ids := self.shard_ids) is None:
            return self
        if self.shard_count is None:
            raise ValueError("discord.shard_ids needs discord.shard_count beside it.")
        if not ids or len(set(ids)) < len(ids) or not all(0 <= id < self.shard_count for id in ids):
            raise ValueError(f"discord.shard_ids must list different numbers from 0 to {self.shard_count - 1}.")
        return self

    @property
    def shards(self) -> tuple[int, list[int]] | None:
        """The shard count and this process's shard ids, if configured."""
        return (self.shard_count, self.shard_ids or list(range(self.shard_count))) if self.shard_count else None


class DatabaseConfig(_Section):
    """The [database] section."""

    url: str = Field(default="sqlite+aiosqlite:///preroll.db", repr=False)

    @field_validator("url")
    @classmethod
    def _add_driver(cls, url: str) -> str:
        try:
            parsed = parse_url(url)
        except StorageError as error:
            raise ValueError(str(error)) from None
        return f"{parsed.drivername}://{url.strip().partition('://')[2]}"


class GameConfig(_Section):
    """The [game] section."""

    chat_log: Path | None = None
    poll_seconds: float = Field(default=6.0, ge=0.5, le=60, strict=True)

    @field_validator("chat_log", mode="before")
    @classmethod
    def _expand(cls, path: object) -> object:
        if isinstance(path, str) and re.search(r"[\x00-\x1f]", path):  # TOML has read a backslash as an escape
            raise ValueError("Write the path in game.chat_log with / rather than \\.")
        return (os.path.expanduser(path.strip()) or None) if isinstance(path, str) else path  # noqa: PTH111


class Config(_Section):
    """All the settings. Only `load_config` reads the environment."""

    discord: DiscordConfig = DiscordConfig()
    database: DatabaseConfig = DatabaseConfig()
    game: GameConfig = GameConfig()


class _Environment(BaseSettings):
    discord_token: str = ""
    database_url: str = ""


_KEYS = {
    "discord": DiscordConfig.model_fields,
    "database": DatabaseConfig.model_fields,
    "game": GameConfig.model_fields,
}
_EXPECTED = {
    "token": "text in quotes",
    "url": "text in quotes",
    "board_delay": "a number of seconds from 0 to 60",
    "chat_log": "a path in quotes",
    "poll_seconds": "a number of seconds from 0.5 to 60",
    "shard_count": "a whole number from 1 up",
    "shard_ids": "a list of whole numbers, such as [0, 1]",
}
_NEW_FILE = """\
# Preroll's settings. config.example.toml lists the others.

[discord]
# Keep this secret: it is the bot's password.
token = ""
"""


def load_config(path: Path | str | None) -> Config:
    """Read the file, if one is given, and then the environment."""
    data = tomllib.loads(_read(Path(path))) if path is not None else {}
    environment = _Environment()
    overrides = [("discord", "token", environment.discord_token), ("database", "url", environment.database_url)]
    for section, key, value in overrides:
        if value.strip() and isinstance(data.setdefault(section, {}), dict):
            data[section][key] = value
    try:
        return Config.model_validate(data)
    except ValidationError as error:
        raise ConfigError(_explain(error.errors()[0], path)) from None


def token_is_overridden() -> bool:
    return bool(_Environment().discord_token.strip())


def text_with_token(path: Path, token: str) -> str:
    """Return the config file's text with this token in it. Its other settings and its comments are kept."""
    text = _read(path) if path.exists() else _NEW_FILE
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    document.setdefault("discord", {})["token"] = token
    return document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")


def _read(path: Path) -> str:
    """Return the file's text, which is valid TOML."""
    try:
        tomllib.loads(text := decode(path.read_bytes()))
        return text
    except OSError as error:
        raise ConfigError(f"Cannot read the config file {path} ({error.strerror}).") from None
    except UnicodeError:
        raise ConfigError(f"The config file {path} is not plain text; save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        # The parser's message can quote the line, which may contain the token.
        line = re.search(r"at line (\d+)", str(error))
        raise ConfigError(
            f"{f'Line {line[1]}' if line else 'The last line'} of {path} is not valid TOML: set each key once, as "
            'key = "text" in straight quotes, and write paths with / rather than \\.'
        ) from None


def _explain(problem: ErrorDetails, path: Path | str | None) -> str:
    place = [str(part) for part in problem["loc"][:2]]
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    if problem["type"] == "extra_forbidden":
        return _unknown(place, path)
    if len(place) == 1:
        return f"In {path}, {place[0]} must be a section that starts with the line [{place[0]}]."
    return f"In {path}, {'.'.join(place)} must be {_EXPECTED[place[1]]}."


def _unknown(place: list[str], path: Path | str | None) -> str:
    hints = {key: f"{key} under [{section}]" for section, keys in _KEYS.items() for key in keys}
    if len(place) == 1:
        hints |= {section: f"[{section}]" for section in _KEYS}
    # A token or password pasted in the wrong place can be read as a key.
    shown = f" {'.'.join(place)}" if re.fullmatch(r"[A-Za-z_ -]{1,20}", place[-1]) else ""
    nearest = get_close_matches(place[-1].lower(), hints, n=1, cutoff=0.5)
    advice = f"did you mean {hints[nearest[0]]}?" if nearest else "config.example.toml lists the keys."
    return f"{path} has an unknown key{shown}; {advice}"
