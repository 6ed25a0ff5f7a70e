"""The programs that some tests need: Frotz, Inform 6 and Chromium.

Before the tests start, whatever is missing is named and then installed. Nothing asks for sudo.
Set WTD_NO_INSTALL=1 to install nothing; a test whose program is missing is then skipped.
"""

import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from platformdirs import user_cache_path

CACHE = user_cache_path("wtd_eval") / "test-programs"
CHROMIUM = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# On any other system, the versions are those that its own release has frozen.
PINS = {
    "bookworm": {
        "frotz": "2.54+dfsg-3",
        "inform6-compiler": "6.41-1",
        "inform6-library": "6.12.6+dfsg1-1",
    }
}
DEADLINE = 600

os.environ["PATH"] = os.pathsep.join(
    [os.environ.get("PATH", ""), "/usr/games", str(CACHE / "usr/games"), str(CACHE / "usr/bin")]
)


def require(*names, apt):
    """The path of the first of these programs. `apt` lists the Debian packages that bring it."""
    return find(names) or unavailable(f"{names[0]} is missing: apt-get install {' '.join(apt)}")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def find(names):
    return next(filter(None, map(shutil.which, names)), None)


def inform_library():
    folders = (root / "usr/share/inform6/library" for root in (Path("/"), CACHE))
    return next((folder for folder in folders if folder.is_dir()), None)


def install_missing(say, browser):
    if os.environ.get("WTD_NO_INSTALL"):
        return
    found = {
        "frotz": find(["dfrotz"]),
        "inform6-compiler": find(["inform6", "inform"]),
        "inform6-library": inform_library(),
    }
    missing = [package for package in found if not found[package]]
    if missing and find(["apt-get"]):
        _unpack(missing, say)
    elif "frotz" in missing and find(["brew"]):
        say("Installing Frotz with Homebrew.")
        _run(say, "brew", "install", "frotz")
    if browser and not find(CHROMIUM) and not playwrights_chromium():
        _install_chromium(say)


def playwrights_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return shutil.which(playwright.chromium.executable_path)


def _unpack(packages, say):
    """Apt keeps its lists in a scratch folder here, so this needs no root."""
    pins = {}
    with suppress(OSError):
        pins = PINS.get(platform.freedesktop_os_release().get("VERSION_CODENAME"), {})
    wanted = [f"{name}={pins[name]}" if name in pins else name for name in packages]
    say(f"Downloading the packages {', '.join(wanted)}, and unpacking them in {CACHE}.")
    CACHE.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        Path(scratch, "lists/partial").mkdir(parents=True)
        apt = ["apt-get", "-o", f"Dir::State::Lists={scratch}/lists", "-o", f"Dir::Cache={scratch}"]
        _run(say, *apt, "update")
        _run(say, *apt, "download", *wanted, cwd=scratch)
        for package in Path(scratch).glob("*.deb"):
            _run(say, "dpkg-deb", "--extract", package, CACHE)


def _install_chromium(say):
    # Root is usually a bare container, which lacks the libraries that Playwright's build needs.
    if find(["apt-get"]) and os.geteuid() == 0:
        say("Installing the system's chromium package with apt-get.")
        _run(say, "apt-get", "update")
        _run(say, "apt-get", "install", "-y", "--no-install-recommends", "chromium")
    else:
        say("Downloading the Chromium that uv.lock's Playwright pins, into Playwright's cache.")
        _run(say, sys.executable, "-m", "playwright", "install", "chromium")


def _run(say, *command, cwd=None):
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    try:
        subprocess.run(
            command, capture_output=True, env=environment, cwd=cwd, check=True, timeout=DEADLINE
        )
    except subprocess.SubprocessError as error:
        say(f"That failed: {error} {(error.stderr or b'').decode(errors='replace')[-300:]}")
