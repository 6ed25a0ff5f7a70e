"""The files and streams that users give us, and those that we write for them."""

import errno
import io
import sys

import pytest

from wtd_eval.core.inputs import BadInput, parse_toml
from wtd_eval.core.outputs import write_whole, writing_whole
from wtd_eval.core.terminal import tolerate_any_encoding


@pytest.mark.parametrize(
    "line", ["b = “two”", 'b = "two”', "“b” = 2", "b = [\u2018two’]", 'b = """two”””']
)
def test_curly_quotes_in_toml_are_named(line):
    with pytest.raises(ValueError, match="line 2 has curly quotes"):
        parse_toml(f'a = "one"\r\n{line}\r\n')


def test_curly_quotes_inside_a_string_are_only_text():
    assert parse_toml('a = "“it’s”"') == {"a": "“it’s”"}
    with pytest.raises(ValueError, match="Expected newline"):
        parse_toml('a = "it’s" b # “note”')


def test_a_full_disk_is_one_message_and_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "save.json"
    path.write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(BadInput, match=r"Cannot write the save .*: No space left on device"):
        write_whole(path, b"new", "save")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("save.json", "old")]


def test_a_streamed_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "new" / "data.jsonl"
    with pytest.raises(KeyboardInterrupt), writing_whole(path, "data", make_folder=True) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert not any(path.parent.iterdir())
    with writing_whole(path, "data") as file:
        file.write(b"whole")
        assert not path.exists()
    assert path.read_bytes() == b"whole"


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("cp1252", "-3 × é ? --"), ("ascii", "-3 x e ? --"), ("utf-8", "−3 × é 🔑 ──")],
)
def test_any_encoding_shows_the_nearest_text(encoding, shown, monkeypatch):
    out = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\x81\n"), encoding))
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setattr(sys, "stderr", None)
    tolerate_any_encoding()
    print("−3 × é 🔑 ──", end="", flush=True)
    assert (out.buffer.getvalue().decode(encoding), sys.stdin.read()) == (shown, "\ufffd\n")
