"""The member's own message that an emote was taken from."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("emotes", sa.Column("source", sa.BigInteger))
