"""Plans, emotes and kept texts; which messages still have controls; and the pace of planned turns."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("encounters", sa.Column("controls", sa.LargeBinary))
    op.add_column("encounters", sa.Column("planned_turns", sa.Integer, nullable=False, server_default="0"))
    op.add_column("encounters", sa.Column("planned_seconds", sa.Double, nullable=False, server_default="0"))
    op.create_table(
        "drafts",
        sa.Column("channel", sa.BigInteger, nullable=False),
        sa.Column("member", sa.BigInteger, nullable=False),
        sa.Column("token", sa.BigInteger, nullable=False),
        sa.Column("guild", sa.BigInteger, nullable=False),
        sa.Column("encounter", sa.BigInteger, nullable=False),
        sa.Column("who", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("plan", sa.LargeBinary),
        sa.PrimaryKeyConstraint("channel", "member", "token", name="pk_drafts"),
    )
    op.create_index("ix_drafts_guild", "drafts", ["guild", "member"])
    op.create_table(
        "emotes",
        sa.Column("encounter", sa.BigInteger, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("member", sa.BigInteger, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("messages", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("encounter", "number", name="pk_emotes"),
        sa.ForeignKeyConstraint(["encounter"], ["encounters.id"], name="fk_emotes_encounter"),
    )
