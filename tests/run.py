"""Installs the programs that the tests lack, and runs pytest: uv run tests/run.py [ARGUMENTS]

It names each thing before it installs it, and never asks for sudo.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from support.programs import CACHE, CHROMIUM, extend_path, find, inform_library

# On any other system, the versions are those that its own release has frozen.
BOOKWORM = {
    "frotz": "2.54+dfsg-3",
    "inform6-compiler": "6.41-1",
    "inform6-library": "6.12.6+dfsg1-1",
}


def install_story_tools():
    found = {
        "frotz": find(["dfrotz"]),
        "inform6-compiler": find(["inform6", "inform"]),
        "inform6-library": inform_library(),
    }
    missing = [package for package in found if not found[package]]
    if missing and find(["apt-get"]):
        unpack(missing)
    elif "frotz" in missing and find(["brew"]):
        say("Installing Frotz with Homebrew.")
        run("brew", "install", "frotz")


def unpack(packages):
    """Apt keeps its lists in a scratch folder here, so this needs no root."""
    if platform.freedesktop_os_release().get("VERSION_CODENAME") == "bookworm":
        packages = [f"{name}={BOOKWORM[name]}" for name in packages]
    say(f"Downloading the packages {', '.join(packages)}, and unpacking them in {CACHE}.")
    CACHE.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        Path(scratch, "lists/partial").mkdir(parents=True)
        apt = ["apt-get", "-o", f"Dir::State::Lists={scratch}/lists", "-o", f"Dir::Cache={scratch}"]
        run(*apt, "update")
        run(*apt, "download", *packages, cwd=scratch)
        for package in Path(scratch).glob("*.deb"):
            run("dpkg-deb", "--extract", package, CACHE)


def install_chromium():
    with sync_playwright() as playwright:
        if find([*CHROMIUM, playwright.chromium.executable_path]):
            return
    # Root is usually a bare container, which lacks the libraries that Playwright's build needs.
    if find(["apt-get"]) and os.geteuid() == 0:
        say("Installing the system's chromium package with apt-get.")
        run("apt-get", "update")
        run("apt-get", "install", "-y", "--no-install-recommends", "chromium")
    else:
        say("Downloading the Chromium that uv.lock's Playwright pins, into Playwright's cache.")
        run(sys.executable, "-m", "playwright", "install", "chromium")


def run(*command, cwd=None):
    quiet = {"capture_output": True, "env": os.environ | {"DEBIAN_FRONTEND": "noninteractive"}}
    try:
        subprocess.run(command, cwd=cwd, check=True, timeout=600, **quiet)
    except subprocess.SubprocessError as error:
        say(f"That failed: {error} {(error.stderr or b'').decode(errors='replace')[-300:]}")


def say(text):
    print(text, flush=True)


if __name__ == "__main__":
    extend_path()
    install_story_tools()
    install_chromium()
    # -P keeps the working directory off the import path, as plain `pytest` does.
    sys.exit(subprocess.call([sys.executable, "-P", "-m", "pytest", *sys.argv[1:]]))
