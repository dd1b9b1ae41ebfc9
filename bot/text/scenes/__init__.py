"""Scenes in words. Importing a module of wordings registers them."""

from bot.text.scenes import cues, gm_effects, goals

__all__ = ["cues", "gm_effects", "goals"]
