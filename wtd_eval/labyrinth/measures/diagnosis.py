"""Why a run went as it did, counted from its record."""

from collections import Counter
from math import nan
from typing import Any

from wtd_eval.core.spec import Measure, Measurement
from wtd_eval.labyrinth.game.terms import Verb
from wtd_eval.labyrinth.measures.blunders import BLUNDER_NAMES, Blunder, chances
from wtd_eval.labyrinth.measures.moves import moves_of
from wtd_eval.labyrinth.measures.skills import skill_tallies
from wtd_eval.labyrinth.record import RunRecord, Verdicts

HABITS = {"focuses": Verb.FOCUS, "tames": Verb.TAME, "fights": Verb.FIGHT, "sends": Verb.SEND}


FIGURES = ("progress", "rooms_seen", "heart_found", "way_home", "blunders")


def diagnose(record: RunRecord) -> Measurement:
    verdicts, moves = verdicts_on(record), moves_of(record)
    skills = {} if moves is None else skill_tallies(moves)
    return Measurement(
        value=dict.fromkeys(FIGURES, nan) if record.unfinished else _figures(record, verdicts),
        explanation=_explanation(record, verdicts),
        metadata={**_details(record, verdicts), **skills, "unfinished": record.unfinished},
    )


DIAGNOSIS = Measure(FIGURES, diagnose)


def verdicts_on(record: RunRecord) -> list[Verdicts]:
    """Today's verdicts on each decision or, if the run cannot be played again, its stored ones."""
    if (moves := moves_of(record)) is None:
        return [decision.verdicts or Verdicts() for decision in record.decisions]
    verdicts = [Verdicts() for _ in record.decisions]
    for place, before, choice, _ in moves:
        for blunder, choices in chances(before.view).items():
            verdicts[place].chances.append(blunder)
            if choice in choices:
                verdicts[place].blunders.append(blunder)
    return verdicts


def _figures(record: RunRecord, verdicts: list[Verdicts]) -> dict[str, float]:
    reach = record.reach
    return {
        "progress": reach.progress,
        "rooms_seen": reach.rooms_seen,
        "heart_found": int(reach.heart_found),
        "way_home": round(reach.way_home, 4),
        "blunders": sum(len(verdict.blunders) for verdict in verdicts),
    }


def _details(record: RunRecord, verdicts: list[Verdicts]) -> dict[str, Any]:
    """Each value is small, since Inspect leaves any over 1 kB out of a sample's summary."""
    verbs = Counter(decision.verb for decision in record.decisions)
    answered = [e for decision in record.decisions for e in decision.exchanges if e.reply]
    coins = [exchange.read_as for exchange in answered if exchange.kind == "coin"]
    replies = [exchange.reply for exchange in answered if exchange.reply]
    return {
        **{blunder.value: _tally(record, verdicts, blunder) for blunder in Blunder},
        "decisions": record.reach.decisions,
        **{habit: verbs[verb] for habit, verb in HABITS.items()},
        "coins": len(coins),
        "fortune_spent": coins.count("flip"),
        "requests": len(replies),
        "corrections": sum(exchange.kind == "correction" for exchange in answered),
        "unclear_coins": coins.count(None),
        "cut_off": sum(reply.cut == "max_tokens" for reply in replies),
        "filtered": sum(reply.cut == "content_filter" for reply in replies),
        "input_tokens": sum(reply.input_tokens for reply in replies),
        "output_tokens": sum(reply.output_tokens for reply in replies),
        "reasoning_tokens": sum(reply.reasoning_tokens for reply in replies),
    }


def _explanation(record: RunRecord, verdicts: list[Verdicts]) -> str:
    made = [
        f"Turn {decision.turn}: {name}."
        for decision, verdict in zip(record.decisions, verdicts, strict=True)
        for blunder, name in BLUNDER_NAMES.items()
        if blunder in verdict.blunders
    ]
    return " ".join(made) or "No blunder that the text proves."


def _tally(record: RunRecord, verdicts: list[Verdicts], blunder: Blunder) -> dict[str, Any]:
    judged = zip(record.decisions, verdicts, strict=True)
    turns = [decision.turn for decision, verdict in judged if blunder in verdict.blunders]
    offered = sum(blunder in verdict.chances for verdict in verdicts)
    return {"count": len(turns), "chances": offered, "turns": turns}
