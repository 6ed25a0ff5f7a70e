"""The labyrinth: its rules, its messages, its players and its measures."""
