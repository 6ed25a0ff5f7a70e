"""A game in progress: a command goes in, and all that the story says comes out.

Pauses and questions about files are answered here, so they never eat the next command.
"""

import re
from collections.abc import Sequence
from contextlib import closing
from itertools import chain

from wtd_eval.adventure.achievements import shown_in
from wtd_eval.adventure.catalogue import Facts
from wtd_eval.adventure.english import events_in, has_banner, is_pause, offers_restart
from wtd_eval.adventure.frotz import Frotz
from wtd_eval.adventure.record import Event, GameScore, Scene
from wtd_eval.adventure.scorekeeper import Scorekeeper
from wtd_eval.adventure.screen import Screen
from wtd_eval.adventure.storyfile import Story, StoryError

MAX_PAUSES = 50
"""In answer to one command."""

_KEYS = {"enter": "", "return": "", "space": " ", "escape": r"\[", "up": r"\^", "down": r"\."}
_IDLE_COMMANDS = ("space", "space", "space", "no", "yes", "look")
"""They get past most title pages and opening questions."""
_GIVING_UP = re.compile(r"(?:^|[.,] *|\bthen )(?:q|quit|restart)\b")


class Game:
    """It holds running processes until it is closed."""

    def __init__(
        self,
        story: Story,
        seed: int,
        typed: Sequence[str] = (),
        facts: Facts | None = None,
        score: GameScore | None = None,
    ) -> None:
        """A new game, or one taken up with the `typed` and the last score of an earlier one."""
        self.story, self._facts = story, facts or Facts()
        self._frotz = Frotz(story, seed)
        self._keeper = Scorekeeper(story, seed, self._facts, score)
        first = self._frotz.screen
        self._first_lines = {line for line in first.text.split("\n") if line}
        if first.wants == "nothing":
            self.close()
            raise StoryError(f"The story {story.name} ended without ever asking for input.")
        if typed:
            self._frotz.close()
            self._frotz = Frotz(story, seed, typed)
        so_far = self._frotz.screen.text
        self._at_an_ending = bool(typed) and offers_restart(so_far)
        self._has_died = bool(typed) and "death" in events_in(so_far)
        """Since the score last changed."""

    @property
    def typed(self) -> list[str]:
        return self._frotz.typed

    @property
    def wants_key(self) -> bool:
        return self._frotz.screen.wants == "key"

    def begin(self) -> Scene:
        """The opening of a new game."""
        screens, events = self._pass_pauses()
        keys: list[Event] = ["key_pressed"] if "key_pressed" in events else []
        score = self._keeper.read(self.typed, screens)
        return Scene(output=_text_of(screens), events=keys, game_score=score)

    def send(self, command: str) -> Scene:
        """Type a command that `read_command` has passed. A menu gets its first character."""
        # Stories ask "Are you sure?", so the word to quit may be in the line before this one.
        answered = self.typed[-1:] if re.match(r"(?:y|yes|n|no)\b", command) else []
        giving_up = any(map(_GIVING_UP.search, [*answered, command]))
        self._frotz.type(_KEYS.get(command, command[0]) if self.wants_key else command)
        restarted = self._restarted()
        screens, events = self._pass_pauses()
        output = _text_of(screens)
        if restarted:
            events.insert(0, "restart")
        events += self._events_in(screens, output)
        stopped = screens[-1].wants == "nothing"
        ended = stopped or offers_restart(output)
        before, score = self._keeper.score, self._keeper.read(self.typed, screens, ended)
        scored = before is not None and score != before
        self._has_died = "death" in events or (self._has_died and not scored)
        if ended and not (giving_up or self._at_an_ending or {"death", "victory"} & {*events}):
            events.append("victory" if self._is_full_marks(output, scored) else "game_over")
        self._at_an_ending = ended or (self._at_an_ending and "rejected" in events)
        events += ["quit"] if stopped else []
        return Scene(output=output, events=list(dict.fromkeys(events)), game_score=score)

    def close(self) -> None:
        self._frotz.close()
        self._keeper.close()

    def _pass_pauses(self) -> tuple[list[Screen], list[Event]]:
        """Play on until the story wants a decision."""
        screens = [self._frotz.screen]
        events: list[Event] = []
        for _ in range(MAX_PAUSES):
            screen = screens[-1]
            if screen.wants == "leave to overwrite":
                self._frotz.type("y")
            elif screen.wants == "file name":
                events.append(self._name_a_file())
            elif screen.wants == "key" and is_pause(screen.text):
                events.append("key_pressed")
                self._frotz.type(" " if "space" in screen.text[-80:].lower() else "")
            else:
                break
            screens.append(self._frotz.screen)
        if screens[-1].wants in ("file name", "leave to overwrite"):
            raise StoryError(f"The story {self.story.name} never stops asking for files.")
        return screens, events

    def _name_a_file(self) -> Event:
        if ".qzl" not in self._frotz.screen.prompt:
            # A new name each time, so that a story can never play back its own recording.
            self._frotz.type(f"file{len(self.typed)}")
            return "file"
        # Frotz asks the same question for both, so only the command tells them apart.
        command = next((line for line in reversed(self.typed) if len(line) > 3), "")
        self._frotz.type("slot.qzl")
        return "restore" if "restore" in command or "load" in command else "save"

    def _restarted(self) -> bool:
        """Whether the story was asked to start again, and then said most of its opening."""
        again = self._first_lines & set(self._frotz.screen.text.split("\n"))
        mostly = len(again) > 0.75 * len(self._first_lines)
        return mostly and (self._at_an_ending or any("restart" in line for line in self.typed))

    def _events_in(self, screens: list[Screen], output: str) -> list[Event]:
        """Those that the usual wording shows, and those that this story words in its own way."""
        prose = "\n".join(screen.prose for screen in screens)
        events = [*events_in(prose), *(e for e in events_in(output) if e != "rejected")]
        if any(text in prose for text in self._facts.rejected):
            events.append("rejected")
        won = shown_in(output, {"victory": self._facts.victory}, self.typed)
        return [*events, "victory"] if won else events

    def _is_full_marks(self, output: str, scored: bool) -> bool:
        """Whether an ending that is not called a win is one, since it comes with the top score."""
        score = self._keeper.score
        if self._facts.victory or not (score and score.maximum) or self._has_died:
            return False
        # A banner of the story's own may be a death, unless the last points came with it.
        return score.points >= score.maximum and (scored or not has_banner(output))


def starting_score(story: Story, seed: int, facts: Facts) -> GameScore | None:
    """The score of a player who has done nothing, for a story whose opening does not give it."""
    points = None
    with closing(Game(story, seed, facts=facts)) as game:
        for scene in chain([game.begin()], map(game.send, _IDLE_COMMANDS)):
            if score := scene.game_score:
                points = score.points if points is None else points
                if score.maximum:
                    return GameScore(points=points, maximum=score.maximum)
            if "quit" in scene.events:
                break
    if points is None and not facts.max_score:
        return None
    return GameScore(points=points or 0, maximum=facts.max_score)


def _text_of(screens: list[Screen]) -> str:
    return "\n\n".join(filter(None, (screen.text for screen in screens)))
