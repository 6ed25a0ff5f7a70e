"""What the replay page shows of this game."""

from wtd_eval.core.replaying import ReplaySpec

REPLAY = ReplaySpec(scripts=("replay-adventure.js",))
