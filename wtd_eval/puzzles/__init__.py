"""Questions about positions from real games, each with one answer and a proof of it."""
