"""What users hand us: the error for bad input, and text files as people really save them."""

import codecs
from pathlib import Path

import click

MAX_FILE_BYTES = 1_000_000


class BadInput(click.ClickException, ValueError):
    """Input that cannot be used. Both `wtd` and `inspect` print it as one message."""


def read_text(path: str | Path, what: str, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A user's text file, without its BOM and with Unix line ends. `what` names it in errors."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the {what} {path}: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise BadInput(f"The {what} {path} is larger than the limit of {max_bytes:,} bytes.")
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"The {what} {path} is not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise BadInput(f"The {what} {path} is not a text file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
