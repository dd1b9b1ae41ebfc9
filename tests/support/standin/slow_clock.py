"""Run the bot with its clock two minutes behind, so that its one-minute timers are overdue at the next start."""

import runpy
from datetime import UTC, datetime, timedelta

import discord.utils

if __name__ == "__main__":
    discord.utils.utcnow = lambda: datetime.now(UTC) - timedelta(minutes=2)
    runpy.run_module("bot", run_name="__main__")
