"""Learning from a few samples what each argument of a URL does."""
