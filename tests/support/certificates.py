"""A self-signed certificate for 127.0.0.1, valid until 2120. Its key is public and protects nothing.

It is checked in so that the tests need no tool to make one. It was made with:

    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test
        -not_before 20200101000000Z -not_after 21200101000000Z -addext subjectAltName=IP:127.0.0.1
        -addext keyUsage=critical,digitalSignature,keyCertSign -out loopback.crt -keyout loopback.key
"""

import shutil
import ssl
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def certificate(tmp_path):
    file = shutil.copyfile(Path(__file__).with_name("loopback.crt"), tmp_path / "server.crt")
    key = shutil.copyfile(Path(__file__).with_name("loopback.key"), tmp_path / "server.key")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file, key)
    return SimpleNamespace(file=file, key=key, context=context)
