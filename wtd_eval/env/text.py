"""What the environments share: a request goes out as text, and a reply comes back as text."""

import string
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.messages import Message
from wtd_eval.core.reply import Reply
from wtd_eval.core.splits import TRAINING_SEEDS, Split
from wtd_eval.labyrinth.options import flag, one_of

Info = dict[str, Any]
Step = tuple[str, float, bool, bool, Info]


class AnyText(gymnasium.Space[str]):
    """Every string.

    Gymnasium's own `Text` needs an alphabet and a longest length, and a model keeps to neither.
    With `Text`, an async vector environment would also return stale observations from its shared
    memory. With this space, it asks for `shared_memory=False`.
    """

    def __init__(self) -> None:
        super().__init__(dtype=str)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: None = None, probability: None = None) -> str:
        """A digit, which is often an action."""
        return string.digits[self.np_random.integers(len(string.digits))]

    def contains(self, x: object) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class TextEnv(gymnasium.Env[str, str]):
    def __init__(self, split: Split, reveal: bool, render_mode: None) -> None:
        if render_mode is not None:
            raise BadInput("There is no render_mode. The observation is text: print it.")
        self._split, self._reveal = split, flag("reveal", reveal)
        self.observation_space, self.action_space = AnyText(), AnyText()

    def _choose_seed(self, seed: int | None) -> int:
        super().reset(seed=seed)
        if seed is None:
            return self._split.nth(int(self.np_random.integers(self._split.size)))
        return self._split.seed_for(seed)


def seeds_of(split: str, test_seeds: range) -> range:
    return TRAINING_SEEDS if one_of("split", split, ("train", "test")) == "train" else test_seeds


def observed(request: Sequence[Message]) -> tuple[str, Info]:
    """A request as one text, and the start of an `info` that holds it as chat messages."""
    messages = [{"role": message.role, "content": message.text} for message in request]
    return "\n\n".join([message["content"] for message in messages]), {"messages": messages}


def reply_of(action: object) -> Reply:
    if not isinstance(action, str):
        raise TypeError(f'An action is the text of a reply, such as "3", not {action!r:.60}.')
    # As in an eval, a lone surrogate becomes a question mark.
    return Reply(text=action.encode(errors="replace").decode())


def refuse_unknown(options: Mapping[str, Any], known: Sequence[str]) -> None:
    if unknown := [name for name in options if name not in known]:
        takes = f"only {', '.join(known)}" if known else "none"
        raise BadInput(
            f"reset() has no option {unknown[0]!r:.40}: it takes {takes}. Choose the game with "
            "reset(seed=N), and give other options to gymnasium.make()."
        )
