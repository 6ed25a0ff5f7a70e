"""`wtd serve`: a task's games as the tools of an MCP server."""

from collections.abc import Callable, Sequence
from logging import getLogger
from threading import Lock
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BeforeValidator, Field

from wtd_eval.core import tool_play
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.setup import GameSample
from wtd_eval.core.spec import GameFault
from wtd_eval.core.tool_play import ToolPlay
from wtd_eval.saves.folder import Overtaken, SavedGame, SaveFolder, key

logger = getLogger(__name__)

MAX_CHOICE = 10_000

_NEW_GAME = "Get the rules and the first turn of the next game, or take up the game in progress."
_INSTRUCTIONS = "Call new_game, and play with act until it is over. Repeat until none is left."
_NONE_OPEN = "No game is open. Call new_game."
_NONE_LEFT = "No game is left to play."


class Games:
    """The games of one connection, each played once."""

    def __init__(self, folder: SaveFolder, samples: Sequence[GameSample]) -> None:
        self._folder, self._samples = folder, samples
        self._open: tuple[SavedGame, ToolPlay[Any]] | None = None
        self._rules_told = ""

    def new_game(self) -> str:
        if self._open:
            # It plays nothing, so it counts as a look does. The rules may have been forgotten.
            self._rules_told, told = "", self.call(None)
            if not self._open:
                return told
        while not self._open:
            if not (sample := self._folder.next_of(self._samples)):
                return _NONE_LEFT
            self._take_up(sample)
        play = self._open[1]
        known, self._rules_told = self._rules_told, play.rules()
        return play.so_far() if known == self._rules_told else play.opening()

    def call(self, choice: str | None) -> str:
        """`act` with a choice, or `look` with none."""
        if not self._open:
            return _NONE_OPEN
        saved, play = self._open
        saved.keep(choice)
        told = _called(play, choice)
        if not self._log_if_over():
            return told
        more = self._folder.next_of(self._samples)
        return f"{told} {'Call new_game for the next.' if more else _NONE_LEFT}"

    def abandon(self) -> int:
        """Log each game in progress as it stands, which loses it. Says how many there were."""
        saved = self._folder.saved()
        begun = [sample for sample in self._samples if key(sample) in saved]
        for sample in begun:
            self._take_up(sample)
            while self._open:
                self._open[1].stop()
                self._log_if_over()
        return len(begun)

    def close(self) -> None:
        if self._open:
            self._open[1].run.close()
        self._open = None

    def _take_up(self, sample: GameSample) -> None:
        saved = SavedGame(self._folder, sample)
        game = self._folder.game
        play = game.tool_play(game.start(sample.setup, sample.seed, 1))
        self._open = saved, play
        for choice in saved.save.replies:
            _called(play, choice)
        self._log_if_over()

    def _log_if_over(self) -> bool:
        assert self._open
        saved, play = self._open
        if play.run.ending:
            self.close()
            saved.finish(play.run.record())
        return not self._open


def _called(play: ToolPlay[Any], choice: str | None) -> str:
    return play.look() if choice is None else play.act(choice)


def server_of(games: Games) -> MCPServer:
    server = MCPServer("What the Dark Tells", instructions=_INSTRUCTIONS, log_level="WARNING")
    one_call = Lock()

    def answer(call: Callable[[], str]) -> str:
        with one_call:
            try:
                return call()
            except Overtaken:
                games.close()
                raise ToolError(
                    "Another server has played on in this game. Call new_game."
                ) from None
            except (BadInput, GameFault) as error:
                games.close()
                logger.error(error)  # It may name a file, and so the seed.
                raise ToolError(
                    "The server failed, and has logged why. The game is saved. Call new_game."
                ) from None

    @server.tool(description=_NEW_GAME, structured_output=False)
    def new_game() -> str:
        return answer(games.new_game)

    @server.tool(description=tool_play.ACT, structured_output=False)
    def act(
        choice: Annotated[
            str, Field(description=tool_play.CHOICE, max_length=MAX_CHOICE), BeforeValidator(str)
        ],
    ) -> str:
        return answer(lambda: games.call(choice))

    @server.tool(description=tool_play.LOOK, structured_output=False)
    def look() -> str:
        return answer(lambda: games.call(None))

    return server
