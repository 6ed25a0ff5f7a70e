"""What a story's English text shows: rejections, endings, pauses and its own score.

Commands are typed in lower case and each sign that matters needs a capital, so an echo is no sign.
"""

import re

from wtd_eval.adventure.record import Event, GameScore

# The parsers of Inform and Infocom.
_REJECTIONS = [
    r"That's not a verb I recogni[sz]e",
    r"You can't see any",
    r"I only understood you as far as",
    r"I didn't understand th",
    r"I beg your pardon",
    r"I don't know the word",
    r"I'm not sure what .{1,40} refers to",
    r"You seem to (?:have said too little|want to talk to someone)",
    r"You can't (?:use multiple|begin with a comma)",
    r"You can only (?:do that to something animate|use multiple objects once)",
    r"That's not something you need to refer to",
    r"You used the word .{1,40} in a way that I don't understand",
    r"That sentence isn't one I recognize",
    r"There (?:was|were|are|is|aren't|seems to be) (?:no|any|enough|too many|a) (?:verb|noun)",
    r"The word .{1,40} isn't in the vocabulary",
    r"Please give one of the answers above",
]
# After a question these words are part of it. With nothing before them, they reject an answer.
_ASKED_AGAIN = r"\A\[?(?:Please a|A)nswer yes or no"
_SIGNS: dict[Event, re.Pattern[str]] = {
    "rejected": re.compile(rf"(?m:^\[?(?:{'|'.join(_REJECTIONS)}))|{_ASKED_AGAIN}"),
    "death": re.compile(r"\*\*\* +You (?:have died|are dead)"),
    "victory": re.compile(r"\*\*\* +You (?:have won|win)\b"),
    "game_over": re.compile(r"Would you like to (?:RESTART|restart the game)"),
}
_POINTS = r"\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,9}"
_SCORE = re.compile(
    r"(?:Your score (?:is|was|would be)|(?:You|In that game you|So far you)(?: have|'ve)?"
    rf"(?: so far)? scored)(?: a total of)? (-?(?:{_POINTS}))"
    r"(?:(?: points?)?,? [(\[]?(?:out of|of|total of)"
    rf"(?: a possible| a maximum of| a total of)? ({_POINTS}))?"
)
_PAUSE = re.compile(
    r"\b(?:press|hit|strike) (?:any key|a key|(?:the )?\W?(?:space|return|enter))|\[more\]",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"\b(?:or|menu|select)\b| = ", re.IGNORECASE)


def events_in(text: str) -> list[Event]:
    """The events that a story's answer shows."""
    events = [event for event, sign in _SIGNS.items() if sign.search(text)]
    if "game_over" in events and {"death", "victory"} & {*events}:
        events.remove("game_over")
    return events


def score_in(text: str) -> GameScore | None:
    """The last score that the text states."""
    if not (stated := _SCORE.findall(text)):
        return None
    points, maximum = (number.replace(",", "") for number in stated[-1])
    return GameScore(points=int(points), maximum=int(maximum or 0) or None)


def is_pause(text: str) -> bool:
    """Whether a story that wants a key would take any key, rather than a choice."""
    last_line = text.rpartition("\n")[2]
    return bool(_PAUSE.search(last_line)) and not _CHOICE.search(last_line[-80:])
