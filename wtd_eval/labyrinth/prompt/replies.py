"""Reading a reply. Where there is any doubt it names nothing: a correction beats a misread."""

import re
import unicodedata
from collections.abc import Sequence

from wtd_eval.core.reply import without_thinking
from wtd_eval.labyrinth.game.terms import Call
from wtd_eval.labyrinth.game.view import Choice, View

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
      \b(?:dc|d|turn|step|oil|fortune|flasks?|row|column|strength|agility|intellect)
        (?:\ is)?[ :=]{0,3}\d+
    | (?<!\d)\d+\ ?(?:%|(?:st|nd|rd|th|oil|fortune|points?|turns?|rooms?|flasks?|steps?|more)\b)
    """,
    re.VERBOSE,
)
_ITEM = re.compile(r"[ \t]*(\d{1,3})[.)] +\w")
_FENCE = re.compile(r"(?:```|~~~)[`~]*(?:[a-z]+)?")
_MARKUP = re.compile(r"\\[a-z]+|</?(?!flip|pass)[a-z_-]+>|<\|[a-z_]+\|>")
_EMPHASIS = re.compile(r"(?<![\d*`])[*`]++|(?<![*`])[*`]++(?!\d)")  # Never what parts two digits.
_WORD = re.compile(r"[^\W_]+")
_LABELS = frozenset(
    ["my", "final", "answer", "choice", "decision", "reply", "response", "action", "call", "coin"]
)


def read_action(reply: str, listed: Sequence[str], last_line_only: bool) -> int | None:
    """The number, from 1, of the listed action that the reply names. None if it names none."""
    lines = _lines(reply)
    if _ends_a_numbered_list(lines):
        return None
    text = "\n".join(lines[-1:] if last_line_only else lines)
    for number, line in enumerate(listed, 1):
        before, echo, after = text.partition(f"{number}. {line.lower()}")
        if echo and _only_dress(before) and _only_dress(after):
            return number
    number = _one_number(text)
    if not 1 <= number <= len(listed):
        return None
    # In "7. Move north", where 7 is Leave, either could be meant. "Rest" alone is just a word.
    names = [line.lower().partition(" (")[0] for line in listed]
    if names[number - 1] not in text and any(" " in name and name in text for name in names):
        return None
    return number


def read_call(reply: str, last_line_only: bool) -> Call | None:
    """FLIP or PASS, alone but for dress or a label such as "Answer:". None if it is neither."""
    lines = _lines(reply)
    text = "\n".join(lines[-1:] if last_line_only else lines)
    said = _words(text)
    if not said or _DOUBT.search(text) or not _LABELS.issuperset(said[:-1]):
        return None
    word = unicodedata.normalize("NFKC", said[-1][:8])
    return next((call for call in Call if call == word), None)


def reply_for(choice: Choice, view: View) -> str:
    """The plainest reply that makes this choice, in either condition."""
    return choice.name if isinstance(choice, Call) else str(view.actions.index(choice) + 1)


def _one_number(text: str) -> int:
    """The one number that the text plainly gives, or 0."""
    if _DOUBT.search(text) or any(c.isnumeric() and not c.isdecimal() for c in set(text)):
        return 0
    # Long runs of digits are never on the list, and int() refuses the longest.
    numbers = {int(digits) if len(digits) < 9 else 0 for digits in _NUMBER.findall(text)}
    numbers |= {_NUMBER_WORDS.index(word) + 2 for word in _NUMBER_WORD.findall(text)}
    return numbers.pop() if len(numbers) == 1 and _NUMBER.search(_QUANTITY.sub(" ", text)) else 0


def _ends_a_numbered_list(lines: list[str]) -> bool:
    """The last of some numbered steps, or of an echo of the whole list, is no answer."""
    items = [_ITEM.match(line) for line in lines[-2:]]
    numbers = [int(item[1]) for item in items if item]
    return len(numbers) == 2 and numbers[0] + 1 == numbers[1]


def _only_dress(text: str) -> bool:
    return _LABELS.issuperset(_words(text)) and not _DOUBT.search(text)


def _words(text: str) -> list[str]:
    return _WORD.findall(_MARKUP.sub(" ", text))


def _lines(reply: str) -> list[str]:
    """Those with content, in lower case and without emphasis."""
    lines = filter(_has_content, without_thinking(reply).lower().splitlines())
    return [_EMPHASIS.sub("", line) for line in lines]


def _has_content(line: str) -> bool:
    """False of a blank line, a code fence, a rule, or a closing bracket or tag on its own."""
    line = line.strip()
    if _FENCE.fullmatch(line) and line.lstrip("`~") not in tuple(Call):
        return False
    return bool(_MARKUP.sub("", line).strip(" \t`*_-=$\\[](){}>#\u200b\ufeff"))
