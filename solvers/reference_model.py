"""The reference players as Inspect models: `--model wtd/explorer`."""

from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageUser,
    GenerateConfig,
    ModelAPI,
    ModelOutput,
)
from inspect_ai.tool import ToolChoice, ToolInfo

from wtd_eval.core.inputs import BadInput
from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.players.by_text import reply_from
from wtd_eval.puzzles.by_text import reply_to


class ReferencePlayer(ModelAPI):
    def __init__(
        self,
        model_name: str,
        base_url: str | None = None,
        api_key: str | None = None,
        config: GenerateConfig | None = None,
        **model_args: Any,
    ) -> None:
        super().__init__(model_name, base_url, api_key, [], config or GenerateConfig())
        self.player = player_named(model_name)

    async def generate(
        self,
        input: list[ChatMessage],
        tools: list[ToolInfo],
        tool_choice: ToolChoice,
        config: GenerateConfig,
    ) -> ModelOutput:
        asked = [message.text for message in input if isinstance(message, ChatMessageUser)]
        try:
            reply = self._solve(asked) or reply_from(self.player, asked)
        except ValueError as error:
            raise BadInput(f"wtd/{self.model_name} plays only the labyrinth. {error}") from error
        return ModelOutput.from_content(self.model_name, reply)

    def _solve(self, asked: list[str]) -> str | None:
        """The answer to a puzzle, or None if the request is a turn."""
        if (answer := reply_to(asked)) and self.player is not player_named("planner"):
            raise BadInput(f"wtd/{self.model_name} cannot solve puzzles. Use wtd/planner.")
        return answer
