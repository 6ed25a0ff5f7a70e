"""A game that is added through its GameSpec alone is played, scored and reported."""

import json

import pytest
from click.testing import CliRunner
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from toy_game import guess, listed

from wtd_eval.cli import main


def model(name, answer):
    def reply(messages, *_):
        output = ModelOutput.from_content(name, answer(messages[-1].text))
        output.usage = ModelUsage(input_tokens=9, output_tokens=1, total_tokens=10)
        return output

    return get_model(f"mockllm/{name}", custom_outputs=reply)


@pytest.mark.slow
@listed()
def test_a_toy_game_gets_a_report(tmp_path):
    players = [model("counter", lambda text: text[-2]), model("stubborn", lambda _: "1")]
    logs = tmp_path / "logs"
    eval(guess(), players, log_dir=str(logs), display="none")

    def report(*options):
        command = ["report", str(logs), *map(str, options)]
        return CliRunner().invoke(main, command, catch_exceptions=False).stdout

    (group,) = json.loads(report("--json"))["groups"]
    assert (group["game"], group["title"]) == ("guess", "Guess the digit")
    assert [(row["model"], row["scores"]["win"]["value"]) for row in group["standings"]] == [
        ("mockllm/counter", 0.75),
        ("mockllm/stubborn", 0.25),
    ]
    assert group["comparisons"][0]["scores"]["win"]["difference"]["value"] == 0.5
    assert "75.0%" in report("-o", tmp_path / "page.html")
    assert "stubborn" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "75.0\\%" in report("--latex")
    assert len(report("--csv", "--runs").splitlines()) == 1 + 8
