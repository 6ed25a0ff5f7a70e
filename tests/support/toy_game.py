"""The smallest whole game: guess a digit in three tries. It shows all that a new game needs."""

from inspect_ai import Task
from inspect_ai.scorer import scorer
from pydantic import BaseModel

from wtd_eval.core.formats import Format
from wtd_eval.core.messages import Message
from wtd_eval.core.reporting import ReportSpec
from wtd_eval.core.setup import Setup
from wtd_eval.core.spec import GameSpec, Measure, Measurement
from wtd_eval.scorers.measuring import measuring
from wtd_eval.scorers.metrics import rate
from wtd_eval.tasks.building import game_task, samples_of


class GuessSetup(Setup, frozen=True):
    game = "guess"
    tries: int = 3

    @property
    def label(self):
        return "Guess the digit"

    @property
    def same_game(self):
        return {"tries": self.tries}


class GuessRecord(BaseModel):
    format: int = 1
    ending: str | None
    unfinished: str | None


class Guessing:
    def __init__(self, setup, seed, epoch):
        self.tries, self.digit = setup.tries, str(seed % 10)
        self.played, self.ending = 0, None

    @property
    def turn(self):
        return self.played + 1

    def request(self):
        return [Message("user", f"Guess my digit. This is try {self.turn}.")]

    def answer(self, reply):
        self.played += 1
        if reply.text == self.digit:
            self.ending = "guessed"
        elif self.played == self.tries:
            self.ending = "out_of_tries"

    def record(self, unfinished=None):
        return GuessRecord(ending=self.ending, unfinished=unfinished)

    def close(self):
        pass


def judge(record):
    return Measurement({"win": int(record.ending == "guessed")}, metadata=record.model_dump())


GUESS = GameSpec(
    setup=GuessSetup,
    start=Guessing,
    record=Format(GuessRecord),
    store_key="guess",
    measures={"guessed": Measure(("win",), judge)},
    report=ReportSpec(scores=("win",)),
)
"""A real game's spec is listed in `wtd_eval.games.GAMES`. The test appends this one."""


@scorer(metrics=[rate("win")])
def guessed():
    return measuring("guess", "guessed")


def guess(seeds) -> Task:
    setup = GuessSetup()
    return game_task(setup, samples_of(setup, seeds), scorer=guessed())
