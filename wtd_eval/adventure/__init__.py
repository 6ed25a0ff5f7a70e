"""Parser text adventures, played with only a scratchpad for memory."""
