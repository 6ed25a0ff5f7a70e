"""Finding numbers and the game's words in a message."""

import re
from collections.abc import Mapping
from typing import TypeVar

from wtd_eval.labyrinth.game.terms import Direction

T = TypeVar("T")

DIRECTION = f"({'|'.join(Direction)})"


def need(pattern: str, text: str) -> re.Match[str]:
    """The pattern's first match, which every message of the labyrinth is sure to have."""
    if match := re.search(pattern, text):
        return match
    raise ValueError("This is not a message of the labyrinth.")


def line_after(label: str, text: str) -> str:
    """What follows "LABEL: " at the start of a line. It is empty if there is no such line."""
    match = re.search(f"^{label}: (.*)", text, re.MULTILINE)
    return match[1] if match else ""


def number_in(pattern: str, text: str) -> int:
    """The number that the pattern captures, in tenths if it has a point. 0 if there is none."""
    match = re.search(pattern, text)
    return int(match[1].replace("−", "-").replace(".", "")) if match else 0


def terms_in(vocabulary: Mapping[T, str], text: str) -> tuple[T, ...]:
    """The terms whose words are in the text, in its order."""
    terms = {phrase: term for term, phrase in vocabulary.items()}
    longest_first = sorted(terms, key=len, reverse=True)
    return tuple(
        terms[found] for found in re.findall("|".join(map(re.escape, longest_first)), text)
    )


def term_in(vocabulary: Mapping[T, str], text: str) -> T:
    return terms_in(vocabulary, text)[0]
