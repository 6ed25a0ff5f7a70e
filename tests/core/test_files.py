"""The files and streams that users give us, and those that we write for them."""

import errno
import io
import sys

import pytest

from wtd_eval.core.inputs import BadInput, parse_toml, read_text
from wtd_eval.core.outputs import write_whole, writing_whole
from wtd_eval.core.terminal import tolerate_any_encoding


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (file := tmp_path / "file").write_text("Café\n☕\n", encoding=encoding, newline=line_end)
    assert read_text(file, "prompt") == "Café\n☕\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"caf\xe9", "Save it as UTF-8"), (b"text\0", "not a text file"), (b"x" * 10, "limit of 9")],
)
def test_a_file_that_is_not_short_text_is_refused(tmp_path, data, message):
    (file := tmp_path / "file").write_bytes(data)
    with pytest.raises(BadInput, match=message):
        read_text(file, "prompt", max_bytes=9)


def test_a_mistake_in_toml_is_given_its_place():
    with pytest.raises(ValueError, match="line 2, column 5"):
        parse_toml('a = "“it’s”"\nb = “two”')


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
