"""Self-contained HTML pages, put together from the source files in `web/`."""

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.outputs import write_whole

LOG_SUFFIXES = (".eval", ".json")
_PAGE_STARTS = (b"<!doctype html", b"<html")
_LAMP = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Ccircle cx='8' cy='8' r='8' fill='%2316130f'/%3E"
    "%3Ccircle cx='8' cy='8' r='3.5' fill='%23f0b454'/%3E%3C/svg%3E"
)


def source(name: str) -> str:
    """A file in `web/`."""
    return (files(__package__) / "web" / name).read_text(encoding="utf-8")


def assemble(
    title: str,
    body: str,
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
    data: object = None,
) -> str:
    """A whole page. `body` is HTML, already escaped; `styles` and `scripts` name files in `web/`.

    The theme comes before the styles. The scripts run in order, after the body, and find `data`
    as JSON in the element `#data`. The page's policy lets it run nothing else, and fetch nothing.
    """
    code = [source(name) for name in scripts]
    allowed = " ".join(map(_fingerprint, code)) or "'none'"
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src {allowed}"
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{html.escape(title)}</title>",
            f'<link rel="icon" href="{_LAMP}">',
            *(f"<style>\n{source(name)}</style>" for name in ("theme.css", *styles)),
            f"</head>\n<body>\n{body}",
            *([] if data is None else [_embedded(data)]),
            *(f"<script>{script}</script>" for script in code),
            "</body>\n</html>\n",
        ]
    )


def check_target(path: Path) -> None:
    """Refuse a path where a page cannot go, or would destroy something other than a page."""
    path = path.expanduser()
    try:
        if path.is_dir():
            raise BadInput(f"Cannot write the page {path}: it is a folder. Name a file.")
        if not path.parent.is_dir():
            raise BadInput(f"Cannot write the page {path}: there is no folder {path.parent}.")
        if path.suffix.lower() in LOG_SUFFIXES:
            raise BadInput(f"Will not write a page to {path}: that is a log's name. Use .html.")
        if path.exists() and not _replaceable(path):
            raise BadInput(f"Will not write over {path}: it is not an HTML page.")
    except OSError as error:
        raise BadInput(f"Cannot write the page {path}: {error.strerror}.") from None


def write_page(path: Path, page: str) -> None:
    """Write the whole page, or leave the path as it was."""
    check_target(path)
    write_whole(path.expanduser().resolve(), page.encode(errors="replace"), "page")


def _replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(100).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return not start or start.startswith(_PAGE_STARTS)


def _embedded(data: object) -> str:
    # With no "<" left in it, no text can close the element or open a comment.
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    text = text.replace("<", "\\u003c")
    return f'<script type="application/json" id="data">{text}</script>'


def _fingerprint(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
