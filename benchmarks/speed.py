"""Every speed figure, side by side: `uv run --group peers python benchmarks/speed.py [PART...]`."""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import perf_counter
from typing import NamedTuple

import gymnasium

from wtd_eval.core import parallel
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import Verb, new_game, step
from wtd_eval.labyrinth.prompt.replies import reply_for
from wtd_eval.labyrinth.setup import load_setup

ENV = "wtd_eval.env:WhatTheDarkTells-v0"
BIN = Path(sys.executable).parent
ROUNDS = 21
STEPS = 2000


def labyrinth(chance):
    state = new_game(chance.randrange(10**9))

    def advance():
        nonlocal state
        state = step(state, chance.choice(state.choices))
        return state.ending

    return advance


def text_env(chance):
    game = gymnasium.make(ENV).unwrapped
    _, info = game.reset(seed=chance.randrange(10**9))

    def advance():
        nonlocal info
        _, _, over, _, info = game.step(chance.choice(info["replies"]))
        return over

    return advance


def frozen_lake(chance):
    import textarena

    game = textarena.make("FrozenLake-v0-raw")  # Without wrappers, it is at its fastest.
    game.reset(num_players=1, seed=chance.randrange(10**9))
    return lambda: game.step(chance.choice(["[up]", "[down]", "[left]", "[right]"]))[0]


def door_key(chance):
    game = gymnasium.make("minigrid:MiniGrid-DoorKey-8x8-v0").unwrapped
    game.reset(seed=chance.randrange(10**9))
    return lambda: any(game.step(chance.randrange(7))[2:4])


def steps_a_second(reset, chance):
    """`reset` starts a game, untimed, and gives a function that steps it and says if it is over."""
    steps = seconds = 0
    while steps < STEPS:
        advance = reset(chance)
        start = perf_counter()
        steps += 1
        while not advance():
            steps += 1
        seconds += perf_counter() - start
    return steps / seconds


