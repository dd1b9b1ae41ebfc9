"""Note the last message posted and the step that the board shows, so that a restart can tell what the channel has."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("encounters", sa.Column("message", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("encounters", sa.Column("drawn", sa.Integer, nullable=False, server_default="0"))
    op.execute("UPDATE encounters SET drawn = posted")
