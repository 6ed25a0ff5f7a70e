"""Refuses a placeholder that would not be filled in, before it is sent as it is."""

import re

_PLACEHOLDERS = {
    "system": ("{rulebook}", "{full_rulebook}"),
    "correction": ("{n}",),
    "coin_odds": ("{fortune}",),
    "coin_closing": ("{fortune}",),
}
# Braces have other uses, so only those round a word for the rules or for Fortune count, and {n}.
_BRACED = re.compile(r"\{ *(?i:(?:full.?)?rule|fortune)[\w ]*\}|\{n\}")
_FORM_OF_REPLY = re.compile(r"(?:\\[a-zA-Z]+|[:=]\W{0,3})\{n\}")


def mistake_in(key: str, text: str) -> str | None:
    """What is wrong with the placeholders in one text of a wording, if anything is."""
    filled = _PLACEHOLDERS.get(key, ())
    for braced in _BRACED.findall(_FORM_OF_REPLY.sub("", text)):
        if braced not in filled:
            return f"has {braced} in {key}, which takes {' or '.join(filled) or 'no placeholder'}"
    return None
