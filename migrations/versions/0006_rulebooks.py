"""Each server's rulebooks, the one that an encounter began with, and the texts that were refused."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "rulebooks",
        sa.Column("id", sa.BigInteger, nullable=False, autoincrement=False),
        sa.Column("guild", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("saver", sa.BigInteger, nullable=False),
        sa.Column("by_default", sa.Boolean, nullable=False),
        sa.Column("listed", sa.Boolean, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("parsed", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_rulebooks"),
    )
    op.create_index("ix_rulebooks_guild", "rulebooks", ["guild"])
    # Alembic would copy the whole table to add a foreign key on SQLite.
    op.execute(
        "ALTER TABLE encounters ADD COLUMN rulebook BIGINT CONSTRAINT fk_encounters_rulebook REFERENCES rulebooks (id)"
    )
    op.create_index("ix_encounters_rulebook", "encounters", ["rulebook"])
    op.create_table(
        "rulebook_drafts",
        sa.Column("guild", sa.BigInteger, nullable=False),
        sa.Column("member", sa.BigInteger, nullable=False),
        sa.Column("token", sa.BigInteger, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("guild", "member", "token", name="pk_rulebook_drafts"),
    )
