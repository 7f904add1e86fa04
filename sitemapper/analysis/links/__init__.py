"""Bad links: finding them, and what each most likely meant."""
