"""What an environment tells of a puzzle. An episode is its question, with no correction."""

from functools import partial

from wtd_eval.core.spec import EnvSpec, Info
from wtd_eval.puzzles.conversation import Conversation
from wtd_eval.puzzles.skills import kind_of


def _info(run: Conversation) -> Info:
    skill, level = kind_of(run.seed)
    outcome = {"outcome": "win" if run.ending == "right" else "loss"} if run.ending else {}
    return {"skill": skill.value, "level": level, **outcome}


ENV = EnvSpec(
    info=_info,
    hidden=lambda run: {"answer": run.question.answer, "proof": run.question.proof},
    last_words=lambda run: "That is right." if run.ending == "right" else "That is wrong.",
    start=partial(Conversation, one_try=True),
)
