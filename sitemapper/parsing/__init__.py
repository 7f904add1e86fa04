"""From bytes to links, anchors and metadata."""
