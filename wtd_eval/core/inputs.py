"""What users hand us: the error for bad input, and text files as people really save them."""

import codecs
import re
from pathlib import Path
from typing import Any

import click

MAX_FILE_BYTES = 1_000_000

_CURLY = "[“”„\u2018’]"
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_KEY_PART = rf"(?:[\w-]++|{_STRING})"
_DEEP_KEY = rf"(?<![\w\\-]){_KEY_PART}(?:[ \t]*+\.[ \t]*+{_KEY_PART}){{32}}"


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


def parse_toml(text: str) -> dict[str, Any]:
    """The table in a TOML text. Whatever is wrong with the text, the error is a `ValueError`."""
    import tomllib

    if re.search(_DEEP_KEY, text):  # tomllib's time grows with the square of a key's depth.
        raise ValueError("a key has more than 32 dotted parts")
    try:
        return tomllib.loads(text + "\n")  # So that an error in the last line has its number.
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        if line := _line_with_curly_quotes(text, str(error)):
            raise ValueError(
                f"line {line} has curly quotes, as a word processor types them. "
                'TOML needs straight ones, like "these"'
            ) from None
        raise


def _line_with_curly_quotes(text: str, complaint: str) -> int | None:
    """The number of the line where a curly quote stands in place of a straight one, if any."""
    lines = text.split("\n")
    if at := re.search(r"at line (\d+)", complaint):
        line = "".join(lines[int(at[1]) - 1 : int(at[1])])[:2000]
        bare = re.sub(f"{_STRING}|#.*", "", line)
        return int(at[1]) if re.search(_CURLY, bare) else None
    # The text ended inside a string, which curly quotes may have been meant to close.
    return next((n for n, line in enumerate(lines, 1) if re.search(f"{_CURLY}{{3}}", line)), None)
