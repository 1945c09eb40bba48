import os
import sys
from pathlib import Path

import pytest

from tablecam.errors import InputError
from tablecam.files import MAX_FILE_BYTES, parse_document, read_document, write_atomically


def test_toml_and_json_are_told_apart_by_content():
    assert parse_document(b' {"a": 1}', "x.toml") == parse_document(b"a = 1", "x.json") == {"a": 1}


def test_the_format_is_checked_and_removed():
    for version in (b"1", b"1.0", b'"1"'):
        assert parse_document(b"Format = %s\na = 1" % version, "x") == {"a": 1}
    with pytest.raises(InputError, match=r"x\.toml has format 2, from a newer tablecam"):
        parse_document(b"format = 2\nnew_key = 1", "x.toml")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \r\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is not a text file"),
        ('name = "戦艦、"'.encode("shift-jis"), "is not a text file"),
        (b'format = "one"', "whole number from 1"),
        (b'{"a": 1, "a": 2}', "'a' is given twice"),
        (b'{\n"a": 1,\n}', "comma"),
        (b'{"a": [1, 2', "is not valid JSON"),
        pytest.param(b'{"a": ' + b"[" * 100_000, "nested too deeply", id="deep JSON"),
        pytest.param(b"a = " + b"[" * 100_000, "nested too deeply", id="deep TOML"),
        pytest.param(b"#" * (MAX_FILE_BYTES + 1), "larger than 4 MB", id="huge"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(content, message):
    with pytest.raises(InputError, match=f"^my file.*{message}"):
        parse_document(content, "my file")


@pytest.mark.parametrize(
    "line", ["name = “Vega”", "hull = 7D+1", "length = 1,5", "civilian = True", "```toml"]
)
def test_a_line_that_cannot_be_parsed_is_quoted(line):
    with pytest.raises(InputError, match="line 2") as refusal:
        parse_document(f"a = 1\r\n{line}\r\nb = 2\r\n".encode(), "x.toml")
    assert f"`{line}`" in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë", "Œuvre €5", "ÀÉÎ", "½ × ¾ °"])
def test_a_short_file_keeps_its_letters_in_every_encoding(name, encoding):
    assert parse_document(f'name = "{name}"'.encode(encoding), "x.toml") == {"name": name}


def test_a_file_that_a_virus_scanner_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "Access is denied")] * 2, Path.replace

    def replace_once_free(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(Path, "replace", replace_once_free)
    write_atomically(tmp_path / "seats.json", b"new")
    assert (tmp_path / "seats.json").read_bytes() == b"new"


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.toml", tmp_path):
        with pytest.raises(InputError, match=f"Cannot read .*{path.name}"):
            read_document(path)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def disk_full(_descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "fleet.toml"
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


@pytest.mark.parametrize(("name", "message"), [(".", "it is a folder"), ("absent/x", "folder exists")])
def test_writing_where_no_file_can_be(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        write_atomically(Path(name), b"")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_a_private_file_is_private_even_after_a_crash_left_a_draft(tmp_path):
    (tmp_path / ".keys.part").touch(mode=0o644)
    write_atomically(tmp_path / "keys", b"secret", private=True)
    assert (tmp_path / "keys").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a." * 100_000 + b"a = 1", "nested too deeply"),
        (b"units = [" + b"{}," * 300_000 + b"]", "more than 250,000 values"),
        (b"[units]\n[units]", r"twice.*`\[units\]`"),
    ],
    ids=["dotted", "countless", "repeated"],
)
def test_a_file_of_an_absurd_shape_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=f"odd.toml .*{cause}"):
        parse_document(content, "odd.toml")
