"""Adds the reference players to each group, on the games that its logs hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from wtd_eval.review.players import Player
from wtd_eval.review.report.groups import GroupRuns
from wtd_eval.review.report.reference_cache import Job, scores_of
from wtd_eval.review.runs import Run, begun, finished, in_order, judged

Extent = Literal["some", "all", "none"]


def add_references(groups: Sequence[GroupRuns], extent: Extent) -> None:
    if extent == "none":
        return
    wanted = [(group, name, run) for group in groups for name, run in _wanted(group, extent)]
    jobs = [Job(group.setup, name, int(run.seed), run.epoch) for group, name, run in wanted]
    for (group, name, run), scores in zip(wanted, scores_of(jobs), strict=True):
        runs = group.runs.setdefault(Player(f"wtd/{name}", reference=True), [])
        runs.append(judged(run, scores))


def _wanted(group: GroupRuns, extent: Extent) -> Iterator[tuple[str, Run]]:
    """Each player's name with each run for it to play. The group gets a note of any left out."""
    if not (references := group.spec.references):
        return
    held = _games(group)
    games = held if extent == "all" else held[: references.games]
    absences: dict[str, None] = {}
    playing = []
    for name in references.players:
        if why := group.game.why_absent(group.setup, name):
            absences[why] = None
        elif not _already_logged(group, name, games):
            playing.append(name)
    if absences:
        group.notes.append(f"Reference players are absent. {' '.join(absences)}")
    if playing and len(games) < len(held):
        group.notes.append(
            f"To save time, the reference players played {len(games):,} of these "
            f"{len(held):,} games. `--references all` plays every one."
        )
    yield from ((name, run) for name in playing for run in games)


def _already_logged(group: GroupRuns, name: str, games: list[Run]) -> bool:
    wanted = {run.game for run in games}
    rows = (finished(group.runs[player]) for player in group.logged_as(name))
    return any(wanted <= {run.game for run in runs} for runs in rows)


def _games(group: GroupRuns) -> list[Run]:
    """A run to play for each game that was begun, in an order that no result affects.

    Players take turns to name their next game, so that one with few runs is not crowded out.
    """
    games_of = [{run.game: run for run in begun(runs)} for runs in group.runs.values()]
    shared = Counter(game for games in games_of for game in games)

    def priority(run: Run) -> tuple[int, int, list[tuple[int, str]]]:
        return run.repeat, -shared[run.game], in_order(run.id)

    queue = [each for games in games_of for each in enumerate(sorted(games.values(), key=priority))]
    queue.sort(key=lambda each: (each[0], priority(each[1])))
    blank = (
        Run(run.log, run.player, run.id, run.seed, run.repeat, run.repeat, tags=run.tags)
        for _, run in queue
    )
    return list({run.game: run for run in blank}.values())
