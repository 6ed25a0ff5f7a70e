"""How a proof names rooms, and the steps with which it begins."""

from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room


def named(*rooms: Room) -> str:
    return " ".join(f"({row},{column})" for row, column in rooms)


def naming(known: KnownMap) -> str:
    """The sentence with which a proof explains its names for rooms."""
    if known.view.chart:
        return "Rooms are written as (row,column)."
    return "Rooms are written as (rows south,columns east) of the entrance, which is (0,0)."


def bearings(known: KnownMap) -> list[str]:
    """The first steps of a proof about routes. With no map, they rebuild it from the log."""
    ends = f"You are in {named(known.here)}, and the entrance is {named(known.home)}."
    if known.view.chart:
        return [ends]
    rooms = ", ".join(
        f"{named(room)} {''.join(direction[0].upper() for direction in exits)}"
        for room, exits in known.exits.items()
    )
    return [f"By the log, you have stood in these rooms, with these doorways: {rooms}.", ends]
