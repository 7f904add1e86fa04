#!/bin/bash
# kotti.sh PORT: a company site on Kotti, with French text: nested pages, a folder of news, and tags.
. "$(dirname "$0")/common.sh"

build() {
    python_packages Kotti==2.0.9 pyramid==1.10.8 setuptools==65.5.0 SQLAlchemy==1.4.54 SQLAlchemy-Utils==0.38.3 \
        zope.sqlalchemy==3.1 alembic==1.13.3 filedepot==0.10.0 bcrypt==4.2.1 Chameleon==4.6.1 fanstatic==1.8 \
        waitress==3.0.2 "${CONTENT_PACKAGES[@]}"
    cat >app.ini <<CFG
[app:kotti]
use = egg:kotti
sqlalchemy.url = sqlite:///%(here)s/db.sqlite
pyramid.default_locale_name = fr
pyramid.includes = pyramid_tm kotti.views.navigation.includeme_local_navigation
kotti.secret = $PASSWORD

[filter:fanstatic]
use = egg:fanstatic#fanstatic

[pipeline:main]
pipeline = fanstatic kotti

[server:main]
use = egg:waitress#main
listen = 127.0.0.1:%(port)s
# With more, requests fail at random.
threads = 1
CFG
    content_script kotti_fill.py >rows
}

build_once
exec pserve app.ini "port=$PORT" &>server.log
