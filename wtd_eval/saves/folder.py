"""One player's saves and logs of one task, and which game is next."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic import BaseModel

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.locks import locked
from wtd_eval.core.outputs import write_whole
from wtd_eval.core.setup import GameSample
from wtd_eval.core.spec import AnyGame
from wtd_eval.saves.save import Save, read_save, refusal

MAX_NAME = 40


class Overtaken(BadInput):
    """Another program has played on in the same game."""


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


@dataclass(frozen=True, kw_only=True)
class SaveFolder:
    path: Path
    provider: Literal["human", "mcp"]
    """The log's model is PROVIDER/NAME."""
    name: str
    game: AnyGame
    task: str
    task_args: Mapping[str, Any]
    options: dict[str, bool | int | str]
    """What tells these games from the same task's under other options."""

    def saved(self) -> set[str]:
        """The `key` of each game in progress."""
        return self._keys(rf"{re.escape(self.stem)}(.+)\.save")

    def logged(self) -> set[str]:
        return self._keys(rf"[^_]+_{re.escape(self.stem)}(.+)_[0-9a-f]+\.eval")

    def next_of(self, samples: Iterable[GameSample]) -> GameSample | None:
        """The first that is in progress or has not been played."""
        # A save is removed only after its log is written, so in this order no game is missed.
        saved, logged = self.saved(), self.logged()
        return next((it for it in samples if key(it) in saved or key(it) not in logged), None)

    @property
    def stem(self) -> str:
        # Underscores part a log's name. No player's name holds a "+" or a ",".
        options = "".join(f",{name}={value}".lower() for name, value in self.options.items())
        return f"{self.task}_{self.provider}-{self.name.replace('_', '+')}{options}-seed"

    def _keys(self, pattern: str) -> set[str]:
        try:
            names = [unicodedata.normalize("NFC", path.name) for path in self.path.iterdir()]
        except FileNotFoundError:
            return set()
        except OSError as error:
            raise BadInput(f"Cannot use the log folder {self.path}: {error.strerror}.") from None
        return {match[1] for name in names if (match := re.fullmatch(pattern, name))}


def key(sample: GameSample) -> str:
    """A sample's id, as a file's name has it."""
    return quote(str(sample.id), safe="")


class SavedGame:
    """A game whose every choice is on the disk before its result is shown."""

    def __init__(self, folder: SaveFolder, sample: GameSample, again: bool = False) -> None:
        """Take the game up, or begin it. Only with `again` is one begun that has a log."""
        self.folder, self.sample = folder, sample
        self.path = folder.path / f"{folder.stem}{key(sample)}.save"
        rules = sample.setup.same_game.get("rules_version")
        whose = {"name": folder.name, "task": folder.task, "options": folder.options}
        self.save = fresh = Save.model_validate(
            whose | {"rules_version": rules, "seed": sample.seed}
        )
        with locked(self.path):
            if self.path.exists():
                self.save = save = read_save(self.path)
            elif not again and key(sample) in folder.logged():
                raise Overtaken("This game has been finished in another program.")
            else:
                self._write(save := fresh)
        if save.rules_version != rules:
            raise refusal(
                self.path,
                f"is from version {save.rules_version} of the rules, and these are version "
                f"{rules}. Only the release that began it can finish it",
            )
        if (save.model_dump(include=set(whose)), save.seed) != (whose, sample.seed):
            raise refusal(self.path, f"holds {save.name!r} at {save.task!r}, seed {save.seed}")

    @property
    def log_path(self) -> Path:
        # Inspect's viewer reads a log's name as its time, task, model and id.
        time = f"{self.save.started:%Y-%m-%dT%H-%M-%S}-00-00"
        return self.path.with_name(f"{time}_{self.path.stem}_{self.save.id}.eval")

    def keep(self, reply: str | None) -> None:
        with locked(self.path):
            # A save that is gone was finished elsewhere if its log is there, or else is put back.
            if read_save(self.path) != self.save if self.path.exists() else self.log_path.exists():
                raise Overtaken(
                    "This game has moved on in another program. Start again to join it."
                )
            self._write(self.save.then(reply))

    def finish(self, record: BaseModel) -> None:
        """The save goes last, so a crash at any point leaves a game that ends in one log."""
        if not self.log_path.exists():
            from wtd_eval.saves.log import log_of  # Inspect takes seconds to load.

            write_whole(self.log_path, log_of(self, record), "log")
        with locked(self.path):
            self.path.unlink(missing_ok=True)

    def _write(self, save: Save) -> None:
        write_whole(self.path, f"{save.model_dump_json()}\n".encode(), "save")
        self.save = save
