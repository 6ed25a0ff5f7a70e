"""Follows a story's own score without typing anything into the game that the model plays.

Most later stories show the score on their status line. For the rest, and to learn the maximum, a
second interpreter is given the same lines. It is asked for the score, and the question is undone.
"""

from collections.abc import Sequence

from wtd_eval.adventure import score_parsing as parse
from wtd_eval.adventure.catalogue import Facts
from wtd_eval.adventure.english import is_pause
from wtd_eval.adventure.frotz import Frotz
from wtd_eval.adventure.record import GameScore
from wtd_eval.adventure.screen import Screen
from wtd_eval.adventure.storyfile import Story, StoryError

_UNDO = r"\U"
"""Frotz's own key, which also works in stories that have no such command."""
_CANNOT_UNDO = "No more undo information available."
_SAVE = "score.qzl"


class Scorekeeper:
    """It holds a running process, until the story's status line makes that needless."""

    def __init__(self, story: Story, seed: int, facts: Facts, last: GameScore | None) -> None:
        """`last` is the score at which a saved game was left."""
        self._story, self._seed, self._facts = story, seed, facts
        self.score = last
        self._maximum = facts.max_score or (last.maximum if last else None)
        self._on_status_line = False
        self._copy: Frotz | None = None
        self._followed = 0
        """How many of the game's lines the copy has been given."""
        self._is_ahead = False
        """Whether the copy has played a move that could not be undone."""
        self._unanswered_at: list[str] | None = None

    def read(
        self, typed: Sequence[str], screens: Sequence[Screen], ended: bool = False
    ) -> GameScore | None:
        """The score once these lines are typed. `screens` answered the last command among them."""
        text = "\n".join(screen.text for screen in screens)
        status_lines = [line for screen in screens for line in screen.status_lines]
        # A long room name can fill the gap by which we know a status line.
        every_row = [row for screen in screens for row in screen.rows]
        shown = parse.score_on(every_row if self._on_status_line else status_lines)
        shown = shown or parse.score_worded("\n".join(status_lines), self._facts.score)
        self._on_status_line |= shown is not None
        asked = None
        if self._on_status_line and self._maximum:
            self.close()
        elif screens[-1].wants == "line" and not ended:
            asked = self._ask(typed, screens)
        stated = parse.score_in(text)
        last_words = self._last_words(text, typed[-len(screens) :]) if ended else None
        readings = [each for each in (last_words, shown, asked, stated) if each]
        stated_maximum = next((each.maximum for each in readings if each.maximum), None)
        self._maximum = self._facts.max_score or stated_maximum or self._maximum
        if latest := readings[0] if readings else self.score:
            self.score = GameScore(points=latest.points, maximum=self._maximum)
        return self.score

    def close(self) -> None:
        copy, self._copy = self._copy, None
        if copy:
            copy.close()

    def _last_words(self, text: str, lines: Sequence[str]) -> GameScore | None:
        """An ending states the score in words of its own, unless they only repeat the player's."""
        if parse.shares_in(" ".join(lines)):
            return None
        shares = reversed(parse.shares_in(text))
        return next((each for each in shares if each.maximum == self._maximum), None)

    def _ask(self, typed: Sequence[str], screens: Sequence[Screen]) -> GameScore | None:
        if screens[-1].words == self._unanswered_at:
            return None  # The story is still at a question that will take no other answer.
        try:
            copy = self._copy_in_step(typed, screens)
            saved = self._from_a_save(copy) if parse.has_standard_score(self._story) else None
            said = None if saved and self._maximum else self._from_its_answer(copy)
        except StoryError:
            saved = said = None
            self.close()
        self._unanswered_at = None if saved or said else screens[-1].words
        if self._unanswered_at and self.score and self._story.version >= 5:
            self.close()  # Such a story keeps no undo at a question, so the copy went too far back.
        if saved and said:
            return GameScore(points=saved.points, maximum=said.maximum)
        return saved or said

    def _copy_in_step(self, typed: Sequence[str], screens: Sequence[Screen]) -> Frotz:
        """Undo does not turn back the dice, so a copy that answers differently is replaced."""
        lines, self._followed = typed[self._followed :], len(typed)
        if (copy := self._copy) and not self._is_ahead:
            answers = [copy.type(line).words for line in lines if copy.screen.wants != "nothing"]
            if answers[-len(screens) :] == [screen.words for screen in screens]:
                return copy
        self.close()
        self._copy, self._is_ahead = Frotz(self._story, self._seed, typed), False
        return self._copy

    def _from_a_save(self, copy: Frotz) -> GameScore | None:
        score = None
        if copy.type("save").wants == "file name":
            if copy.type(_SAVE).wants == "leave to overwrite":
                copy.type("y")
            file = copy.folder / _SAVE
            score = parse.score_saved(self._story, file.read_bytes() if file.exists() else b"")
        self._undo(copy)
        return score

    def _from_its_answer(self, copy: Frotz) -> GameScore | None:
        answer = copy.type(self._facts.score_command)
        paused = answer.wants != "nothing" and is_pause(answer.text)
        screens = [answer, copy.type("")] if paused else [answer]
        for _ in range(2 if paused and answer.wants == "line" else 1):
            self._undo(copy)
        worded = parse.score_worded("\n".join(each.text for each in screens), self._facts.score)
        return worded or parse.score_answered("\n".join(each.prose for each in screens))

    def _undo(self, copy: Frotz) -> None:
        if copy.screen.wants != "line":
            raise StoryError("Asking for the score left the copy in no state to go on.")
        if _CANNOT_UNDO in copy.type(_UNDO).text:
            self._is_ahead = True
