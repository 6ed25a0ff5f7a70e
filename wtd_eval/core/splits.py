"""Which seeds are for training, and which are the benchmark's."""

from dataclasses import dataclass

TRAINING_SEEDS = range(8 * 10**15, 9 * 10**15)
"""Nothing that measures may play these. The docs' tables and private seeds all lie below."""

BENCHMARK_SEEDS = range(1, 101)
"""What a labyrinth task plays by default."""


@dataclass(frozen=True)
class Split:
    """The seeds of a range or, to keep one kind of puzzle, those at some places in each cycle."""

    seeds: range
    cycle: int = 1
    places: tuple[int, ...] = (0,)

    @property
    def size(self) -> int:
        return (self.seeds.stop - self.seeds.start) // self.cycle * len(self.places)

    def nth(self, number: int) -> int:
        """Counted from 0. A number past the end wraps round."""
        cycles, place = divmod(number % self.size, len(self.places))
        return self.seeds.start + cycles * self.cycle + self.places[place]

    def seed_for(self, number: int) -> int:
        """A seed of the split stands for itself, and any other number for the seed at its place."""
        own = number in self.seeds and (number - self.seeds.start) % self.cycle in self.places
        return number if own else self.nth(number)
