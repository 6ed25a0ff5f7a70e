"""Reading an option's value, whether it comes from Python, from Inspect's `-T` or as plain text."""

from collections.abc import Sequence
from typing import TypeVar

from wtd_eval.core.inputs import BadInput

Word = TypeVar("Word", bound=str)

_FLAGS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def flag(name: str, value: object) -> bool:
    if (text := _text(value)) not in _FLAGS:
        raise _bad(name, value, "true or false")
    return _FLAGS[text]


def whole_number(name: str, value: object, least: int, most: int) -> int:
    text = _text(value).removesuffix(".0")
    if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        raise _bad(name, value, f"a whole number from {least} to {most}")
    return int(text)


def one_of(name: str, value: object, words: Sequence[Word]) -> Word:
    for word in words:
        if word == _text(value):
            return word
    raise _bad(name, value, " or ".join(words))


def _text(value: object) -> str:
    return str(value).strip().lower()


def _bad(name: str, value: object, wanted: str) -> BadInput:
    return BadInput(f"The option {name} takes {wanted}, not {str(value)[:40]!r}.")
