"""How many things there are of each size, packed into one int with the count of size 0 lowest.

Adding two tallies pools their things. Multiplying them pairs each thing of one with each of the
other, and adds the sizes. This is many times quicker than a Counter.
"""

Tally = int

WIDTH = 64
"""The bits of each count."""


def one(size: int) -> Tally:
    return 1 << size * WIDTH


def counts(tally: Tally) -> list[int]:
    """For each size from 0 to the largest."""
    return [tally >> place & (1 << WIDTH) - 1 for place in range(0, tally.bit_length(), WIDTH)]
