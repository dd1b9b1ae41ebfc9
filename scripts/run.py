"""Set up and run Preroll. Any arguments go to `preroll`: try `demo` or `--help`."""

from __future__ import annotations

import argparse
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import environment


def extras_for(arguments: list[str]) -> set[str]:
    """Return the optional packages that this run needs."""
    if "demo" in arguments:
        return {"demo"}
    return {"postgres"} if re.search(r"(?m)^[^#\n]*postgres", _settings(arguments)) else set()


def _settings(arguments: list[str]) -> str:
    """Return all the text that could hold a database URL."""
    texts = [*arguments, os.environ.get("DATABASE_URL", "")]
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--config", nargs="?")
    named = parser.parse_known_args(arguments)[0].config
    for name in [named] if named else ["config.toml", "config.toml.txt"]:
        with suppress(OSError):  # `preroll` explains a file that cannot be read
            texts.append(Path(name).read_text(encoding="latin-1").replace("\0", ""))  # near enough for UTF-16 too
    return "\n".join(texts)


if __name__ == "__main__":
    environment.prepare(extras_for(sys.argv[1:]))
    environment.run(["-m", "bot", *sys.argv[1:]])
