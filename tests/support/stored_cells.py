"""Reading what a database holds, to look for data that should not be there."""

from bot.storage.codec import decompress

_MSGPACK_ARRAYS = range(0x90, 0xA0)  # the first byte of a fight's controls, which are not compressed


def as_text(cells):
    """Return one line for each cell. A cell that cannot be decompressed fails the test, instead of hiding a leak."""
    return "\n".join(decompress(cell).decode() if _is_compressed(cell) else str(cell) for cell in cells)


def _is_compressed(cell):
    return isinstance(cell, bytes) and cell != b"" and cell[0] not in _MSGPACK_ARRAYS
