"""The story's wording of events. Importing a module registers its wordings."""

from bot.text.story import d20, preroll, shared

__all__ = ["d20", "preroll", "shared"]
