"""The shape of an answer: perhaps a lead-in, then the number, then perhaps its name or unit.

Every list here says what is allowed. A text with any other word or sign in it is no answer.
"""

import re
from collections.abc import Sequence

from wtd_eval.labyrinth.game.terms import Direction

MOST_DIGITS = 15
_LONGEST = 400
"""No answer is longer, so no pattern is ever run on a long text."""

_LABELS = "answer|choice|decision|reply|response|result|output|action|option|call|final|答案是?"
_HTML = "b|p|em|strong|code"
MARKUP = re.compile(
    rf"""
      \\(?:boxed|fbox|text(?:bf|it|rm|tt)?|math(?:bf|rm)|displaystyle|left|right|large|quad)\b
    | \\[,;!]? | </(?:{_HTML}|(?:final_)?(?:{_LABELS}|solution))> | [\u200b\ufe0f\ufeff]
    """,
    re.VERBOSE,
)
_TAG = re.compile(rf"<(?:{_HTML}|solution|(\w+))>")
"""Any other opening tag counts as its name."""
_DRESS = r"""*_`$#"'\u2018’“”()\[\]{}【】=,—→•✅👉"""
_BEFORE = re.compile(f"[=-]>|[{_DRESS}:]")
# A colon at the end makes a heading, and ! inside a formula is a factorial.
_AFTER = re.compile(rf"[{_DRESS}.。;–-]|:(?=.*\w)|!+\**$")

_THOUSANDS = r"[1-9]\d{0,2}(?:(?:[, ]|,\\!|\{,\}|\\,)\d{3})+(?!\d)"
_NUMBER = re.compile(rf"({_THOUSANDS}|\d+)(?:\.00?(?!\d))?")  # 1.000 may be a thousand.
_ROUTE = re.compile(r"(\d(?:,? ?\d)*)(?:\.0(?!\d))?")

# In these patterns, as in what `_words` gives, each word is followed by a space.
_LEAD_IN = (
    "((so|thus|therefore|hence|ok|okay) )?"
    "(((i|we) (will |ll |shall |should )?|let s )(choose|pick|select|take|go with) |going with )?"
    "((the |my |our )?((best|correct|chosen|selected|next) )?(%s) (number |chosen )?(is )?){0,5}"
)
_COUNTING = "((there (is|are)|i count|that gives) )?(exactly |only )?"
_SORT = "((different|distinct|possible|valid|such) )?"


def action_in(text: str, listed: Sequence[str]) -> int | None:
    """The number of the listed action that this text gives, if it is an answer and no more."""
    # No action's number has a sign or a bound, so these can only be a bullet and a quotation.
    before, number, after = _parts(text.removeprefix("- ").removeprefix("> "), _NUMBER)
    lead_in = _LEAD_IN % f"{_LABELS}|number|(?<=best )move"
    if not number or number > len(listed) or not re.fullmatch(lead_in, before):
        return None
    line = _words(listed[number - 1].lower(), _AFTER)
    said, own = ({*words.replace("dc ", "dc").split()} for words in (after, line))
    return number if not said or (said <= own and said & {line.split()[0], *Direction}) else None


def number_in(text: str, unit: str, route: bool) -> int | None:
    """The number that this text gives, if it is an answer and no more. `unit` is a plural."""
    before, number, after = _parts(text, _ROUTE if route else _NUMBER)
    labels = [_LABELS, "route|way|path|sequence" if route else "total|count"]
    if unit:
        labels.append(f"(number of )?{_SORT}{unit}")
    if unit == "moves":  # Of anything else, a minimum is only a bound.
        labels.append("minimum|fewest")
    units = f"({_SORT}{unit}?( of oil)? )?" if unit else ""
    leads_in = re.fullmatch(_LEAD_IN % "|".join(labels) + _COUNTING, before)
    return number if leads_in and re.fullmatch(f"{units}(in total )?", after) else None


def _parts(text: str, figures: re.Pattern[str]) -> tuple[str, int | None, str]:
    """The words before the first number, that number, and the words after it."""
    text = _TAG.sub(r" \1 ", text) if len(text) <= _LONGEST else ""
    found = figures.search(text)
    if not found or len(digits := re.sub(r"\D", "", found[1])) > MOST_DIGITS:
        return "", None, ""
    return _words(text[: found.start()], _BEFORE), int(digits), _words(text[found.end() :], _AFTER)


def _words(text: str, dress: re.Pattern[str]) -> str:
    return "".join(f"{word} " for word in dress.sub(" ", MARKUP.sub(" ", text).strip()).split())
