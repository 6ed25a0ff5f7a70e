"""The turn loop, for the task and for `wtd adventure` alike."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

from wtd_eval.adventure import prompts
from wtd_eval.adventure.achievements import Achievements
from wtd_eval.adventure.commands import read_command
from wtd_eval.adventure.game import Game
from wtd_eval.adventure.record import Attempt, Ending, GameScore, Scene, Turn
from wtd_eval.adventure.storyfile import Story
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.messages import Message
from wtd_eval.core.reply import Reply, without_thinking


class Position(BaseModel):
    """All that one turn hands to the next. Saves store it, so fields are only ever added."""

    seed: int
    typed: list[str]
    turn: int = 0
    """The turns played."""
    output: str
    """The last thing that the story said."""
    lost_last_turn: bool = False
    scratchpad: str = ""
    earned: list[str] = []
    game_score: GameScore | None = None
    ending: Ending | None = None
    input_tokens: int = 0
    output_tokens: int = 0


class Driver:
    def __init__(self, story: Story, achievements: Achievements, position: Position) -> None:
        """Take a game up at this position. Blocks while the story replays."""
        self.story, self.achievements, self.position = story, achievements, position
        self._game = Game(story, position.seed, position.typed)

    @classmethod
    def start(cls, story: Story, achievements: Achievements, seed: int) -> tuple[Self, Scene]:
        """A new game and its opening. Blocks while the story runs."""
        game = Game(story, seed)
        opening = game.begin()
        if free := achievements.shown_in(opening.output):
            raise BadInput(
                f"The achievement {free[0]!r} is earned by the story's opening, before any "
                "command. Give it a text that appears only later."
            )
        position = Position(
            seed=seed, typed=game.typed, output=opening.output, game_score=opening.game_score
        )
        return cls(story, achievements, position), opening

    def begin_turn(self, template: prompts.Template, hints: Sequence[str]) -> None:
        """Write the next turn's prompt. Then send `request()`, and give the reply to `answer()`."""
        self._hints, self._opening = list(hints), template.opening
        self._carried = "\n\n".join(filter(None, [self.position.scratchpad, *hints]))
        self._prompt = template.fill(self._result(), self._carried)
        self._attempts: list[Attempt] = []

    def request(self) -> list[Message]:
        rest = self._prompt.removeprefix(self._opening)
        messages = [Message("user", (self._opening, rest) if self._opening else (rest,))]
        for attempt in self._attempts:
            messages.append(Message("assistant", (attempt.reply.visible,)))
            messages.append(Message("user", (attempt.reminder or "",)))
        return messages

    def answer(self, reply: Reply) -> Turn | None:
        """The turn that this reply ends, or None if it gets the turn's one reminder.

        There is never a default command. If the story fails, the position is as it was.
        """
        reading = read_command(reply)
        if reading.fault and not self._attempts:
            reminder = prompts.REMINDERS[reading.fault]
            self._attempts.append(Attempt(reply=reply, fault=reading.fault, reminder=reminder))
            return None
        at, command = self.position, reading.command
        attempts = [*self._attempts, Attempt(reply=reply, fault=reading.fault)]
        scene = self._send(command) if command else None

        at.turn += 1
        at.lost_last_turn = scene is None
        at.scratchpad = _scratchpad(attempts, self._carried)
        at.input_tokens += sum(attempt.reply.input_tokens for attempt in attempts)
        at.output_tokens += sum(attempt.reply.output_tokens for attempt in attempts)
        if scene:
            at.typed, at.output = list(self._game.typed), scene.output
            at.earned, at.game_score = at.earned + scene.earned, scene.game_score
            at.ending = self._ending(scene)
        return Turn(
            number=at.turn,
            hints=self._hints,
            request=self._prompt,
            attempts=attempts,
            scratchpad=at.scratchpad,
            command=command,
            scene=scene,
        )

    def _result(self) -> str:
        parts = [
            prompts.LOST_TURN if self.position.lost_last_turn else "",
            self.position.output or prompts.SILENCE,
            prompts.SINGLE_KEY if self._game.wants_key else "",
        ]
        return "\n\n".join(filter(None, parts))

    def _send(self, command: str) -> Scene:
        scene = self._game.send(command)
        shown = self.achievements.shown_in(scene.output, self._game.typed)
        return scene.model_copy(
            update={
                "earned": [name for name in shown if name not in self.position.earned],
                "game_score": scene.game_score or self.position.game_score,
            }
        )

    def _ending(self, scene: Scene) -> Ending | None:
        if "victory" in scene.events:
            return "victory"
        if self.achievements.texts and {*self.achievements.texts} <= {*self.position.earned}:
            return "all_achievements"
        return "quit" if "quit" in scene.events else None


def _scratchpad(attempts: list[Attempt], carried: str) -> str:
    """What the model wrote. If its first reply was blank, its old notes stand in for that."""
    first, *rest = (without_thinking(attempt.reply.text).strip() for attempt in attempts)
    text = "\n\n".join(filter(None, [first or carried, *rest]))
    # As a text file would give it back, so that a resumed game equals an unbroken one.
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").strip()
