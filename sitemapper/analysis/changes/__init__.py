"""Two crawls of one site: what changed between them, and where each page went."""
