"""From logs to the report and the replay. It knows a game only by its `GameSpec`."""
