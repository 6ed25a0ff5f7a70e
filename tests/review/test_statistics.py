import runpy
from pathlib import Path

import numpy as np
import pytest
from inspect_ai.scorer import SampleScore, Score
from scipy import stats

from wtd_eval.core.intervals import Observation, rate
from wtd_eval.review.report.statistics import Paired, holm
from wtd_eval.scorers import metrics

SIMULATION = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "coverage.py")


def once(values):
    return [Observation(seed, 1, value) for seed, value in enumerate(values)]


@pytest.mark.parametrize(("wins", "runs"), [(0, 1), (0, 20), (7, 20), (20, 20)])
def test_a_rate_has_wilsons_interval(wins, runs):
    found = rate(once([1] * wins + [0] * (runs - wins)))
    expected = stats.binomtest(wins, runs).proportion_ci(method="wilson")
    assert (found.value, found.lower, found.upper) == pytest.approx((wins / runs, *expected))


def test_with_epochs_the_interval_is_the_logs_own():
    table = np.random.default_rng(1).random((20, 3)) < np.linspace(0, 1, 20)[:, None]
    runs = SIMULATION["observed"](table.astype(float))
    scores = [SampleScore(score=Score(value={"win": r.value}), sample_id=r.seed) for r in runs]
    found, logged = rate(runs), metrics.rate("win")(scores)
    assert (found.lower, found.upper) == pytest.approx((logged["win_lower"], logged["win_upper"]))


@pytest.mark.parametrize("values", [[1] * 6 + [0] * 14, [0] * 20, [1] * 20, [1]])
def test_repeating_the_same_results_narrows_nothing(values):
    single, repeated = rate(once(values)), rate(once(values) * 5)
    assert repeated.lower <= single.lower + 1e-12
    assert repeated.upper >= single.upper - 1e-12
    assert Paired(once(values) * 5).p_value() == Paired(once(values)).p_value()


@pytest.mark.parametrize(("ahead", "behind"), [(1, 0), (6, 0), (5, 5), (3, 12), (1400, 1300)])
def test_one_run_a_seed_gives_mcnemars_exact_test(ahead, behind):
    paired = Paired(once([1] * ahead + [-1] * behind + [0] * 9))
    assert paired.p_value() == pytest.approx(stats.binomtest(ahead, ahead + behind).pvalue)


@pytest.mark.parametrize("seed", range(5))
def test_epochs_and_graded_scores_give_the_exact_permutation_test(seed):
    random = np.random.default_rng(seed)
    epochs = random.integers(-1, 2, (10, 4)).astype(float)
    graded = np.append(random.integers(-60, 100, 9) / 200, 0.5)[:, None]
    for table in (epochs, graded):
        exact = stats.permutation_test((table.sum(1),), np.sum, permutation_type="samples")
        assert Paired(SIMULATION["observed"](table)).p_value() == pytest.approx(exact.pvalue)


def test_agreement_is_not_certainty():
    agreed = Paired(once([0] * 20))
    assert agreed.p_value() == 1
    assert -agreed.interval().lower == agreed.interval().upper > 0.1


def test_on_one_seed_the_epochs_are_the_evidence():
    assert Paired([Observation(1, epoch, 1) for epoch in range(8)]).p_value() == 2 / 2**8


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([]) == []


@pytest.mark.parametrize(("seeds", "epochs", "graded"), [(40, 1, 0), (15, 6, 0), (30, 1, 1)])
def test_intervals_cover_and_the_test_holds_its_level(seeds, epochs, graded):
    random = np.random.default_rng(1)
    trials = [SIMULATION["trial"](random, seeds, epochs, 0.25, graded) for _ in range(300)]
    rate_covered, difference_covered, false_findings = np.mean(trials, 0)
    assert min(rate_covered, difference_covered) >= 0.92
    assert false_findings <= 0.075


def test_the_advised_number_of_runs_is_about_right():
    random = np.random.default_rng(1)
    assert 0.72 <= np.mean([SIMULATION["advice_suffices"](random, 1) for _ in range(200)]) <= 0.92
