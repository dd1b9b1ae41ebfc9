"""A rulebook's text: reading it, and what can be told from it before any fight."""
