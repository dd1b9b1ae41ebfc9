"""How a message gets to Discord: replies, the outbox, retries, and keeping the board current."""
