"""Ways to answer a puzzle that skip part of the work. Each gives a set of guesses."""

from collections import Counter, defaultdict
from dataclasses import replace
from math import comb

from wtd_eval.labyrinth.game import Direction
from wtd_eval.labyrinth.game.labyrinth import GRID
from wtd_eval.puzzles.puzzle import game_setup
from wtd_eval.puzzles.questions.last_moment import OnlyWay
from wtd_eval.puzzles.questions.oil import MostOil
from wtd_eval.puzzles.questions.routes import Routes
from wtd_eval.puzzles.survey import Survey, beyond


def without_walls(puzzle):
    """The prover, in a labyrinth where each two neighbours of the grid are joined."""
    survey, question = survey_of(puzzle), puzzle.question
    down, right = (home - here for home, here in zip(survey.home, survey.here, strict=True))
    if isinstance(question, Routes):
        return {comb(abs(down) + abs(right), abs(down))}
    if isinstance(question, OnlyWay):
        along, across = "13"[down > 0] * abs(down), "42"[right > 0] * abs(right)
        return {int(along + across), int(across + along)}
    survey.links = {
        room: sorted(survey.links.keys() & (beyond(room, way) for way in Direction))
        for room in survey.links
    }
    if hasattr(question, "plan"):
        doorways = dict(enumerate(map(tuple, GRID)))
        question = replace(question, plan=question.plan._replace(doorways=doorways))
    if puzzle.skill == "reckoning":
        beside = {beyond(room, way) for room in survey.marks for way in Direction}
        return {len(beside - survey.marks.keys())}
    return guesses(question, survey)


def without_the_log(puzzle):
    """The prover, given the map and the present room. It drops any errand that the log names."""
    survey, question = survey_of(puzzle), puzzle.question
    if not survey.view.chart:
        return set()
    blank = ((0, 0), survey.view.sight._replace(tells=None))
    survey.trail[:-1] = [blank] * (len(survey.trail) - 1)
    if isinstance(question, MostOil):
        question = replace(question, errands=())
    if puzzle.skill == "hazards" and puzzle.level == 3:
        entered, unentered = len(survey.marks), len(survey.unentered)
        return {comb(entered, question.entered) * comb(unentered, question.unentered)}
    return guesses(question, survey)


def share_solved(puzzles, shortcut):
    return sum(puzzle.answer in shortcut(puzzle) for puzzle in puzzles) / len(puzzles)


def best_constant(puzzles, key=lambda puzzle: None):
    """The share that the commonest answer gets, chosen afresh for each value of the key."""
    answers = defaultdict(Counter)
    for puzzle in puzzles:
        answers[key(puzzle)][puzzle.answer] += 1
    return sum(max(counts.values()) for counts in answers.values()) / len(puzzles)


def survey_of(puzzle):
    return Survey(game_setup(puzzle.skill, puzzle.level).shown(puzzle.state))


def guesses(question, survey):
    try:
        solution = question.solve(survey)
    except (LookupError, ValueError):  # Without its walls, a position may contradict itself.
        return set()
    return {solution.answer} if solution else set()
