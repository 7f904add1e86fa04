"""Which doubtful links are worth a request: error pages, query parameters, traps and actions."""
