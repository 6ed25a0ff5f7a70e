"""Each player's runs, summed up."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from statistics import fmean, median

from wtd_eval.core.intervals import Observation, rate
from wtd_eval.core.panels import Breakdown, ByTurn
from wtd_eval.core.skill_profile import Tally
from wtd_eval.review.players import Player, Settings, listed, player_name
from wtd_eval.review.report.findings import Achievement, Part, Standing
from wtd_eval.review.report.groups import GroupRuns
from wtd_eval.review.runs import NOT_REACHED, Run, finished, in_order


def standings(group: GroupRuns) -> tuple[dict[Player, Standing], list[str]]:
    """Each player's row, and the condition and settings that their short names leave out."""
    conditions = group.conditions()
    asked = {conditions[player] for player in group.runs if not player.reference}
    common = _shared_settings(group)
    figures = (run.result.figures for runs in group.runs.values() for run in runs)
    turns = int(max(each.get("turns", 0) for each in figures))
    rows = {}
    for player, condition in conditions.items():
        name = player_name(player.model, tuple(it for it in player.settings if it not in common))
        if player.reference or len(asked) > 1:
            name += f" [{condition}]"
        rows[player] = _standing(group, player, name, condition, turns)
    shared = [*(asked if len(asked) == 1 else ()), listed(common)]
    return rows, list(filter(None, shared))


def _shared_settings(group: GroupRuns) -> Settings:
    """A user's own agent always stays in the name."""
    models = [it.settings for it in group.runs if not it.reference and not it.is_person]
    if len(models) < 2:
        return ()
    return tuple(it for it in models[0] if it[0] != "solver" and all(it in m for m in models))


def _standing(group: GroupRuns, player: Player, name: str, condition: str, turns: int) -> Standing:
    runs = finished(group.runs[player])
    reasons = Counter(run.unfinished for run in group.runs[player] if run.unfinished)
    not_reached = reasons.pop(NOT_REACHED, 0)
    figures: dict[str, list[tuple[Run, float]]] = defaultdict(list)
    tallies: dict[str, Tally] = defaultdict(Tally)
    for run in runs:
        for key, value in run.result.figures.items():
            figures[key].append((run, value))
        for key, tally in run.result.tallies.items():
            tallies[key] += Tally(*tally)
    scored = [key for key in group.spec.scores if key in figures]
    scores = {key: rate(group.observations(figures.pop(key))) for key in scored}
    return Standing(
        label=f"{player.name} [{condition}]" if condition else player.name,
        name=player.name,
        short_name=name,
        model=player.model,
        settings=dict(player.settings),
        condition=condition,
        reference=player.reference,
        runs=len(runs),
        seeds=len({run.seed for run in runs}),
        unfinished=reasons.total(),
        unfinished_reasons=dict(reasons.most_common()),
        not_reached=not_reached,
        scores=scores,
        flags=Counter(flag for run in runs for flag in run.result.flags),
        endings=dict(Counter(run.result.ending for run in runs).most_common()),
        means={key: fmean(value for _, value in values) for key, values in figures.items()},
        blunders=tallies,
        by_turn=_by_turn(group, runs, turns),
        achievements=list(_achievements(runs)),
        breakdowns={
            ", ".join(panel.by): _parts(panel, runs)
            for panel in group.spec.panels
            if isinstance(panel, Breakdown)
        },
    )


def _by_turn(group: GroupRuns, runs: list[Run], turns: int) -> list[float]:
    panel = next((it for it in group.spec.panels if isinstance(it, ByTurn)), None)
    runs = [run for run in runs if group.spec.compared[0].key in run.result.figures]
    if not panel or not runs:
        return []
    # Each cluster weighs the same, as it does in the score.
    clusters = [run.tags.get(group.cluster.tag) if group.cluster else None for run in runs]
    sizes = Counter(clusters)
    moves = [0.0] * (turns + 1)
    for run, cluster in zip(runs, clusters, strict=True):
        for turn, change in run.result.changes:
            moves[min(turn, turns)] += change / sizes[cluster] / len(sizes)
    return [round(panel.start + moved, 9) + 0.0 for moved in accumulate(moves)]


def _achievements(runs: list[Run]) -> Iterator[Achievement]:
    for name in runs[0].result.achievements if runs else ():
        turns = (run.result.achievements.get(name) for run in runs)
        earned = [turn for turn in turns if turn is not None]
        middle = median(earned) if earned else None
        yield Achievement(name=name, share=len(earned) / len(runs), median_turn=middle)


def _parts(panel: Breakdown, runs: list[Run]) -> dict[str, Part]:
    parts = defaultdict(list)
    for run in runs:
        if panel.score in run.result.figures and all(tag in run.tags for tag in panel.by):
            score = Observation(run.seed, run.repeat, run.result.figures[panel.score])
            parts[", ".join(run.tags[tag] for tag in panel.by)].append(score)
    names = sorted(parts, key=in_order)
    return {name: Part(score=rate(parts[name]), runs=len(parts[name])) for name in names}
