"""The runs that may stand in one table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from wtd_eval.core.intervals import Observation, evenly
from wtd_eval.core.reporting import Cluster, ReportSpec
from wtd_eval.core.setup import Identity, Setup
from wtd_eval.core.spec import AnyGame
from wtd_eval.review.players import Player
from wtd_eval.review.runs import Run, finished


@dataclass(eq=False)
class GroupRuns:
    """Runs are pooled only within one of these. All its setups have the same identity."""

    game: AnyGame
    setup: Setup
    version: str
    runs: dict[Player, list[Run]] = field(default_factory=dict)
    title: str = ""
    """Unique in the report."""
    notes: list[str] = field(default_factory=list)

    @property
    def spec(self) -> ReportSpec:
        return self.game.report

    @property
    def identity(self) -> Identity:
        return self.setup.identity | {"task_version": self.version}

    @property
    def detail(self) -> str:
        return ", ".join(filter(None, [self.setup.detail, f"task {self.version}"]))

    @cached_property
    def cluster(self) -> Cluster | None:
        """The game's cluster, such as the story, if these runs have more than one."""
        if not (cluster := self.spec.cluster):
            return None
        values = {run.tags.get(cluster.tag) for runs in self.runs.values() for run in runs}
        return cluster if len(values - {None}) > 1 else None

    def observations(self, values: Iterable[tuple[Run, float]]) -> list[Observation]:
        """Runs' values as the statistics take them: by seed or, in a suite, one to a story."""
        if cluster := self.cluster:
            return evenly([Observation(run.tags.get(cluster.tag), 1, x) for run, x in values])
        return [Observation(run.seed, run.repeat, value) for run, value in values]

    def logged_as(self, reference: str) -> list[Player]:
        """The rows of a reference player that was run as a model, with nothing changed."""
        same = (f"wtd/{reference}", (), False)
        return [it for it in self.runs if (it.model, it.settings, it.reference) == same]

    def conditions(self) -> dict[Player, str]:
        """How each is asked. A prompt file edited between evals has one name and two hashes."""
        names = {player.condition: player.condition_name for player in self.runs}
        uses = Counter(names.values())
        shown = {key: f"{it} #{key[:8]}" if uses[it] > 1 else it for key, it in names.items()}
        return {p: "reference" if p.reference else shown[p.condition] for p in self.runs}


def without_partial_scores(group: GroupRuns) -> GroupRuns:
    """Where only some of a story's runs have a score, such as its wins, it would be biased."""
    if not (cluster := group.spec.cluster):
        return group

    def cleared(runs: list[Run]) -> Iterator[Run]:
        partial = {
            (run.tags.get(cluster.tag), key)
            for run in finished(runs)
            for key in cluster.all_or_none
            if key not in run.result.figures
        }
        for run in runs:
            value, figures = run.tags.get(cluster.tag), run.result.figures.items()
            kept = {key: figure for key, figure in figures if (value, key) not in partial}
            yield replace(run, result=replace(run.result, figures=kept))

    return replace(group, runs={player: list(cleared(runs)) for player, runs in group.runs.items()})


def give_titles(groups: list[GroupRuns]) -> None:
    """Title each by its label and, where labels are alike, by the details that tell them apart."""
    for group in groups:
        twins = [it for it in groups if it is not group and it.setup.label == group.setup.label]
        own = [
            part
            for part in group.detail.split(", ")
            if any(part not in twin.detail.split(", ") for twin in twins)
        ]
        group.title = ", ".join([group.setup.label, *own])
    titles = [group.title for group in groups]
    for place, group in enumerate(groups):
        if titles.count(titles[place]) > 1:
            group.title += f" ({titles[: place + 1].count(titles[place])})"
