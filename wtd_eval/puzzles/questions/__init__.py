"""The kinds of question. Each words itself, and is solved from what the player is shown."""
