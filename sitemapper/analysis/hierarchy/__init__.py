"""Ways to choose each page's parent."""
