"""Slash commands and component handlers. Each parses its input and passes a move to the service."""
