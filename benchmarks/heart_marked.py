"""How many runs does `heart=marked` save in telling two players apart?

Each pair plays the same seeds at Stirring, with the Heart hidden and with it marked. The runs
needed are those at which a paired test of wins, at the 5% level, finds the measured gap four times
in five, by the normal approximation. The interval on their ratio is a bootstrap over seeds.

python benchmarks/heart_marked.py [SEEDS]
"""

import sys
from random import Random
from statistics import NormalDist

import numpy as np

from wtd_eval.labyrinth.game import Ending, Verb
from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.self_play import play_out
from wtd_eval.labyrinth.setup import load_setup

PAIRS = [
    ("planner", "explorer"),
    ("planner", "careless planner"),
    ("explorer", "careless explorer"),
]
SLIP = 0.15
RESAMPLES = 4000
Z = NormalDist().inv_cdf(0.975) + NormalDist().inv_cdf(0.8)


def player_for(name, seed):
    """A careless player takes a random Move on a share of the turns that offer one."""
    careful = player_named(name.removeprefix("careless "))

    def choose(view):
        chance = Random(f"{seed} {view.turn}")
        moves = [action for action in view.actions if action.verb is Verb.MOVE]
        slips = name.startswith("careless") and moves and not view.offer and chance.random() < SLIP
        return chance.choice(moves) if slips else careful(view)

    return choose


def wins(name, setup, seeds):
    ends = (play_out(player_for(name, seed), setup.new_game(seed), setup.shown) for seed in seeds)
    return np.array([end.ending is Ending.ESCAPED for end in ends], float)


def runs_needed(gaps):
    return Z**2 * gaps.var(-1) / gaps.mean(-1) ** 2


def main(count):
    seeds, setups = range(1, count + 1), [load_setup(), load_setup(heart="marked")]
    names = {name for pair in PAIRS for name in pair}
    won = {name: np.array([wins(name, setup, seeds) for setup in setups]) for name in names}
    resamples = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    print("| players | wins, hidden | wins, marked | runs, hidden | runs, marked | ratio |")
    print("|---|---|---|---|---|---|")
    for first, second in PAIRS:
        gaps = won[first] - won[second]
        hidden, marked = runs_needed(gaps)
        low, high = np.quantile(np.divide(*runs_needed(gaps[::-1, resamples])), [0.025, 0.975])
        rates = zip(won[first].mean(1), won[second].mean(1), strict=True)
        cells = [f"{first}, {second}", *(f"{a:.0%}, {b:.0%}" for a, b in rates)]
        cells += [f"{hidden:.0f}", f"{marked:.0f}", f"{marked / hidden:.2f} ({low:.2f}–{high:.2f})"]
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 600)
