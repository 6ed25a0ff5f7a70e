"""One run of an adventure, as the solver drives it."""

from wtd_eval.adventure.driver import Driver
from wtd_eval.adventure.record import Ending, Record, Turn
from wtd_eval.adventure.setup import Setup
from wtd_eval.core.messages import Message
from wtd_eval.core.reply import Reply


class Conversation:
    """Until it has an `ending`, send `request()` and give what comes back to `answer()`."""

    def __init__(self, setup: Setup, seed: int, epoch: int = 1) -> None:
        """Every epoch is the same game, since the seed alone fixes a story's chance."""
        self.setup, self.seed = setup, seed
        self.turns: list[Turn] = []
        self._driver, self.opening = Driver.start(setup.open_story(), setup.goals, seed)
        self._begin_turn()

    @property
    def ending(self) -> Ending | None:
        out_of_turns = self.played == self.setup.turns
        return self._driver.position.ending or ("out_of_turns" if out_of_turns else None)

    @property
    def turn(self) -> int:
        return self.played + 1

    @property
    def played(self) -> int:
        return len(self.turns)

    def request(self) -> list[Message]:
        return self._driver.request()

    def answer(self, reply: Reply) -> None:
        if turn := self._driver.answer(reply):
            self.turns.append(turn)
            self._begin_turn()

    def record(self, unfinished: str | None = None) -> Record:
        return Record(
            setup=self.setup,
            seed=self.seed,
            opening=self.opening,
            turns=self.turns,
            ending=self.ending,
            unfinished=None if self.ending else unfinished,
        )

    def close(self) -> None:
        """No process outlives a turn."""

    def _begin_turn(self) -> None:
        self._driver.begin_turn(self.setup.template, self.setup.hints_for(self.turn))
