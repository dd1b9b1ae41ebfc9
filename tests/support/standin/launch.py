"""Run a module with discord.py pointed at the stand-in. The arguments are `PORT MODULE [ARGUMENTS]`."""

import runpy
import sys

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route


def main(arguments: list[str]) -> None:
    port, module, *sys.argv[1:] = arguments
    Route.BASE = f"http://127.0.0.1:{port}/api"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    runpy.run_module(module, run_name="__main__")


if __name__ == "__main__":
    main(sys.argv[1:])
