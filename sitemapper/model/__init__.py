"""What URLs and pages are, for every other part."""
