"""The benchmark's baseline ("the floor"): a minimal discord.py bot that saves each interaction and then replies."""

import json
import os
import sqlite3

import discord


def main() -> None:
    database = sqlite3.connect("floor.db", isolation_level=None)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    database.execute("CREATE TABLE IF NOT EXISTS steps (id INTEGER PRIMARY KEY, data TEXT)")
    client = discord.Client(intents=discord.Intents(guilds=True))

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        database.execute("INSERT INTO steps VALUES (?, ?)", (interaction.id, json.dumps(interaction.data)))
        await interaction.response.send_message("Saved.")

    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)


if __name__ == "__main__":
    main()
