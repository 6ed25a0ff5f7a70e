"""`wtd report`: from logs to runs, from runs to its contents, and from those to each output."""
