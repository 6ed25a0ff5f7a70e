"""An adventure's requests, worked out from its prompt and from what its story prints."""

from contextlib import closing
from itertools import accumulate
from statistics import fmean

from wtd_eval.adventure.conversation import Conversation
from wtd_eval.adventure.prompts import fill, fixed_part
from wtd_eval.adventure.setup import Setup
from wtd_eval.adventure.storyfile import BUNDLED
from wtd_eval.core.estimating import EstimateSpec, Request, Sizes
from wtd_eval.core.reply import Reply

_FIRST_STEPS = ("look", "inventory", "north", "east", "south", "west", "take all", "up", "down")


def demonstrate(run: Conversation, player: str = "") -> str:
    """The bundled story's walkthrough. In any other story, the steps that a player tries first."""
    commands = _commands(run.setup)
    return f"COMMAND: {commands[run.played % len(commands)]}"


def _commands(setup: Setup) -> tuple[str, ...]:
    if setup.story_path:
        return _FIRST_STEPS
    return tuple(BUNDLED.with_name("walkthrough.txt").read_text().splitlines())


def _requests(setup: Setup, sizes: Sizes) -> list[Request]:
    """A run that uses every turn, with outputs as long as the demonstration's."""
    opening, *answers = _outputs(setup, sizes)
    output = fmean(answers or [opening])
    leeway = max(opening, *answers, output) - output
    template = setup.prompt_text
    frame, fixed = sizes.count(fill(template, "", "")), sizes.count(fixed_part(template))
    turns = range(1, setup.turns + 1)
    hinted = [0.0, *accumulate(sum(map(sizes.count, setup.hints_for(turn))) for turn in turns)]
    remembered = {"scratchpad": 1, "transcript": setup.turns}.get(str(setup.memory))
    requests: list[Request] = []
    for turn in turns:
        replies = min(turn - 1, remembered or int(setup.memory))
        outputs = 0 if setup.memory == "scratchpad" else replies
        from_the_start = outputs == turn - 1
        size = frame + (opening if from_the_start else output) + outputs * output
        size += replies * sizes.reply_tokens + hinted[turn] - hinted[turn - max(replies, 1)]
        repeated = requests[-1].tokens if from_the_start and requests else fixed
        requests.append(Request(size, repeated, leeway))
    return requests


def _outputs(setup: Setup, sizes: Sizes) -> list[float]:
    """The tokens in the story's opening, and in its answers to some commands."""
    with closing(Conversation(setup, 1)) as run:
        while not run.ending and run.played < len(_commands(setup)):
            run.answer(Reply(text=demonstrate(run)))
    scenes = [run.opening, *(turn.scene for turn in run.turns if turn.scene)]
    return [sizes.count(scene.output) for scene in scenes]


ESTIMATE = EstimateSpec(reply_tokens=lambda setup: 400, requests=_requests)
