"""Sending messages to Discord: interaction replies, the outbox, retries and board updates."""
