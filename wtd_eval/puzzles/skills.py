"""The five skills and three levels, and which of them a seed's puzzle has."""

from enum import StrEnum, auto


class Skill(StrEnum):
    MAP = auto()
    RECKONING = auto()
    HAZARDS = auto()
    TRACKING = auto()
    BUDGETING = auto()


LEVELS = (1, 2, 3)
DEFAULT_SEEDS = range(1, 301)


def kind_of(seed: int) -> tuple[Skill, int]:
    """Any 15 seeds in a row hold each skill at each level."""
    level, skill = divmod((seed - 1) % (len(Skill) * len(LEVELS)), len(Skill))
    return list(Skill)[skill], LEVELS[level]
