"""The reference players, on the games that the logs hold."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from wtd_eval.core.progress_bar import tracked
from wtd_eval.labyrinth.game.rules import DIFFICULTIES, RULES_VERSION
from wtd_eval.labyrinth.game.terms import Outcome
from wtd_eval.labyrinth.players import PLAYERS
from wtd_eval.labyrinth.reach import Reach
from wtd_eval.labyrinth.self_play import play_seeds
from wtd_eval.review.report.entrants import Arena, Entrant
from wtd_eval.review.report.gather import Field
from wtd_eval.review.report.runs import Run, begun, death

Extent = Literal["some", "all", "none"]

BUDGET = 100
"""The most games that each player plays for one report, unless all are asked for."""
_MANY_RUNS = 2000
"""A larger report spends its time on reading, and has half the budget."""


def add_references(arenas: Mapping[Arena, Field], extent: Extent) -> dict[Arena, str]:
    """Put the players into each labyrinth's field. Returns a note for each that got less."""
    notes: dict[Arena, str] = {}
    wanted: dict[Arena, list[tuple[int, int]]] = {}
    for arena, entrants in arenas.items():
        if arena.game != "labyrinth" or extent == "none":
            continue
        if arena.get("rules_version") == RULES_VERSION and arena.get("difficulty") in DIFFICULTIES:
            wanted[arena] = _games(entrants)
        else:
            notes[arena] = (
                f"No reference players: these runs are under rules {arena.get('rules_version')}, "
                f"and this release plays rules {RULES_VERSION}."
            )
    held = sum(len(runs) for entrants in arenas.values() for runs in entrants.values())
    budget = BUDGET if held <= _MANY_RUNS else BUDGET // 2
    left = budget if extent == "some" else sum(map(len, wanted.values()))
    # The smallest go first, and leave what they do not need to the rest.
    for done, arena in enumerate(sorted(wanted, key=lambda arena: len(wanted[arena]))):
        games = wanted[arena][: max(left // (len(wanted) - done), 1)]
        left -= len(games)
        if len(games) < len(wanted[arena]):
            notes[arena] = (
                f"To save time, the reference players played {len(games):,} of these "
                f"{len(wanted[arena]):,} games. `--references all` plays every one."
            )
        for player in PLAYERS if games else ():
            reaches = play_seeds(player, arena.get("difficulty"), games)
            runs = zip(games, tracked(reaches, f"wtd/{player}", len(games)), strict=True)
            entrant = Entrant(f"wtd/{player}", condition_name="reference", reference=True)
            arenas[arena][entrant] = [_run(*game, reach) for game, reach in runs]
    return notes


def _games(entrants: Field) -> list[tuple[int, int]]:
    """Each (seed, epoch) begun, in an order that no result affects.

    Entrants take turns to name their next game, so that one with few runs is not crowded out.
    """
    games_of = [begun(runs) for runs in entrants.values()]
    shared = Counter(game for games in games_of for game in games)
    queued = [
        (place, game)
        for games in games_of
        for place, game in enumerate(sorted(games, key=lambda g: (g[1], -shared[g], g[0])))
    ]
    return list(dict.fromkeys(game for _, game in sorted(queued)))


def _run(seed: int, epoch: int, reach: Reach) -> Run:
    assert reach.ending
    figures: dict[str, float] = {
        **{outcome.value: int(outcome is reach.ending.outcome) for outcome in Outcome},
        "progress": reach.progress,
        "rooms_seen": reach.rooms_seen,
        "heart_found": int(reach.heart_found),
        "way_home": reach.way_home,
        "decisions": reach.decisions,
        "turns": reach.last_turn,
    }
    changes = death(figures["loss"], reach.last_turn)
    return Run(seed, epoch, ending=reach.ending.value, figures=figures, changes=changes)
