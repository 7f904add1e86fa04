"""Feed formats, one to a module."""
