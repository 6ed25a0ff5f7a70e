"""One run of the labyrinth: the conversation, its record, and what can be said of the play."""
