"""The schema as it is today. A change here needs a migration."""

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)

_is_open = sa.text("NOT ended")
encounters = sa.Table(
    "encounters",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("guild", sa.BigInteger, nullable=False),
    sa.Column("channel", sa.BigInteger, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
    sa.Column("ended", sa.Boolean, nullable=False),
    sa.Column("posted", sa.Integer, nullable=False),
    sa.Column("board", sa.BigInteger),
    sa.Column("turns", sa.Integer, nullable=False, default=0),
    sa.Column("seconds", sa.Double, nullable=False, default=0.0),
    sa.Column("message", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("drawn", sa.Integer, nullable=False, server_default="0"),
    sa.Column("controls", sa.LargeBinary),
    sa.Column("planned_turns", sa.Integer, nullable=False, server_default="0"),
    sa.Column("planned_seconds", sa.Double, nullable=False, server_default="0"),
    sa.Column("rulebook", sa.BigInteger, sa.ForeignKey("rulebooks.id")),
    sa.Index("ix_encounters_rulebook", "rulebook"),
    sa.Index("ix_encounters_guild", "guild"),
    sa.Index("ix_encounters_channel", "channel"),
    sa.Index("uq_encounters_open", "channel", unique=True, sqlite_where=_is_open, postgresql_where=_is_open),
)

steps = sa.Table(
    "steps",
    metadata,
    sa.Column("encounter", sa.BigInteger, sa.ForeignKey("encounters.id"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("interaction", sa.BigInteger, unique=True),
    sa.Column("actor", sa.BigInteger),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("top", sa.Integer, nullable=False),
    sa.Column("due", sa.Double),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("report", sa.LargeBinary, nullable=False),
    sa.Column("state", sa.LargeBinary, nullable=False),
)

# A step uses the latest part of each kind whose number is not above its own.
step_parts = sa.Table(
    "step_parts",
    metadata,
    sa.Column("encounter", sa.BigInteger, sa.ForeignKey("encounters.id"), primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

servers = sa.Table(
    "servers",
    metadata,
    sa.Column("guild", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("settings", sa.LargeBinary, nullable=False),
)

parties = sa.Table(
    "parties",
    metadata,
    sa.Column("guild", sa.BigInteger, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("saver", sa.BigInteger, nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("members", sa.LargeBinary, nullable=False),
    sa.Column("shared", sa.Boolean, nullable=False, server_default=sa.true()),
)

imports = sa.Table(
    "imports",
    metadata,
    sa.Column("channel", sa.BigInteger, primary_key=True),
    sa.Column("member", sa.BigInteger, primary_key=True),
    sa.Column("guild", sa.BigInteger, nullable=False),
    sa.Column("token", sa.BigInteger, nullable=False),
    sa.Column("roster", sa.LargeBinary, nullable=False),
)

drafts = sa.Table(
    "drafts",
    metadata,
    sa.Column("channel", sa.BigInteger, primary_key=True),
    sa.Column("member", sa.BigInteger, primary_key=True),
    sa.Column("token", sa.BigInteger, primary_key=True),
    sa.Column("guild", sa.BigInteger, nullable=False),
    sa.Column("encounter", sa.BigInteger, nullable=False),
    sa.Column("who", sa.Integer, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("plan", sa.LargeBinary),
    sa.Index("ix_drafts_guild", "guild", "member"),
)

emotes = sa.Table(
    "emotes",
    metadata,
    sa.Column("encounter", sa.BigInteger, sa.ForeignKey("encounters.id"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("member", sa.BigInteger, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("messages", sa.Text, nullable=False),
    sa.Column("source", sa.BigInteger),
)

# At most one row.
followed_fights = sa.Table(
    "followed_fights",
    metadata,
    sa.Column("encounter", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("guild", sa.BigInteger, nullable=False),
    sa.Column("channel", sa.BigInteger, nullable=False),
    sa.Column("member", sa.BigInteger, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("state", sa.LargeBinary, nullable=False),
)

rulebooks = sa.Table(
    "rulebooks",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("guild", sa.BigInteger, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("saver", sa.BigInteger, nullable=False),
    sa.Column("by_default", sa.Boolean, nullable=False),
    sa.Column("listed", sa.Boolean, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("parsed", sa.LargeBinary, nullable=False),
    sa.Index("ix_rulebooks_guild", "guild"),
)

rulebook_drafts = sa.Table(
    "rulebook_drafts",
    metadata,
    sa.Column("guild", sa.BigInteger, primary_key=True),
    sa.Column("member", sa.BigInteger, primary_key=True),
    sa.Column("token", sa.BigInteger, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
)

characters = sa.Table(
    "characters",
    metadata,
    sa.Column("guild", sa.BigInteger, primary_key=True),
    sa.Column("member", sa.BigInteger, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("sheet", sa.LargeBinary, nullable=False),
    sa.Column("portrait", sa.Text, nullable=False),
)
