import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from paths import GOLDEN, ROOT
from programs import unavailable

pytestmark = pytest.mark.slow


def texts(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.txt"))}


def play(python, folder, hash_seed):
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(ROOT)}
    script = ROOT / "tests" / "support" / "playthroughs.py"
    subprocess.run([*python, script, folder], env=environment, check=True, timeout=600)
    return texts(folder)


def test_playthroughs_are_unchanged(tmp_path):
    assert play([sys.executable], tmp_path, "0") == texts(GOLDEN)


def other_python():
    """A Python of another minor version, among those that uv or pyenv already has."""
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    for minor in sorted({11, 12, 13, 14} - {sys.version_info.minor}, reverse=True):
        found = subprocess.run(
            ["uv", "python", "find", "--no-project", f"3.{minor}"],
            capture_output=True,
            text=True,
            timeout=60,
        )
        paths = [found.stdout.strip(), *pyenv.glob(f"versions/3.{minor}.*/bin/python")]
        if path := next(filter(None, paths), None):
            return path
    return None


def test_playthroughs_are_the_same_on_another_python_and_hash_seed(tmp_path):
    python = shutil.which("uv") and other_python()
    if not python:
        unavailable("needs uv and a second version of Python: uv python install 3.13")
    needs = [f"--with={name}=={version(name)}" for name in ("pydantic", "click", "jinja2")]
    command = ["uv", "run", "--quiet", "--no-project", "--isolated", "--python", python, *needs]
    assert play(command, tmp_path, "4242") == texts(GOLDEN)
