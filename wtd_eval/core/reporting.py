"""How a game describes its runs to the report. The least is `ReportSpec(scores=("win",))`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, NamedTuple

from wtd_eval.core.panels import Panel
from wtd_eval.core.skill_profile import Tally

Facts = Mapping[str, Any]
"""All that the scorers say of one run: their metadata and their values, in one mapping.

The report reads samples' summaries, from which Inspect leaves out any value of over 1 kB.
"""

_LOST_TO = {
    "max_tokens": "lost to a cut-off reply",
    "content_filter": "lost to a content filter",
    "bad_reply": "lost to unreadable replies",
    "abandoned": "lost by stopping before the end",
}


@dataclass(frozen=True)
class RunResult:
    """What the report keeps of a finished run."""

    ending: str = ""
    figures: Mapping[str, float] = field(default_factory=dict)
    """The scores and every other number. One that the run cannot give is left out."""
    tallies: Mapping[str, Tally] = field(default_factory=dict)
    changes: tuple[tuple[int, float], ...] = ()
    """The turns on which the run's line in the `ByTurn` plot moves, and by how much."""
    achievements: Mapping[str, int | None] = field(default_factory=dict)
    """The turn on which each was earned, or None if it never was."""
    flags: tuple[str, ...] = ()
    """Warnings to count beside the score. Each follows "3 runs", as "lost to a filter" does."""


def plain_result(facts: Facts, setup: object = None) -> RunResult:
    """Read the `ending`, each number as a figure, and each `count` with `chances` as a tally.

    A loss is flagged if `lost_to` names what cut its reply short, or if the protocol ended it.
    """
    ending = str(facts.get("ending") or "")
    flag = _LOST_TO.get(facts.get("lost_to") or ending)
    return RunResult(
        ending=ending,
        flags=(flag,) if flag else (),
        figures={
            name: value
            for name, value in facts.items()
            if isinstance(value, int | float) and isfinite(value)
        },
        tallies={
            name: Tally(int(value["count"]), int(value["chances"]))
            for name, value in facts.items()
            if isinstance(value, dict) and "chances" in value
        },
    )


class Headline(NamedTuple):
    """A score that the leaderboard shows, and on which players are compared."""

    key: str
    noun: str
    """Heads its column, as "wins" does."""
    verb: str = "scores higher"
    """Says that a player is ahead in it, as "wins more often" does."""
    summed_over: str | None = None
    """A tag, such as "rung". The score is then the sum of its rates over `ReportSpec.parts`."""


class Cluster(NamedTuple):
    """A tag, such as the story, whose values each weigh the same and count as one observation."""

    tag: str
    plural: str
    members: Callable[[Any], Mapping[str, str]]
    """The values that a setup has, each with a key that stays the same when it is renamed."""
    all_or_none: tuple[str, ...] = ()
    """Scores that count for one of its values only if every finished run there has them."""


class References(NamedTuple):
    """Programs whose demonstrations of the logs' games give the scores a scale."""

    players: tuple[str, ...]
    games: int = 100
    """The most games that each plays for one table, unless all are asked for."""


@dataclass(frozen=True)
class ReportSpec:
    scores: tuple[str, ...]
    """The figures from 0 to 1, which get intervals."""
    headlines: tuple[Headline, ...] = ()
    """The first of these ranks the players. By default there is one: the first score."""
    read: Callable[[Facts, Any], RunResult] = plain_result
    """Makes a finished run's `RunResult` from its facts and the task's setup."""
    tags: tuple[str, ...] = ()
    """Keys in a score's or a sample's metadata by which runs can be told apart, as "story"."""
    cluster: Cluster | None = None
    """Used where the tag has several values. Otherwise, the runs of a seed are one cluster."""
    parts: Callable[[Any], Sequence[str]] = lambda setup: ()
    """The values that a setup has of the tag that a headline is summed over, in order."""
    endings: tuple[str, ...] = ()
    """Each has a column in the CSV, even if no run ended so."""
    panels: tuple[Panel, ...] = ()
    """The plots and tables under the leaderboard. One with nothing to show is left out."""
    references: References | None = None
    epochs_alike: bool = False
    """Whether all epochs of a seed are the same game, so that any two of them may be paired."""
    control: str | None = None
    """The key of the way of asking (`Setup.asked`) that the other ways are measured against."""
    notes: Callable[[Any], Iterable[str]] = lambda setup: ()
    """Sentences on a setup, to go under its leaderboard."""
    order: Callable[[Any], int] = lambda setup: 0
    """Where a setup's table stands among this game's, the lowest first."""

    @property
    def compared(self) -> tuple[Headline, ...]:
        return self.headlines or (Headline(self.scores[0], self.scores[0]),)
