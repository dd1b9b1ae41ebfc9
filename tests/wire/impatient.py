"""The program with its waits between retries cut to a hundredth, so that a test can see them end."""

import runpy

from bot.delivery import outbox

if __name__ == "__main__":
    outbox.BACKOFF = tuple(seconds / 100 for seconds in outbox.BACKOFF)
    runpy.run_module("bot", run_name="__main__")
