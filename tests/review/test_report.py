"""What is pooled, what is counted, and what is compared."""

import pytest
from inspect_ai.log import EvalPlanStep, ProvenanceData, read_eval_log, write_eval_log
from inspect_ai.model import ModelUsage
from made_logs import sample, samples, write

from wtd_eval.core.inputs import BadInput
from wtd_eval.labyrinth.players import PLAYERS
from wtd_eval.review.report import references
from wtd_eval.review.report.build import build_report

LATER = "2026-02-01T00:00:00+00:00"


def group_of(*paths, references="none"):
    (group,) = build_report(paths, references).groups
    return group


def row_of(*paths):
    (row,) = group_of(*paths).standings
    return row


def test_a_standing(tmp_path):
    row = row_of(write(tmp_path, "WRLP?.", status="cancelled"))
    assert (row.runs, row.unfinished_reasons, row.not_reached) == (4, {"token limit": 1}, 1)
    scores = {name: score.value for name, score in row.scores.items()}
    assert scores == {"win": 0.25, "retreat": 0.25, "loss": 0.5, "progress": 0.5}
    assert row.endings == {"escaped": 1, "left": 1, "caught": 1, "pit": 1}
    assert row.blunders["known_pit"].model_dump() == {"count": 1, "chances": 8}
    assert row.by_turn == [1] * 5 + [0.75] * 5 + [0.5] * 11
    assert "input_tokens" not in row.means
    (note,) = build_report([tmp_path], "none").notes
    assert "was cancelled: 4 finished, 1 unfinished, 1 never reached" in note


def test_tokens_include_those_read_from_a_cache(tmp_path):
    used = {"a/a": ModelUsage(input_tokens=10, input_tokens_cache_read=90, output_tokens=7)}
    means = row_of(write(tmp_path, [sample(1, "W", model_usage=used)])).means
    assert (means["input_tokens"], means["output_tokens"]) == (100, 7)


@pytest.mark.parametrize(
    "change",
    [
        {"difficulty": "hunting"},
        {"wording_hash": "b"},
        {"rules_version": 0},
        {"task_version": "2-A"},
    ],
)
def test_other_rules_are_neither_pooled_nor_compared(tmp_path, change):
    report = build_report([write(tmp_path, "WW"), write(tmp_path, "LL", **change)], "none")
    assert [(len(g.standings), g.comparisons) for g in report.groups] == [(1, []), (1, [])]


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"config": {"reasoning_effort": "high"}}, "a/a (reasoning_effort=high)"),
        ({"model_generate_config": {"temperature": 0}}, "a/a (temperature=0.0)"),
        ({"config": {"max_tokens": 9}}, "a/a (max_tokens=9)"),
        ({"model_args": {"revision": "v2"}}, "a/a (-M revision=v2)"),
        ({"config": {"extra_headers": {"x": "hush"}}}, "a/a (extra_headers=#"),
        ({"plan": [EvalPlanStep(solver="mine")]}, "a/a (solver=mine #"),
    ],
)
def test_other_settings_make_another_entrant(tmp_path, change, name):
    group = group_of(write(tmp_path, "WW"), write(tmp_path, "LL", **change))
    assert group.standings[0].name == "a/a"
    assert group.standings[1].name.startswith(name)
    assert [comparison.kind for comparison in group.comparisons] == ["models"]
    assert "hush" not in group.model_dump_json()


def test_what_changes_no_run_is_pooled(tmp_path):
    write(tmp_path, "WW", model_base_url="one")
    same = {"config": {"max_connections": 3}, "task_version": "1-B", "wording_name": "renamed"}
    write(tmp_path, [sample(3, "L")], **same)
    assert row_of(tmp_path).runs == 3
    assert "served from 2 addresses" in build_report([tmp_path], "none").notes[0]


def test_a_retry_counts_once_and_its_finished_run_stands(tmp_path):
    kept = sample(1, "W")
    first = write(tmp_path, [kept, sample(2, "?"), sample(3, "L")], status="error", task_id="t")
    retry = write(tmp_path, [kept, sample(2, "W"), sample(3, "?")], task_id="t", created=LATER)
    write_eval_log(read_eval_log(first), tmp_path / "converted.json")
    write(tmp_path, [kept])
    for paths in ([tmp_path], [retry, first, first]):
        row = row_of(*paths)
        assert (row.runs, row.unfinished, row.endings) == (3, 0, {"escaped": 2, "caught": 1})


def test_runs_that_a_retry_reached_are_no_longer_missing(tmp_path):
    write(tmp_path, "W...", status="cancelled", task_id="t")
    write(tmp_path, ".L?.", status="cancelled", task_id="t", created=LATER)
    row = row_of(tmp_path)
    assert (row.runs, row.unfinished, row.not_reached) == (2, 1, 1)


def test_an_invalidated_run_is_in_no_score(tmp_path):
    log = read_eval_log(write(tmp_path, "WL"))
    log.invalidated, log.samples[0].invalidation = True, ProvenanceData(author="someone")
    write_eval_log(log, tmp_path / "0.eval")
    row = row_of(tmp_path)
    assert (row.endings, row.unfinished_reasons) == ({"caught": 1}, {"invalidated": 1})


def test_two_evals_are_both_real_but_share_their_seeds(tmp_path):
    single = row_of(write(tmp_path, "WWLLLLLL")).scores["win"]
    write(tmp_path, "WWLLLLLL")
    row = row_of(tmp_path)
    assert (row.runs, row.seeds) == (16, 8)
    assert row.scores["win"].lower <= single.lower < single.upper <= row.scores["win"].upper


