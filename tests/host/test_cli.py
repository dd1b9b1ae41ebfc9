import sys
from pathlib import Path

import pytest

from bot.cli import main


def test_no_token_is_explained_before_anything_is_created(preroll, tmp_path):
    code, line = preroll()
    assert (code, "no bot token" in line, list(tmp_path.iterdir())) == (78, True, [])


@pytest.mark.parametrize("name", ["config.toml", "config.toml.txt"])
def test_the_default_config_is_found(preroll, name):
    Path(name).write_text('[discord]\ntoken = "paste it here"')
    code, line = preroll()
    assert (code, "token is not valid" in line) == (78, True)


@pytest.mark.parametrize("arguments", ["--config x.toml", "--config x.toml backup b", "backup b --config x.toml"])
def test_config_goes_before_or_after_a_command(preroll, arguments):
    code, line = preroll(*arguments.split())
    assert (code, line.startswith("Cannot read the config file x.toml")) == (78, True)


@pytest.mark.parametrize(
    ("file", "words"),
    [("nowhere/a.db", "cannot be opened for writing"), ("folder", "cannot be opened"), ("letter.txt", "is damaged")],
)
def test_a_bad_database_is_explained_before_connecting(preroll, monkeypatch, file, words):
    Path("folder").mkdir()
    Path("letter.txt").write_text("Dear guild, " * 200)
    monkeypatch.setenv("DISCORD_TOKEN", "made.up.token")
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{file}")
    code, line = preroll()
    assert (code, words in line) == (1, True)
    assert Path("letter.txt").read_text() == "Dear guild, " * 200


@pytest.mark.parametrize("has_driver", [True, False])
def test_postgres_trouble_is_explained_without_the_password(preroll, monkeypatch, dead_port, has_driver):
    if has_driver:
        pytest.importorskip("asyncpg", reason="needs the postgres extra")
    else:
        monkeypatch.setitem(sys.modules, "asyncpg", None)
    monkeypatch.setenv("DISCORD_TOKEN", "made.up.token")
    monkeypatch.setenv("DATABASE_URL", f"postgresql://me:hunter2@127.0.0.1:{dead_port}/fights")
    code, line = preroll()
    assert (code, "hunter2" in line) == (1, False)
    assert ("cannot be reached" if has_driver else "needs the asyncpg package") in line


def test_the_demo_has_no_rulebook_under_d20(preroll):
    code, line = preroll("demo", "--rules", "d20", "--rulebook", "bands")
    assert (code, "for pre-roll fights" in line) == (1, True)


def test_the_demo_says_what_it_lacks(preroll, monkeypatch):
    monkeypatch.setitem(sys.modules, "simcord", None)
    code, line = preroll("demo")
    assert (code, "demo extra" in line) == (1, True)


@pytest.mark.parametrize("arguments", ["erase Guildhall", f"erase {2**63}", "demo --port 70000"])
def test_numbers_are_checked(arguments, capsys):
    with pytest.raises(SystemExit):
        main(arguments.split())
    assert "in digits" in capsys.readouterr().err
