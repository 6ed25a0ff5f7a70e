"""A finished game as an Inspect log: the real task is run, with the person's choices as replies."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from inspect_ai import eval
from inspect_ai.model import ModelAPI, ModelOutput, get_model

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.outputs import write_whole
from wtd_eval.labyrinth.human.saves import Save, conversation_of
from wtd_eval.labyrinth.spec import LABYRINTH


class ScriptedModel(ModelAPI):
    """A model that gives, in order, the replies that a person chose."""

    replies: Iterator[str]

    async def generate(self, *_: Any, **__: Any) -> ModelOutput:
        return ModelOutput.from_content(self.model_name, next(self.replies))


def write_log(save: Save, path: Path) -> None:
    """The log appears whole or not at all, and only if it holds the very run that was played."""
    model = get_model(f"human/{save.name}", memoize=False)
    assert isinstance(model.api, ScriptedModel)
    model.api.replies = iter(save.replies)
    with TemporaryDirectory() as scratch:
        logs = eval(
            f"wtd_eval/{save.difficulty}",
            task_args={"seeds": save.seed, **save.options},
            model=model,
            log_dir=scratch,
            log_format="eval",
            log_realtime=False,
            display="none",
        )
        # Inspect takes Ctrl-C for itself, and returns what it has.
        if not logs or logs[0].status == "cancelled":
            raise KeyboardInterrupt
        records = [LABYRINTH.record_in(sample.store) for sample in logs[0].samples or []]
        if logs[0].status != "success" or records != [conversation_of(save).record()]:
            raise BadInput("Inspect could not log the game. It is still saved: run this again.")
        write_whole(path, Path(logs[0].location).read_bytes(), "log", make_folder=True)
