"""The shape of an answer: perhaps a lead-in, then the number, then perhaps its name or unit.

Every list here says what is allowed. A text with any other word or sign in it is no answer.
"""

import re
from collections.abc import Sequence

from wtd_eval.labyrinth.game.terms import Direction

MOST_DIGITS = 15
_LONGEST = 400
"""No answer is longer, so no pattern is ever run on a long text."""

_LABELS = (
    "answer|choice|decision|selection|solution|reply|response|result|output|action|option|call"
    "|number|final|答案是?"
)
_HTML = "b|i|u|p|br|em|strong|code|mark|span|div"
MARKUP = re.compile(
    rf"""
      \\(?:boxed|(?:f|m|frame)box|(?:text|math)(?:bf|it|rm|sf|tt)|text|boldsymbol|emph|underline)\b
    | \\(?:displaystyle|left|right|large|huge|quad)\b | \\[,;!]?
    | </(?:{_HTML}|(?:final_)?(?:{_LABELS}))> | [\u200b-\u200f\u2060\u20e3\ufe0f\ufeff]
    """,
    re.VERBOSE,
)
_TAG = re.compile(rf"""<(?:{_HTML}|(\w+))(?: \w+="[^"]*")*>|[<\[]/[a-z]\w*[>\]]""")
"""An opening tag that is not HTML's counts as its name."""
_DRESS = r"""*_`$#"'\u2018’“”«»()\[\]{}【】「」=→⇒∴•✅👉"""
# A dash or a comma that does not follow a label could be a sign or a decimal point.
_BEFORE = re.compile(rf"(?<=[\w*])(?:,| ?—|(?<!\bis) [-–] )|^[->] (?=\**[a-z])|[=-]>|[{_DRESS}:]")
# A colon or a dash at the end leaves more to come, and ! inside a formula is a factorial.
_AFTER = re.compile(rf"[{_DRESS},.。;]|[:—–-](?=.*\w)|!+\**\s*$")

_GAP = r"\\[,;! ]|\{,\}"
"""LaTeX's spaces and its comma."""
_THOUSANDS = rf"[1-9]\d{{0,2}}(?:(?:[, '’_]|,?(?:{_GAP}))\d{{3}})+(?!\d)"
_NUMBER = re.compile(rf"({_THOUSANDS}|\d+)(?:\.00?(?!\d))?")  # 1.000 may be a thousand.
_MOVE_GAP = rf"""(?:\*\*|["'])?(?:[, 、]|{_GAP})+(?:\*\*|["'])?"""
_ROUTE = re.compile(rf"(\d+(?:{_MOVE_GAP}\d+)*)(?:\.0(?!\d))?")

# In these patterns, as in what `_words` gives, each word is followed by a space.
_SO = "((so|thus|therefore|hence|ok|okay) )?"
_LEAD_IN = (
    f"{_SO}(((i|we) (will |ll |shall |should )?|let s )(choose|pick|select|take|go with) "
    "|(i (am |m ))?(going with|choosing) )?"
    "((the |my |our )?((best|correct|chosen|selected|next) )?"
    f"(%s) (chosen |no\\. )?(is {_SO})?){{0,5}}"
)
_COUNTING = "(in total )?((there (is|are)|i count|that gives) )?(exactly |only |a total of )?"
_SORT = "((different|distinct|unique|possible|valid|such|total) )?"


def action_in(text: str, listed: Sequence[str]) -> int | None:
    """The number of the listed action that this text gives, if it is an answer and no more."""
    # No action's number has a sign or a bound, so these can only be a bullet and a quotation.
    before, number, after = _parts(text.removeprefix("- ").removeprefix("> "), _NUMBER)
    lead_in = _LEAD_IN % f"{_LABELS}|(?<=best )move"
    if not number or number > len(listed) or not re.fullmatch(lead_in, before):
        return None
    line = _words(listed[number - 1].lower(), _AFTER)
    said, own = ({*words.replace("dc ", "dc").split()} - {"go"} for words in (after, line))
    return number if not after or (said <= own and said & {line.split()[0], *Direction}) else None


def number_in(text: str, unit: str, route: bool) -> int | None:
    """The number that this text gives, if it is an answer and no more. `unit` is a plural."""
    before, number, after = _parts(text, _ROUTE if route else _NUMBER)
    labels = [_LABELS, "route|way|path|sequence" if route else "total|count"]
    if unit:
        labels.append(f"(number of )?{_SORT}{unit}( of rooms)?")
    if unit == "moves":  # Of anything else, a minimum is only a bound.
        labels.append("minimum|fewest")
    units = f"({_SORT}{unit}?( of oil| of rooms)? )?" if unit else ""
    leads_in = re.fullmatch(_LEAD_IN % "|".join(labels) + _COUNTING, before)
    return number if leads_in and re.fullmatch(f"{units}((in )?total )?", after) else None


def _parts(text: str, figures: re.Pattern[str]) -> tuple[str, int | None, str]:
    """The words before the first number, that number, and the words after it."""
    text = _TAG.sub(r" \1 ", text).lstrip() if len(text) <= _LONGEST else ""
    found = figures.search(text)
    if not found or len(digits := re.sub(r"\D", "", found[1])) > MOST_DIGITS:
        return "", None, ""
    return _words(text[: found.start()], _BEFORE), int(digits), _words(text[found.end() :], _AFTER)


def _words(text: str, dress: re.Pattern[str]) -> str:
    return "".join(f"{word} " for word in dress.sub(" ", MARKUP.sub(" ", text)).split())
