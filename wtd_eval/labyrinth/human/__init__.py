"""A person plays the labyrinth in a terminal, and the run becomes an ordinary log."""
