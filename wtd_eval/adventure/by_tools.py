"""What the tools tell of a run of an adventure."""

from wtd_eval.adventure.commands import MAX_COMMAND, read_command
from wtd_eval.adventure.conversation import Conversation
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Reply
from wtd_eval.core.tool_play import ToolPlay

_RULES = """\
You are playing a parser text adventure. Explore it, solve its puzzles and try to win.

The game understands short commands, usually a verb and a noun or two, or a compass direction. \
Call the tool act with exactly what to type into the game. Its result is the game's answer. \
Call it once in a message, and keep going until the run ends, which is after {turns:,} \
commands at the latest: to stop before that gives it up. The tool look repeats the game's \
last output, and costs no turn."""
_BAD_COMMAND = (
    f"That could not be typed. Call act with one line of at most {MAX_COMMAND} characters: "
    "letters, digits and ordinary punctuation, with no backslash."
)


class AdventureByTools(ToolPlay[Conversation]):
    def rules(self) -> str:
        setup = self.run.setup
        if (setup.prompt, setup.memory) != ("guided", "scratchpad"):
            raise BadInput(
                "Play by tools is one lasting conversation with an opening of its own, so prompt "
                "and memory mean nothing in it. Leave them out."
            )
        return _RULES.format(turns=setup.turns)

    def so_far(self) -> str:
        run = self.run
        past = (f"{turn.shown}\n\n> {turn.command}" for turn in run.turns)
        return "\n\n".join([*past, self._news()])

    def _situation(self) -> str:
        return f"[Turn {self.run.turn:,} of {self.run.setup.turns:,}]\n{self._news()}"

    def _play(self, reply: Reply) -> tuple[bool, str]:
        # A choice is the command itself, though it may be written as a reply would have it.
        bare = reply.text.strip()
        if read_command(reply).fault == "no_command" and len(bare.splitlines()) == 1:
            reply = reply.model_copy(update={"text": f"COMMAND: {bare}"})
        self.run.answer(reply)
        return (False, _BAD_COMMAND) if read_command(reply).fault else (True, self._news())

    def _news(self) -> str:
        coming = self.run.coming
        return "\n\n".join([coming.shown, *(f"[A thought: {hint}]" for hint in coming.hints)])
