"""The kinds of question. Each can word itself, be read back from its words, and be solved."""
