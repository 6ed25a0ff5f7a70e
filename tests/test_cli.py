"""What every `wtd` command must bear: a Windows code page, and a disk with no room."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from batches import isolate
from loopback import Loopback
from paths import ROOT
from programs import require

pytestmark = pytest.mark.slow

LOG = ROOT / "tests/fixtures/labyrinth-format-1.eval"
COMMANDS = {
    "adventure": ["--model=openai/gpt-4o", "-Mresponses_api=false", "--turns=1", "--hint=← 北"],
    "baselines": ["--seeds=1-2", "--jobs=1"],
    "estimate": ["--seeds=1-2", "--player=random", "-Trung=1", "-Tturns=1"],
    "export": ["--player=random", "--games=2", "--jobs=1", "-o", "北.jsonl"],
    "play": ["--seed=1", "--name=Zoë"],
    "replay": [LOG, "-o", "北.html"],
    "report": [LOG, "--references=none", "--figures=figures", "-o", "北.html"],
}


@pytest.fixture(params=COMMANDS)
def command(request, tmp_path, monkeypatch):
    isolate(tmp_path, monkeypatch)
    if request.param == "adventure":
        require("dfrotz", apt=["frotz"])
    with Loopback(lambda request: "← 北\nCOMMAND: look") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        yield [Path(sys.executable).with_name("wtd"), request.param, *COMMANDS[request.param]]


def test_a_code_page_loses_no_output(command):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        command, input=b"\x81\n1\n", capture_output=True, env=environment, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.decode("cp1252").strip()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_message(command):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command, input=b"", stdout=full, stderr=subprocess.PIPE, timeout=300)
    assert done.returncode == 1
    assert done.stderr.endswith(b"Error: No space left on device.\n")
    assert b"Traceback" not in done.stderr
