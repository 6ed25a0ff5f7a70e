"""What the replay page shows of an adventure. The script in `web/` draws the details."""

from collections.abc import Iterator
from pathlib import Path

from wtd_eval.adventure.measures import points_by_turn, summarise
from wtd_eval.adventure.record import Record, TurnRecord
from wtd_eval.core.replaying import EndCard, Marker, Playback, ReplaySpec, Step

_WEB = Path(__file__).with_name("web")
_ENDINGS = {
    "victory": EndCard("win", "Won the story"),
    "all_achievements": EndCard("win", "Earned every achievement"),
    "quit": EndCard("retreat", "The story stopped"),
    "out_of_turns": EndCard("retreat", "Ran out of turns"),
    "bad_reply": EndCard("loss", "Gave no readable command"),
    "abandoned": EndCard("loss", "Stopped playing"),
}
_SETBACKS = {
    "death": Marker("lost", "Died"),
    "game_over": Marker("lost", "Lost the story"),
    "restart": Marker("restart", "Restarted"),
    "restore": Marker("restart", "Restored a saved game"),
}


def playback(record: Record) -> Playback:
    points, summary = points_by_turn(record), summarise(record)
    out_of = max(1, summary.out_of or 0, points[-1])
    steps = []
    for index, turn in enumerate(record.turns):
        before, after = points[index : index + 2]
        score = Marker("award", f"Score {after + (summary.starting_game_score or 0):,}")
        scored = after > before and not record.setup.achievements
        steps.append(
            Step(
                turn=turn.number,
                request=record.request(index, len(turn.attempts) - 1),
                reply=turn.attempts[-1].reply,
                choices=[turn.command or "no command"],
                height=after / out_of,
                tone="earned" if after > before else "plain",
                marks=[score, *_marks(turn)] if scored else [*_marks(turn)],
                details=turn.model_dump(include={"hints", "attempts", "command", "scene"}),
            )
        )
    setbacks = [mark.text for step in steps for mark in step.marks]
    return Playback(
        steps=steps,
        ending=_ENDINGS[record.ending] if record.ending else None,
        facts=[
            f"{len(steps):,} of {record.setup.turns:,} turns played",
            *(
                f"{text} {'once' if times == 1 else f'{times:,} times'}"
                for _, text, _ in _SETBACKS.values()
                if (times := setbacks.count(text))
            ),
        ],
        details={"opening": record.opening, "achievements": record.setup.achievements},
    )


def _marks(turn: TurnRecord) -> Iterator[Marker]:
    if turn.scene:
        yield from (Marker("award", name) for name in turn.scene.earned)
        yield from (_SETBACKS[event] for event in turn.scene.events if event in _SETBACKS)
    if turn.hints:
        yield Marker("hint")
    if turn.attempts[0].fault:
        yield Marker("correction")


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
