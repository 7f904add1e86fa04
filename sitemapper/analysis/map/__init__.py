"""Which URLs are pages of the map, the links between those, and the tree."""
