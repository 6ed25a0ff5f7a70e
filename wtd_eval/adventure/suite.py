"""The stories of a task, one or a suite. Each is started once before any money is spent."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from logging import getLogger
from pathlib import Path

from wtd_eval.adventure.catalogue import Facts
from wtd_eval.adventure.conversation import Conversation
from wtd_eval.adventure.measures import summarise
from wtd_eval.adventure.setup import Member, Setup, hash_of
from wtd_eval.adventure.storyfile import StoryError
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.options import as_typed
from wtd_eval.core.setup import Batch, GameSample

logger = getLogger(__name__)

MAX_STORIES = 500
# Glulx files are taken too, so that the user is told why they are left out.
_SUFFIXES = {*(f".z{n}" for n in range(1, 9)), ".zblorb", ".zlb", ".blb", ".dat", ".ulx", ".gblorb"}


def single_batch(setup: Setup, seeds: Sequence[int]) -> Batch:
    _warn_of_unknowns([setup], aimless=[] if _has_goal(setup, seeds[0]) else [setup])
    return Batch(setup, [GameSample.of(setup, seed) for seed in seeds])


def suite_batch(
    files: list[Path], setup_of: Callable[[Path], Setup], seeds: Sequence[int]
) -> Batch:
    """Each story that can be played, on each seed."""
    playable: dict[str, Setup] = {}
    aimless: list[Setup] = []
    left_out: dict[str, str] = {}
    for file in files:
        try:
            setup = setup_of(file)
            if twin := playable.get(setup.story_sha256):
                raise StoryError(f"The story {file} is a copy of {twin.story}.")
            aimless += [] if _has_goal(setup, seeds[0]) else [setup]
            playable[setup.story_sha256] = setup
        except StoryError as error:
            left_out[file.name] = error.message
    if not playable:
        raise BadInput(f"No story in the suite can be played. {next(iter(left_out.values()))}")
    for reason in left_out.values():
        logger.warning(f"{reason} It is left out of the suite.")
    setups = list(playable.values())
    _warn_of_unknowns(setups, aimless)
    stems = [Path(setup.story).stem for setup in setups]
    names = stems if len(set(stems)) == len(stems) else [setup.story for setup in setups]
    named = zip(names, setups, strict=True)
    samples = [GameSample.of(setup, seed, name) for name, setup in named for seed in seeds]
    return Batch(_suite_of(setups, left_out), samples)


def stories_in(folder: Path) -> list[Path]:
    """The story files that lie directly in a folder, in order of name."""
    try:
        files = [file for file in folder.iterdir() if file.suffix.lower() in _SUFFIXES]
    except OSError as error:
        raise BadInput(f"Cannot read the folder {folder}: {error.strerror}.") from None
    if not (files := sorted(file for file in files if not file.name.startswith("."))):
        raise BadInput(f"The folder {folder} holds no story file (.z3, .z5, .z8, .zblorb).")
    return files


def suite_files(story: str | Sequence[str] | None) -> list[Path] | None:
    """None if one story is meant."""
    if story is None:
        return None
    whole = Path(as_typed(story)).expanduser()
    if isinstance(story, list | tuple) and not (story and whole.exists()):
        paths = [Path(str(part).strip()).expanduser() for part in story if str(part).strip()]
    elif whole.is_dir():
        paths = [whole]
    else:
        return None
    if missing := [path for path in paths if not path.exists()]:
        raise BadInput(f"Cannot read the story {missing[0]}: No such file or directory.")
    files = [file for path in paths for file in (stories_in(path) if path.is_dir() else [path])]
    if not 1 <= len(files := list(dict.fromkeys(files))) <= MAX_STORIES:
        raise BadInput(f"A suite holds from 1 to {MAX_STORIES} stories, not {len(files):,}.")
    name, count = Counter(file.name for file in files).most_common(1)[0]
    if count > 1:
        raise BadInput(f"Two stories in the suite are named {name}. Rename one.")
    return files


def _has_goal(setup: Setup, seed: int) -> bool:
    """Whether there is anything to measure progress by. A story that cannot start fails here."""
    with closing(Conversation(setup, seed)) as conversation:
        return bool(summarise(conversation.record()).out_of)


def _warn_of_unknowns(setups: list[Setup], aimless: list[Setup]) -> None:
    """One warning for each score that may be unknown, however many stories share it."""
    if names := ", ".join(map(_named, aimless)):
        logger.warning(
            f"No maximum score is stated at the start of {names}. Unless one is stated later, "
            "`progress` will be unknown. Give the story achievements, or a max_score with "
            "-T catalogue=FILE."
        )
    if names := ", ".join(_named(setup) for setup in setups if not setup.knows_victory):
        logger.warning(
            f"The winning words of {names} are not known. A win is seen by *** You have won ***, "
            "or by an ending at the top score. Where a run may have won in another way, "
            "`victory` will be unknown. Name the words with -T catalogue=FILE."
        )


def _named(setup: Setup) -> str:
    return f'{setup.story} (release "{setup.open_story().release}")'


def _suite_of(setups: list[Setup], left_out: dict[str, str]) -> Setup:
    scoring = [(s.story_sha256, s.achievements_sha256, s.facts.sha256) for s in setups]
    return setups[0].model_copy(
        update={
            "story": "1 story" if len(setups) == 1 else f"{len(setups)} stories",
            "story_sha256": hash_of(sorted(setup.story_sha256 for setup in setups)),
            "story_path": None,
            "achievements": [],
            "achievements_sha256": hash_of(sorted(scoring)),
            "achievement_texts": {},
            "facts": Facts(),
            "stories": [Member(name=setup.story, sha256=setup.story_sha256) for setup in setups],
            "left_out": left_out,
        }
    )
