"""Scenes in words. Importing a module of wordings registers them."""

from bot.text.scenes import cues, fates, goals

__all__ = ["cues", "fates", "goals"]
