"""A model for `wtd adventure`, found as `inspect eval` would find it, with errors in one line."""

import re
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped, unused-ignore]
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageUser,
    GenerateConfig,
    Model,
    get_model,
)

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.messages import Message
from wtd_eval.core.reply import Reply
from wtd_eval.core.terminal import printable
from wtd_eval.serving.client import Client
from wtd_eval.serving.faults import ContextOverflow, Fault, root_cause

MOST_CUT_REPLIES = 6


class LiveModel:
    """Asks a model. A server's fault stops the game, and is never played as a reply."""

    def __init__(self, model: Model, save: Path, context_window: int | None = None) -> None:
        self._model, self._client, self._save = model, Client(model, context_window), save
        self._cut_in_a_row = 0

    async def ask(self, request: list[Message]) -> Reply:
        messages: list[ChatMessage] = [
            (ChatMessageUser if each.role == "user" else ChatMessageAssistant)(content=each.text)
            for each in request
        ]
        try:
            reply = await self._client.reply(lambda: self._model.generate(messages))
        except ContextOverflow as fault:
            raise BadInput(f"{fault.message} Or shorten the scratchpad in {self._save}.") from None
        except Fault as fault:
            raise BadInput(fault.message) from None
        except Exception as error:
            raise BadInput(f"The request to {self._model} failed: {explain(error)}") from None
        self._cut_in_a_row = self._cut_in_a_row + 1 if reply.cut else 0
        return reply

    def stop_if_always_cut(self) -> None:
        if self._cut_in_a_row >= MOST_CUT_REPLIES:
            raise BadInput(
                f"{self._cut_in_a_row} replies in a row were cut off or filtered. Raise "
                "--max-tokens, or check the provider's filter, and run this again to go on."
            )


def open_model(
    name: str, base_url: str | None, arguments: tuple[str, ...], config: GenerateConfig
) -> Model:
    options = dict(map(_argument, arguments))
    try:
        return get_model(name, base_url=base_url, config=config, memoize=False, **options)
    except Exception as error:
        raise BadInput(f"Cannot use the model {printable(name)}: {explain(error)}") from None


def _argument(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    try:
        if equals:
            return name.replace("-", "_"), yaml.safe_load(value)
    except yaml.YAMLError:
        pass
    raise BadInput(f"Bad -M: {text[:60]!r} is not NAME=VALUE, with a YAML value.")


def explain(error: BaseException) -> str:
    """A provider's error on one line, without the request that Inspect prints before it."""
    error = root_cause(error)
    text = re.sub(r"\[/?(?:bold|blue)\]|^ERROR: ", "", str(error).strip())
    return printable(
        " ".join(re.sub(r"(?<=\w)\n\n", ". ", text).split())[-500:] or type(error).__name__
    )
