"""What the Dark Tells: a text labyrinth, and parser adventures, as Inspect tasks."""
