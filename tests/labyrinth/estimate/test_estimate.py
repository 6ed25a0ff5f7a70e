import json
import runpy
import shutil
from dataclasses import replace

import pytest
import tiktoken.load
from click.testing import CliRunner
from inspect_ai import eval
from paths import ROOT

from wtd_eval.cli import main
from wtd_eval.labyrinth.estimate import games as estimate_games
from wtd_eval.labyrinth.estimate.bill import Prices, estimate_bill
from wtd_eval.labyrinth.estimate.games import Trial, Usage, play, sample, variation
from wtd_eval.labyrinth.estimate.tokens import have_vocabulary
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.setup import load_setup

TRIAL = Trial("explorer", load_setup(), reply_tokens=1, exactly=False)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """tiktoken's cache, empty. To fetch is to fail."""
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr(tiktoken.load, "read_file", pytest.fail)
    return tmp_path / "cache"


@pytest.fixture
def vocabulary(cache):
    if not (shared := ROOT.parent / "shared" / "tiktoken").is_dir():
        pytest.skip("The o200k_base vocabulary is not in ../shared/tiktoken.")
    return shutil.copytree(shared, cache, copy_function=shutil.copyfile)


@pytest.fixture
def few_games(monkeypatch):
    monkeypatch.setattr(estimate_games, "sample", lambda trial: [play(trial, s) for s in range(5)])


def wtd(*arguments):
    return CliRunner().invoke(main, ["estimate", *arguments], catch_exceptions=False)


@pytest.mark.parametrize("condition", Condition)
def test_games_are_counted_as_a_real_eval_sends_them(vocabulary, tmp_path, condition):
    task = "wtd_eval/stirring" + ("_reasoning" if condition is Condition.REASONING else "")
    (log,) = eval(task, "wtd/explorer", limit=3, log_dir=str(tmp_path), display="none")
    real = runpy.run_path(ROOT / "benchmarks" / "estimate_accuracy.py")["counted"](log.location)
    for exactly, tolerance in ((True, 0.001), (False, 0.06)):
        trial = replace(TRIAL, setup=load_setup("stirring", condition), exactly=exactly)
        games = [play(trial, seed) for seed in (1, 2, 3)]
        assert sum(game.requests for game in games) == len(real)
        assert sum(game.input_tokens for game in games) == pytest.approx(sum(real), rel=tolerance)


def test_a_damaged_vocabulary_is_not_handed_to_tiktoken(vocabulary):
    assert have_vocabulary()
    (file,) = vocabulary.iterdir()
    file.write_bytes(file.read_bytes()[:1000])
    assert not have_vocabulary()


def test_a_cache_covers_the_system_message_and_the_log_but_never_the_rest():
    game = play(TRIAL, 1)
    system = TRIAL.count(TRIAL.setup.texts.system)
    assert game.requests * system < game.cached_tokens < game.input_tokens - 100 * game.requests


def test_a_long_reply_is_paid_for_again_when_a_coin_follows():
    # Seed 3 has one coin.
    assert play(replace(TRIAL, reply_tokens=301), 3).input_tokens == pytest.approx(
        play(TRIAL, 3).input_tokens + 300
    )


def test_the_sample_grows_until_it_is_precise(monkeypatch):
    monkeypatch.setattr(estimate_games, "PRECISION", 0.15)
    monkeypatch.setattr(estimate_games, "_CHECKS", range(10, 1000, 10))
    games = sample(TRIAL)
    errors = [variation(games[:count]) / count**0.5 for count in range(10, len(games) + 1, 10)]
    assert errors[-1] <= 0.15 < min(errors[:-1])


def test_the_arithmetic():
    games = [Usage(10 * n, 1e6 * n, 5e5 * n) for n in range(1, 6)]
    found = estimate_bill("stirring", TRIAL, games, 50, 2, 999, Prices(2, 10, cached=0.2))
    assert [bill.requests for bill in (found.short, found.expected, found.long)] == [1e3, 3e3, 5e3]
    bill = found.expected
    assert (bill.input_tokens, bill.output_tokens, bill.cost) == (300e6, 3e6, 630)
    assert (bill.cached_share, bill.cost_with_cache) == pytest.approx((0.5, 360), rel=1e-4)


def test_with_no_vocabulary_it_says_so_and_answers(few_games):
    result = wtd("wtd_eval/Hunting_reasoning", "--seeds", "1-10", "--epochs", "3", "--json")
    found = json.loads(result.stdout)
    assert (found["approximate"], found["runs"], found["reply_tokens"]) == (True, 30, 300)
    assert found["expected"]["cost"] is None
    assert "approximated" in result.stderr
    assert "tiktoken.get_encoding" in result.stderr


def test_the_table_shows_money_and_warns_of_a_count_taken_for_a_seed(few_games):
    result = wtd("--seeds", "500", "--input-price", "1", "--output-price", "2")
    assert "\ncost " in result.stdout
    assert "with that cache" not in result.stdout
    assert "--seeds 1-500" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["adventure"], "Cannot estimate 'adventure'"),
        (["--input-price", "1"], "both --input-price and --output-price"),
        (["--input-price", "nan"], "a price is a number"),
        (["--output-price", "-1"], "a price is a number"),
        (["--wording", "gone.toml"], "Cannot read the wording file"),
    ],
)
def test_bad_arguments(arguments, complaint):
    result = wtd(*arguments)
    assert result.exit_code
    assert complaint in result.stderr
