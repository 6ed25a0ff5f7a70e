"""A run in figures: how far it got, and how it failed."""

import re
from collections import Counter
from itertools import accumulate, pairwise
from math import ceil, nan

from wtd_eval.adventure.record import Event, Record, Scene, Summary
from wtd_eval.core.spec import Measure, Measurement

_MAX_RISES = 70
"""So many fit in a sample's summary."""
_FORFEITS = {
    "bad_reply": "The run ended at a second unreadable command in a row.",
    "abandoned": "The player stopped with the game still open.",
}


def progress_of(record: Record) -> Measurement:
    """`progress` and `victory`. Either may be unknown without the other, and is then NaN."""
    run, points = summarise(record), points_by_turn(record)[-1]
    metadata = run.model_dump(exclude={"unfinished"})
    won = _won(record, run, points)
    if not record.ending or (won is None and not run.out_of):
        unknown = "no achievements, and no maximum score"
        reason = unknown if record.ending else record.unfinished or "stopped"
        return Measurement(
            value={"progress": nan, "victory": nan},
            answer="unfinished",
            explanation=f"Not scored, after {run.turns} turns: {reason}.",
            metadata=metadata | {"unfinished": reason},
        )
    unit = "achievements" if record.setup.achievements else "points"
    if run.out_of:
        told = f"Reached {points} of {run.out_of} {unit} in {run.turns} turns."
        if unit == "points" and run.starting_game_score:
            told += f" They count from the story's starting score of {run.starting_game_score}."
    else:
        told = f"{'Won' if won else 'Did not win'} in {run.turns} turns. There is no maximum score."
    if record.ending in _FORFEITS:
        told += f" {_FORFEITS[record.ending]}"
    return Measurement(
        value={
            "progress": min(points / run.out_of, 1.0) if run.out_of else nan,
            "victory": nan if won is None else int(won),
        },
        answer=record.ending,
        explanation=told + (" Whether it won is not known." if won is None else ""),
        metadata=metadata,
    )


def _won(record: Record, run: Summary, points: int) -> bool | None:
    """None if the run may have been won in words that we do not know."""
    if record.ending in ("victory", "all_achievements"):
        return True
    if record.setup.knows_victory or record.ending in _FORFEITS:
        return False
    # With nothing left to earn, or nothing to earn at all, a story may be won with no ending shown.
    return False if run.out_of and points < run.out_of and not run.game_overs else None


PROGRESS = Measure(("progress", "victory"), progress_of)


def points_by_turn(record: Record) -> list[int]:
    """The best so far, at the opening and after each turn: achievements, or else points gained.

    Some stories begin with points, which the player did nothing to earn.
    """
    scenes = [turn.scene or Scene(output="") for turn in record.turns]
    if record.setup.achievements:
        return list(accumulate((len(scene.earned) for scene in scenes), initial=0))
    start = _starting_score(record)
    gains = (scene.game_score.points - start if scene.game_score else 0 for scene in scenes)
    return list(accumulate(gains, max, initial=0))


def summarise(record: Record) -> Summary:
    turns = record.turns
    scenes = {0: record.opening} | {turn.number: turn.scene for turn in turns if turn.scene}
    attempts = [attempt for turn in turns for attempt in turn.attempts]
    events: Counter[Event] = Counter(event for scene in scenes.values() for event in scene.events)
    earned_on = {name: number for number, scene in scenes.items() for name in scene.earned}
    scores = [scene.game_score for scene in scenes.values() if scene.game_score]
    maximum = max((score.maximum for score in scores if score.maximum), default=None)
    to_gain = max(maximum - _starting_score(record), 0) if maximum else 0
    best = enumerate(pairwise(points_by_turn(record)), 1)
    rises = {turn: after for turn, (before, after) in best if after > before}
    marks = [0, *rises]
    return Summary(
        ending=record.ending,
        turns=len(turns),
        earned_on=[earned_on.get(name) for name in record.setup.achievements],
        rises=" ".join(f"{turn}:{points}" for turn, points in _thinned(list(rises.items()))),
        out_of=len(record.setup.achievements) or to_gain or None,
        starting_game_score=_starting_score(record) if scores else None,
        game_score=scores[-1].points if scores else None,
        best_game_score=max((score.points for score in scores), default=None),
        max_game_score=maximum,
        looping_turns=_looping_turns(record, set(rises)),
        rejected_commands=events["rejected"],
        turns_since_progress=len(turns) - marks[-1],
        longest_stall=max(end - start - 1 for start, end in pairwise([*marks, len(turns) + 1])),
        lost_turns=sum(turn.command is None for turn in turns),
        reminders=sum(attempt.reminder is not None for attempt in attempts),
        cut_replies=sum(attempt.reply.cut is not None for attempt in attempts),
        deaths=events["death"],
        game_overs=events["game_over"],
        restarts=events["restart"],
        hinted_turns=sum(bool(turn.hints) for turn in turns),
    )


def _starting_score(record: Record) -> int:
    return record.opening.game_score.points if record.opening.game_score else 0


def _thinned(rises: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """At most `_MAX_RISES` of them, evenly spaced. The last is kept, since it is the score."""
    step = ceil(len(rises) / _MAX_RISES) or 1
    return rises[::-step][::-1]


def _looping_turns(record: Record, progress: set[int]) -> int:
    """Turns whose command had already met the same answer twice since the last progress.

    Once is not a loop: any explorer walks back through a room.
    """
    seen: Counter[tuple[str | None, str]] = Counter()
    looping = 0
    for turn in record.turns:
        if turn.number in progress:
            seen.clear()
        elif turn.scene:
            # A status line counts the moves, and would make every answer new.
            exchange = turn.command, re.sub(r"[\d\s]+", " ", turn.scene.output)
            looping += seen[exchange] >= 2
            seen[exchange] += 1
    return looping
