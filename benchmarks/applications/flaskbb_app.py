"""Start FlaskBB, which uses a name that Python 3.10 moved to collections.abc."""

import collections.abc

from flask import Flask


def create_app() -> Flask:
    collections.MutableMapping = collections.abc.MutableMapping
    import flaskbb

    return flaskbb.create_app()
