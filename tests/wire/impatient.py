"""The program with its waits between retries cut to a hundredth, so that a test can see them end."""

import runpy

from bot.ui import delivery

if __name__ == "__main__":
    delivery.BACKOFF = tuple(seconds / 100 for seconds in delivery.BACKOFF)
    runpy.run_module("bot", run_name="__main__")
