"""Where one person's saves and logs under one setup are kept, and which game is next."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from wtd_eval.core.inputs import BadInput
from wtd_eval.labyrinth.human.saves import Save, new_save, read_save, refusal
from wtd_eval.labyrinth.setup import Setup

MAX_NAME = 40


def player_name(given: str) -> str:
    """A name for a model and for a file. It has one case, so that Ada and ada are one player."""
    name = "-".join(unicodedata.normalize("NFC", given.lower()).split())
    allowed = (letter in "._-" or unicodedata.category(letter)[0] in "LMN" for letter in name)
    if not (0 < len(name) <= MAX_NAME and all(allowed)):
        raise BadInput(
            f"Bad name {given[: MAX_NAME + 10]!r}. Give --name with up to {MAX_NAME} letters, "
            "digits, spaces, dots, hyphens or underscores."
        )
    return name


@dataclass(frozen=True)
class SaveFolder:
    folder: Path
    name: str
    setup: Setup

    def take(self, seed: int | None) -> Save:
        """That seed's game. With no seed: one in progress, or else the first not yet played."""
        if seed is None:
            seed = self._next_seed()
        path = self.save_path(seed)
        if seed not in self._saved():
            return new_save(self.name, self.setup, seed)
        save = read_save(path)
        if (save.name, save.setup, save.seed) != (self.name, self.setup, seed):
            raise refusal(path, f"holds {save.name!r} at {save.setup.label}, seed {save.seed}")
        return save

    def save_path(self, seed: int) -> Path:
        return self.folder / f"{self._stem}{seed}.save"

    def log_path(self, save: Save) -> Path:
        # Inspect's viewer reads a log's name as its time, task, model and id.
        time = f"{save.started:%Y-%m-%dT%H-%M-%S}-00-00"
        return self.folder / f"{time}_{self._stem}{save.seed}_{save.id}.eval"

    def logged(self) -> set[int]:
        return self._seeds(rf"[^_]+_{re.escape(self._stem)}([0-9]+)_[0-9a-f]+\.eval")

    @property
    def _stem(self) -> str:
        # Underscores part a log's name. No player's name holds a "+" or a ",".
        options = "".join(f",{name}={value}".lower() for name, value in self.setup.options.items())
        return f"{self.setup.difficulty.name}_human-{self.name.replace('_', '+')}{options}-seed"

    def _saved(self) -> set[int]:
        return self._seeds(rf"{re.escape(self._stem)}(0|[1-9][0-9]*)\.save")

    def _seeds(self, pattern: str) -> set[int]:
        try:
            names = [unicodedata.normalize("NFC", path.name) for path in self.folder.iterdir()]
        except FileNotFoundError:
            return set()
        except OSError as error:
            raise BadInput(f"Cannot use the log folder {self.folder}: {error.strerror}.") from None
        matches = (re.fullmatch(pattern, name) for name in names)
        return {int(match[1]) for match in matches if match}

    def _next_seed(self) -> int:
        saved, logged = self._saved(), self.logged()
        first = next(seed for seed in count(1) if seed in saved or seed not in logged)
        return first if first in saved or not saved else min(saved)
