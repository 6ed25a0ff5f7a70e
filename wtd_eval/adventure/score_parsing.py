"""Reading a story's own score: from its words, from its status line, or from a saved game."""

import re
from collections.abc import Sequence

from wtd_eval.adventure.record import GameScore
from wtd_eval.adventure.storyfile import Story, word_at

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}

_DIGITS = r"-?(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(?!\d)"
_WORD = rf"\b(?:{'|'.join(_VALUES)}|hundred)\b"
_WORDS = rf"{_WORD}(?:(?:-| | and ){_WORD}){{0,4}}"
_OUT_OF = r"(?: points?)?,? [(\[]?(?:out of|of|total of)(?: a possible| a maximum of| a total of)?"
_STATED = re.compile(
    r"(?:Your score (?:is|was|would be)|(?:You|In that game you|So far you)(?: have|'ve)?"
    rf"(?: so far)? scored)(?: a total of)? ({_DIGITS})(?:{_OUT_OF} ({_DIGITS}))?"
)
_SHARES = [
    re.compile(rf"(?<![\d,])({_DIGITS}){_OUT_OF} ({_DIGITS})"),
    re.compile(rf"({_WORDS})(?: points?)? out of a possible ({_WORDS})"),
]
_STATUS = re.compile(r"  Score: *(-?\d{1,9})(?:/(\d{1,9})$)?")
_GLOBALS, _FLAGS, _SHOWS_TIME = 0x0C, 0x01, 0b10


def score_in(text: str) -> GameScore | None:
    """The last score that any text states in the usual words, which an echo cannot imitate."""
    stated = _STATED.findall(" ".join(text.split()))
    return _score(*stated[-1]) if stated else None


def shares_in(text: str) -> list[GameScore]:
    """Each "5 out of 20" in a text that is known to be about the score, however it is worded."""
    flat = " ".join(text.split())
    return [_score(*numbers) for share in _SHARES for numbers in share.findall(flat)]


def score_answered(text: str) -> GameScore | None:
    """The score in a story's answer to `score`. What follows it may be a move's effect."""
    for paragraph in text.split("\n\n"):
        if score := score_in(paragraph) or next(iter(shares_in(paragraph)), None):
            return score
    return None


def score_on(rows: Sequence[str]) -> GameScore | None:
    """The score on the last of these rows that shows one as a status line does."""
    shown = [numbers for row in rows for numbers in _STATUS.findall(row)]
    return _score(*shown[-1]) if shown else None


def score_worded(text: str, wordings: Sequence[str]) -> GameScore | None:
    """The last score in the first of these wordings that the text has. Each holds `{points}`."""
    for wording in wordings:
        before, _, after = map(re.escape, " ".join(wording.split()).partition("{points}"))
        if found := re.findall(f"{before}({_DIGITS}){after}", " ".join(text.split())):
            return _score(found[-1], "")
    return None


def has_standard_score(story: Story) -> bool:
    """Up to version 3 the score is the second global variable, unless that holds the hour."""
    return story.version <= 3 and not (story.version == 3 and story.code[_FLAGS] & _SHOWS_TIME)


def score_saved(story: Story, save: bytes) -> GameScore | None:
    """That variable, in a saved game. The Quetzal format stores how the memory has changed."""
    start = save.find(b"CMem")
    if start < 0:
        return None
    packed = save[start + 8 :][: int.from_bytes(save[start + 4 : start + 8])]
    changes = re.sub(rb"(?s)\x00(.)", lambda run: bytes(run[1][0] + 1), packed)
    at = word_at(story.code, _GLOBALS) + 2
    change = int.from_bytes(changes[at : at + 2].ljust(2, b"\0"), signed=True)
    return GameScore(points=int.from_bytes(story.code[at : at + 2], signed=True) ^ change)


def _score(points: str, maximum: str) -> GameScore:
    most = _number(maximum) if maximum else 0
    return GameScore(points=_number(points), maximum=most if most > 0 else None)


def _number(text: str) -> int:
    if text[-1].isdigit():
        return int(text.replace(",", ""))
    total = 0
    for word in re.findall(_WORD, text):
        total = 100 * (total or 1) if word == "hundred" else total + _VALUES[word]
    return total
