#!/bin/bash
# flaskbb.sh PORT: a FlaskBB forum with Italian text: categories, forums, topics of several pages, and members.
# Administrator: admin / loopback-only.
. "$(dirname "$0")/common.sh"
export FLASKBB_SETTINGS=$SITE/settings.cfg PYTHONPATH=$HERE

build() {
    python_packages "${CONTENT_PACKAGES[@]}" wheel==0.42.0
    pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -r "$HERE/flaskbb_requirements.txt"
    cat >settings.cfg <<CFG
SQLALCHEMY_DATABASE_URI = "sqlite:///$SITE/db.sqlite"
WHOOSHEE_DIR = "$SITE/whoosh"
WHOOSHEE_ENABLE_INDEXING = False
USE_DEFAULT_LOGGING = False
RATELIMIT_ENABLED = False
MAIL_SUPPRESS_SEND = True
CELERY_BROKER_URL = "memory://"
CELERY_RESULT_BACKEND = "cache+memory://"
CFG
    content_script flaskbb_fill.py >rows
}

build_once
exec waitress-serve --listen "127.0.0.1:$PORT" --call flaskbb_app:create_app 2>server.log
