"""Inspect's entry point. It is imported at the start of every eval, so it must stay light."""

from inspect_ai.model import ModelAPI, modelapi

import wtd_eval.tasks  # noqa: F401


@modelapi(name="wtd")
def wtd() -> type[ModelAPI]:
    from wtd_eval.solvers.reference_model import ReferencePlayer

    return ReferencePlayer


def _scripted() -> type[ModelAPI]:
    from wtd_eval.saves.log import ScriptedModel

    return ScriptedModel


human = modelapi(name="human")(_scripted)
mcp = modelapi(name="mcp")(_scripted)
