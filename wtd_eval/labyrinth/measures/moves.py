"""A stored run, played again on the engine, so that each choice can be judged by its View."""

from collections.abc import Iterator
from typing import NamedTuple

from wtd_eval.labyrinth.game import Call, Choice, State, observe, step
from wtd_eval.labyrinth.game.rules import RULES_VERSION
from wtd_eval.labyrinth.measures.position import Position
from wtd_eval.labyrinth.record import Decision, RunRecord
from wtd_eval.labyrinth.truth import truth_of


class Move(NamedTuple):
    """An action or a call of the coin, and what the player knew when choosing it."""

    decision: int
    """Its place among the record's decisions. A coin shares the place of its action."""
    before: Position
    choice: Choice
    after: Position
    """Where the next choice was made, or the run ended."""


def moves_of(record: RunRecord) -> list[Move] | None:
    """Every choice of the run, in order. None if today's rules do not give the same run."""
    if record.setup.rules_version != RULES_VERSION:
        return None
    state, moves = record.setup.new_game(record.seed, record.epoch), []
    position = Position(observe(state))
    for place, decision in enumerate(record.decisions):
        if truth_of(state) != decision.truth:
            return None
        for choice in _choices(decision, state):
            if choice not in state.choices:
                return None
            state = step(state, choice)
            before, position = position, Position(observe(state))
            moves.append(Move(place, before, choice, position))
    return moves if truth_of(state) == record.truth else None


def _choices(decision: Decision, state: State) -> Iterator[Choice]:
    for exchange in decision.exchanges:
        if exchange.kind == "coin" and exchange.reply:
            yield Call.FLIP if exchange.read_as == "flip" else Call.PASS
        elif isinstance(exchange.read_as, int):
            yield from state.actions[exchange.read_as - 1 : exchange.read_as]
