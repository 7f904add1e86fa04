"""The form that `sitemapper serve` offers."""
