"""Which seeds are for training, and which are the benchmark's."""

TRAINING_SEEDS = range(8 * 10**15, 9 * 10**15)
"""Nothing that measures may play these. The docs' tables and private seeds all lie below."""

BENCHMARK_SEEDS = range(1, 101)
"""What a labyrinth task plays by default."""
