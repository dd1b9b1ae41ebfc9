"""The compression of stored values."""

import lzma
import zlib
from concurrent.futures import ThreadPoolExecutor
from random import Random

import msgspec
import pytest

from bot.storage.codec import Report, decompress, encode
from bot.storage.errors import Unreadable

SMALL, LARGE = Report(who="Mira"), Report(who=Random(0).randbytes(40_000).hex())
TEXT = msgspec.json.encode(SMALL)


def test_values_written_by_several_threads_are_read_back():
    values = [SMALL, LARGE] * 20
    with ThreadPoolExecutor(4) as pool:
        assert [decompress(data) for data in pool.map(encode, values)] == list(map(msgspec.json.encode, values))


@pytest.mark.parametrize("compress", [zlib.compress, lzma.compress])
def test_older_compression_is_still_read(compress):
    assert decompress(compress(TEXT)) == TEXT


@pytest.mark.parametrize("data", [encode(SMALL), encode(LARGE), zlib.compress(TEXT), lzma.compress(TEXT)], ids=len)
def test_damage_is_noticed(data):
    changed = data[:-6] + bytes([data[-6] ^ 1]) + data[-5:]
    for damaged in (b"", data[:-1], data[1:], changed):
        with pytest.raises(Unreadable):
            decompress(damaged)
