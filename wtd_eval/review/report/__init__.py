"""`wtd report`: from logs to runs, from runs to findings, and from findings to each output."""
