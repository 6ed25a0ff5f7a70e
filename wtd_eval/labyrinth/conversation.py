"""The protocol, written once: the solver, the terminal and the estimate all drive a run by it."""

from dataclasses import replace
from typing import Literal

from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.game import Call, Choice, Ending, State, observe, step
from wtd_eval.labyrinth.game.rules import RULES_VERSION
from wtd_eval.labyrinth.measures.blunders import chances
from wtd_eval.labyrinth.prompt.lines import action_line
from wtd_eval.labyrinth.prompt.messages import coin_text, log_parts, turn_parts
from wtd_eval.labyrinth.prompt.replies import read_action, read_call
from wtd_eval.labyrinth.prompt.wording import Condition, Wording
from wtd_eval.labyrinth.reach import reach_of
from wtd_eval.labyrinth.record import Decision, Exchange, Message, RunRecord, messages_of
from wtd_eval.labyrinth.truth import layout_of, truth_of


class Conversation:
    """Until it has an `ending`, send `request()` and give what comes back to `answer()`."""

    def __init__(self, state: State, condition: Condition, wording: Wording) -> None:
        self.state, self.view = state, observe(state)
        self.condition, self.wording = condition, wording
        self.ending: Ending | None = None
        self.decisions: list[Decision] = []
        self.log: list[str] = []
        """The log's parts so far."""
        self._texts = wording.texts[condition]
        self._ask_for_action()

    @property
    def exchange(self) -> Exchange:
        """The one that is waiting for its reply."""
        return self.decisions[-1].exchanges[-1]

    def request(self) -> list[Message]:
        return messages_of(self._texts.system, self.log, self.decisions[-1].exchanges)

    def read(self, reply: Reply) -> Choice | None:
        """What a reply would choose. One that was cut short chooses nothing."""
        if reply.cut:
            return None
        last_line_only = self.condition is Condition.REASONING
        if self.view.offer:
            return read_call(reply.text, last_line_only)
        listed = [action_line(action) for action in self.view.actions]
        number = read_action(reply.text, listed, last_line_only)
        return None if number is None else self.view.actions[number - 1]

    def answer(self, reply: Reply) -> None:
        if self.ending:
            raise ValueError("The run has ended.")
        decision, exchange, choice = self.decisions[-1], self.exchange, self.read(reply)
        exchange.reply = reply
        if isinstance(choice, Call):
            exchange.read_as = "flip" if choice is Call.FLIP else "pass"
            self._choose(choice)
        elif choice:
            exchange.read_as = self.view.actions.index(choice) + 1
            decision.action, decision.verb = action_line(choice), choice.verb
            self._choose(choice)
        elif exchange.kind == "coin":
            self._choose(Call.PASS)
        elif exchange.kind == "decision":
            self._follow_up("correction", self._texts.correction_for(len(self.view.actions)))
        else:
            self.ending = Ending.BAD_REPLY

    def record(self, unfinished: str | None = None) -> RunRecord:
        """The run so far. `unfinished` says why it stopped, if it has no ending."""
        state = self.state
        return RunRecord(
            rules_version=RULES_VERSION,
            seed=state.seed,
            epoch=state.epoch,
            difficulty=state.difficulty.name,
            turns=state.difficulty.turns,
            condition=self.condition,
            wording_name=self.wording.name,
            wording_hash=self.wording.hash,
            system=self._texts.system,
            log=self.log,
            layout=layout_of(state.labyrinth),
            decisions=self.decisions,
            truth=truth_of(state),
            reach=replace(reach_of(state), ending=self.ending),
            unfinished=None if self.ending else unfinished or "stopped",
        )

    def _choose(self, choice: Choice) -> None:
        decision = self.decisions[-1]
        for blunder, choices in chances(self.view).items():
            decision.chances.append(blunder)
            if choice in choices:
                decision.blunders.append(blunder)
        self.state = step(self.state, choice)
        self.view, self.ending = observe(self.state), self.state.ending
        if offer := self.view.offer:
            closing = self._texts.coin_lines(offer.fortune)
            self._follow_up("coin", coin_text(offer, self.view.difficulty, closing))
        elif self.ending:
            self.log = log_parts(self.view)
        else:
            self._ask_for_action()

    def _follow_up(self, kind: Literal["correction", "coin"], prompt: str) -> None:
        reply = self.exchange.reply
        assert reply
        self.decisions[-1].exchanges.append(
            Exchange(kind=kind, prompt=prompt, follows=reply.visible)
        )

    def _ask_for_action(self) -> None:
        *self.log, rest = turn_parts(self.view, self._texts.closing)
        self.decisions.append(
            Decision(
                turn=self.view.turn,
                log_length=len(self.log),
                truth=truth_of(self.state),
                exchanges=[Exchange(kind="decision", prompt=rest)],
            )
        )
