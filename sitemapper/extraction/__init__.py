"""Taking values from a page with the expressions of `extract`."""
