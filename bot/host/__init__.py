"""Running the bot: starting, stopping, logging and maintenance."""
