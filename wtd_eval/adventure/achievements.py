"""Achievements: names, each with the game text that earns it. The model never sees them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from wtd_eval.adventure.catalogue import look_up
from wtd_eval.adventure.storyfile import BUNDLED, BUNDLED_SHA256, Story
from wtd_eval.adventure.toml_files import NAMED_TEXTS, read_table
from wtd_eval.core.inputs import BadInput

MAX_ACHIEVEMENTS = 100
"""The turn of each must fit in a sample's summary."""

# What an editor or a web page puts in place of plain punctuation, and Unicode does not undo.
_PLAIN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
)


def shown_in(output: str, texts: Mapping[str, list[str]], typed: Sequence[str] = ()) -> list[str]:
    """The names of which the story itself has printed a text, given all the lines typed so far."""
    said = _plain(output)
    return [name for name in texts if any(_is_said(_plain(it), said, typed) for it in texts[name])]


def load_achievements(
    path: str | Path | None, story: Story, catalogue: str | Path | None = None
) -> dict[str, list[str]]:
    """Those in this file. With no file, those that come with the story or are in the catalogue."""
    if path is None and story.sha256 == BUNDLED_SHA256:
        path = BUNDLED.with_name("achievements.toml")
    if path is None:
        texts = look_up(story, catalogue).achievements
    else:
        example = '"Opened the box" = "The lid flies up"'
        texts = read_table(path, "achievements file", NAMED_TEXTS, example)
    if len(texts) > MAX_ACHIEVEMENTS:
        raise BadInput(f"{path or catalogue} has more than {MAX_ACHIEVEMENTS} achievements.")
    if blank := [name for name in texts if not all(map(_plain, texts[name]))]:
        raise BadInput(f"In {path or catalogue}, {blank[0]!r} needs a text that can be seen.")
    return texts


def _is_said(text: str, said: str, typed: Sequence[str]) -> bool:
    """Whether the story has printed this text, other than as an echo of the player."""
    whole_words = rf"(?<!\w(?=\w)){re.escape(text)}(?!(?<=\w)\w)"
    found: list[str] = re.findall(whole_words, said, re.IGNORECASE)
    if not found or _words(text) not in _words(" ".join(typed)):
        return bool(found)
    # The player has typed these words, and a story can repeat them, now or many turns later.
    # But they were typed in lower case, so an echo is all in lower case, or else all shouted.
    # An echo of the latest command may also begin a sentence, and gain a capital from that.
    if _words(text) in _words(next((line for line in reversed(typed) if line.strip()), "")):
        found = [match for match in found if not match[1:].islower()]
    return any(not match.islower() and not _shouted(match, text) for match in found)


def _shouted(match: str, text: str) -> bool:
    return match == match.upper() and not (match == text and text.isupper())


def _plain(text: str) -> str:
    """One spelling for what looks the same: quotes, dashes, ellipses, accents and spaces."""
    flat = " ".join(unicodedata.normalize("NFKC", text.translate(_PLAIN)).split())
    return re.sub(r" ?-(?: ?-)* ?", "-", re.sub(r" ?\.(?: ?\.){2,} ?", "...", flat))


def _words(text: str) -> str:
    """The words in lower case, padded with spaces so that only whole words match."""
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
