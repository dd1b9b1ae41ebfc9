"""What the person who runs the bot touches: starting, stopping, logs and upkeep."""
