"""The parts of a fight's state that are stored only when they change."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "step_parts",
        sa.Column("encounter", sa.BigInteger, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("encounter", "kind", "number", name="pk_step_parts"),
        sa.ForeignKeyConstraint(["encounter"], ["encounters.id"], name="fk_step_parts_encounter"),
    )
