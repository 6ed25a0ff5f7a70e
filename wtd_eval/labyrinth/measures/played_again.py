"""A stored run, played again on the engine, with each choice judged."""

from collections.abc import Iterator
from typing import NamedTuple

from wtd_eval.labyrinth.game import Call, Choice, State, observe, step
from wtd_eval.labyrinth.game.rules import RULES_VERSION
from wtd_eval.labyrinth.game.terms import Ending, Event
from wtd_eval.labyrinth.game.view import Entry
from wtd_eval.labyrinth.knowledge.situation import Situation
from wtd_eval.labyrinth.measures.blunders import Verdict
from wtd_eval.labyrinth.record import Exchange, RunRecord, Truth

FORFEITS = (Ending.BAD_REPLY, Ending.ABANDONED)
"""The losses that the rules did not bring about."""


class Act(NamedTuple):
    """An action that was played out, between the messages that the player was shown."""

    before: Situation
    entry: Entry
    after: Situation
    """A run's last action shows no room, so after it nothing can be asked of the known map."""
    found_a_room: bool
    """Whether it ended in a room that the player had never stood in."""
    recalled: Situation
    """As `before`, but with the whole log, even where the player was shown only its end."""

    @property
    def turns(self) -> int:
        """An action that ends the run has still taken a turn, unless it takes no time at all."""
        return max(self.after.view.turn - self.before.view.turn, min(self.entry.result.turns, 1))

    @property
    def moved(self) -> bool:
        return Event.MOVED in self.entry.result.events


class Played(NamedTuple):
    record: RunRecord
    verdicts: list[Verdict]
    """One for each decision."""
    acts: list[Act]
    """One for each decision, but for a last one that was cut short or got no usable reply."""


def played_again(record: RunRecord) -> Played | None:
    """The run, choice by choice. None if today's rules do not give the same run."""
    setup, played = record.setup, Played(record, [], [])
    if setup.rules_version != RULES_VERSION:
        return None
    state = setup.new_game(record.seed, record.epoch)
    situation = Situation(setup.shown(state))
    for decision in record.decisions:
        if Truth.of(state) != decision.truth:
            return None
        earlier, before = state, situation
        played.verdicts.append(Verdict())
        # The last request of a forfeited run was never played, whatever its reply.
        forfeited = decision is record.decisions[-1] and record.milestones.ending in FORFEITS
        for choice in _choices(decision.exchanges[: -1 if forfeited else None], state):
            if choice not in state.choices:
                return None
            played.verdicts[-1].judge(situation, choice)
            state = step(state, choice)
            situation = Situation(setup.shown(state))
        if len(state.log) > len(earlier.log):
            is_new = state.room not in earlier.visited
            recalled = before if before.view.log_is_whole else Situation(observe(earlier))
            played.acts.append(Act(before, state.log[-1], situation, is_new, recalled))
    return played if Truth.of(state) == record.truth else None


def _choices(exchanges: list[Exchange], state: State) -> Iterator[Choice]:
    for exchange in exchanges:
        if exchange.kind == "coin" and exchange.reply:
            yield Call.FLIP if exchange.read_as == "flip" else Call.PASS
        elif isinstance(exchange.read_as, int):
            yield from state.actions[exchange.read_as - 1 : exchange.read_as]
