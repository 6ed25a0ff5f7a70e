"""From a seed to its puzzle."""

from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random

from wtd_eval.core.messages import Line, Message, Section
from wtd_eval.core.seeds import MAX_SEED
from wtd_eval.core.spec import GameFault
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import Action, Direction, Outcome, State, Verb
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.setup import Setup, load_setup
from wtd_eval.puzzles.questions.last_moment import OnlyWay, way_home, why_forced
from wtd_eval.puzzles.questions.proof import naming
from wtd_eval.puzzles.questions.question import Question
from wtd_eval.puzzles.recipes import RECIPES
from wtd_eval.puzzles.skills import Skill, kind_of
from wtd_eval.puzzles.walker import Chance, pick, play, walk

HEADING = "THE QUESTION"
OPENING = "This time there is no list, and you take no action. Answer this question instead."
CLOSINGS = {
    Condition.BASELINE: "Write only the answer, as one whole number in digits.",
    Condition.REASONING: "Think it through for as long as you need, then finish with a line that "
    "holds only the answer, as one whole number in digits.",
}

MOST_GAMES = 1000
"""How many games are tried for one puzzle."""


class NoPuzzle(GameFault):
    reason = "puzzle not built"


@dataclass(frozen=True)
class ForcedMove:
    """The one action that can still win, or still avoid a loss."""

    action: Action
    proof: str


@dataclass(frozen=True)
class Puzzle:
    seed: int
    skill: Skill
    level: int
    state: State
    """The position, with all that the player cannot see."""
    question: Question
    answer: int
    proof: str
    """In plain words. Its last line gives the answer."""
    depth: int
    forced: ForcedMove | None = None
    """If there is one, the position is also asked as the game's own turn."""

    def turn(self, condition: Condition) -> Conversation:
        """The game itself, waiting at this position."""
        return Conversation(game_setup(self.skill, self.level, condition), self.state)

    def request(self, condition: Condition) -> list[Message]:
        """The game's own messages, with the question in place of the list."""
        game = self.turn(condition)
        *position, _actions, _closing = game.exchange.sections
        asked = Section(HEADING, (Line("fact", OPENING), Line("question", self.question.text)))
        closing = Section("", (Line("closing", CLOSINGS[condition]),))
        game.exchange.sections = (*position, asked, closing)
        return in_one_piece(game.request())


def in_one_piece(messages: list[Message]) -> list[Message]:
    """No later turn will begin with a puzzle's log, so it is not cut into pieces for a cache."""
    return [Message(message.role, (message.text,)) for message in messages]


@cache
def game_setup(skill: Skill, level: int, condition: Condition = Condition.BASELINE) -> Setup:
    """The game that the puzzles of one skill and level are set in."""
    return load_setup("stirring", condition, **RECIPES[skill, level].options)


def game_seeds(seed: int) -> range:
    """A puzzle's games are its own. No other puzzle, and no seed that a user gives, has them."""
    first = MAX_SEED + 1 + seed * MOST_GAMES
    return range(first, first + MOST_GAMES)


@lru_cache(maxsize=64)
def puzzle_for(seed: int) -> Puzzle:
    """Play games until one reaches a position whose proof is as deep as the seed's level asks."""
    # Of Random's methods, Python promises the same sequence in every version only for random().
    chance = Random(f"puzzle {seed}").random
    recipe, setup = RECIPES[kind_of(seed)], game_setup(*kind_of(seed))
    style = pick(chance, recipe.styles)
    for game in game_seeds(seed):
        for state in walk(setup.new_game(game), style, chance, recipe.turns[-1]):
            if state.turn in recipe.turns and (puzzle := _puzzle_at(state, seed, chance)):
                return puzzle
    raise NoPuzzle(f"None of {MOST_GAMES:,} games gave a position for the puzzle {seed}.")


def _puzzle_at(state: State, seed: int, chance: Chance) -> Puzzle | None:
    skill, level = kind_of(seed)
    recipe, known = RECIPES[skill, level], KnownMap(game_setup(skill, level).shown(state))
    if not (question := recipe.pose(state, known, chance)):
        return None
    solution = question.solve(known)
    if not solution or solution.depth not in recipe.depth or solution.answer not in recipe.answers:
        return None
    if solution.answer == question.without_the_log(known):
        return None
    forced = None
    if isinstance(question, OnlyWay) and not (forced := _forced_move(state, known)):
        return None
    answer, steps, depth = solution
    proof = "\n".join([naming(known), *steps, f"The answer is {answer}."])
    return Puzzle(seed, skill, level, state, question, answer, proof, depth, forced)


def _forced_move(state: State, known: KnownMap) -> ForcedMove | None:
    """The way home must turn a corner, and must truly get the player there."""
    way = way_home(known)
    first = _move(state, way[0])
    if len(known.links[known.here]) < 2 or len(set(way)) < 2:
        return None
    if not (first and (proof := why_forced(known))):
        return None
    for direction in way:
        if not (move := _move(state, direction)):
            return None
        state = play(state, move)
    survived = state.ending and state.ending.outcome is not Outcome.LOSS
    return ForcedMove(first, proof) if survived else None


def _move(state: State, direction: Direction) -> Action | None:
    moves = (action for action in state.actions if action.verb is Verb.MOVE)
    return next((action for action in moves if action.direction is direction), None)
