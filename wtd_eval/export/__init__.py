"""`wtd export`: runs as chat-format JSONL, for training."""
