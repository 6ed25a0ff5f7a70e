"""Whole runs as text, so that a change to any game or message shows as a diff.

After such a change, raise the task's version and run `uv run python tests/support/playthroughs.py`.
"""

import sys
from hashlib import sha256
from pathlib import Path

from paths import GOLDEN
from scenes import DIFFICULTIES, random_game

from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import new_game, observe
from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.players.by_text import reply_from
from wtd_eval.labyrinth.prompt.log import log_parts, log_sections
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.setup import load_setup

RUNS = [
    ("stirring", "baseline", "explorer", 50),
    ("stirring", "reasoning", "random", 47),
    ("drowsing", "baseline", "explorer", 4),
    ("hunting", "baseline", "explorer", 33),
    ("ravening", "reasoning", "random", 6),
]


def playthrough(difficulty, condition, player, seed):
    """Each request's new text, and its reply. The first reply is bad, to show the correction."""
    state = new_game(seed, difficulty)
    conversation = Conversation(load_setup(state.difficulty, Condition(condition)), state)
    told, logged, reply = [conversation.request()[0].text], 0, "Let me see."
    while not conversation.ending:
        request = conversation.request()
        if conversation.exchange.kind == "decision":
            told.append("".join(request[1].parts[logged:]))
            logged = len(request[1].parts) - 1
        else:
            told.append(request[-1].text)
        asked = [message.text for message in request if message.role == "user"]
        reply = reply or reply_from(player_named(player), asked)
        conversation.answer(Reply(text=reply))
        told[-1] += f"\n\n>>> {reply}"
        reply = None
    return f"\n{'=' * 100}\n".join([*told, conversation.log[-1].text]).rstrip() + "\n"


def digests():
    """A hash of the logs of many more games, for the rules that a few runs never reach."""
    lines = []
    for difficulty in DIFFICULTIES:
        ends = [[*random_game(seed, difficulty, 1 + seed % 2)][-1] for seed in range(200)]
        logs = "".join(part for state in ends for part in log_parts(log_sections(observe(state))))
        lines.append(f"{difficulty} {sha256(logs.encode()).hexdigest()}\n")
    return "".join(lines)


def write(folder):
    texts = {"-".join(map(str, run)): playthrough(*run) for run in RUNS} | {"digests": digests()}
    for name, text in texts.items():
        (folder / f"{name}.txt").write_bytes(text.encode())


if __name__ == "__main__":
    write(Path(sys.argv[1]) if sys.argv[1:] else GOLDEN)
