"""A build folder or a repository, answered as its host would."""
