"""What can be said of a run, worked out from its record when it is scored."""
