"""Preroll: a Discord bot for big roleplay fights."""
