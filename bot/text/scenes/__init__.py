"""The text of scene events. Importing these modules registers their formatters."""

from bot.text.scenes import cues, gm_effects, goals

__all__ = ["cues", "gm_effects", "goals"]
