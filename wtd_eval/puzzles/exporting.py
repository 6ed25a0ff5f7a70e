"""Puzzles as training data: as `wtd export` writes them, and as the environment draws them."""

from collections.abc import Mapping

from wtd_eval.core.exporting import Answered, Dialogue
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Reply
from wtd_eval.core.splits import Split
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.puzzles.conversation import Conversation
from wtd_eval.puzzles.record import PuzzleRecord
from wtd_eval.puzzles.setup import Setup, load_setup
from wtd_eval.puzzles.skills import DEFAULT_SEEDS, LEVELS, Skill


def setup_from(condition: str, options: Mapping[str, str]) -> Setup:
    """As `load_setup`, for options whose names a user typed."""
    known = ("skill", "level", "system_role")
    if unknown := sorted(options.keys() - known):
        raise BadInput(
            f"There is no option {unknown[0][:40]!r}. The puzzles' are {', '.join(known)}."
        )
    return load_setup(condition, **options)


def split_of(setup: Setup, seeds: range) -> Split:
    """Those of the seeds that have the setup's skill and level."""
    first_cycle = seeds[: len(Skill) * len(LEVELS)]
    places = tuple(seed - seeds.start for seed in setup.among(first_cycle))
    return Split(seeds, len(first_cycle), places)


def proved(setup: Setup, seed: int) -> PuzzleRecord:
    """The record of a player that gives each answer, after its proof if it may reason."""
    run = Conversation(setup, seed)
    while not run.ending:
        run.request()
        asked = next(each for each in (run.move, run.question) if each and not each.is_over)
        reasoning = f"{asked.proof}\n\n" if setup.condition is Condition.REASONING else ""
        run.answer(Reply(text=f"{reasoning}{asked.answer}"))
    return run.record()


def dialogue_of(record: PuzzleRecord) -> Dialogue:
    parts = [asked for asked in (record.move, record.question) if asked]
    requests = [
        Answered(
            turn=turn,
            kind="correction" if attempt else "decision" if asked is record.move else "question",
            request=asked.request(attempt),
            reply=reply,
            usable=asked.given is not None and attempt == len(asked.replies) - 1,
        )
        for turn, asked in enumerate(parts, 1)
        for attempt, reply in enumerate(asked.replies)
    ]
    outcome = "unfinished"
    if record.question and record.question.is_over:
        outcome = "win" if all(asked.is_right for asked in parts) else "loss"
    title = f"Puzzles, {record.skill}, level {record.level}"
    return Dialogue(title, record.seed, outcome, requests, record.seed in DEFAULT_SEEDS)
