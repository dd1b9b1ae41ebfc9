"""User-facing text for rulebooks."""
