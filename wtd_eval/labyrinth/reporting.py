"""What the report shows of the labyrinth."""

from dataclasses import replace

from wtd_eval.core.panels import TOKENS, ByTurn, Means, Profile, Rates, Share, Shares
from wtd_eval.core.reporting import Facts, Headline, References, ReportSpec, RunResult, plain_result
from wtd_eval.labyrinth.game.rules import DIFFICULTIES
from wtd_eval.labyrinth.game.terms import Ending
from wtd_eval.labyrinth.measures.blunders import BLUNDER_NAMES
from wtd_eval.labyrinth.measures.skills import SKILLS
from wtd_eval.labyrinth.players import PLAYERS
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.setup import Setup


def _result(facts: Facts, setup: Setup) -> RunResult:
    named = {"turns" if name == "turn" else name: facts[name] for name in facts}
    result = plain_result({"lost_to": _likely_cut(facts), **named})
    lost = ((facts.get("turn", 0), -1),) if facts.get("loss") == 1 else ()
    return replace(result, changes=lost)


def _likely_cut(facts: Facts) -> str | None:
    """The first release counted a run's cut replies, but did not say whether one ended it."""
    if facts.get("ending") != Ending.BAD_REPLY:
        return None
    counts = {"max_tokens": facts.get("cut_off"), "content_filter": facts.get("filtered")}
    return next((cut for cut, count in counts.items() if count), None)


def _hardness(setup: Setup) -> int:
    return [*DIFFICULTIES, setup.difficulty.name].index(setup.difficulty.name)


_PANELS = (
    Profile(
        "Skill profile",
        "Each skill is a rate over events, with its 95% interval. Further right is always better.",
        SKILLS,
        standard="planner",
    ),
    Shares(
        "Outcomes",
        "Shares of the finished runs.",
        (
            Share("win", "win", "green"),
            Share("retreat", "retreat", "blue"),
            Share("loss", "loss", "red"),
        ),
    ),
    Shares(
        "Causes of loss",
        "Shares of the finished runs.",
        (
            Share(Ending.CAUGHT, "caught", "red"),
            Share(Ending.PIT, "pit", "purple"),
            Share(Ending.OUT_OF_TURNS, "out of turns", "amber"),
            Share(Ending.BAD_REPLY, "bad reply", "grey"),
            Share(Ending.ABANDONED, "abandoned", "blue"),
        ),
    ),
    ByTurn("Survival by turn", "Runs not yet lost. Those who leave alive stay in.", start=1),
    Rates(
        "Blunders",
        "Mistakes that the shown text proves, over the chances to make them.",
        {blunder.value: name for blunder, name in BLUNDER_NAMES.items()},
    ),
    Means(
        "Habits",
        "The mean of a finished run.",
        {
            "turns": "turns",
            "rooms_seen": "rooms seen",
            "focuses": "Focus",
            "tames": "tame",
            "fights": "fight",
            "sends": "Send",
            "fortune_spent": "Fortune spent",
        },
    ),
    Means(
        "Protocol and tokens",
        "The mean of a finished run.",
        {
            "requests": "requests",
            "corrections": "corrections",
            "unclear_coins": "unclear coins",
            "cut_off": "cut off",
            "filtered": "filtered",
            **TOKENS,
        },
    ),
)

REPORT = ReportSpec(
    scores=("win", "retreat", "loss", "progress"),
    headlines=(
        Headline("win", "wins", "wins more often"),
        Headline("progress", "progress", "gets further"),
    ),
    read=_result,
    endings=tuple(ending.value for ending in Ending),
    panels=_PANELS,
    references=References(PLAYERS),
    control=Condition.BASELINE.value,
    order=_hardness,
)
