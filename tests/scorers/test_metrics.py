"""The metrics, on logs of every release, as their scores are corrected with `edit_score`."""

from math import isnan, nan

import pytest
from inspect_ai.log import edit_score, read_eval_log, recompute_metrics
from inspect_ai.scorer import SampleScore, Score, ScoreEdit
from paths import FIXTURES

from wtd_eval.scorers.metrics import by_skill_and_level, rate

LOGS = sorted(path.name for path in FIXTURES.glob("*.eval"))
NOTE = {"note": "Checked by hand."}


def opened(name):
    log = read_eval_log(FIXTURES / name)
    for sample in log.samples:
        sample.events = []
    recompute_metrics(log)
    return log


def metrics(log):
    """A NaN is None, so that two can be compared."""
    return {
        (score.name, name): None if isnan(metric.value) else metric.value
        for score in log.results.scores
        for name, metric in score.metrics.items()
    }


def edit(log, sample, scorer, **changes):
    edit_score(log, sample.id, scorer, ScoreEdit(**changes), epoch=sample.epoch)


@pytest.mark.parametrize("name", LOGS)
def test_a_note_in_place_of_the_metadata_changes_no_metric(name):
    log = opened(name)
    before = metrics(log)
    for sample in log.samples:
        for scorer in sample.scores:
            edit(log, sample, scorer, metadata=NOTE)
    assert metrics(log) == before


@pytest.mark.parametrize("name", LOGS)
def test_a_corrected_value_counts_in_any_form(name):
    log = opened(name)
    for scorer in [score.name for score in log.results.scores if score.metrics]:
        key = next(iter(log.samples[0].scores[scorer].value))
        forms = [({key: 1}, 1), (0, 0), ("C", 1), (False, 0), (key, 1), ({key: "P"}, 0.5)]
        for value, mean in [*forms, ({key: None}, None), ({key: 7}, None), (nan, None)]:
            for sample in log.samples:
                edit(log, sample, scorer, value=value)
            assert metrics(log)[scorer, key] == mean, value


def test_a_correction_can_finish_a_run_or_take_one_out():
    log = opened("labyrinth-format-1.eval")
    stopped, *others = sorted(
        log.samples, key=lambda it: not isnan(it.scores["outcome"].value["win"])
    )
    edit(log, stopped, "outcome", value="win")
    assert metrics(log)["outcome", "unfinished"] == 0
    for sample in others:
        edit(log, sample, "outcome", metadata={"unfinished": "the server was down"})
    found = metrics(log)
    assert [found["outcome", it] for it in ("win", "loss", "unfinished")] == [1, 0, len(others)]


def test_a_seed_weighs_the_same_however_many_of_its_runs_finished():
    scores = [
        SampleScore(
            score=Score(value={"correct": value}, metadata={"skill": "map", "level": 1}),
            sample_id=seed,
        )
        for seed, value in [(1, 1), (1, 1), (1, 1), (2, 0), (2, nan), (2, nan)]
    ]
    assert by_skill_and_level()(scores) == {"map": 0.5, "level_1": 0.5}
    assert rate("correct")(scores)["correct"] == 0.5


@pytest.mark.parametrize("name", LOGS)
def test_a_second_epoch_that_agrees_changes_no_rate(name):
    log = opened(name)
    before = metrics(log)
    log.samples += [it.model_copy(update={"epoch": it.epoch + 10}) for it in log.samples]
    recompute_metrics(log)
    for (scorer, metric), value in metrics(log).items():
        if not metric.endswith(("_lower", "_upper")):
            times = 2 if metric == "unfinished" else 1
            assert value == pytest.approx(before[scorer, metric] and before[scorer, metric] * times)
