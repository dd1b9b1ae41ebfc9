"""Run the bot with shorter waits between retries, so that a test can see them run out."""

import runpy

from bot.delivery import api, boards, outbox

if __name__ == "__main__":
    outbox.BACKOFF = tuple(seconds / 100 for seconds in outbox.BACKOFF)
    boards.RETRIES = tuple(seconds / 100 for seconds in boards.RETRIES)
    api.REQUEST_TIMEOUT /= 10
    runpy.run_module("bot", run_name="__main__")
