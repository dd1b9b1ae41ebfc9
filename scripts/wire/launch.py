"""Run a module with discord.py pointed at the stand-in: `python -m scripts.wire.launch PORT MODULE [ARGUMENTS]`."""

import runpy
import sys

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

if __name__ == "__main__":
    port, module = int(sys.argv.pop(1)), sys.argv.pop(1)
    Route.BASE = f"http://127.0.0.1:{port}/api"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    runpy.run_module(module, run_name="__main__")
