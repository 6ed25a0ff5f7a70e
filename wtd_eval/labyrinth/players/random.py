"""Picks evenly from the list, and flips half its coins."""

from hashlib import blake2b

from wtd_eval.labyrinth.game import Choice, View


def choose(view: View) -> Choice:
    # A model keeps nothing between requests, so the chance is a hash of what it has been shown.
    opening = view.opening
    shown = [
        opening.region,
        *(opening.tells or ()),
        *(doorway.direction for doorway in opening.doorways),
        *(sorted(view.chart.marks) if view.chart else ()),
        *(f"{entry.action.verb} {entry.roll and entry.roll.die}" for entry in view.log),
        view.offer and f"{view.offer.fatal} {view.offer.roll.die}",
    ]
    if not view.log_is_whole:
        shown += [f"{view.turn} {view.oil}"]  # Or it would repeat itself whenever a room did.
    draw = blake2b(" ".join(map(str, shown)).encode(), digest_size=8).digest()
    return view.choices[int.from_bytes(draw) % len(view.choices)]
