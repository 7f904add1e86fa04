"""A page's repeated records and sequences of tags."""
