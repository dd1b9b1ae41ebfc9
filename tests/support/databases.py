"""Fresh databases for tests. Set PREROLL_TEST_POSTGRES to an admin URL to run them on PostgreSQL too."""

import asyncio
import os
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import NullPool, text
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage.urls import parse_url

ADMIN_URL = os.environ.get("PREROLL_TEST_POSTGRES")


async def sql(url, statement):
    """Run one statement behind the store's back, and return its rows."""
    engine = create_async_engine(parse_url(url), poolclass=NullPool, isolation_level="AUTOCOMMIT")
    async with engine.connect() as connection:
        result = await connection.execute(text(statement))
        return [tuple(row) for row in result] if result.returns_rows else None


def _as_admin(statement):
    # On a thread, to leave the test's own event loop alone.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, sql(ADMIN_URL, statement)).result()


@contextmanager
def _fresh_postgres():
    name = f"preroll_test_{uuid.uuid4().hex}"
    _as_admin(f"CREATE DATABASE {name}")
    try:
        yield parse_url(ADMIN_URL).set(database=name).render_as_string(hide_password=False)
    finally:
        _as_admin(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    if not ADMIN_URL:
        pytest.skip("needs PostgreSQL: set PREROLL_TEST_POSTGRES to an admin URL")
    with _fresh_postgres() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"] if ADMIN_URL else ["sqlite"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite+aiosqlite:///{(tmp_path / 'preroll.db').as_posix()}"
    else:
        with _fresh_postgres() as url:
            yield url
