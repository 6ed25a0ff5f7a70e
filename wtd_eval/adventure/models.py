"""A model for `wtd adventure`, found as `inspect eval` would find it, with errors in one line."""

import re
from typing import Any

import yaml  # type: ignore[import-untyped, unused-ignore]
from inspect_ai.model import GenerateConfig, Model, get_model

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.model_output import root_cause
from wtd_eval.core.terminal import printable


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
