"""The real bot on a simulated Discord, played in a browser."""

from bot.demo.program import run

__all__ = ["run"]
