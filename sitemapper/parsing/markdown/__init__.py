"""Markdown, as a code forge shows it."""
