#!/bin/bash
# otterwiki.sh PORT: An Otter Wiki with nested pages in Dutch, each with a few revisions. It has no accounts.
. "$(dirname "$0")/common.sh"
export OTTERWIKI_SETTINGS=$SITE/settings.cfg

build() {
    python_packages otterwiki==2.26.1 waitress==3.0.2 "${CONTENT_PACKAGES[@]}"
    cat >settings.cfg <<CFG
REPOSITORY = "$SITE/repository"
SQLALCHEMY_DATABASE_URI = "sqlite:///$SITE/db.sqlite"
SECRET_KEY = "$PASSWORD-$PASSWORD"
SITE_LANG = "nl"
RETAIN_PAGE_NAME_CASE = True
WRITE_ACCESS = "APPROVED"
ATTACHMENT_ACCESS = "APPROVED"
CFG
    content_script otterwiki_fill.py >rows
}

build_once
# With several threads, some requests fail and others hang.
exec waitress-serve --threads 1 --listen "127.0.0.1:$PORT" otterwiki.server:app 2>server.log
