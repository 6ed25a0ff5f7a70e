"""The public names of the engine. docs/api.md describes them."""

from wtd_eval.labyrinth.game import *  # noqa: F403
from wtd_eval.labyrinth.game import __all__ as __all__
