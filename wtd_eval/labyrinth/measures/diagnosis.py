"""Why a run went as it did, counted from its record."""

from collections import Counter
from typing import Any

from wtd_eval.labyrinth.game.terms import Verb
from wtd_eval.labyrinth.measures.blunders import BLUNDER_NAMES, Blunder
from wtd_eval.labyrinth.record import RunRecord

HABITS = {"focuses": Verb.FOCUS, "tames": Verb.TAME, "fights": Verb.FIGHT, "sends": Verb.SEND}


def figures(record: RunRecord) -> dict[str, float]:
    reach = record.reach
    return {
        "progress": reach.progress,
        "rooms_seen": reach.rooms_seen,
        "heart_found": int(reach.heart_found),
        "way_home": round(reach.way_home, 4),
        "blunders": sum(len(decision.blunders) for decision in record.decisions),
    }


def details(record: RunRecord) -> dict[str, Any]:
    """Each value is small, since Inspect leaves any over 1 kB out of a sample's summary."""
    verbs = Counter(decision.verb for decision in record.decisions)
    answered = [e for decision in record.decisions for e in decision.exchanges if e.reply]
    coins = [exchange.read_as for exchange in answered if exchange.kind == "coin"]
    replies = [exchange.reply for exchange in answered if exchange.reply]
    return {
        **{blunder.value: _tally(record, blunder) for blunder in Blunder},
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


def explanation(record: RunRecord) -> str:
    made = [
        f"Turn {decision.turn}: {name}."
        for decision in record.decisions
        for blunder, name in BLUNDER_NAMES.items()
        if blunder in decision.blunders
    ]
    return " ".join(made) or "No blunder that the text proves."


def _tally(record: RunRecord, blunder: Blunder) -> dict[str, Any]:
    turns = [decision.turn for decision in record.decisions if blunder in decision.blunders]
    chances = sum(blunder in decision.chances for decision in record.decisions)
    return {"count": len(turns), "chances": chances, "turns": turns}
