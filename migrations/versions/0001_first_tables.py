"""Create encounters, their steps, server settings and saved parties."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "encounters",
        sa.Column("id", sa.BigInteger, autoincrement=False),
        sa.Column("guild", sa.BigInteger, nullable=False),
        sa.Column("channel", sa.BigInteger, nullable=False),
        sa.Column("rules", sa.Text, nullable=False),
        sa.Column("ended", sa.Boolean, nullable=False),
        sa.Column("posted", sa.Integer, nullable=False),
        sa.Column("board", sa.BigInteger),
        sa.Column("turns", sa.Integer, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_encounters"),
    )
    op.create_index("ix_encounters_guild", "encounters", ["guild"])
    op.create_index("ix_encounters_channel", "encounters", ["channel"])
    is_open = sa.text("NOT ended")
    op.create_index(
        "uq_encounters_open", "encounters", ["channel"], unique=True, sqlite_where=is_open, postgresql_where=is_open
    )
    op.create_table(
        "steps",
        sa.Column("encounter", sa.BigInteger),
        sa.Column("number", sa.Integer),
        sa.Column("interaction", sa.BigInteger),
        sa.Column("actor", sa.BigInteger),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("top", sa.Integer, nullable=False),
        sa.Column("due", sa.Double),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("report", sa.LargeBinary, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("encounter", "number", name="pk_steps"),
        sa.ForeignKeyConstraint(["encounter"], ["encounters.id"], name="fk_steps_encounter"),
        sa.UniqueConstraint("interaction", name="uq_steps_interaction"),
    )
    op.create_table(
        "servers",
        sa.Column("guild", sa.BigInteger, autoincrement=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("settings", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("guild", name="pk_servers"),
    )
    op.create_table(
        "parties",
        sa.Column("guild", sa.BigInteger),
        sa.Column("key", sa.Text),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("saver", sa.BigInteger, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("members", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("guild", "key", name="pk_parties"),
    )
