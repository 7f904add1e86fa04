"""Reading an HTML page."""
