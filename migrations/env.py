"""Run the migrations inside the transaction that bot.storage.migrate has opened, then convert old steps.

To add one, write versions/NNNN_what_it_does.py with the next number as its revision.
"""

from alembic import context

from bot.storage.migrate import convert_steps

connection = context.config.attributes["connection"]
context.configure(connection=connection, transactional_ddl=True)
context.run_migrations()
convert_steps(connection)
