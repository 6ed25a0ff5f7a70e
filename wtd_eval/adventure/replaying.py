"""What the replay page shows of an adventure. The script in `web/` draws the details."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from wtd_eval.adventure.record import Record, Turn
from wtd_eval.core.replaying import Ending, Marker, Playback, ReplaySpec, Step

_WEB = Path(__file__).with_name("web")
_ENDINGS = {
    "victory": Ending("win", "Won the story"),
    "all_achievements": Ending("win", "Earned every achievement"),
    "quit": Ending("retreat", "The story stopped"),
    "out_of_turns": Ending("retreat", "Ran out of turns"),
}
_SETBACKS = {
    "death": Marker("lost", "Died"),
    "game_over": Marker("lost", "Lost the story"),
    "restart": Marker("restart", "Restarted"),
    "restore": Marker("restart", "Restored a saved game"),
}


def playback(record: Record) -> Playback:
    points = _best_points(record)
    out_of = len(record.setup.achievements) or max(1, _maximum_score(record), points[-1])
    steps = []
    for index, turn in enumerate(record.turns):
        before, after = points[index : index + 2]
        scored = after > before and not record.setup.achievements
        steps.append(
            Step(
                turn=turn.number,
                request=record.request(index, len(turn.attempts) - 1),
                reply=turn.attempts[-1].reply,
                choices=[turn.command or "no command"],
                height=after / out_of,
                tone="earned" if after > before else "plain",
                marks=[*([Marker("award", f"Score {after:,}")] if scored else []), *_marks(turn)],
                details=turn.model_dump(include={"hints", "attempts", "command", "scene"}),
            )
        )
    setbacks = [mark.text for step in steps for mark in step.marks]
    return Playback(
        steps=steps,
        ending=_ENDINGS[record.ending] if record.ending else None,
        unfinished=record.unfinished,
        facts=[
            f"{len(steps):,} of {record.setup.turns:,} turns played",
            *(
                f"{text} {'once' if times == 1 else f'{times:,} times'}"
                for _, text in _SETBACKS.values()
                if (times := setbacks.count(text))
            ),
        ],
        details={"opening": record.opening, "achievements": record.setup.achievements},
    )


def _marks(turn: Turn) -> Iterator[Marker]:
    if turn.scene:
        yield from (Marker("award", name) for name in turn.scene.earned)
        yield from (_SETBACKS[event] for event in turn.scene.events if event in _SETBACKS)
    if turn.hints:
        yield Marker("hint")
    if turn.attempts[0].fault:
        yield Marker("correction")


def _best_points(record: Record) -> list[int]:
    """The best so far, at the opening and after each turn: achievements, or else the score."""
    scenes = [record.opening, *(turn.scene for turn in record.turns)]
    if record.setup.achievements:
        return list(accumulate(len(scene.earned) if scene else 0 for scene in scenes))
    scores = (scene.game_score.points if scene and scene.game_score else 0 for scene in scenes)
    return list(accumulate(scores, max, initial=0))[1:]


def _maximum_score(record: Record) -> int:
    scenes = [record.opening, *(turn.scene for turn in record.turns if turn.scene)]
    return max((scene.game_score.maximum or 0 for scene in scenes if scene.game_score), default=0)


REPLAY = ReplaySpec(
    playback=playback,
    scripts=[_WEB / "panels.js"],
    styles=[_WEB / "panels.css"],
    legend={
        "plain": "height is progress",
        "award": "progress made",
        "lost": "died or lost",
        "restart": "restarted or restored",
        "hint": "hint",
        "correction": "reminder or lost turn",
    },
)
