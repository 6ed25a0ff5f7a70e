import json

import pytest
from click.testing import CliRunner

from wtd_eval.cli import main


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def export():
    def run(*arguments):
        return CliRunner().invoke(main, ["export", *map(str, arguments)], catch_exceptions=False)

    return run


@pytest.fixture
def exported(export, here):
    """Gives an export's rows, and what it said on stderr."""

    def run(*arguments):
        result = export(*arguments, "-o", "rows.jsonl")
        assert result.exit_code == 0, result.output
        lines = (here / "rows.jsonl").read_text().splitlines()
        return list(map(json.loads, lines)), result.stderr

    return run
