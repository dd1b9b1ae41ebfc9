"""Events as a story's small print. Importing a module of wordings registers them."""

from bot.text.story import d20, preroll, released, shared

__all__ = ["d20", "preroll", "released", "shared"]
