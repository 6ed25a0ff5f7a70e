"""Turns the records that earlier releases stored into today's."""

import re

from wtd_eval.core.formats import Fields, Format
from wtd_eval.core.messages import Line, Section
from wtd_eval.labyrinth.record import RunRecord
from wtd_eval.labyrinth.setup import Setup

# Format 1 kept each message as one text. These patterns fit that release's messages, and must
# not follow later changes to ours.
_HEADINGS = ("WHERE YOU ARE", "WHAT COMES THROUGH", "YOUR MAP", "WHAT YOU CAN DO")
_TURN = "".join(f"{heading}\n(.*?)\n\n" for heading in _HEADINGS) + "(.*)"
# The map's whole grid, between its fences, is one line.
_LINE = r"(?ms)(?<=```\n) .*?(?=\n```)|^[^\n]*$"
_KINDS = {
    "log": {
        "roll": r"(Pit save: )?d20 ",
        "ending": r"The run ends: ",
        "fact": r"(Coin|Result|Landing|Then|Oil|Room|Came through|Doorways): |Your grellhound w",
        "journal": "",
    },
    "WHERE YOU ARE": {"status": r"Turn \d+ / ", "hold": r"The .* has the list", "room": ""},
    "WHAT COMES THROUGH": {"doorway": "- ", "growl": "Your grellhound", "tells": ""},
    "YOUR MAP": {"fence": "```", "withheld": "The map is", "grid": " ", "key": ""},
    "WHAT YOU CAN DO": {"action": ""},
    "THE COIN": {
        "roll": "d20 ",
        "danger": "This roll is fatal",
        "face": "As it stands: |If the coin lands well: |If it doesn’t: ",
        "fact": "Your roll on |Both faces are survivable",
        "closing": "",
    },
}


def _from_format_1(fields: Fields) -> Fields:
    """Gather the settings into a setup, and split each message into its sections."""
    setup = Setup.from_metadata(fields)
    opening, *entries = fields["log"]
    entries.insert(0, opening.removeprefix("THE LOG SO FAR\n"))
    split = (entry.removesuffix("\n\n").split("\n", 1) for entry in entries)
    log = [_section(heading, body, "log") for heading, body in split]
    decisions = [
        decision
        | {
            "exchanges": [each | {"sections": _sections(each)} for each in decision["exchanges"]],
            "verdicts": {"chances": decision["chances"], "blunders": decision["blunders"]},
        }
        for decision in fields["decisions"]
    ]
    return fields | {"setup": setup, "log": log, "decisions": decisions}


def _sections(exchange: Fields) -> list[Section]:
    text = exchange["prompt"]
    if exchange["kind"] == "coin":
        heading, body = text.split("\n", 1)
        return [_section(heading, body, heading)]
    turn = re.fullmatch(_TURN, text, re.DOTALL) if exchange["kind"] == "decision" else None
    *bodies, closing = turn.groups() if turn else [text]
    headed = zip(_HEADINGS, bodies, strict=False)
    return [
        *(_section(heading, body, heading) for heading, body in headed),
        Section("", (Line("closing", closing),)),
    ]


def _section(heading: str, body: str, kinds: str) -> Section:
    lines = (
        Line(next(kind for kind, start in _KINDS[kinds].items() if re.match(start, line)), line)
        for line in re.findall(_LINE, body)
    )
    return Section(heading, tuple(lines))


RECORD_FORMAT = Format(RunRecord, migrations={1: _from_format_1})
