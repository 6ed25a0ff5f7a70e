"""A run played through the tools `act` and `look`, in one lasting conversation.

Inspect's agents, the MCP server and the trainers' environment are three thin ways into it.
"""

from abc import ABC, abstractmethod
from typing import Generic, Protocol, TypeVar

from wtd_eval.core.reply import Cut, Reply, storable
from wtd_eval.core.spec import Conversation


class Forfeitable(Conversation, Protocol):
    def forfeit(self, ending: str) -> None:
        """End the run as a loss that the game's own rules did not bring about."""


GameRun = TypeVar("GameRun", bound=Forfeitable)

MOST_IDLE_CALLS = 50
"""So many calls in a row that play nothing abandon the run."""

ACT = "Make your next choice in the game, and get what comes of it. Make one call at a time."
CHOICE = "Your choice, as the rules ask for it."
LOOK = "See the present situation again, with the map if there is one. It costs no turn."

GAME_OVER = "The game is over."
ONE_AT_A_TIME = (
    "This was not played, because you chose it before you saw what your last choice did. "
    "Call act once in a message."
)
REMINDER = "The game is still open. Call act to go on. If you stop again, the run is lost."
_FORFEITS = {
    "bad_reply": "Two choices in a row could not be read, so the run is lost.",
    "abandoned": f"{MOST_IDLE_CALLS} calls in a row played nothing, so the run is lost.",
}


class ToolPlay(ABC, Generic[GameRun]):
    """The protocol of play by tools. Each game gives the texts, in a subclass."""

    def __init__(self, run: GameRun) -> None:
        self.run = run
        self._corrected = self._reminded = False
        self._idle_calls = 0

    @abstractmethod
    def rules(self) -> str:
        """Raises `BadInput` if the run's options mean nothing by tools."""

    @abstractmethod
    def so_far(self) -> str:
        """The first turn or, in a run that is taken up again, all that is needed to go on."""

    @abstractmethod
    def _situation(self) -> str: ...

    @abstractmethod
    def _play(self, reply: Reply) -> tuple[bool, str]:
        """Whether the reply could be read, and what is new or else the correction."""

    def opening(self) -> str:
        return f"{self.rules()}\n\n{self.so_far()}"

    def act(self, choice: str, cut: Cut | None = None) -> str:
        """`cut` says why the message that made the call stopped short, if it did."""
        if self.run.ending:
            return GAME_OVER
        read, told = self._play(Reply(text=storable(str(choice)), cut=cut))
        if read:
            self._corrected, self._idle_calls = False, 0
            return f"{told}\n\n{GAME_OVER}" if self.run.ending else told
        if self._corrected:
            return self._lose("bad_reply")
        self._corrected = True
        return self.idle(told)

    def look(self) -> str:
        return GAME_OVER if self.run.ending else self.idle(self._situation())

    def idle(self, result: str) -> str:
        """Count a call that played nothing, and give its result unless it was one too many."""
        if self.run.ending:
            return GAME_OVER
        self._idle_calls += 1
        return self._lose("abandoned") if self._idle_calls >= MOST_IDLE_CALLS else result

    def stop(self) -> str | None:
        """The player has stopped. Gives the reminder to send it, or None if the run is over."""
        if self._reminded and not self.run.ending:
            self.run.forfeit("abandoned")
        self._reminded = True
        return None if self.run.ending else REMINDER

    def _lose(self, ending: str) -> str:
        self.run.forfeit(ending)
        return f"{_FORFEITS[ending]}\n\n{GAME_OVER}"