def test_a_persons_logs_are_one_row(tmp_path):
    for seed, letter in enumerate("WL", 1):
        plan = [EvalPlanStep(solver="person", params={"save": seed})]
        write(tmp_path, [sample(seed, letter)], "human/Ada", plan=plan)
    write(tmp_path, "LLL", condition="reasoning")
    group = group_of(tmp_path)
    assert [(row.name, row.runs) for row in group.standings] == [("human/Ada", 2), ("a/a", 3)]
    assert group.comparisons[0].pairs == 2


def test_a_comparison_uses_only_games_that_both_finished(tmp_path):
    write(tmp_path, "W" * 9 + "L?WW", "a/strong")
    write(tmp_path, "L" * 9 + "LW?", "a/weak")
    (comparison,) = group_of(tmp_path).comparisons
    assert (comparison.pairs, comparison.left_out) == (10, 2)
    win = comparison.scores["win"]
    assert (win.a, win.b, win.p, win.p_adjusted) == (0.9, 0, 2 / 2**9, 4 / 2**9)
    assert comparison.sentence == (
        "a/strong [number only] wins more often (by 90.0 points) and gets further (by 67.5 points)."
    )


def test_progress_separates_models_that_never_win(tmp_path):
    (comparison,) = group_of(write(tmp_path, "P" * 9), write(tmp_path, "L" * 9, "b/b")).comparisons
    assert comparison.sentence == (
        "a/a [number only] gets further (by 50.0 points); no difference shown in wins; "
        f"about {comparison.runs_to_detect} runs each would detect 10 points."
    )


def test_a_finding_must_survive_the_number_of_tests(tmp_path):
    write(tmp_path, "W" * 7)
    write(tmp_path, "L" * 7, "b/b")
    assert group_of(tmp_path).comparisons[0].scores["win"].shown
    write(tmp_path, "L" * 7, "c/c")
    assert (
        group_of(tmp_path)
        .comparisons[0]
        .sentence.startswith("No difference shown, allowing for 6 tests; about")
    )


def test_epochs_are_paired_with_their_like_and_add_no_seeds(tmp_path):
    write(tmp_path, [run for epoch in range(1, 10) for run in samples("WWW", epoch)])
    write(tmp_path, [run for epoch in range(1, 9) for run in samples("LLL", epoch)], "b/b")
    (comparison,) = group_of(tmp_path).comparisons
    assert (comparison.pairs, comparison.seeds, comparison.scores["win"].p) == (24, 3, 0.25)
    assert comparison.sentence.startswith("No difference shown; about ")


def test_entrants_are_compared_where_they_differ_in_one_respect(tmp_path):
    write(tmp_path, "WW")
    write(tmp_path, "LL", condition="reasoning")
    write(tmp_path, "WL", "b/b")
    write(tmp_path, [sample(9, "W")], "c/c", condition="reasoning")
    group = group_of(tmp_path)
    assert {(each.kind, each.a, each.b) for each in group.comparisons} == {
        ("models", "a/a [number only]", "b/b [number only]"),
        ("conditions", "a/a [reasoning]", "a/a [number only]"),
    }
    assert group.notes[0].startswith("Not all played the same seeds.")
    assert group.notes[1] == "Comparisons not made, for want of a game that both finished: 1."


def test_the_reference_players_are_bounded_and_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(references, "BUDGET", 2)
    write(tmp_path, "WWWW")
    write(tmp_path, [sample(70, "W")], "human/Ada")
    group = group_of(tmp_path, references="some")
    assert [row.runs for row in group.standings if row.reference] == [2] * len(PLAYERS)
    assert "played 2 of these 5 games" in group.notes[-1]
    assert [each.pairs for each in group.comparisons] == [1] * 2 * len(PLAYERS)
    monkeypatch.setattr(references, "_MANY_RUNS", 4)
    assert "played 1 of these 5 games" in group_of(tmp_path, references="some").notes[-1]
    everything = group_of(tmp_path, references="all")
    assert {row.runs for row in everything.standings if row.reference} == {5}


def test_no_reference_player_plays_under_other_rules(tmp_path):
    group = group_of(write(tmp_path, "W", rules_version=0), references="all")
    assert len(group.standings) == 1
    assert "these runs are under rules 0" in group.notes[0]


def test_each_unusable_log_is_named(tmp_path):
    (cut := write(tmp_path, "WW")).write_bytes(cut.read_bytes()[:-40])
    odd = sample(1, "W")
    odd.scores["outcome"].value["win"] = 7
    bad = {
        cut: "cut short",
        write(tmp_path, [odd]): "win is 7",
        write(tmp_path, "W", metadata={}): "another task",
        write(tmp_path, "W", status="started"): "still running",
        write(tmp_path, ".."): "holds no runs",
        write(tmp_path, [sample(1, "W", scores=None)]): "no scores",
    }
    with pytest.raises(BadInput, match="no log to report on") as refusal:
        build_report([tmp_path], "none")
    good = write(tmp_path, "W")
    report = build_report([tmp_path], "none")
    assert report.logs == [str(good)]
    for path, why in bad.items():
        (message,) = [message for message in report.skipped if str(path) in message]
        assert why in message
        assert message in refusal.value.message
