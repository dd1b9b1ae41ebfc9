"""The real bot on a simulated Discord, played in a browser."""

from bot.demo.server import run

__all__ = ["run"]
