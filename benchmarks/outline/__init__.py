"""Fitting the outline's weights to sites whose true hierarchy is known, and scoring them."""
