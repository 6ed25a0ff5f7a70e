"""The table, the page, JSON and CSV."""

import csv
import json
from io import StringIO

import pytest
from browser import DESKTOP, PHONE, chromium, visit
from click.testing import CliRunner
from inspect_ai.model import ModelUsage
from made_logs import sample, write

from wtd_eval.cli import main

ODD = "=1+1</title><script>alert(1)</script>[bold]\x1b[2J{x}"
SHOWN = ODD.replace("\x1b", "\\x1b")


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    used = {"a/a": ModelUsage(input_tokens=100, output_tokens=7, total_cost=1.5)}
    runs = [sample(seed, x, model_usage=used) for seed, x in enumerate("WWP", 1)]
    write(folder, [*runs, sample(4, "B", facts={"lost_to": "max_tokens"}, model_usage=used)])
    write(folder, "RLLL", ODD, wording_name=ODD)
    write(folder, "??", "a/never-finished")
    write(folder, "?.", status="error", difficulty="hunting", wording_name=ODD)
    (folder / "broken.eval").write_text("")
    return folder


def wtd(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)], catch_exceptions=False)


def test_the_table(logs):
    result = wtd(logs, "--references", "none")
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert "1–2 a/a 50.0%† (15.0–85.0) 68.8% (25.8–93.3) 4 0 $1.50" in rows
    assert "† a/a had 1 run lost to a cut-off reply." in rows
    assert "unranked a/never-finished – – 0 2 –" in rows
    assert SHOWN in result.stdout
    assert "\x1b" not in result.output
    assert "Skipped: " in result.stderr
    assert "broken.eval" in result.stderr


def test_json_is_strict(logs):
    result = wtd(logs, "--json", "--references", "none")
    report = json.loads(result.stdout, parse_constant=pytest.fail)
    best, _, unfinished = report["groups"][0]["standings"]
    assert (report["format"], best["scores"]["win"]["value"], unfinished["scores"]) == (1, 0.5, {})
    assert "2 (token limit)" in result.stderr


def test_csv_keeps_text_as_text(logs):
    best, odd, unfinished, _ = csv.DictReader(
        StringIO(wtd(logs, "--csv", "--references=none").stdout)
    )
    assert (best["win"], best["mean_cost"], best["mean_output_tokens"]) == ("0.5", "1.5", "7.0")
    assert (odd["model"], odd["ending_escaped"], unfinished["win"]) == (f"'{SHOWN}", "0", "")


def test_bad_arguments_lose_nothing(logs):
    log = next(logs.glob("*.eval"))
    before = log.read_bytes()
    for arguments, complaint in [
        ((logs, "-o", log), "a log's name"),
        ((logs, logs / "gone.eval"), "gone.eval cannot be opened"),
        ((logs, "--json", "--csv"), "Choose one"),
    ]:
        result = wtd(*arguments)
        assert result.exit_code
        assert complaint in result.stderr
    assert log.read_bytes() == before


@pytest.mark.slow
def test_the_page_in_a_browser(logs, tmp_path):
    assert wtd(logs, "-o", tmp_path / "report.html").exit_code == 0
    with chromium() as browser:
        for viewport in (DESKTOP, PHONE):
            with visit(browser, tmp_path / "report.html", viewport) as page:
                assert page.locator("script").count() == 0
                assert SHOWN in page.locator(".standings").first.inner_text()
                assert "broken.eval" in page.locator(".masthead").inner_text()
                for plot in ("Outcomes", "Causes of loss", "Survival by turn", "against tokens"):
                    assert page.locator(
                        f"section:has(h3:has-text('{plot}')) :is(svg, .bar)"
                    ).first.is_visible()
                bar = page.locator(".bar").first
                wins = bar.locator(".green").bounding_box()["width"]
                assert wins == pytest.approx(bar.bounding_box()["width"] / 2, abs=1)
                folded = page.locator("details", has_text="Against the reference players").first
                assert not folded.locator(".comparison").first.is_visible()
                folded.locator("summary").click()
                assert folded.locator(".comparison").first.is_visible()
                assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
