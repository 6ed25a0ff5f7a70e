"""A finished game as an Inspect log: the real task is run, with the saved choices as replies."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from inspect_ai import eval
from inspect_ai.model import ChatMessage, ModelAPI, ModelOutput, get_model
from inspect_ai.solver import SolverSpec
from inspect_ai.tool import ToolInfo
from pydantic import BaseModel

from wtd_eval.core.inputs import BadInput

if TYPE_CHECKING:
    from wtd_eval.saves.folder import SavedGame


class ScriptedModel(ModelAPI):
    """A model that gives the saved choices in order, and then stops."""

    replies: Iterator[str | None]

    async def generate(
        self, input: list[ChatMessage], tools: list[ToolInfo], *_: Any, **__: Any
    ) -> ModelOutput:
        for reply in self.replies:
            if reply is None:
                return ModelOutput.for_tool_call(self.model_name, "look", {}, content="")
            if tools:
                return ModelOutput.for_tool_call(
                    self.model_name, "act", {"choice": reply}, content=""
                )
            return ModelOutput.from_content(self.model_name, reply)
        return ModelOutput.from_content(self.model_name, "(no reply)")


def log_of(saved: "SavedGame", record: BaseModel) -> bytes:
    """Raises `BadInput` unless the log holds the very run that was played."""
    folder, by_tools = saved.folder, saved.folder.provider == "mcp"
    model = get_model(f"{folder.provider}/{folder.name}", memoize=False)
    assert isinstance(model.api, ScriptedModel)
    model.api.replies = iter(saved.save.replies)
    with TemporaryDirectory() as scratch:
        logs = eval(
            f"wtd_eval/{folder.task}",
            task_args={**folder.task_args, "seeds": saved.sample.seed},
            sample_id=saved.sample.id,
            solver=SolverSpec("wtd_eval/play_by_tools") if by_tools else None,
            metadata={"label": folder.name} if by_tools else None,
            model=model,
            log_dir=scratch,
            log_format="eval",
            log_realtime=False,
            display="none",
        )
        # Inspect takes Ctrl-C for itself, and returns what it has.
        if not logs or logs[0].status == "cancelled":
            raise KeyboardInterrupt
        records = [folder.game.record_in(sample.store) for sample in logs[0].samples or []]
        if logs[0].status != "success" or records != [record]:
            raise BadInput("Inspect could not log the game. It is still saved: run this again.")
        return Path(logs[0].location).read_bytes()
