"""Redirects, as a person reviews them and as servers obey them."""
