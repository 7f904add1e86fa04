"""Finding where a link was written, in the text that a site was built from."""
