"""The schema as it is today. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
    true,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)

encounters = Table(
    "encounters",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild", BigInteger, nullable=False),
    Column("channel", BigInteger, nullable=False),
    Column("rules", Text, nullable=False),
    Column("ended", Boolean, nullable=False),
    Column("posted", Integer, nullable=False),
    Column("board", BigInteger),
    Column("turns", Integer, nullable=False, default=0),
    Column("seconds", Double, nullable=False, default=0.0),
    Column("message", BigInteger, nullable=False, server_default="0"),
    Column("drawn", Integer, nullable=False, server_default="0"),
    Column("controls", LargeBinary),
    Column("planned_turns", Integer, nullable=False, server_default="0"),
    Column("planned_seconds", Double, nullable=False, server_default="0"),
    Column("rulebook", BigInteger, ForeignKey("rulebooks.id")),
    Index("ix_encounters_rulebook", "rulebook"),
    Index("ix_encounters_guild", "guild"),
    Index("ix_encounters_channel", "channel"),
    Index(
        "uq_encounters_open", "channel", unique=True, sqlite_where=text("NOT ended"), postgresql_where=text("NOT ended")
    ),
)

steps = Table(
    "steps",
    metadata,
    Column("encounter", BigInteger, ForeignKey("encounters.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("interaction", BigInteger, unique=True),
    Column("actor", BigInteger),
    Column("at", Double, nullable=False),
    Column("top", Integer, nullable=False),
    Column("due", Double),
    Column("format", Integer, nullable=False),
    Column("report", LargeBinary, nullable=False),
    Column("state", LargeBinary, nullable=False),
)

# A step uses the latest part of each kind whose number is not above its own.
step_parts = Table(
    "step_parts",
    metadata,
    Column("encounter", BigInteger, ForeignKey("encounters.id"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

servers = Table(
    "servers",
    metadata,
    Column("guild", BigInteger, primary_key=True, autoincrement=False),
    Column("format", Integer, nullable=False),
    Column("settings", LargeBinary, nullable=False),
)

parties = Table(
    "parties",
    metadata,
    Column("guild", BigInteger, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("saver", BigInteger, nullable=False),
    Column("format", Integer, nullable=False),
    Column("members", LargeBinary, nullable=False),
    Column("shared", Boolean, nullable=False, server_default=true()),
)

imports = Table(
    "imports",
    metadata,
    Column("channel", BigInteger, primary_key=True),
    Column("member", BigInteger, primary_key=True),
    Column("guild", BigInteger, nullable=False),
    Column("token", BigInteger, nullable=False),
    Column("roster", LargeBinary, nullable=False),
)

drafts = Table(
    "drafts",
    metadata,
    Column("channel", BigInteger, primary_key=True),
    Column("member", BigInteger, primary_key=True),
    Column("token", BigInteger, primary_key=True),
    Column("guild", BigInteger, nullable=False),
    Column("encounter", BigInteger, nullable=False),
    Column("who", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("plan", LargeBinary),
    Index("ix_drafts_guild", "guild", "member"),
)

emotes = Table(
    "emotes",
    metadata,
    Column("encounter", BigInteger, ForeignKey("encounters.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("member", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("messages", Text, nullable=False),
)

rulebooks = Table(
    "rulebooks",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild", BigInteger, nullable=False),
    Column("name", Text, nullable=False),
    Column("saver", BigInteger, nullable=False),
    Column("by_default", Boolean, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("text", Text, nullable=False),
    Column("format", Integer, nullable=False),
    Column("parsed", LargeBinary, nullable=False),
    Index("ix_rulebooks_guild", "guild"),
)

rulebook_drafts = Table(
    "rulebook_drafts",
    metadata,
    Column("guild", BigInteger, primary_key=True),
    Column("member", BigInteger, primary_key=True),
    Column("token", BigInteger, primary_key=True),
    Column("text", Text, nullable=False),
)

characters = Table(
    "characters",
    metadata,
    Column("guild", BigInteger, primary_key=True),
    Column("member", BigInteger, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("format", Integer, nullable=False),
    Column("sheet", LargeBinary, nullable=False),
    Column("portrait", Text, nullable=False),
)
