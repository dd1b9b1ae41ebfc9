"""Providers' options, against the test server behind a relay that speaks TLS."""

import asyncio
import os
import ssl
from contextlib import suppress

import pytest

from bot.storage.errors import Unavailable
from bot.storage.instance_lock import claim
from bot.storage.postgres import engine_for, url_warning
from bot.storage.store import Store
from bot.storage.urls import parse_url
from tests.support.certificates import certificate  # noqa: F401
from tests.support.sample_rows import encounter, step


async def pump(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


@pytest.fixture
async def provider(postgres_url, certificate, tmp_path, monkeypatch):  # noqa: F811
    """Fills in a URL. The relay takes nothing but TLS, unless its context is removed."""
    server = parse_url(postgres_url)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in [name for name in os.environ if name.startswith(("PGSSL", "PGCHANNEL"))]:
        monkeypatch.delenv(name)

    async def relay(reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError):
            await reader.readexactly(8)
            writer.write(b"S" if certificate.context else b"N")
            if certificate.context:
                await writer.start_tls(certificate.context)
                far_reader, far_writer = await asyncio.open_connection(server.host, server.port or 5432)
                await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))
        writer.close()

    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    port = listener.sockets[0].getsockname()[1]
    user, password = server.username, server.password or "hunter2"

    def fill(template):
        if template.startswith("?"):
            template = "postgres://{user}:{password}@127.0.0.1:{port}/{name}" + template
        files = {"crt": certificate.file, "key": certificate.key}
        return template.format(user=user, password=password, port=port, name=server.database, **files)

    yield fill
    listener.close()


async def plays(url):
    async with claim(parse_url(url)):
        store = await Store.open(url)
        try:
            await store.start(encounter(), step())
            return await store.steps(1) == [step()]
        finally:
            await store.close()


@pytest.mark.parametrize(
    "url",
    [
        "?sslmode=require&connect_timeout=10&keepalives=1&gssencmode=disable",
        "?sslmode=require&channel_binding=prefer&pgbouncer=true&connection_limit=1&supa=base-pooler.x",
        "?sslmode=verify-full&sslrootcert={crt}&target_session_attrs=read-write",
        "?sslmode=verify-ca&sslrootcert=~/server.crt&sslcert={crt}&sslkey={key}",
        "postgresql:///?host=127.0.0.1&port={port}&user={user}&password={password}&dbname={name}",
    ],
)
async def test_a_providers_url_works(provider, url):
    assert await plays(provider(url))


@pytest.mark.parametrize(
    "url", ["?sslmode=verify-full", "?sslrootcert=system", "?sslmode=require&channel_binding=require"]
)
async def test_the_systems_roots_decide(provider, certificate, monkeypatch, url):  # noqa: F811
    with pytest.raises(Unavailable, match="does not trust; set sslrootcert"):
        await plays(provider(url))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
    assert await plays(provider(url))
    assert bool(url_warning(parse_url(provider(url)))) == ("channel_binding" in url)


async def test_a_client_certificate_goes_with_the_systems_roots(provider, certificate, monkeypatch):  # noqa: F811
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
    certificate.context.verify_mode = ssl.CERT_REQUIRED
    certificate.context.load_verify_locations(certificate.file)
    assert await plays(provider("?sslrootcert=system&sslcert={crt}&sslkey={key}"))


async def test_options_reach_the_server(provider):
    engine = engine_for(parse_url(provider("?application_name=my+bot&options=-c%20work_mem%3D7MB")))
    async with engine.connect() as connection:
        found = await connection.exec_driver_sql(
            "SELECT current_setting('application_name'), current_setting('work_mem')"
        )
        assert found.all() == [("my bot", "7MB")]
    await engine.dispose()


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("?sslmode=verify-ca", "without its provider's root certificate"),
        ("?sslmode=verify-full&sslrootcert=missing.crt", "Cannot read the database's sslrootcert file"),
        ("?sslrootcert={key}", "check the files given"),
        ("?sslmode=verify-full&sslrootcert={crt}&host=localhost", "for another name"),
        ("?options=-c%20nonsense%3D1&sslmode=require", "cannot be used with the options"),
    ],
)
async def test_what_cannot_work_gets_its_own_sentence(provider, url, words):
    with pytest.raises(Unavailable, match=words) as caught:
        await plays(provider(url))
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("url", ["?sslmode=require", "?channel_binding=require", "?sslrootcert={crt}"])
async def test_a_server_without_tls_is_not_settled_for(provider, certificate, url):  # noqa: F811
    certificate.context = None
    with pytest.raises(Unavailable, match="does not offer TLS"):
        await plays(provider(url))
