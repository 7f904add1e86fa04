"""Where outputs go, and getting them there whole or not at all."""
