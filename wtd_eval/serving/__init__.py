"""Talking to a model's server: its faults, its context window and its token counts."""
