"""What a report says. `--json` prints it whole, so fields are only ever added."""

from typing import Literal

from pydantic import BaseModel

from wtd_eval.core.intervals import Interval
from wtd_eval.core.reporting import Headline, ReportSpec
from wtd_eval.core.skill_profile import SkillRate, Tally
from wtd_eval.games import game_named


class Achievement(BaseModel):
    name: str
    share: float
    """Of the finished runs."""
    median_turn: float | None
    """Among the runs that earned it."""


class Part(BaseModel):
    """A score over some of a player's runs, such as those of one story."""

    score: Interval
    runs: int


class Rank(BaseModel):
    """The places that a player could hold, given the gaps that the paired tests show."""

    best: int
    worst: int


class Standing(BaseModel):
    """One player's results. Every figure is over its finished runs, and seeds weigh the same."""

    label: str
    """Unique in its group. Comparisons name their sides by it."""
    name: str
    short_name: str
    """The label, without the settings and the condition that all the group's models share."""
    model: str
    settings: dict[str, str]
    condition: str
    reference: bool
    rank: Rank | None = None
    """None for a reference player, and for a row that is not ranked."""
    why_unranked: str | None = None
    runs: int
    seeds: int
    clusters: int | None = None
    """In a suite, the stories of which it finished a run."""
    unfinished: int
    unfinished_reasons: dict[str, int]
    not_reached: int
    scores: dict[str, Interval]
    flags: dict[str, int]
    """How many runs each warning applies to, such as "lost to a cut-off reply"."""
    endings: dict[str, int]
    ending_shares: dict[str, float]
    """They are weighed as the scores are, so a seed that was played twice counts once."""
    means: dict[str, float]
    """Among them are the tokens and, if every run has one, the `cost`."""
    blunders: dict[str, Tally]
    skills: dict[str, SkillRate] = {}
    weakness: str | None = None
    """The key of the skill in which it falls shortest, if a gap is shown in any."""
    falls_short_on: str | None = None
    """The first rung on which it is shown to win less often than the planner."""
    skills_sentence: str | None = None
    by_turn: list[float]
    """From turn 0: the share of runs not yet lost or, in an adventure, the mean progress."""
    achievements: list[Achievement]
    breakdowns: dict[str, dict[str, Part]]
    """By the tag, such as "story" or "skill, level", and then by its value."""


class Difference(BaseModel):
    """One score, over the pairs that have it."""

    a: float
    b: float
    difference: Interval
    p: float
    p_adjusted: float = 1
    shown: bool = False
    """Whether the adjusted p is within the level."""


Kind = Literal["models", "conditions", "mixed", "reference", "ablation"]


class Comparison(BaseModel):
    kind: Kind
    """`mixed` is two models that were also asked in different ways."""
    a: str
    b: str
    pairs: int
    seeds: int
    left_out: int
    """Games that both began, but one or both did not finish."""
    scores: dict[str, Difference]
    runs_to_detect: int = 0
    """Runs each, for a difference of 10 points in the first score."""
    runs_to_show: int | None = None
    """Runs each, for the gap that was seen in the first score, if that can be told."""
    too_few_runs: bool = False
    """Whether no result at all could have been shown with these runs."""
    sentence: str = ""


class Ablation(BaseModel):
    """A changed game against the base game. In each comparison, `a` is the changed game's row."""

    variation: str
    title: str
    """The title of the changed game's own group."""
    comparisons: list[Comparison]


class Group(BaseModel):
    """Runs that may be set side by side."""

    game: str
    title: str
    detail: str
    identity: dict[str, str | int | bool | None]
    shared: list[str]
    """The condition and the settings that all its models have, and that short names leave out."""
    headlines: list[str]
    """The scores that are compared. The first ranks the players."""
    out_of: dict[str, int] = {}
    """The most that each summed score, such as the ladder's height, can be. The others go to 1."""
    clusters: str | None
    """What the scores are a mean over, such as "stories", if that is not the runs."""
    cluster_count: int | None = None
    """How many of those any player finished."""
    standings: list[Standing]
    comparisons: list[Comparison]
    ablations: list[Ablation] = []
    notes: list[str]

    @property
    def spec(self) -> ReportSpec:
        return game_named(self.game).report

    @property
    def compared(self) -> list[Headline]:
        return [each for each in self.spec.compared if each.key in self.headlines]

    @property
    def subtitle(self) -> str:
        return ", ".join([*self.shared, self.detail])

    def row(self, label: str) -> Standing:
        return next(row for row in self.standings if row.label == label)


class Report(BaseModel):
    format: Literal[1] = 1
    groups: list[Group]
    logs: list[str]
    skipped: list[str]
    notes: list[str]
