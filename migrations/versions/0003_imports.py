"""Keep each GM's unfinished import, so that its buttons work after a restart."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "imports",
        sa.Column("channel", sa.BigInteger, nullable=False),
        sa.Column("member", sa.BigInteger, nullable=False),
        sa.Column("guild", sa.BigInteger, nullable=False),
        sa.Column("token", sa.BigInteger, nullable=False),
        sa.Column("roster", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("channel", "member", name="pk_imports"),
    )
