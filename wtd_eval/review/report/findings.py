"""What a report says. `--json` prints it whole, so fields are only ever added."""

from typing import Literal

from pydantic import BaseModel

from wtd_eval.core.intervals import Interval


class Tally(BaseModel):
    count: int
    chances: int


class Achievement(BaseModel):
    name: str
    share: float
    """Of the finished runs."""
    median_turn: float | None
    """Among the runs that earned it."""


class Standing(BaseModel):
    """One entrant's results. Every figure is over its finished runs."""

    label: str
    """Unique in its group. Comparisons name their sides by it."""
    name: str
    model: str
    settings: dict[str, str]
    condition: str
    reference: bool
    runs: int
    seeds: int
    unfinished: int
    unfinished_reasons: dict[str, int]
    not_reached: int
    scores: dict[str, Interval]
    endings: dict[str, int]
    means: dict[str, float]
    blunders: dict[str, Tally]
    by_turn: list[float]
    """From turn 0: the share of runs not yet lost or, in an adventure, the mean progress."""
    achievements: list[Achievement]


class Difference(BaseModel):
    """One score, over the pairs."""

    a: float
    b: float
    difference: Interval
    p: float
    p_adjusted: float
    shown: bool
    """Whether the adjusted p is within the level."""


Kind = Literal["models", "conditions", "reference"]


class Comparison(BaseModel):
    kind: Kind
    a: str
    b: str
    pairs: int
    seeds: int
    left_out: int
    """Games that both began, but one or both did not finish."""
    scores: dict[str, Difference]
    runs_to_detect: int
    """Runs each, for a difference of 10 points in the first score."""
    sentence: str


class Group(BaseModel):
    """Runs that may be set side by side."""

    game: str
    title: str
    detail: str
    identity: dict[str, str | int | None]
    standings: list[Standing]
    comparisons: list[Comparison]
    notes: list[str]


class Report(BaseModel):
    format: Literal[1] = 1
    groups: list[Group]
    logs: list[str]
    skipped: list[str]
    notes: list[str]
