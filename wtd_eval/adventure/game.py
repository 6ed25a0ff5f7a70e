"""A game in progress: a command goes in, and all that the story says comes out.

Pauses and questions about files are answered here, so they never eat the next command.
"""

from collections.abc import Sequence
from contextlib import suppress

from wtd_eval.adventure.frotz import StoryError, Wants, replay
from wtd_eval.adventure.record import Event, GameScore, Scene
from wtd_eval.adventure.signs import events_in, is_pause, score_in
from wtd_eval.adventure.storyfile import Story

MAX_PAUSES = 50
"""In answer to one command."""

_KEYS = {"enter": "", "return": "", "space": " ", "escape": r"\[", "up": r"\^", "down": r"\."}


class Game:
    def __init__(self, story: Story, seed: int, typed: Sequence[str] = ()) -> None:
        """The game as it stands once these lines, an earlier game's `typed`, have gone in."""
        self.story, self.seed, self.typed = story, seed, list(typed)
        first = replay(story, seed, [])
        if first.wants is Wants.NOTHING:
            raise StoryError(f"The story {story.name} ended without ever asking for input.")
        self._first_lines = {line for line in first.text.split("\n") if line}
        self._screen = replay(story, seed, typed) if typed else first

    @property
    def wants_key(self) -> bool:
        return self._screen.wants is Wants.KEY

    def begin(self) -> Scene:
        """The opening of a new game."""
        scene = self._settle()
        return scene.model_copy(update={"events": [e for e in scene.events if e == "key_pressed"]})

    def send(self, command: str) -> Scene:
        """Type a command that `read_command` has passed. A menu gets its first character."""
        self._type(_KEYS.get(command, command[0]) if self.wants_key else command)
        return self._settle()

    def _type(self, line: str) -> None:
        self._screen = replay(self.story, self.seed, [*self.typed, line], self._screen)
        self.typed.append(line)

    def _settle(self) -> Scene:
        """Play on until the story wants a decision."""
        texts = [self._screen.text]
        events: list[Event] = ["restart"] if self._restarted() else []
        for _ in range(MAX_PAUSES):
            if self._screen.wants is Wants.LEAVE_TO_OVERWRITE:
                self._type("y")
            elif self._screen.wants is Wants.FILE_NAME:
                events.append(self._name_a_file())
            elif self.wants_key and is_pause(self._screen.text):
                events.append("key_pressed")
                self._type(" " if "space" in self._screen.text[-80:].lower() else "")
            else:
                break
            texts.append(self._screen.text)
        if self._screen.wants in (Wants.FILE_NAME, Wants.LEAVE_TO_OVERWRITE):
            raise StoryError(f"The story {self.story.name} never stops asking for files.")
        output = "\n\n".join(filter(None, texts))
        events += events_in(output)
        if self._screen.wants is Wants.NOTHING:
            events.append("quit")
        return Scene(
            output=output,
            events=list(dict.fromkeys(events)),
            game_score=self._asked_score() or score_in(output),
        )

    def _name_a_file(self) -> Event:
        if ".qzl" not in self._screen.prompt:
            # A new name each time, so that a story can never play back its own recording.
            self._type(f"file{len(self.typed)}")
            return "file"
        # Frotz asks the same question for both, so only the command tells them apart.
        command = next((line for line in reversed(self.typed) if len(line) > 3), "")
        self._type("slot.qzl")
        return "restore" if "restore" in command or "load" in command else "save"

    def _restarted(self) -> bool:
        """Whether the story was asked to start again, and then said most of its opening."""
        again = self._first_lines & set(self._screen.text.split("\n"))
        asked = any("restart" in line for line in self.typed)
        return asked and len(again) > 0.75 * len(self._first_lines)

    def _asked_score(self) -> GameScore | None:
        """Ask in a copy of the game, so that no move passes and the player sees nothing."""
        if self._screen.wants is Wants.LINE:
            with suppress(StoryError):
                asked = replay(self.story, self.seed, [*self.typed, "score"], self._screen)
                return score_in(asked.text)
        return None
