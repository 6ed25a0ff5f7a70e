"""What the replay page shows of a labyrinth run. The scripts in `web/` draw the details."""

from collections.abc import Iterator
from pathlib import Path

from wtd_eval.core.messages import Section
from wtd_eval.core.replaying import EndCard, Marker, Playback, Pool, ReplaySpec, Step
from wtd_eval.labyrinth.measures.blunders import BLUNDER_NAMES, Blunder
from wtd_eval.labyrinth.measures.cached_analysis import deciding_turn, verdicts_on
from wtd_eval.labyrinth.prompt.vocabulary import ENDINGS, counted
from wtd_eval.labyrinth.record import Decision, RunRecord

_WEB = Path(__file__).with_name("web")


def playback(record: RunRecord) -> Playback:
    milestones, verdicts, deciding = record.milestones, verdicts_on(record), deciding_turn(record)
    ending, cause = milestones.ending, deciding.sentence if deciding else ""
    fullest = max([1, *(decision.truth.oil for decision in record.decisions)])
    entries = Pool[Section]()
    steps = []
    for index, (decision, verdict) in enumerate(zip(record.decisions, verdicts, strict=True)):
        exchanges = decision.exchanges
        replies = [each.reply for each in exchanges if each.reply and each.kind != "coin"]
        decided = deciding and deciding.decision == index
        blunders = [BLUNDER_NAMES[Blunder(each)] for each in verdict.blunders]
        steps.append(
            Step(
                turn=decision.turn,
                request=record.request(index, len(exchanges) - 1),
                reply=replies[-1] if replies else None,
                choices=list(_choices(decision)),
                height=decision.truth.oil / fullest,
                tone="carrying" if decision.truth.heart is None else "plain",
                marks=[
                    *(Marker("blunder", "Blunder", name) for name in blunders),
                    *([Marker("deciding", "What decided it")] if decided else []),
                    *(Marker(exchange.kind) for exchange in exchanges[1:]),
                ],
                # The account of the deciding turn includes its blunders.
                verdicts=[cause] if decided else verdict.sentences,
                details={
                    "decision": decision,
                    "log": [entries[entry] for entry in record.log_shown(index)],
                },
            )
        )
    return Playback(
        steps=steps,
        ending=EndCard(ending.outcome, ENDINGS[ending], cause) if ending else None,
        facts=[
            f"Turn {milestones.last_turn} of {record.setup.rules.turns}",
            f"{counted(milestones.rooms_seen, 'room')} seen",
            "Heart found" if milestones.heart_found else "Heart not found",
            counted(sum(len(verdict.blunders) for verdict in verdicts), "blunder"),
        ],
        details={
            "log": [entries[entry] for entry in record.log],
            "entries": list(entries),
            "layout": record.layout,
            "plinth_marked": record.setup.heart == "marked",
            "truth": record.truth,
        },
    )


def _choices(decision: Decision) -> Iterator[str]:
    """All that moved the game. A correction moves nothing, and an unclear coin is a pass."""
    answered = [exchange for exchange in decision.exchanges if exchange.reply]
    if decision.action:
        yield decision.action
        yield from (f"{it.read_as or 'pass'} the coin" for it in answered if it.kind == "coin")
    elif any(exchange.kind == "correction" for exchange in answered):
        yield "no action"


REPLAY = ReplaySpec(
    playback=playback,
    scripts=[_WEB / "map.js", _WEB / "panels.js"],
    styles=[_WEB / "map.css", _WEB / "panels.css"],
    symbols=_WEB / "symbols.svg",
    legend={
        "plain": "height is oil",
        "carrying": "carrying the Heart",
        "blunder": "blunder",
        "deciding": "deciding turn",
        "coin": "coin",
        "correction": "correction",
    },
    has_dark=True,
)
