"""Rulebooks in words."""
