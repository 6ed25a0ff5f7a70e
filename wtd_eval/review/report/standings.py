"""Each entrant's runs, summed up."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from statistics import fmean, median

from wtd_eval.core.intervals import Observation, rate
from wtd_eval.review.report.entrants import Arena, Entrant
from wtd_eval.review.report.findings import Achievement, Standing, Tally
from wtd_eval.review.report.gather import Field
from wtd_eval.review.report.runs import NOT_REACHED, SCORES, Run


def standings(arena: Arena, entrants: Field) -> dict[Entrant, Standing]:
    """The best first, with the reference players after the rest."""
    turns = max(run.figures.get("turns", 0) for runs in entrants.values() for run in runs)
    conditions = _condition_names(entrants)
    rows = {
        entrant: _standing(arena, entrant, conditions[entrant.condition], runs, int(turns))
        for entrant, runs in entrants.items()
    }

    def rank(entrant: Entrant) -> tuple[bool, list[float], str]:
        row = rows[entrant]
        scores = [row.scores.get(name) for name in (SCORES[arena.game][0], "progress")]
        return row.reference, [-score.value if score else 1 for score in scores], row.label

    return {entrant: rows[entrant] for entrant in sorted(rows, key=rank)}


def _condition_names(entrants: Field) -> dict[str, str]:
    """A prompt file that was edited between evals has one name and two hashes."""
    names = {entrant.condition: entrant.condition_name for entrant in entrants}
    uses = Counter(names.values())
    return {key: f"{name} #{key[:8]}" if uses[name] > 1 else name for key, name in names.items()}


def _standing(
    arena: Arena, entrant: Entrant, condition: str, runs: list[Run], turns: int
) -> Standing:
    finished = [run for run in runs if not run.unfinished]
    reasons = Counter(run.unfinished for run in runs if run.unfinished)
    not_reached = reasons.pop(NOT_REACHED, 0)
    figures: dict[str, list[Observation]] = defaultdict(list)
    blunders: dict[str, Tally] = defaultdict(lambda: Tally(count=0, chances=0))
    for run in finished:
        for name, value in run.figures.items():
            figures[name].append(Observation(run.seed, run.epoch, value))
        for name, (count, chances) in run.blunders.items():
            blunders[name].count += count
            blunders[name].chances += chances
    scores = {name: rate(figures.pop(name)) for name in SCORES[arena.game] if name in figures}
    return Standing(
        label=f"{entrant.name} [{condition}]",
        name=entrant.name,
        model=entrant.model,
        settings=dict(entrant.settings),
        condition=condition,
        reference=entrant.reference,
        runs=len(finished),
        seeds=len({run.seed for run in finished}),
        unfinished=reasons.total(),
        unfinished_reasons=dict(reasons.most_common()),
        not_reached=not_reached,
        scores=scores,
        endings=dict(Counter(run.ending for run in finished).most_common()),
        means={name: fmean(each.value for each in values) for name, values in figures.items()},
        blunders=blunders,
        by_turn=_by_turn(finished, int(arena.game == "labyrinth"), turns) if finished else [],
        achievements=list(_achievements(arena, finished)) if finished else [],
    )


def _by_turn(runs: list[Run], start: int, turns: int) -> list[float]:
    moves = [0.0] * (turns + 1)
    for run in runs:
        for turn, change in run.changes:
            moves[min(turn, turns)] += change
    return [round(start + moved / len(runs), 9) for moved in accumulate(moves)]


def _achievements(arena: Arena, runs: list[Run]) -> Iterator[Achievement]:
    by_achievement = zip(*(run.earned_on for run in runs), strict=False)
    for name, turns in zip(arena.achievements, by_achievement, strict=False):
        earned = [turn for turn in turns if turn is not None]
        middle = median(earned) if earned else None
        yield Achievement(name=name, share=len(earned) / len(runs), median_turn=middle)
