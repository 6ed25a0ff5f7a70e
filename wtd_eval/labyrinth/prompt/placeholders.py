"""Finds a placeholder that a wording file has misspelt or misplaced, before it is sent as it is.

Braces also have honest uses, as in `\\boxed{N}`, `ANSWER: {number}` and JSON. Those may stay.
"""

import re
from difflib import get_close_matches

PLACES = {
    "rulebook": ("system",),
    "full_rulebook": ("system",),
    "n": ("correction",),
    "fortune": ("coin_odds", "coin_closing"),
}
"""The texts in which each placeholder is filled in."""

_BRACED = re.compile(r"[{\uff5b]([^{}\uff5b\uff5d\"'\n]{1,30})[}\uff5d]")
# What comes just before braces that show the form of a reply, and before the top of a range.
_REPLY_FORM = re.compile(r"(?:\\[a-z]+|(?:answer|action|choice|reply)\W{0,3}[:=]\W{0,3})$", re.I)
_RANGE = re.compile(r"\b1 ?(?:to|and|through|[-–…]|\.\.+) ?$", re.I)
# The rulebook in another language's brackets, or with one brace lost.
_OTHER_BRACKETS = re.compile(
    r"(?:[{\[<$%]|%\() ?(?:full.)?rule.?book\b[}\]>)]?|\b(?:full.)?rule.?book}", re.I
)
_OTHER_NAMES = {"rules": "rulebook", "fortune points": "fortune"}


def mistake_in(key: str, text: str) -> str | None:
    """What is wrong with the placeholders in one text of a wording, if anything is."""
    for found in _BRACED.finditer(text):
        meant = _meant(found, key)
        if meant and key not in PLACES[meant]:
            return f"has {found[0]} in {key}, but {{{meant}}} is filled in only in {_places(meant)}"
        if meant and found[0] != f"{{{meant}}}":
            return f"has {found[0]} in {key}, which is no placeholder. Write {{{meant}}}"
    has_rules = "{rulebook}" in text or "{full_rulebook}" in text or "</rule" in text.lower()
    if key == "system" and not has_rules and (other := _OTHER_BRACKETS.search(text)):
        return f"has {other[0]} in system, which is no placeholder. Write {{rulebook}}"
    return None


def _meant(found: re.Match[str], key: str) -> str | None:
    """The placeholder that these braces seem to be meant for."""
    name, before = (
        found[1].strip().lower(),
        found.string[max(found.start() - 20, 0) : found.start()],
    )
    if _RANGE.search(before):
        return "n"
    if name == "n":
        likely = found[1] == "n" or key == "correction"
        return "n" if likely and not _REPLY_FORM.search(before) else None
    close = get_close_matches(name, [*PLACES, *_OTHER_NAMES], 1, cutoff=0.8)
    return _OTHER_NAMES.get(close[0], close[0]) if close else None


def _places(name: str) -> str:
    return " and ".join(PLACES[name])
