"""Run the migrations inside the transaction that bot.storage.schema has opened.

To add one, write versions/NNNN_what_it_does.py with the next number as its revision.
"""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
