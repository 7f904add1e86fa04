"""Sharing one crawl among workers. Only the modules inside need the `cluster` extra.

The owner crawls as a lone process would, with the frontier and the database, but offers its requests on a
scrapy-redis queue. Helpers fetch and read what they take from it. The owner knows every URL that has no
outcome, so it takes back whatever is not answered, and nothing in Redis is ever needed to finish.
"""

# A signal, with a `message` for whoever is watching the worker.
role_changed = object()
