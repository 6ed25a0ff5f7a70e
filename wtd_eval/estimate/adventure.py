"""An adventure's requests, worked out from its prompt and from what its story prints."""

from collections.abc import Mapping
from contextlib import closing
from inspect import signature
from itertools import accumulate
from statistics import fmean
from typing import Any

from wtd_eval.adventure.conversation import Conversation
from wtd_eval.adventure.setup import Setup
from wtd_eval.adventure.storyfile import BUNDLED
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Reply
from wtd_eval.estimate.usage import Sample, Sizes, Usage
from wtd_eval.tasks import adventure

_FIRST_STEPS = ("look", "inventory", "north", "east", "south", "west", "take all", "up", "down")


def setups_from(options: Mapping[str, str]) -> list[Setup]:
    """The setup of each story that the task itself would play, given these `-T` options."""
    known = list(signature(adventure).parameters)
    if unknown := [name for name in options if name not in known]:
        raise BadInput(
            f"There is no option {unknown[0][:40]!r}. An adventure's are {', '.join(known)}."
        )
    given: dict[str, Any] = {name: _as_inspect_reads(value) for name, value in options.items()}
    samples = adventure(**given).dataset
    return [setup for each in samples if (setup := Setup.from_metadata(each.metadata or {}))]


def _as_inspect_reads(value: str) -> int | str | list[str]:
    if value.strip().isdecimal() and len(value) < 20:
        return int(value)
    return value.split(",") if "," in value else value


def sample(setups: list[Setup], sizes: Sizes) -> Sample:
    """One seed is a run of every story."""
    requests: list[tuple[float, float]] = []
    largest = 0.0
    for setup in setups:
        opening, *answers = _outputs(setup, sizes)
        usual = fmean(answers or [opening])
        requests += (story := _requests(setup, sizes, opening, usual))
        largest = max(largest, max(story)[0] + max(opening, *answers, usual) - usual)
    sent, cached = zip(*requests, strict=True)
    return Sample(
        seeds=[Usage(len(requests), sum(sent), sum(cached))],
        largest_request=largest,
        first_uncached=sizes.count(setups[0].template.opening),
        basis=f"For runs that use every turn ({setups[0].turns:,})",
        runs_per_seed=len(setups),
    )


def _requests(
    setup: Setup, sizes: Sizes, opening: float, output: float
) -> list[tuple[float, float]]:
    """Each turn's tokens, and how many of them repeat the start of an earlier request."""
    frame, fixed = sizes.count(setup.template.fill("", "")), sizes.count(setup.template.opening)
    turns = range(1, setup.turns + 1)
    hinted = [0.0, *accumulate(sum(map(sizes.count, setup.hints_for(turn))) for turn in turns)]
    remembered = {"scratchpad": 1, "transcript": setup.turns}.get(str(setup.memory))
    requests: list[tuple[float, float]] = []
    for turn in turns:
        replies = min(turn - 1, remembered or int(setup.memory))
        outputs = 0 if setup.memory == "scratchpad" else replies
        from_the_start = outputs == turn - 1
        size = frame + (opening if from_the_start else output) + outputs * output
        size += replies * sizes.reply_tokens + hinted[turn] - hinted[turn - max(replies, 1)]
        requests.append((size, requests[-1][0] if from_the_start and requests else fixed))
    return requests


def _outputs(setup: Setup, sizes: Sizes) -> list[float]:
    """The tokens in the story's opening, and in its answers to some commands."""
    walkthrough = BUNDLED.with_name("walkthrough.txt").read_text().splitlines()
    with closing(Conversation(setup, 1)) as run:
        for command in _FIRST_STEPS if setup.story_path else walkthrough:
            if not run.ending:
                run.answer(Reply(text=f"COMMAND: {command}"))
    scenes = [run.opening, *(turn.scene for turn in run.turns if turn.scene)]
    return [sizes.count(scene.output) for scene in scenes]
