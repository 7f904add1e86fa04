"""What repeats in a page: sequences of tags, and lists of records."""