def against(name, peer, game):
    chance = Random(1)
    pairs = [(steps_a_second(game, chance), steps_a_second(peer, chance)) for _ in range(ROUNDS)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    ratio = median(a / b for a, b in pairs)
    return f"{ours:,.0f} steps a second; {name} {theirs:,.0f}: {ratio:.2f} ×"


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def cost(*command):
    with tempfile.TemporaryDirectory() as folder:
        start = perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = perf_counter() - start
    if status:
        sys.exit(f"Failed: {command}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def generator():
    start = perf_counter()
    for seed in range(2000):
        new_game(seed)
    return f"{(perf_counter() - start) / 2:.2f} ms a Stirring labyrinth"


def engine():
    return against("FrozenLake", frozen_lake, labyrinth)


def env():
    return against("DoorKey-8x8", door_key, text_env)


def late_and_early(seed):
    """Seconds of each step near turns 300 and 10, apart from and with the joining of the log."""
    run = Conversation.start(load_setup(size=20, turns=400, thing=1, pits=0), seed)
    visits, costs = Counter(), {300: [], 10: []}
    while not run.ending and run.turn < 305:
        # It makes for the least visited room, so that the map grows as fast as it can.
        exits = run.state.labyrinth.exits[run.state.room]
        moves = [it for it in run.view.choices if getattr(it, "verb", None) is Verb.MOVE]
        choice = min(moves, key=lambda it: visits[exits[it.direction]], default=run.view.choices[0])
        visits[run.state.room] += 1
        reply, turn = Reply(text=reply_for(choice, run.view)), run.turn
        start = perf_counter()
        run.answer(reply)
        answered = perf_counter()
        "".join([message.text for message in run.request()])
        joined = perf_counter()
        for mark, times in costs.items():
            if abs(turn - mark) < 5:
                times.append((answered - start, joined - start))
    return None if run.ending else list(costs.values())


def late():
    games = islice(filter(None, map(late_and_early, range(10_000))), ROUNDS)
    (alone, whole), (early_alone, early_whole) = (
        map(median, zip(*chain(*times), strict=True)) for times in zip(*games, strict=True)
    )
    return (
        f"at 20 × 20, a step takes {alone * 1e6:.0f} µs on turn 300 and {early_alone * 1e6:.0f} on "
        f"turn 10: {alone / early_alone:.2f} ×, or {whole / early_whole:.2f} × with the log joined"
    )


def vector_steps_a_second(workers):
    """Resets are timed too, since a vector makes them as it goes."""
    envs, chance = gymnasium.make_vec(ENV, workers, "async", {"shared_memory": False}), Random(1)
    _, info = envs.reset(seed=1)
    start = perf_counter()
    for _ in range(STEPS):
        *_, info = envs.step([chance.choice(replies or ["1"]) for replies in info["replies"]])
    seconds = perf_counter() - start
    envs.close()
    return workers * STEPS / seconds


def vector():
    count = parallel.cores()
    rounds = [(vector_steps_a_second(1), vector_steps_a_second(count)) for _ in range(5)]
    one, every = map(median, zip(*rounds, strict=True))
    return (
        f"{one:,.0f} steps a second with 1 worker; {every:,.0f} with {count}: {every / one:.2f} ×"
    )


def games_played(seed):
    game, chance = gymnasium.make(ENV), Random(seed)
    for _ in range(200):
        _, info = game.reset(seed=chance.randrange(10**9))
        while info["replies"]:
            *_, info = game.step(chance.choice(info["replies"]))


def processes():
    """Each process plays whole games by itself, so none waits for another."""
    count = parallel.cores()
    with get_context("spawn").Pool(count) as pool:

        def games_a_second(workers):
            start = perf_counter()
            pool.map(games_played, [1] * workers, chunksize=1)
            return workers * 200 / (perf_counter() - start)

        games_a_second(count)  # Pays for the imports.
        rounds = [(games_a_second(1), games_a_second(count)) for _ in range(5)]
    one, every = map(median, zip(*rounds, strict=True))
    return f"{one:,.0f} games a second in 1 process; {every:,.0f} in {count}: {every / one:.2f} ×"


def harness():
    from instant_eval import timed_pairs

    _, *pairs = timed_pairs(rounds=12)  # The first round pays for imports.
    low, ratio, high = quantiles(ours / bare for ours, bare in pairs)
    return f"{ratio:.2f} × a bare solver's time (quartiles {low:.2f} to {high:.2f})"


def start():
    script = (
        "import inspect_ai, time; start = time.perf_counter(); import wtd_eval._registry; "
        "print(time.perf_counter() - start)"
    )
    seconds = median(
        float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5)
    )
    return f"{seconds * 1000:.0f} ms added to the start of any eval"


def scale():
    command = [BIN / "inspect", "eval", "wtd_eval/stirring", "--model=wtd/random", "--display=none"]
    small, large = (cost(*command, "-T", f"seeds=1-{runs}") for runs in (100, 1000))
    return (
        f"1,000 runs against 100: {large.wall:.0f} s, {large.wall / small.wall:.1f} ×; "
        f"{large.megabytes:.0f} MB, {large.megabytes / small.megabytes:.2f} ×"
    )


def cores():
    used = cost(BIN / "wtd", "baselines", "--seeds", "1-3000")
    return f"wtd baselines keeps {used.cpu / used.wall:.2f} of {os.cpu_count()} cores busy"


PARTS = {
    part.__name__: part
    for part in (generator, engine, env, late, vector, processes, harness, start, scale, cores)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"There is no part {unknown.pop()!r}. Choose from {', '.join(PARTS)}.")
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    names = sys.argv[1:] or list(PARTS)
    if len(names) == 1:
        print(f"{names[0]:10} {PARTS[names[0]]()}", flush=True)
    else:
        # Each in a process of its own, since a child's peak memory starts from its parent's.
        for name in names:
            subprocess.run([sys.executable, __file__, name], check=True)
