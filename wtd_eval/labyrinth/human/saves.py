"""A game in progress, kept as its choices: with the seed, they give back everything else."""

import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, Field

from wtd_eval.core.formats import Format
from wtd_eval.core.inputs import BadInput, read_text
from wtd_eval.core.outputs import write_whole
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game.rules import RULES_VERSION
from wtd_eval.labyrinth.setup import Setup
from wtd_eval.labyrinth.spec import LABYRINTH

_NOT_FOR_A_PERSON = ("history", "chat", "system_role", "wording")
"""A person can always scroll back, and a save does not keep a wording."""

_ADVICE = (
    "It was left as it is. Move it away to start that game afresh, or name another with --seed."
)


class Save(BaseModel, frozen=True):
    format: Literal[1] = 1
    rules_version: int
    name: str
    difficulty: str
    options: dict[str, bool | int | str] = {}
    seed: int
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{1,32}$")]
    """With `started`, it names the log, so a game can be logged only once."""
    started: AwareDatetime
    replies: tuple[str, ...] = ()

    @property
    def setup(self) -> Setup:
        return persons_setup(self.difficulty, self.options)

    def then(self, reply: str) -> "Save":
        return self.model_copy(update={"replies": (*self.replies, reply)})


def persons_setup(difficulty: str, options: Mapping[str, object]) -> Setup:
    if refused := [name for name in options if name in _NOT_FOR_A_PERSON]:
        raise BadInput(f"wtd play does not take the option {refused[0]}.")
    return LABYRINTH.setup_of(difficulty, options)


def new_save(name: str, setup: Setup, seed: int) -> Save:
    return Save(
        rules_version=RULES_VERSION,
        name=name,
        difficulty=setup.difficulty.name,
        options=setup.options,
        seed=seed,
        id=secrets.token_hex(8),
        started=datetime.now(UTC).replace(microsecond=0),
    )


def conversation_of(save: Save) -> Conversation:
    """The game as the save left it. Raises `ValueError` if its choices do not fit."""
    conversation = Conversation.start(save.setup, save.seed)
    for reply in (Reply(text=text) for text in save.replies):
        if conversation.read(reply) is None:
            raise ValueError(f"{reply.text!r} was not a choice.")
        conversation.answer(reply)
    return conversation


def read_save(path: Path) -> Save:
    save = Format(Save).read(read_text(path, "save"), f"The save {path}", _ADVICE)
    if save.rules_version != RULES_VERSION:
        raise refusal(
            path,
            f"is from version {save.rules_version} of the rules, and these are version "
            f"{RULES_VERSION}. Only the release that began it can finish it",
        )
    try:
        conversation_of(save)
    except ValueError:
        raise refusal(path, "is damaged") from None
    return save


def refusal(path: Path, complaint: str) -> BadInput:
    return BadInput(f"The save {path} {complaint}. {_ADVICE}")


def write_save(path: Path, save: Save) -> None:
    write_whole(path, f"{save.model_dump_json()}\n".encode(), "save", make_folder=True)
