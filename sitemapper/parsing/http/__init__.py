"""Reading what surrounds a body: its headers, codings and media type."""
