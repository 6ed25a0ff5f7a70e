"""What the report shows of an adventure, or of a suite of them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from wtd_eval.adventure.record import Ending, Summary
from wtd_eval.adventure.setup import Setup
from wtd_eval.core.panels import TOKENS, Achievements, Breakdown, ByTurn, Means, Share, Shares
from wtd_eval.core.reporting import Cluster, Facts, Headline, ReportSpec, RunResult, plain_result

_MOST_LOST = 0.1


def _result(facts: Facts, setup: Setup) -> RunResult:
    summary = Summary.model_validate(facts)
    result = plain_result(facts)
    return replace(
        result,
        changes=tuple(_rises(summary)),
        # A suite's setup names no achievements, since each story has its own.
        achievements=dict(zip(setup.achievements, summary.earned_on, strict=False)),
        flags=_flags(summary) or result.flags,
    )


def _flags(summary: Summary) -> tuple[str, ...]:
    if summary.lost_turns and summary.cut_replies:
        return ("with lost turns and cut-off or filtered replies",)
    if summary.lost_turns > _MOST_LOST * summary.turns:
        return (f"with over {_MOST_LOST:.0%} of the turns lost to unreadable replies",)
    return ()


def _rises(summary: Summary) -> Iterator[tuple[int, float]]:
    reached = 0.0
    for rise in summary.rises.split():
        turn, points = map(int, rise.split(":"))
        share = min(points / (summary.out_of or 1), 1)
        yield turn, share - reached
        reached = share


def _stories(setup: Setup) -> dict[str, str]:
    return {it.name: it.sha256 for it in setup.stories} or {setup.story: setup.story_sha256}


def _notes(setup: Setup) -> list[str]:
    return [f"The suite left out {story}: {why}" for story, why in setup.left_out.items()]


_PANELS = (
    Breakdown("Progress by story", "The mean of each story's runs.", "progress", ("story",)),
    ByTurn(
        "Progress by turn", "The mean share of the achievements, or of the score, by each turn."
    ),
    Achievements(
        "Achievements", "The share of runs that earned each, and the median turn on which they did."
    ),
    Shares(
        "Endings",
        "Shares of the finished runs.",
        (
            Share("victory", "victory", "green"),
            Share("all_achievements", "all achievements", "blue"),
            Share("quit", "story stopped", "red"),
            Share("out_of_turns", "out of turns", "amber"),
            Share("bad_reply", "bad reply", "grey"),
            Share("abandoned", "abandoned", "purple"),
        ),
    ),
    Means(
        "Failures",
        "The mean of a finished run. A death or another game over does not end it.",
        {
            "looping_turns": "looping turns",
            "rejected_commands": "rejected commands",
            "turns_since_progress": "turns since progress",
            "longest_stall": "longest stall",
            "lost_turns": "lost turns",
            "deaths": "deaths",
            "game_overs": "other game overs",
            "restarts": "restarts",
        },
        in_terminal=True,
    ),
    Means(
        "Protocol and tokens",
        "The mean of a finished run.",
        {
            "turns": "turns",
            "game_score": "game's score",
            "reminders": "reminders",
            "cut_replies": "cut off",
            **TOKENS,
        },
    ),
)

REPORT = ReportSpec(
    scores=("progress", "victory"),
    headlines=(
        Headline("progress", "progress", "gets further"),
        Headline("victory", "victories", "wins more often"),
    ),
    read=_result,
    tags=("story",),
    cluster=Cluster("story", "stories", _stories, all_or_none=("victory",)),
    endings=get_args(Ending),
    panels=_PANELS,
    epochs_alike=True,
    notes=_notes,
)
