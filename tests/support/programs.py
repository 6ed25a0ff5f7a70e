"""Finds the programs that some tests need: Frotz, Inform 6 and Chromium.

A test whose program is missing is skipped. With WTD_REQUIRE_PROGRAMS=1, as in CI, it fails.
"""

import os
import shutil
from pathlib import Path

import pytest
from platformdirs import user_cache_path

CACHE = user_cache_path("wtd_eval") / "test-programs"
CHROMIUM = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def extend_path():
    """Debian keeps Frotz off root's PATH, and tests/run.py unpacks programs in the cache."""
    folders = [os.environ.get("PATH", ""), "/usr/games", CACHE / "usr/games", CACHE / "usr/bin"]
    os.environ["PATH"] = os.pathsep.join(map(str, folders))


def require(*names, apt):
    """The path of the first of these programs. `apt` lists the Debian packages that bring it."""
    return find(names) or unavailable(
        f"{names[0]} is missing: uv run tests/run.py, or apt-get install {' '.join(apt)}"
    )


def unavailable(reason):
    (pytest.fail if os.environ.get("WTD_REQUIRE_PROGRAMS") else pytest.skip)(reason)


def find(names):
    return next(filter(None, map(shutil.which, names)), None)


def inform_library():
    folders = (root / "usr/share/inform6/library" for root in (Path("/"), CACHE))
    return next((folder for folder in folders if folder.is_dir()), None)
