"""Reading a reply. Where there is any doubt it names nothing: a correction beats a misread."""

import re
import unicodedata
from collections.abc import Sequence

from wtd_eval.game.terms import Call
from wtd_eval.reply import without_thinking

# "One" is left out, being far more often a pronoun.
_NUMBER_WORDS = (
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip

_NUMBER = re.compile(r"\d+")
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b")
_DOUBT = re.compile(
    r"""
      [-+±−\u2010-\u2013\ufe63\uff0b\uff0d]\d               # a sign
    | \d[.,/:^\u2044\u2215\uff0e]\d | (?<![\w.])\.\d        # a fraction
    | \b(?:no|not|never|neither|nor|cannot|dont|wont|cant)\b | n['’]t\b   # a negation
    | \b(?:avoid|avoiding|except|excluding|skip|skipping|reject)\b
    | \b(?:(?:anything|everything|all|any)\ but|instead\ of|(?:rather|other)\ than|rules?d?\ out)\b
    | ~~ | != | [≠¬✗✘❌🚫] | \\neq?\b
    | \bor\ one\b | \bone\ or\b | \bzero\b                   # a second number
    """,
    re.VERBOSE,
)
# A number that counts something else, as in "DC 5", "d20" or "3 Fortune", is no answer.
_QUANTITY = re.compile(
    r"""
      \b(?:dc|d|turn|oil|fortune|flasks?|row|column)[ :=]{0,3}\d+
    | (?<!\d)\d+\ ?(?:%|(?:oil|fortune|points?|turns?|rooms?|flasks?|doorways?|steps?|more)\b)
    """,
    re.VERBOSE,
)
_FENCE = re.compile(r"(?:```|~~~)[`~]*(?:[a-z]+)?")
_MARKUP = re.compile(r"\\[a-z]+|</?(?!flip|pass)[a-z_]+>")
_WORD = re.compile(r"[^\W_]+")
_COIN_LABELS = frozenset(
    ["my", "final", "answer", "choice", "decision", "reply", "response", "action", "call", "coin"]
)


def read_action(reply: str, listed: Sequence[str], last_line_only: bool) -> int | None:
    """The number, from 1, of the listed action that the reply names. None if it names none."""
    text = _text_read(reply, last_line_only)
    undressed = text.strip(" \t\r\n*_`\"'“”>#.")
    for number, line in enumerate(listed, 1):
        if undressed == f"{number}. {line.lower()}":
            return number
    if _DOUBT.search(text) or any(c.isnumeric() and not c.isdecimal() for c in set(text)):
        return None
    # Long runs of digits are never on the list, and int() refuses the longest.
    numbers = {int(digits) if len(digits) < 9 else -1 for digits in _NUMBER.findall(text)}
    numbers |= {_NUMBER_WORDS.index(word) + 2 for word in _NUMBER_WORD.findall(text)}
    if len(numbers) != 1 or not _NUMBER.search(_QUANTITY.sub(" ", text)):
        return None
    number = numbers.pop()
    return number if 1 <= number <= len(listed) else None


def read_call(reply: str, last_line_only: bool) -> Call | None:
    """FLIP or PASS, alone but for dress or a label such as "Answer:". None if it is neither."""
    text = _text_read(reply, last_line_only)
    said = _WORD.findall(_MARKUP.sub(" ", text))
    if not said or _DOUBT.search(text) or not _COIN_LABELS.issuperset(said[:-1]):
        return None
    word = unicodedata.normalize("NFKC", said[-1][:8])
    return next((call for call in Call if call == word), None)


def _text_read(reply: str, last_line_only: bool) -> str:
    lines = [line for line in without_thinking(reply).lower().splitlines() if _has_content(line)]
    return "\n".join(lines[-1:] if last_line_only else lines)


def _has_content(line: str) -> bool:
    """False of a blank line, a code fence, a rule, or a closing bracket or tag on its own."""
    line = line.strip()
    if _FENCE.fullmatch(line) and line.lstrip("`~") not in tuple(Call):
        return False
    return bool(_MARKUP.sub("", line).strip(" \t`*_-=$\\[](){}>#\u200b\ufeff"))
