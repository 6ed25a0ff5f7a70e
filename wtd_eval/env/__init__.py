"""The games as Gymnasium environments. docs/training.md describes them.

gymnasium.make("wtd_eval.env:WhatTheDarkTells-v0")
"""

from importlib.util import find_spec

if not find_spec("gymnasium"):
    # Not a ModuleNotFoundError, which would read as if wtd_eval.env itself were missing.
    raise ImportError(
        "wtd_eval.env needs Gymnasium, which is not installed. Run `pip install gymnasium`, or "
        "install wtd_eval with its extra `env`."
    )

import gymnasium

from wtd_eval.env.text import LabyrinthEnv, PuzzleEnv

__all__ = ["LabyrinthEnv", "PuzzleEnv"]

gymnasium.register("WhatTheDarkTells-v0", "wtd_eval.env:LabyrinthEnv")
gymnasium.register("WhatTheDarkTellsPuzzles-v0", "wtd_eval.env:PuzzleEnv")
