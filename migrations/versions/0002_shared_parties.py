"""Say which saved parties are open to all. Those saved so far are.

This schema also marks that steps may be in format 2, so that version 1.0 refuses the database rather than misread it.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("parties", sa.Column("shared", sa.Boolean, nullable=False, server_default=sa.true()))
