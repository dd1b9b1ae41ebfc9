"""Reading ESO's chat log, and the parts, tags and remarks of its emotes."""

import codecs

import pytest

from bot.rules.core import limits
from bot.service.following import chat_log, emote_text
from bot.storage.codec import LogPosition


def line(text, name="Maren Holt"):
    return f"2025-01-04T22:01:15.125-05:00 6,{name},{text}\r\n".encode()


def texts_after(path, position):
    lines, position = chat_log.read(path, position)
    return [each.text for each in lines], position


@pytest.mark.parametrize("start", [b"", codecs.BOM_UTF8, line("old") * 40])
def test_a_log_that_grows_a_byte_at_a_time_gives_each_line_once(tmp_path, start):
    path, found = tmp_path / "log", []
    path.write_bytes(start)
    position = chat_log.end_of(path)
    for byte in line("swings, «vite»") + b"\xff junk\n\n" + line("落ちる").replace(b"\r", b""):
        with path.open("ab") as file:
            file.write(bytes([byte]))
        texts, position = texts_after(path, position)
        found += texts
    assert found == ["swings, «vite»", "落ちる"]


def test_the_rest_of_a_line_that_was_begun_before_the_start_is_not_a_line(tmp_path):
    path, begun = tmp_path / "log", b"2025-01-04T22:01:15.125-05:00 2,Bo,look at this: "
    path.write_bytes(begun)
    position = chat_log.end_of(path)
    path.write_bytes(begun + line("quoted") + line("real"))
    assert texts_after(path, position)[0] == ["real"]


@pytest.mark.parametrize("new", [["a"], ["one", "owt"], ["longer", "than", "before"]])
def test_a_replaced_file_is_read_from_its_start(tmp_path, new):
    path = tmp_path / "log"
    path.write_bytes(line("one") + line("two"))
    position = chat_log.end_of(path)
    path.write_bytes(codecs.BOM_UTF8 + b"".join(map(line, new)))
    assert texts_after(path, position)[0] == new


def test_an_old_file_that_is_put_back_is_not_read_again(tmp_path):
    path, old = tmp_path / "log", line("yesterday").replace(b"01-04", b"01-03")
    path.write_bytes(old + line("today"))
    position = chat_log.end_of(path)
    path.write_bytes(b"")
    _, position = texts_after(path, position)
    path.write_bytes(old + line("new"))
    assert texts_after(path, position)[0] == ["new"]


def test_one_read_is_bounded_and_an_endless_line_is_skipped(tmp_path):
    path, position, found = tmp_path / "log", LogPosition(), []
    path.write_bytes(line("x" * 200_000) + line("next") * 3000)
    while position.offset < path.stat().st_size:
        texts, after = texts_after(path, position)
        assert 0 < after.offset - position.offset <= chat_log.MOST_BYTES
        found, position = found + texts, after
    assert found == ["next"] * 3000


@pytest.mark.parametrize(
    ("parts", "prose", "tags"),
    [
        (["raises her shield, and >", "> drives it back. [Ghoul 2]"], "raises her shield, and drives it back.", 1),
        (["waits + ((brb))", "and strikes [Ghoul 2]."], "waits and strikes [Ghoul 2].", 1),
        (["nods. ((or [Ghoul 2]? (not sure)))"], "nods.", 0),
        (["nods. ((a long >", "remark)) And [Ghoul 2] swings. ((never closed"], "nods. And [Ghoul 2] swings.", 1),
        (["[Ghoul 2] swings wide [Ghoul 2]"], "swings wide", 2),
        (["smiles [ ] (warmly)"], "smiles (warmly)", 0),
    ],
)
def test_parts_are_joined_without_tags_and_remarks(parts, prose, tags):
    text = ""
    for place, each in enumerate(parts, 1):
        part, more_follows = emote_text.part_of(each)
        assert more_follows == (place < len(parts))
        text = emote_text.joined(text, part)
    assert emote_text.prose_and_tags(text) == (prose, ("Ghoul 2",) * tags)


def test_an_endless_emote_keeps_its_start_and_its_tag():
    text = "First"
    for part in [*["word " * 60] * 50, "last. [Ghoul 2]"]:
        text = emote_text.joined(text, part)
        assert len(text) <= limits.EMOTE
    prose, tags = emote_text.prose_and_tags(text)
    assert prose.startswith("First") and prose.endswith("last.") and tags == ("Ghoul 2",)
