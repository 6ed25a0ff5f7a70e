"""Programs that some tests need: found, installed where that is possible, or skipped."""

import fcntl
import os
import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path

import pytest

SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])


def require(*names, apt, brew=None):
    """The path of the first of these programs. `apt` and `brew` list the packages that bring it."""
    # Test workers must not run the package manager at the same time.
    with (Path(tempfile.gettempdir()) / f"wtd-eval-install-{os.geteuid()}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not find(names):
            install(apt, brew)
    return find(names) or unavailable(f"{names[0]} is missing: apt-get install {' '.join(apt)}")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def find(names):
    return next(filter(None, (shutil.which(name, path=SEARCH_PATH) for name in names)), None)


def install(apt, brew):
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if shutil.which("apt-get") and (not sudo or shutil.which("sudo")):
        commands = [
            [*sudo, "apt-get", "update"],
            [*sudo, "apt-get", "install", "-y", "--no-install-recommends", *apt],
        ]
    elif brew and shutil.which("brew"):
        commands = [["brew", "install", *brew]]
    else:
        return
    said = " ".join(commands[-1])
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for command in commands:
        done = subprocess.run(command, capture_output=True, env=environment, check=False)
    # A warning reaches pytest's summary, where printed text would be swallowed.
    warnings.warn(f"The tests ran `{said}` (exit status {done.returncode}).", stacklevel=1)
