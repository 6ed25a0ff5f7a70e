"""A run of an adventure, as `wtd export` writes it."""

from wtd_eval.adventure.record import Record
from wtd_eval.adventure.storyfile import load_story
from wtd_eval.core.exporting import Answered, Dialogue

_OUTCOMES = {"victory": "win", "all_achievements": "win", None: "unfinished"}


def dialogue_of(record: Record) -> Dialogue:
    requests = (
        Answered(
            turn=turn.number,
            kind="correction" if place else "decision",
            request=record.request(index, place),
            reply=attempt.reply,
            usable=attempt.fault is None,
        )
        for index, turn in enumerate(record.turns)
        for place, attempt in enumerate(turn.attempts)
    )
    # Every seed of a story has the same map and the same puzzles.
    bundled = record.setup.story_sha256 == load_story(None).sha256
    outcome = _OUTCOMES.get(record.ending, "loss")
    return Dialogue(record.setup.label, record.seed, outcome, requests, bundled)
