"""Paired comparisons on shared games, with one plain sentence each."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from math import ceil
from statistics import fmean

from wtd_eval.core.intervals import LEVEL, Observation
from wtd_eval.review.report.entrants import PERSON, Entrant
from wtd_eval.review.report.findings import Comparison, Difference, Kind, Standing
from wtd_eval.review.report.gather import Field
from wtd_eval.review.report.runs import Run, begun
from wtd_eval.review.report.statistics import Paired, holm

GAP = 0.1
COMPARED: dict[str, tuple[str, str]] = {
    "labyrinth": ("win", "progress"),
    "adventure": ("progress", "victory"),
}
NOUNS = {"win": "wins", "progress": "progress", "victory": "victories"}
_VERBS = {"win": "wins more often", "progress": "gets further", "victory": "wins more often"}

# A seed and an epoch fix the labyrinth and its dice. The third number counts repeats of that game.
_Games = dict[tuple[int, int, int], Run]


def compare(
    game: str, entrants: Field, rows: Mapping[Entrant, Standing]
) -> tuple[list[Comparison], int]:
    """Each two entrants that differ in one respect, and how many such have no game in common."""
    finished = {entrant: _games(runs) for entrant, runs in entrants.items()}
    started = {entrant: begun(runs) for entrant, runs in entrants.items()}
    made: list[tuple[Comparison, Paired]] = []
    apart = 0
    for a, b in combinations(rows, 2):
        if not (kind := _kind(a, b)):
            continue
        if kind == "conditions" and b.condition == "reasoning":
            a, b = b, a
        pairs = [(run, finished[b][key]) for key, run in finished[a].items() if key in finished[b]]
        if not pairs:
            apart += 1
            continue
        scores = {
            name: _difference(pairs, name)
            for name in COMPARED[game]
            if all(name in run.figures for pair in pairs for run in pair)
        }
        comparison = Comparison(
            kind=kind,
            a=rows[a].label,
            b=rows[b].label,
            pairs=len(pairs),
            seeds=len({run.seed for run, _ in pairs}),
            left_out=len((started[a] & started[b]) - begun(run for run, _ in pairs)),
            scores={name: difference for name, (difference, _) in scores.items()},
            runs_to_detect=0,
            sentence="",
        )
        made.append((comparison, scores[COMPARED[game][0]][1]))
    # Tests against reference players are a family apart, so that showing them costs no power.
    _judge([each for each in made if each[0].kind != "reference"])
    _judge([each for each in made if each[0].kind == "reference"])
    return [comparison for comparison, _ in made], apart


def _judge(family: list[tuple[Comparison, Paired]]) -> None:
    """Allow for the number of tests, and put each result into words."""
    tests = [test for comparison, _ in family for test in comparison.scores.values()]
    for test, adjusted in zip(tests, holm([test.p for test in tests]), strict=True):
        test.p_adjusted, test.shown = adjusted, adjusted <= LEVEL
    for comparison, first_score in family:
        needed = first_score.pairs_to_detect(GAP, LEVEL / len(tests))
        comparison.runs_to_detect = ceil(needed / 10) * 10
        comparison.sentence = _sentence(comparison, len(tests))


def _kind(a: Entrant, b: Entrant) -> Kind | None:
    same_player = (a.model, a.settings) == (b.model, b.settings)
    if a.reference or b.reference:
        return None if same_player or a.reference == b.reference else "reference"
    if same_player:
        return "conditions"
    # A person thinks as they please, so they stand beside a model in either condition.
    person = any(entrant.model.startswith(PERSON) for entrant in (a, b))
    return "models" if person or a.condition == b.condition else None


def _games(runs: list[Run]) -> _Games:
    """Each run has at most one partner: only then may the two be swapped, as the test supposes."""
    games: _Games = {}
    seen: Counter[tuple[int, int]] = Counter()
    for run in runs:
        if not run.unfinished:
            games[run.seed, run.epoch, seen[run.seed, run.epoch]] = run
            seen[run.seed, run.epoch] += 1
    return games


def _difference(pairs: list[tuple[Run, Run]], name: str) -> tuple[Difference, Paired]:
    paired = Paired(
        [Observation(a.seed, a.epoch, a.figures[name] - b.figures[name]) for a, b in pairs]
    )
    difference = Difference(
        a=fmean(a.figures[name] for a, _ in pairs),
        b=fmean(b.figures[name] for _, b in pairs),
        difference=paired.interval(),
        p=paired.p_value(),
        p_adjusted=1,
        shown=False,
    )
    return difference, paired


def _sentence(comparison: Comparison, tests: int) -> str:
    leads: dict[str, list[str]] = {}
    for name, test in comparison.scores.items():
        if test.shown:
            leader = comparison.a if test.difference.value > 0 else comparison.b
            points = abs(test.difference.value) * 100
            leads.setdefault(leader, []).append(f"{_VERBS[name]} (by {points:.1f} points)")
    clauses = [f"{leader} {' and '.join(verbs)}" for leader, verbs in leads.items()]
    first, test = next(iter(comparison.scores.items()))
    if not test.shown:
        verdict = f"no difference shown in {NOUNS[first]}" if leads else "No difference shown"
        near = any(each.p <= LEVEL and not each.shown for each in comparison.scores.values())
        clauses.append(f"{verdict}, allowing for {tests:,} tests" if near else verdict)
        clauses.append(
            f"about {comparison.runs_to_detect:,} runs each would detect {GAP * 100:.0f} points"
            if comparison.runs_to_detect > comparison.pairs
            else f"these runs were enough to detect {GAP * 100:.0f} points"
        )
    return "; ".join(clauses) + (" (one seed only)." if comparison.seeds == 1 else ".")
